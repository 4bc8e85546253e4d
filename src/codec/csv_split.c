/* csv_split.c: cuts lines into cells. libcsv defines how, but it takes a byte at a time through its
 * states, so a line that has no quote, and thus none of CSV's subtleties, is cut here. */
#include "codec/csv.h"
#include "config.h"

#ifdef HAVE_LIBCSV
#include <csv.h>

enum { FIELD_GROWTH = 64 << 10 };

typedef struct {
    struct csv_parser parser;
    CsvTable *table;
    char *row, *out;           /* In the table's text: the start of this row, and the end so far. */
    size_t first_line;         /* Of this row; 0 between rows. */
    size_t cells, filled;      /* In this row, and up to its last that holds something. */
    size_t line_room;          /* Of table->lines. */
    bool stops[UINT8_MAX + 1]; /* The bytes that end an unquoted cell, and the quote. */
    bool is_ragged;
} Splitter;

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* Moves past the line whose text stops at `end`. */
static void pass_line(CsvLines *lines, const char *end)
{
    if (lines->end - end >= 2 && end[0] == '\r' && end[1] == '\n')
        end++;
    lines->at = end < lines->end ? end + 1 : end;
    lines->number++;
}

size_t csv_take_line(CsvLines *lines)
{
    const char *start = lines->at;
    const char *end = start;

    while (end < lines->end && !is_line_end(*end))
        end++;
    pass_line(lines, end);
    return end - start;
}

/* `bytes` is NULL for a cell that is empty and has no quotes. */
static void end_cell(void *bytes, size_t n, void *context)
{
    Splitter *splitter = context;

    splitter->cells++;
    if (bytes) {
        splitter->out = mempcpy(splitter->out, bytes, n);
        splitter->filled = splitter->cells;
    }
    *splitter->out++ = '\0';
}

static void end_row(int terminator __attribute__((unused)), void *context)
{
    Splitter *splitter = context;
    CsvTable *table = splitter->table;

    if (splitter->filled) {
        if (table->rows == 0)
            table->width = splitter->cells;
        table->widest = max_size(table->widest, splitter->cells);
        splitter->is_ragged = splitter->cells < table->width || splitter->filled > table->width;
        if (splitter->is_ragged)
            return;
        table->used_width = max_size(table->used_width, splitter->filled);
        table->lines[table->rows++] = splitter->first_line;
        /* The cells past the table's width are empty, so each is just a null. */
        splitter->row = splitter->out - (splitter->cells - table->width);
    }
    splitter->out = splitter->row;
    splitter->first_line = splitter->cells = splitter->filled = 0;
}

/* Takes the next line as a row, dropping the blanks around its cells as libcsv does. False, with
 * nothing changed, if it has a quote. */
static bool cut_plain_line(Splitter *splitter, CsvLines *lines)
{
    const char *at = lines->at;
    const char *end = lines->end;
    const bool *stops = splitter->stops;
    char *out = splitter->out;
    size_t cells = 0;
    size_t filled = 0;

    for (;; at++) {
        const char *cell = out;
        while (at < end && (*at == ' ' || *at == '\t') && !stops[(uint8_t)*at])
            at++;
        while (at < end && !stops[(uint8_t)*at])
            *out++ = *at++;
        while (out > cell && (out[-1] == ' ' || out[-1] == '\t'))
            out--;
        cells++;
        if (out > cell)
            filled = cells;
        *out++ = '\0';
        if (at == end || is_line_end(*at))
            break;
        if (*at == '"')
            return false;
    }
    pass_line(lines, at);
    splitter->first_line = lines->number;
    splitter->out = out;
    splitter->cells = cells;
    splitter->filled = filled;
    end_row('\n', splitter);
    return true;
}

/* Lines are fed one at a time, so that each row knows where it began. */
static Cell feed_line(Splitter *splitter, CsvLines *lines)
{
    struct csv_parser *parser = &splitter->parser;
    Engine *engine = splitter->table->engine;
    const char *line = lines->at;
    size_t n = csv_take_line(lines);

    if (!splitter->first_line)
        splitter->first_line = lines->number;
    if (csv_parse(parser, line, n, end_cell, end_row, splitter) == n)
        csv_parse(parser, "\n", 1, end_cell, end_row, splitter);
    if (csv_error(parser) == CSV_EPARSE)
        return fail(engine, DOMAIN_ERROR,
                    "line %zu has a stray quote: a cell that holds one must be quoted, with that "
                    "quote doubled",
                    splitter->first_line);
    return csv_error(parser) ? out_of_memory(engine) : cell_none();
}

static Cell fail_ragged(const Splitter *splitter)
{
    const CsvTable *table = splitter->table;
    const char *advice = table->used_width == 1
                             ? "give 'skip' N to pass over a title, or another 'separator'"
                             : "is a separator missing, or a pair of quotes?";

    return fail(table->engine, DOMAIN_ERROR,
                "line %zu has %zu cells between '%c's but line %zu has %zu; %s",
                splitter->first_line, splitter->cells, table->separator, table->lines[0],
                table->width, advice);
}

static Cell split_lines(Splitter *splitter, CsvLines lines, size_t most_rows)
{
    CsvTable *table = splitter->table;

    while (lines.at < lines.end && table->rows < most_rows) {
        if (table->rows == splitter->line_room) {
            splitter->line_room = 2 * table->rows + 16;
            if (!memory_reserve(table->engine, &table->lines, splitter->line_room, sizeof(size_t)))
                return out_of_memory(table->engine);
        }
        if (splitter->first_line || !cut_plain_line(splitter, &lines))
            TRY(feed_line(splitter, &lines));
        TRY(check_interrupt(table->engine));
        if (splitter->is_ragged)
            return fail_ragged(splitter);
    }
    if (splitter->first_line)
        return fail(table->engine, DOMAIN_ERROR, "line %zu opens a quote that is never closed",
                    splitter->first_line);
    return cell_none();
}

Cell csv_split(CsvTable *table, char separator, CsvLines lines, size_t most_rows)
{
    Splitter splitter = {.table = table, .row = table->text, .out = table->text};

    splitter.stops['"'] = splitter.stops['\n'] = splitter.stops['\r'] = true;
    splitter.stops[(uint8_t)separator] = true;
    table->rows = table->width = table->used_width = table->widest = 0;
    table->separator = separator;
    csv_init(&splitter.parser, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&splitter.parser, separator);
    csv_set_blk_size(&splitter.parser, FIELD_GROWTH);
    Cell outcome = split_lines(&splitter, lines, most_rows);
    csv_free(&splitter.parser);
    return outcome;
}
#endif
