/* json_table.c: Dyalog's wrappers, which have a table written as an array of objects. */
#include "codec/json.h"
#include "value/argument.h"
#include "value/namespace.h"

/* The parts of a wrapper. The last two are optional, and choose by index. */
enum { CODE, TABLE, ROWS, COLUMNS };

/* The codes. */
enum { NAMES_ON_TOP = 2, MATRIX_AND_NAMES, COLUMNS_AND_NAMES };

typedef struct {
    Engine *engine;
    int64_t code;
    View data, names;
    size_t rows, columns;
} Table;

static Cell fail_table(Engine *engine)
{
    return fail(engine, DOMAIN_ERROR,
                "a wrapper is 2 and a matrix with names on top, 3 and a matrix and names, or 4 and "
                "columns and names");
}

static Cell measure_columns(Table *table)
{
    if (table->data.type != RPT_CELLS || table->data.count != table->names.count)
        return fail_table(table->engine);
    for (size_t i = 0; i < table->data.count; i++) {
        View column = cell_view(&view_cells(&table->data)[i]);
        if (column.rank != 1 || (i > 0 && column.count != table->rows))
            return fail(table->engine, LENGTH_ERROR, "the columns must be vectors of one length");
        table->rows = column.count;
    }
    return cell_none();
}

static Cell read_table(Table *table, const Cell *array)
{
    View b = cell_view(array);

    if (table->code == NAMES_ON_TOP && b.rank == 2 && b.shape[0] > 0) {
        table->data = table->names = b;
        table->rows = b.shape[0] - 1;
        table->columns = b.shape[1];
        return cell_none();
    }
    if (b.type != RPT_CELLS || b.count != 2)
        return fail_table(table->engine);
    table->data = cell_view(&view_cells(&b)[0]);
    table->names = cell_view(&view_cells(&b)[1]);
    table->columns = table->names.count;
    if (table->code == COLUMNS_AND_NAMES)
        return measure_columns(table);
    if (table->code != MATRIX_AND_NAMES || table->data.rank != 2 ||
        table->data.shape[1] != table->columns)
        return fail_table(table->engine);
    table->rows = table->data.shape[0];
    return cell_none();
}

static Cell item_at(const Table *table, size_t row, size_t column)
{
    if (table->code == COLUMNS_AND_NAMES) {
        View items = cell_view(&view_cells(&table->data)[column]);
        return view_item(table->engine, &items, row);
    }
    row += table->code == NAMES_ON_TOP;
    return view_item(table->engine, &table->data, row * table->columns + column);
}

/* The positions, from 0, that a part of the wrapper chooses; all n if it is absent. */
static Cell chosen_positions(Engine *engine, const View *wrapper, size_t part, size_t n)
{
    BUILDER z = builder_growing(engine, RPT_INT64);

    if (part >= wrapper->count) {
        for (size_t i = 0; i < n; i++)
            builder_add(&z, cell_integer((int64_t)i));
        return builder_finish(&z, NULL);
    }
    OWNED Cell given = as_integers(engine, cell_share(&view_cells(wrapper)[part]));
    TRY(given);
    View indices = cell_view(&given);
    for (size_t i = 0; i < indices.count; i++) {
        size_t position = (size_t)view_integer(&indices, i) - engine->io;
        if (position >= n)
            return fail(engine, INDEX_ERROR, "the table has no such row or column");
        builder_add(&z, cell_integer((int64_t)position));
    }
    return builder_finish(&z, NULL);
}

static Cell record_of_row(const Table *table, size_t row, const View *columns)
{
    Engine *engine = table->engine;
    OWNED Cell z = namespace_new(engine, cell_none());

    TRY(z);
    for (size_t i = 0; i < columns->count; i++) {
        size_t column = (size_t)view_integer(columns, i);
        OWNED Cell key = namespace_key(engine, view_item(engine, &table->names, column));
        TRY(key);
        TRY(namespace_set(engine, &z, &key, item_at(table, row, column)));
    }
    return cell_move(&z);
}

Cell json_table_records(Engine *engine, const Cell *wrapper)
{
    View parts = cell_view(wrapper);
    Table table = {engine};

    TRY(read_integer(engine, &view_cells(&parts)[CODE], &table.code));
    TRY(read_table(&table, &view_cells(&parts)[TABLE]));
    OWNED Cell chosen_rows = chosen_positions(engine, &parts, ROWS, table.rows);
    TRY(chosen_rows);
    OWNED Cell chosen_columns = chosen_positions(engine, &parts, COLUMNS, table.columns);
    TRY(chosen_columns);

    View rows = cell_view(&chosen_rows);
    View columns = cell_view(&chosen_columns);
    BUILDER z = builder_exact(engine, RPT_CELLS, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        builder_add(&z, record_of_row(&table, (size_t)view_integer(&rows, i), &columns));
        TRY(builder_status(&z));
        TRY(check_interrupt(engine));
    }
    return builder_finish(&z, NULL);
}
