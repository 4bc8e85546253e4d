/* csv_layout.c: finds where in a file its table begins and what separates its cells, by splitting
 * the first rows in each way that might be right. */
#include "codec/csv.h"
#include "config.h"

#ifdef HAVE_LIBCSV
#include "codec/csv_numeral.h"

enum { SAMPLE_ROWS = 100, MOST_TITLE_LINES = 10 };

/* A split that does not fit the file gives a DOMAIN ERROR. Any other error ends the search. */
static bool is_fatal(const Cell *outcome)
{
    return cell_failed(outcome) && cell_error_of(outcome) != DOMAIN_ERROR;
}

/* The one usual separator that gives the first rows the same number of cells. If there is none,
 * the one that gives most cells, so that the complaint is about the right thing. */
static Cell find_separator(CsvTable *table, CsvLines lines, char *separator)
{
    size_t most = 1;
    bool found = false;

    const char *candidates = table->has_decimal_comma ? ";\t|" : ",;\t|";

    *separator = candidates[0];
    for (const char *candidate = candidates; *candidate; candidate++) {
        Cell outcome = csv_split(table, *candidate, lines, SAMPLE_ROWS);
        if (is_fatal(&outcome))
            return outcome;
        bool fits = !cell_failed(&outcome) && table->width > 1;
        if (fits && found)
            return fail(table->engine, DOMAIN_ERROR,
                        "line %zu could be split at '%c' or at '%c'; give 'separator'",
                        table->lines[0], *separator, *candidate);
        if (fits || (!found && table->widest > most)) {
            *separator = *candidate;
            most = table->widest;
        }
        found |= fits;
    }
    return cell_none();
}

/* Splits at the separator or, for 0, at the one that fits. */
static Cell split_from(CsvTable *table, char separator, CsvLines lines, size_t most_rows)
{
    if (!separator)
        TRY(find_separator(table, lines, &separator));
    return csv_split(table, separator, lines, most_rows);
}

/* How many cells of the first row hold something. */
static size_t count_filled(const CsvTable *table)
{
    const char *cell = table->text;
    size_t filled = 0;

    for (size_t i = 0; table->rows && i < table->width; i++, cell = csv_next_cell(cell))
        filled += *cell != '\0';
    return filled;
}

/* A spreadsheet pads a title with separators, so that it passes for a row. */
static bool starts_with_padded_title(const CsvTable *table)
{
    return table->rows >= 2 && table->used_width >= 2 && *table->text && count_filled(table) == 1;
}

/* Whether the first row has no number, and the second has one. */
static bool has_names_over_numbers(const CsvTable *table)
{
    const char *cell = table->text;

    for (size_t i = 0; i < table->width; i++, cell = csv_next_cell(cell))
        if (is_numeral(cell))
            return false;
    for (size_t i = 0; i < table->width; i++, cell = csv_next_cell(cell))
        if (is_numeral(cell))
            return true;
    return false;
}

/* Sets *are if the lines from `title` up to `below` are surely titles of the table that starts
 * there. They must look nothing like its rows, since one that did could be the real header. */
static Cell are_titles(CsvTable *table, char separator, CsvLines title, CsvLines below, bool *are)
{
    Cell outcome = split_from(table, separator, below, SAMPLE_ROWS);
    size_t width = table->used_width;

    *are = false;
    if (cell_failed(&outcome) || table->rows < 2 || width < 2 || count_filled(table) < width)
        return is_fatal(&outcome) ? outcome : cell_none();

    bool has_names = has_names_over_numbers(table);
    bool has_gap = table->lines[0] > below.number + 1;
    size_t most_cells = has_names ? width / 2 : 1;
    if (!has_names && !has_gap && width == 2)
        return cell_none();

    while (title.at < below.at) {
        CsvLines line = title;
        line.end = line.at + csv_take_line(&title);
        outcome = csv_split(table, table->separator, line, 1);
        if (is_fatal(&outcome))
            return outcome;
        /* A stray quote makes a line no row, which suits a title. */
        if (!cell_failed(&outcome) && count_filled(table) > most_cells)
            return cell_none();
    }
    *are = true;
    return cell_none();
}

/* Moves past any titles above a header. */
static Cell pass_titles(CsvTable *table, char separator, CsvLines *lines)
{
    Cell outcome = split_from(table, separator, *lines, SAMPLE_ROWS);
    CsvLines below = *lines;

    if (!cell_failed(&outcome) && !starts_with_padded_title(table))
        return cell_none();
    for (int n = 0; n < MOST_TITLE_LINES && below.at < below.end; n++) {
        bool found;
        csv_take_line(&below);
        TRY(are_titles(table, separator, *lines, below, &found));
        if (found) {
            *lines = below;
            break;
        }
    }
    return cell_none();
}

/* Excel may start a file with a line such as sep=; */
static void take_separator_hint(CsvLines *lines, char *separator)
{
    CsvLines rest = *lines;

    if (csv_take_line(&rest) != strlen("sep=;") || memcmp(lines->at, "sep=", 4) != 0)
        return;
    if (!*separator)
        *separator = lines->at[4];
    *lines = rest;
}

static Cell check_for_nulls(Engine *engine, CsvLines lines)
{
    const char *null = memchr(lines.at, '\0', lines.end - lines.at);

    if (!null)
        return cell_none();
    while (lines.at <= null)
        csv_take_line(&lines);
    return fail(
        engine, DOMAIN_ERROR,
        "line %zu has a null byte; if the file is not UTF-8, give an 'encoding' such as 'UTF-16'",
        lines.number);
}

Cell csv_read_table(CsvTable *table, const CsvOptions *options, const char *bytes, size_t n)
{
    CsvLines lines = {bytes + byte_order_mark(bytes, n), bytes + n};
    char separator = options->separator;

    TRY(check_for_nulls(table->engine, lines));
    table->has_decimal_comma = options->decimal == ',' && !memchr(bytes, '"', n);
    table->text = memory_new(table->engine, n + 1, 1);
    if (!table->text)
        return out_of_memory(table->engine);
    take_separator_hint(&lines, &separator);
    while ((int64_t)lines.number < options->skip && lines.at < lines.end)
        csv_take_line(&lines);
    if (options->header && options->skip < 0)
        TRY(pass_titles(table, separator, &lines));
    TRY(split_from(table, separator, lines, SIZE_MAX));
    if (options->skip < 0 && starts_with_padded_title(table))
        return fail(table->engine, DOMAIN_ERROR,
                    "line %zu has only one cell filled, like a title; give 'skip' %zu to pass over "
                    "it, or 'skip' 0 to keep it",
                    table->lines[0], table->lines[0]);
    return cell_none();
}

void csv_table_release(CsvTable *table)
{
    memory_free(table->text);
    memory_free(table->lines);
}
#endif
