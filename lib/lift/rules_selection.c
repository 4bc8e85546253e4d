/* rules_selection.c: the primitives that choose items of each cell by position or by mask. */
#include "lift/step.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/pieces.h"

/* One item of each value, which is then a value in its own right. */
static Cell picked(Step *step, Batch *b, Batch *index)
{
    BATCH z = batch_absent();

    TRY(lift_index(step->lift, b, index, 1, &z));
    step->made = BATCH_BOXED;
    return z.kind == BATCH_FRAMED ? cell_move(&z.array) : declined();
}

Cell lift_item(Lift *lift, Batch *b, size_t position, Batch *z)
{
    Batch index = batch_whole(cell_integer(lift->engine->io + position));

    TRY(lift_index(lift, b, &index, 1, z));
    if (z->kind == BATCH_WHOLE)
        return batch_set(lift, z, BATCH_WHOLE, first(lift->engine, cell_move(&z->array)));
    return batch_set(lift, z, BATCH_BOXED, cell_move(&z->array));
}

Cell rule_first(Step *step)
{
    if (step->b.count == 1) {
        step->made = BATCH_BOXED;
        return take_cells(step, &step->b, &(Shape){0});
    }
    BATCH rows = {take_rows(step, &step->b), BATCH_FRAMED};
    Batch index = batch_whole(cell_integer(step->engine->io));
    TRY(rows.array);
    return picked(step, &rows, &index);
}

Cell rule_pick(Step *step)
{
    if (step->a.shape.rank || !type_is_real(step->a.type) || step->b.shape.rank != 1)
        return cell_none();
    return picked(step, &step->b.batch, &step->a.batch);
}

/* The index for axis k, from the left argument of ⌷: its item k, or for a framed one its column. */
static Cell index_from_left(Step *step, const Cell *left, int k, Batch *index)
{
    View items = cell_view(left);
    Cell column = cell_integer(step->engine->io + k);

    if (is_same_for_all(&step->a))
        return batch_set(step->lift, index, BATCH_WHOLE, view_item(step->engine, &items, k));
    return batch_set(step->lift, index, BATCH_BOXED,
                     index_array(step->engine, left, (Cell[]){cell_none(), column}, 2));
}

Cell rule_squad(Step *step)
{
    int rank = step->b.shape.rank;
    Batch indices[MAX_RANK];
    BATCH z = batch_absent();

    if (step->a.shape.rank > 1 || step->a.count == 0 || step->a.count > (size_t)rank)
        return cell_none();
    OWNED Cell left = is_same_for_all(&step->a) ? take_array(&step->a) : take_rows(step, &step->a);
    Cell outcome = cell_failed(&left) ? left : cell_none();
    for (int k = 0; k < rank; k++) {
        indices[k] = batch_absent();
        if ((size_t)k < step->a.count && !cell_failed(&outcome))
            outcome = index_from_left(step, &left, k, &indices[k]);
    }
    if (!cell_failed(&outcome))
        outcome = lift_index(step->lift, &step->b.batch, indices, rank, &z);
    for (int k = 0; k < rank; k++)
        batch_cleanup(&indices[k]);
    TRY(outcome);
    step->made = z.kind;
    return cell_move(&z.array);
}

Cell cut_runs(Engine *engine, const View *items, const int32_t *lengths, size_t n)
{
    OWNED Cell z = vector_new(engine, RPT_CELLS, n);

    TRY(z);
    TRY(pieces_cut(engine, ravel_to_fill(&z), items, (const uint32_t *)lengths, 1, n));
    return cell_move(&z);
}

Cell replicate_rows(Step *step, Cell left, Cell right)
{
    Engine *engine = step->engine;
    OWNED Cell counts = left;
    OWNED Cell b = right;

    TRY(counts);
    TRY(b);
    View each = cell_view(&counts);
    if (!type_is_integer(each.type) || (each.type != RPT_BOOL && view_range(&each).low < 0))
        return declined();
    Shape flat = {1, {each.count}};
    OWNED Cell lengths = reduce_last(engine, SCALAR_ADD, cell_share(&counts));
    TRY(lengths);
    counts = in_shape(engine, cell_move(&counts), &flat);
    TRY(counts);
    b = in_shape(engine, cell_move(&b), &flat);
    TRY(b);
    b = replicate(engine, NULL, cell_move(&counts), cell_move(&b));
    TRY(b);

    View items = cell_view(&b);
    if (items.count > INT32_MAX)
        return declined();
    lengths = array_converted(engine, cell_move(&lengths), RPT_INT32);
    TRY(lengths);
    step->made = BATCH_BOXED;
    step->lift->effort->is_uneven = true;
    return cut_runs(engine, &items, cell_view(&lengths).ravel, step->n);
}

Cell repeat_single_items(Step *step)
{
    const Side *a = &step->a;
    const Side *b = &step->b;

    if (!is_framed(a) || a->count != 1 || a->shape.rank > 1 || !type_is_integer(a->type) ||
        b->count != 1 || b->type == RPT_CELLS || !is_framed(b))
        return cell_none();
    return replicate_rows(step, take_rows(step, &step->a), take_rows(step, &step->b));
}

/* Replicate or expand, with the same left argument for every cell. */
static Cell along_cell_axis(Step *step, bool first_axis)
{
    int k = 0;

    if (!is_same_for_all(&step->a) || step->b.shape.rank == 0)
        return cell_none();
    TRY(choose_cell_axis(step, first_axis, step->b.shape.rank, &k));
    Cell axis = axis_past_frame(step, k);
    return primitive_dyadic(step->engine, step->f->primitive, &axis, take_array(&step->a),
                            take_array(&step->b));
}

/* Nested cells are left out wherever a fill or an empty result would need their own prototypes. */
Cell rule_replicate(Step *step)
{
    Side *a = &step->a;
    Side *b = &step->b;

    if (is_same_for_all(a) && b->shape.rank == 0 && a->count == 1 && !step->axis) {
        Cell column = take_rows(step, b);
        TRY(column);
        *b = side_of((Batch){column, BATCH_FRAMED});
    }
    if (is_same_for_all(a) && (b->type != RPT_CELLS || a->type == RPT_BOOL))
        return along_cell_axis(step, dyad_of(step->f) == PRIMITIVE_REPLICATE_FIRST);
    if (!step->axis && b->shape.rank == 0 && is_framed(a))
        return repeat_single_items(step);
    if (is_same_for_all(a) || step->axis || b->type == RPT_CELLS || !type_is_integer(a->type) ||
        a->shape.rank != 1 || !shapes_match(&a->shape, &b->shape))
        return cell_none();
    return replicate_rows(step, take_array(a), take_rows(step, b));
}

Cell rule_expand(Step *step)
{
    return along_cell_axis(step, dyad_of(step->f) == PRIMITIVE_EXPAND_FIRST);
}

Cell rule_where(Step *step)
{
    if (step->b.shape.rank != 1 || step->b.type != RPT_BOOL)
        return cell_none();
    Cell positions = interval(step->engine, cell_integer(step->b.count));
    TRY(positions);
    return replicate_rows(step, take_array(&step->b),
                          batch_to_frame(step->engine, batch_whole(positions), step->n));
}
