/* index.c: lifting brackets. Only simple indices are taken, since nested ones choose or reach. */
#include "lift/put_off.h"
#include "lift/step.h"
#include "scalar/rows.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/builder.h"

/* The result for cell i. */
static Cell index_cell(Engine *engine, const Batch *b, const Batch *indices, int count, size_t i)
{
    OWNED Cell array = batch_value(engine, b, i);
    Cell values[MAX_RANK];
    bool is_usable = true;

    TRY(array);
    for (int k = 0; k < count; k++) {
        values[k] = batch_value(engine, &indices[k], i);
        is_usable &= !cell_failed(&values[k]);
        if (is_usable && !cell_is_none(&values[k]))
            is_usable = cell_view(&values[k]).type != RPT_CELLS;
    }
    Cell z = is_usable ? index_array(engine, &array, values, count) : declined();
    cells_drop(values, count);
    return z;
}

static Cell index_each_cell(Lift *lift, const Batch *b, const Batch *indices, int count)
{
    BUILDER z = builder_exact(lift->engine, RPT_BOOL, lift->n);

    lift->effort->is_uneven = true;
    for (size_t i = 0; i < lift->n; i++) {
        TRY(check_interrupt(lift->engine));
        builder_add(&z, index_cell(lift->engine, b, indices, count, i));
        TRY(builder_status(&z));
    }
    return builder_finish(&z, NULL);
}

/* Whether every index lies on an axis of this length. The kernels that follow see only the joined
 * axes, on which an index that runs into the next cell would pass. */
static bool stays_on_axis(const Engine *engine, const Batch *index, size_t length)
{
    View items = cell_view(&index->array);

    if (!type_is_integer(items.type))
        return false;
    Range range = view_range(&items);
    return range.low >= engine->io && range.high - engine->io < (int64_t)length;
}

/* The first index is framed, and so is b. The frame and the first axis of b become one axis, along
 * which each cell's indices are moved to its own part. */
static Cell index_own_cells(Lift *lift, const Batch *b, Cell *indices, int count)
{
    Engine *engine = lift->engine;
    Shape joined = batch_cell_shape(b);
    View index = cell_view(&indices[0]);
    Shape shape = shape_of(&index);
    size_t width = index.count / lift->n;

    OWNED Cell starts = vector_new(engine, RPT_INT32, lift->n);
    TRY(starts);
    int32_t *start = ravel_to_fill(&starts);
    for (size_t i = 0; i < lift->n; i++)
        start[i] = (int32_t)(i * joined.axis[0]);
    View offsets = cell_view(&starts);
    OWNED Cell moved =
        combine_rows(engine, &scalar_functions[SCALAR_ADD], (RowSource){&offsets, 0, 1, true},
                     (RowSource){&index, 0, width}, lift->n, width, &shape);
    TRY(moved);
    joined.axis[0] *= lift->n;
    OWNED Cell rows = in_shape(engine, cell_share(&b->array), &joined);
    TRY(rows);
    indices[0] = moved;
    return index_array(engine, &rows, indices, count);
}

/* Every index is a scalar, so each cell has one position in the ravel of a whole b. */
static Cell index_points(Lift *lift, const Batch *b, const Batch *indices, int count)
{
    Engine *engine = lift->engine;
    View items = cell_view(&b->array);
    Cell origin = cell_integer(engine->io);
    OWNED Cell positions = cell_share(&indices[0].array);

    for (int k = 0; k < count; k++)
        if (indices[k].kind == BATCH_ABSENT || batch_cell_shape(&indices[k]).rank ||
            !stays_on_axis(engine, &indices[k], items.shape[k]))
            return cell_none();
    for (int k = 1; k < count; k++) {
        Cell rows = apply_scalar(engine, SCALAR_SUBTRACT, cell_move(&positions), origin);
        Cell before = apply_scalar(engine, SCALAR_MULTIPLY, rows, cell_integer(items.shape[k]));
        positions = apply_scalar(engine, SCALAR_ADD, before, cell_share(&indices[k].array));
    }
    TRY(positions);
    return index_ravel(engine, &items, &positions);
}

/* Gives a frame of results, or none. No batch is boxed. */
static Cell index_frames(Lift *lift, const Batch *b, const Batch *indices, int count)
{
    Engine *engine = lift->engine;
    Cell with_frame[MAX_RANK + 1] = {cell_none()};
    Cell *lent = with_frame + 1;
    int framed = 0;
    int axes_before = 0; /* Of the result, that come before the first framed index's. */

    for (int k = 0; k < count; k++) {
        lent[k] = indices[k].array;
        framed += indices[k].kind == BATCH_FRAMED;
        if (!framed)
            axes_before += indices[k].kind == BATCH_ABSENT ? 1 : cell_view(&lent[k]).rank;
    }
    if (b->kind == BATCH_WHOLE && framed == 1)
        return move_axis_first(engine, index_array(engine, &b->array, lent, count), axes_before);
    if (b->kind == BATCH_WHOLE)
        return index_points(lift, b, indices, count);
    if (framed == 0)
        return index_array(engine, &b->array, with_frame, count + 1);

    View items = cell_view(&b->array);
    if (framed == 1 && indices[0].kind == BATCH_FRAMED && items.count <= INT32_MAX &&
        stays_on_axis(engine, &indices[0], items.shape[1]))
        return index_own_cells(lift, b, lent, count);
    return cell_none();
}

static bool are_whole(const Batch *indices, int count)
{
    for (int k = 0; k < count; k++)
        if (batch_varies(&indices[k]))
            return false;
    return true;
}

Cell lift_index(Lift *lift, Batch *b, Batch *indices, int count, Batch *z)
{
    bool is_regular = true;

    /* Looking up is a scalar function of the indices, so keyed ones can stay as they are. */
    if (count == 1 && b->kind == BATCH_WHOLE && indices[0].kind == BATCH_KEYED) {
        TRY(fill_in_members(lift, &indices[0]));
        View table = cell_view(&b->array);
        View positions = cell_view(&indices[0].array);
        if (table.type != RPT_CELLS && positions.rank == 1)
            return batch_set(lift, z, BATCH_KEYED,
                             index_array(lift->engine, &b->array, &indices[0].array, 1));
    }
    if (b->kind == BATCH_PLANES && are_whole(indices, count))
        return set_planes(
            lift, z, index_cell(lift->engine, &(Batch){b->array, BATCH_WHOLE}, indices, count, 0));
    TRY(batch_settle(lift, b));
    bool varies = batch_varies(b);
    for (int k = 0; k < count; k++) {
        TRY(batch_settle(lift, &indices[k]));
        varies |= batch_varies(&indices[k]);
        if (indices[k].kind != BATCH_ABSENT)
            is_regular &= cell_view(&indices[k].array).type != RPT_CELLS;
    }
    if (!varies)
        return batch_set(lift, z, BATCH_WHOLE, index_cell(lift->engine, b, indices, count, 0));
    is_regular &= b->kind != BATCH_BOXED && batch_cell_shape(b).rank == count && count < MAX_RANK;
    Cell results = is_regular ? index_frames(lift, b, indices, count) : cell_none();
    if (has_own_fills(b) && is_empty_array(&results))
        cell_replace(&results, cell_none());
    if (cell_is_none(&results))
        return batch_set(lift, z, BATCH_BOXED, index_each_cell(lift, b, indices, count));
    return batch_set(lift, z, BATCH_FRAMED, results);
}
