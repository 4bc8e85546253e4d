/* csv_text.c: between the text of a CSV file and its cells, on libcsv. */
#include "config.h"
#include "codec/csv.h"

#ifdef HAVE_LIBCSV
#include <csv.h>

#include "format/number.h"
#include "value/text.h"

enum { SAMPLE_ROWS = 100, FIELD_GROWTH = 64 << 10 };

/* Lines of text, which may end in LF, CRLF or CR. */
typedef struct {
    const char *at, *end;
    size_t number; /* Of the latest one taken. */
} Lines;

typedef struct {
    struct csv_parser parser;
    CsvTable *table;
    size_t first_line;    /* Of the row being read; 0 between rows. */
    size_t cells, filled; /* In that row, and up to its last that holds something. */
    size_t widest;
    bool ragged;
} Splitter;

/* Moves past a line and gives its length. */
static size_t take_line(Lines *lines)
{
    const char *start = lines->at;
    const char *at = start;

    while (at < lines->end && *at != '\n' && *at != '\r')
        at++;
    bool pair = lines->end - at >= 2 && at[0] == '\r' && at[1] == '\n';
    lines->at = at + (at < lines->end) + pair;
    lines->number++;
    return at - start;
}

static void reserve(CsvTable *table, size_t **place, size_t i, size_t value)
{
    if (memory_reserve(table->text.engine, place, i + 1, sizeof **place))
        (*place)[i] = value;
    else
        builder_add(&table->text, out_of_memory(table->text.engine));
}

/* `bytes` is NULL for a cell that is empty and has no quotes. */
static void end_cell(void *bytes, size_t n, void *context)
{
    Splitter *splitter = context;
    CsvTable *table = splitter->table;

    reserve(table, &table->starts, table->rows * table->width + splitter->cells, table->text.count);
    bytes_add(&table->text, bytes, n);
    bytes_repeat(&table->text, '\0', 1);
    splitter->cells++;
    if (bytes)
        splitter->filled = splitter->cells;
}

static void end_row(int terminator __attribute__((unused)), void *context)
{
    Splitter *splitter = context;
    CsvTable *table = splitter->table;

    if (splitter->filled) {
        table->width = table->rows ? table->width : splitter->cells;
        splitter->widest = max_size(splitter->widest, splitter->cells);
        splitter->ragged = splitter->cells < table->width || splitter->filled > table->width;
        if (splitter->ragged)
            return;
        table->used_width = max_size(table->used_width, splitter->filled);
        reserve(table, &table->lines, table->rows++, splitter->first_line);
    }
    splitter->first_line = splitter->cells = splitter->filled = 0;
}

static Cell fail_ragged(const Splitter *splitter)
{
    const CsvTable *table = splitter->table;

    return fail(
        table->text.engine, DOMAIN_ERROR,
        "line %zu has %zu cells between '%c's but line %zu has %zu; %s", splitter->first_line,
        splitter->cells, table->separator, table->lines[0], table->width,
        table->used_width == 1 ? "give 'skip' N to pass over a title, or another 'separator'"
                               : "is a separator missing, or a pair of quotes?");
}

/* Lines are fed one at a time, so that each row knows where it began. */
static Cell feed_lines(Splitter *splitter, Lines lines, size_t most_rows)
{
    struct csv_parser *parser = &splitter->parser;
    Engine *engine = splitter->table->text.engine;

    while (lines.at < lines.end && splitter->table->rows < most_rows) {
        const char *line = lines.at;
        size_t n = take_line(&lines);
        if (!splitter->first_line)
            splitter->first_line = lines.number;
        if (csv_parse(parser, line, n, end_cell, end_row, splitter) == n)
            csv_parse(parser, "\n", 1, end_cell, end_row, splitter);
        if (csv_error(parser) == CSV_EPARSE)
            return fail(engine, DOMAIN_ERROR,
                        "line %zu has a stray quote: a cell that holds one must be quoted, with "
                        "that quote doubled",
                        splitter->first_line);
        if (csv_error(parser))
            return out_of_memory(engine);
        TRY(builder_status(&splitter->table->text));
        TRY(check_interrupt(engine));
        if (splitter->ragged)
            return fail_ragged(splitter);
    }
    if (splitter->first_line)
        return fail(engine, DOMAIN_ERROR, "line %zu opens a quote that is never closed",
                    splitter->first_line);
    return cell_none();
}

/* Fills the table afresh. Even on failure, *widest gets the most cells that a row had. */
static Cell split_at(CsvTable *table, char separator, Lines lines, size_t most_rows, size_t *widest)
{
    Splitter splitter = {.table = table};

    builder_unclaim(&table->text, table->text.count);
    table->rows = table->width = table->used_width = 0;
    table->separator = separator;
    csv_init(&splitter.parser, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&splitter.parser, separator);
    csv_set_blk_size(&splitter.parser, FIELD_GROWTH);
    Cell outcome = feed_lines(&splitter, lines, most_rows);
    csv_free(&splitter.parser);
    *widest = splitter.widest;
    return outcome;
}

/* The one usual separator that gives the first rows the same number of cells. If there is none,
 * the one that gives most cells, so that the complaint is about the right thing. */
static Cell find_separator(CsvTable *table, Lines lines, char *separator)
{
    size_t most = 1;
    bool found = false;

    *separator = ',';
    for (const char *candidate = ",;\t|"; *candidate; candidate++) {
        size_t widest;
        Cell outcome = split_at(table, *candidate, lines, SAMPLE_ROWS, &widest);
        if (cell_failed(&outcome) && cell_error_of(&outcome) != DOMAIN_ERROR)
            return outcome;
        bool fits = !cell_failed(&outcome) && table->width > 1;
        if (fits && found)
            return fail(table->text.engine, DOMAIN_ERROR,
                        "line %zu could be split at '%c' or at '%c'; give 'separator'",
                        table->lines[0], *separator, *candidate);
        if (fits || (!found && widest > most)) {
            *separator = *candidate;
            most = widest;
        }
        found |= fits;
    }
    return cell_none();
}

static Cell check_encoding(Engine *engine, Lines lines)
{
    View bytes = {RPT_UNICODE8, 1, lines.end - lines.at, NULL, lines.at};
    Range range = view_range(&bytes);

    while (lines.at < lines.end && (range.low == 0 || range.high >= 0x80)) {
        const char *start = lines.at;
        OWNED Cell line = text_from_utf8(engine, start, take_line(&lines));
        TRY(line);
        View text = cell_view(&line);
        for (size_t i = 0; i < text.count; i++)
            if (view_character(&text, i) == 0 || is_stray_byte(view_character(&text, i)))
                return fail(engine, DOMAIN_ERROR,
                            "line %zu is not UTF-8 text; give an 'encoding' such as '%s'",
                            lines.number, range.low ? "WINDOWS-1252" : "UTF-16");
        TRY(check_interrupt(engine));
    }
    return cell_none();
}

/* A spreadsheet pads a title with separators, so that it passes for a row. */
static Cell check_for_title(const CsvTable *table)
{
    if (table->rows < 2 || table->used_width < 2)
        return cell_none();
    for (size_t column = 1; column < table->used_width; column++)
        if (*csv_cell(table, 0, column))
            return cell_none();
    return fail(table->text.engine, DOMAIN_ERROR,
                "line %zu has only one cell filled, like a title; give 'skip' %zu to pass over it, "
                "or 'skip' 0 to keep it",
                table->lines[0], table->lines[0]);
}

Cell csv_split(CsvTable *table, const CsvOptions *options, const char *bytes, size_t n)
{
    Lines lines = {bytes + byte_order_mark(bytes, n), bytes + n};
    char separator = options->separator;
    size_t widest;

    TRY(check_encoding(table->text.engine, lines));
    Lines rest = lines;
    if (take_line(&rest) == strlen("sep=;") && memcmp(lines.at, "sep=", 4) == 0) {
        separator = (char)(separator ? separator : lines.at[4]); /* Excel's own hint. */
        lines = rest;
    }
    while ((int64_t)lines.number < options->skip && lines.at < lines.end)
        take_line(&lines);
    if (!separator)
        TRY(find_separator(table, lines, &separator));
    TRY(split_at(table, separator, lines, SIZE_MAX, &widest));
    return options->skip < 0 ? check_for_title(table) : cell_none();
}

void csv_table_release(CsvTable *table)
{
    builder_release(&table->text);
    memory_free(table->starts);
    memory_free(table->lines);
}

/* Adds a cell, in quotes if it would not come back the same without them. */
static void add_cell(RavelBuilder *z, char separator, const char *text, size_t n)
{
    const char special[] = {separator, '"', '\n', '\r', ',', ';', '\t', '|', '\0'};

    if (n && !strpbrk(text, special) && *text != ' ' && text[n - 1] != ' ') {
        bytes_add(z, text, n);
        return;
    }
    size_t size = csv_write(NULL, 0, text, n);
    char *room = builder_claim(z, size);
    if (room)
        csv_write(room, size, text, n);
}

static Cell add_text(RavelBuilder *z, const CsvOptions *options, const Cell *item)
{
    BUILDER guarded = bytes_new(z->engine);
    SCRATCH char *text = NULL;

    TRY(read_string(z->engine, item, &text));
    bytes_repeat(&guarded, '\'', !options->verbatim && is_formula(text));
    bytes_add(&guarded, text, strlen(text) + 1);
    TRY(builder_status(&guarded));
    add_cell(z, options->separator, guarded.ravel, guarded.count - 1);
    return cell_none();
}

static void add_number(RavelBuilder *z, const CsvOptions *options, const Cell *number)
{
    char apl[NUMBER_TEXT_BYTES];
    char text[NUMBER_TEXT_BYTES];
    size_t n = 0;

    number_to_text(apl, number, exact_digits(number));
    for (const char *at = apl; *at; at++) {
        bool minus = strncmp(at, "¯", strlen("¯")) == 0;
        at += minus ? strlen("¯") - 1 : 0;
        text[n++] = (char)(minus ? '-' : *at == '.' && options->decimal ? options->decimal : *at);
    }
    text[n] = '\0';
    if (strchr(text, options->separator))
        add_cell(z, options->separator, text, n);
    else
        bytes_add(z, text, n);
}

/* Adds item i of b as the cell in a column, and the separator or line end after it. */
static Cell add_item(RavelBuilder *z, const CsvOptions *options, const View *b, size_t i, bool last)
{
    OWNED Cell item = view_item(z->engine, b, i);
    TRY(item);
    View view = cell_view(&item);

    if (cell_is_real(&item))
        add_number(z, options, &item);
    else if (view.rank <= 1 && (view.count == 0 || type_is_character(view.type)))
        TRY(add_text(z, options, &item));
    else
        return fail(z->engine, DOMAIN_ERROR, "each cell must be a real number or a string");
    bytes_repeat(z, (char)(last ? '\n' : options->separator), 1);
    TRY(builder_status(z));
    return check_interrupt(z->engine);
}

static Cell add_columns(RavelBuilder *z, const CsvOptions *options, const View *b)
{
    if (b->count && (b->type != RPT_CELLS || b->rank != 1))
        return fail(z->engine, DOMAIN_ERROR, "the columns must be a nested vector");
    size_t rows = b->count ? cell_view(view_cells(b)).count : 0;
    for (size_t i = 0; i < b->count; i++)
        if (cell_view(&view_cells(b)[i]).rank > 1 || cell_view(&view_cells(b)[i]).count != rows)
            return fail(z->engine, LENGTH_ERROR, "column %zu is not a vector of %zu", i + 1, rows);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < b->count; i++) {
            View column = cell_view(&view_cells(b)[i]);
            TRY(add_item(z, options, &column, row, i + 1 == b->count));
        }
    }
    return cell_none();
}

static Cell add_rows(RavelBuilder *z, const CsvOptions *options, const View *b)
{
    for (size_t i = 0; i < b->count; i++)
        TRY(add_item(z, options, b, i, (i + 1) % view_columns(b) == 0));
    return cell_none();
}

Cell csv_join(RavelBuilder *z, const CsvOptions *given, const Cell *array)
{
    CsvOptions options = *given;
    View data = cell_view(array);

    if (!options.separator)
        options.separator = options.decimal == ',' ? ';' : ',';
    if (options.header) {
        if (data.type != RPT_CELLS || data.count != 2)
            return fail(z->engine, DOMAIN_ERROR, "with 'header', give the data and the names");
        View names = cell_view(&view_cells(&data)[1]);
        data = cell_view(view_cells(&data));
        if (names.rank > 1 || names.count != view_columns(&data))
            return fail(z->engine, LENGTH_ERROR, "there are %zu names for %zu columns", names.count,
                        view_columns(&data));
        TRY(add_rows(z, &options, &names));
    }
    if (!options.columns && data.rank != 2)
        return fail(z->engine, RANK_ERROR, "the data must be a matrix, unless 'columns' is given");
    return options.columns ? add_columns(z, &options, &data) : add_rows(z, &options, &data);
}
#endif
