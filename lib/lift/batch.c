/* batch.c: moving between the forms of a batch. */
#include "lift/batch.h"

#include "kernel/gather.h"
#include "lift/put_off.h"
#include "structure/structure.h"

Cell in_shape(Engine *engine, Cell array, const Shape *shape)
{
    TRY(array);
    View items = cell_view(&array);
    if (same_shape(&items, &(View){.rank = shape->rank, .shape = shape->axis}))
        return array;
    return array_reshaped(engine, array, shape);
}

Cell unframed(Engine *engine, Cell array, const Shape *frame)
{
    View items = cell_view(&array);
    Shape shape = *frame;

    shape_append(&shape, items.shape + 1, items.rank - 1);
    return in_shape(engine, array, &shape);
}

Shape batch_cell_shape(const Batch *batch)
{
    View items = cell_view(&batch->array);
    int frame = batch->kind == BATCH_FRAMED;
    Shape cell;

    cell.rank = 0;
    shape_append(&cell, items.shape + frame, items.rank - frame);
    return cell;
}

/* Empty simple cells are all the same. Nested ones may differ in their prototypes, of which a frame
 * keeps only one. */
static Cell make_empty_whole(Engine *engine, Batch *z)
{
    View items = cell_view(&z->array);
    Shape cell = batch_cell_shape(z);

    if (items.type == RPT_CELLS)
        return declined();
    Cell empty = array_new(engine, items.type, &cell);
    TRY(empty);
    cell_replace(&z->array, empty);
    z->kind = BATCH_WHOLE;
    return cell_none();
}

Cell batch_set(Lift *lift, Batch *z, BatchKind kind, Cell array)
{
    TRY(array);
    if (cell_is_none(&array))
        return declined();
    cell_replace(&z->array, array);
    View items = cell_view(&z->array);
    z->kind = kind == BATCH_BOXED && items.type != RPT_CELLS ? BATCH_FRAMED : kind;
    if (z->kind != BATCH_FRAMED)
        return cell_none();
    note_width(lift, items.type, view_product(&items, 1, items.rank));
    return items.count ? cell_none() : make_empty_whole(lift->engine, z);
}

Cell batch_settle(Lift *lift, Batch *batch)
{
    switch (batch->kind) {
    case BATCH_ROWS:
    case BATCH_COLUMNS:
        return settle_table(lift, batch);
    case BATCH_PLANES:
        return settle_planes(lift, batch);
    case BATCH_KEYED:
        return settle_keyed(lift, batch);
    default:
        return cell_none();
    }
}

Cell batch_value(Engine *engine, const Batch *batch, size_t i)
{
    if (!batch_varies(batch))
        return cell_share(&batch->array);
    View items = cell_view(&batch->array);
    if (batch->kind == BATCH_BOXED)
        return cell_share(&view_cells(&items)[i]);
    Shape cell = batch_cell_shape(batch);
    return array_slice(engine, &items, i * shape_count(&cell), &cell);
}

Cell batch_to_items(Engine *engine, Batch batch, size_t n)
{
    OWNED Cell values = batch.array;
    View items = cell_view(&values);

    if (batch.kind == BATCH_WHOLE) {
        RavelType type = cell_item_type(&values);
        Cell z = vector_new(engine, type, n);
        TRY(z);
        ravel_fill(ravel_to_fill(&z), type, 0, &values, n);
        return array_done(engine, z);
    }
    if (batch.kind == BATCH_BOXED || (items.rank == 1 && items.type != RPT_CELLS))
        return cell_move(&values);
    return enclose_trailing(engine, items.rank - 1, &items);
}

Cell batch_to_frame(Engine *engine, Batch batch, size_t n)
{
    if (batch.kind == BATCH_FRAMED)
        return batch.array;

    OWNED Cell value = batch.array;
    Shape cell = batch_cell_shape(&batch);
    Shape shape = shape_framed(n, &cell);
    size_t count = shape_count(&shape);
    if (count > INT64_MAX)
        return declined();
    return in_shape(engine, reshape(engine, cell_integer(count), cell_move(&value)), &shape);
}

Cell batch_select(Engine *engine, const Batch *batch, const int32_t *positions, size_t n, Batch *z)
{
    if (!batch_varies(batch)) {
        *z = batch_share(batch);
        return cell_none();
    }
    View items = cell_view(&batch->array);
    Shape shape = shape_of(&items);
    Indices rows = {positions, RPT_INT32, n, 0, items.shape[0]};
    size_t width = items.count / items.shape[0];

    shape.axis[0] = n;
    Cell chosen = array_new(engine, items.type, &shape);
    TRY(chosen);
    void *ravel = ravel_to_fill(&chosen);
    if (items.type == RPT_BOOL)
        gather_kernels()->gather_bits(ravel, 0, items.ravel, 0, &rows, width);
    else
        gather_kernels()->gather(ravel, items.ravel, &rows, width * type_bytes(items.type));
    if (items.type == RPT_CELLS)
        cells_share(ravel, n * width);
    chosen = array_done(engine, chosen);
    TRY(chosen);
    *z = (Batch){chosen, cell_view(&chosen).type == RPT_CELLS ? batch->kind : BATCH_FRAMED};
    return cell_none();
}
