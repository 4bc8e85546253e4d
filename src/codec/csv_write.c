/* csv_write.c: an array as the text of a CSV file. */
#include "codec/csv.h"
#include "config.h"

#ifdef HAVE_LIBCSV
#include <csv.h>

#include "codec/atoms.h"
#include "value/text.h"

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
    if (options->verbatim || !is_formula(text)) {
        add_cell(z, options->separator, text, strlen(text));
        return cell_none();
    }
    bytes_add_string(&guarded, "'");
    bytes_add(&guarded, text, strlen(text) + 1);
    TRY(builder_status(&guarded));
    add_cell(z, options->separator, guarded.ravel, guarded.count - 1);
    return cell_none();
}

static void add_number(RavelBuilder *z, const CsvOptions *options, const Cell *number)
{
    char text[NUMBER_TEXT_BYTES];
    size_t n = number_to_ascii(text, number);
    char *point = options->decimal ? strchr(text, '.') : NULL;

    if (point)
        *point = options->decimal;
    if (point && *point == options->separator)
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
