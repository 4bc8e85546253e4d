/* table.c: the arguments of an outer product. In a∘.{(*⍺)×⍵}b the exponential is taken once for
 * each item of a, and only × makes a table. */
#include "lift/put_off.h"
#include "scalar/rows.h"
#include "structure/selection.h"
#include "structure/structure.h"

Cell settle_table(Lift *lift, Batch *batch)
{
    Cell items = cell_move(&batch->array);

    if (batch->kind == BATCH_ROWS)
        items = replicate(lift->engine, NULL, cell_integer(lift->columns), items);
    else
        items = reshape(lift->engine, cell_integer(lift->n), items);
    return batch_set(lift, batch, BATCH_BOXED, items);
}

/* The result varies along one side of the table only, as the arguments do. */
static Cell lift_along_side(Lift *lift, const Function *f, BatchKind side, Batch *a, Batch *b,
                            Batch *z)
{
    Lift line = lift_of_part(lift, side == BATCH_ROWS ? lift->n / lift->columns : lift->columns);
    BATCH results = batch_absent();

    if (a->kind == side)
        TRY(batch_set(&line, a, BATCH_BOXED, cell_move(&a->array)));
    if (b->kind == side)
        TRY(batch_set(&line, b, BATCH_BOXED, cell_move(&b->array)));
    TRY(lift_call(&line, f, batch_move(a), batch_move(b), &results));
    if (results.kind == BATCH_WHOLE)
        return batch_set(lift, z, BATCH_WHOLE, cell_move(&results.array));
    return batch_set(lift, z, side, batch_to_items(lift->engine, batch_move(&results), line.n));
}

static RowSource rows_of(const Batch *batch, const View *items)
{
    bool is_row = batch->kind == BATCH_ROWS;
    return (RowSource){items, 0, is_row, is_row};
}

static bool is_side(const Batch *batch)
{
    return batch->kind == BATCH_ROWS || batch->kind == BATCH_COLUMNS;
}

Cell lift_on_table(Lift *lift, const Function *f, Batch *a, Batch *b, Batch *z, bool *done)
{
    BatchKind side = is_side(a) ? a->kind : b->kind;

    *done = (a->kind == side || !batch_varies(a)) && (b->kind == side || !batch_varies(b));
    if (*done)
        return lift_along_side(lift, f, side, a, b, z);
    if (!is_side(a) || !is_side(b) || !dyadic_scalar_of(f))
        return cell_none();

    View x = cell_view(&a->array);
    View y = cell_view(&b->array);
    *done = x.type != RPT_CELLS && y.type != RPT_CELLS;
    if (!*done)
        return cell_none();
    return batch_set(lift, z, BATCH_FRAMED,
                     combine_rows(lift->engine, dyadic_scalar_of(f), rows_of(a, &x), rows_of(b, &y),
                                  lift->n / lift->columns, lift->columns, NULL));
}
