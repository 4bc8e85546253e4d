/* rules_operator.c: reduce, scan, each and rank within each cell. */
#include "fold/fold.h"
#include "lift/operators.h"
#include "structure/selection.h"
#include "lift/step.h"

Cell rule_fold(Step *step)
{
    OperatorId id = step->f->op->id;
    bool scans = id == OPERATOR_SCAN || id == OPERATOR_SCAN_FIRST;
    bool first_axis = id == OPERATOR_REDUCE_FIRST || id == OPERATOR_SCAN_FIRST;
    Function plain;
    const Function *f = plain_operand(step->engine, step->f->left.function, &plain);
    int k = 0;

    if (is_framed(&step->a) || (scans && !is_absent(&step->a)))
        return cell_none();
    if (step->b.shape.rank == 0)
        return is_absent(&step->a) && !step->axis ? take_array(&step->b) : cell_none();
    TRY(choose_cell_axis(step, first_axis, step->b.shape.rank, &k));
    Cell axis = axis_past_frame(step, k);
    if (scans && f == &plain && !type_is_integer(step->b.type))
        return cell_none(); /* It may round otherwise than the definition. */
    if (!f->pure)
        return scans ? cell_none()
                     : lifted_fold(step->engine, step->lift->scope, f, k + 1, &step->a.batch.array,
                                   &step->b.batch.array);
    if (scans)
        return scan(step->engine, f, &axis, false, take_array(&step->b));
    if (is_absent(&step->a))
        return reduce(step->engine, f, &axis, false, take_array(&step->b));
    return reduce_windows(step->engine, f, &axis, false, take_array(&step->a),
                          take_array(&step->b));
}

/* The items of all the values of one side, as the values of a batch of `inner`. */
static Cell items_of_side(Step *step, Side *side, const Shape *cell, Lift *inner, Batch *z)
{
    if (is_absent(side))
        return cell_none();
    if (is_same_for_all(side) && side->shape.rank == 0) {
        View only = cell_view(&side->batch.array);
        return batch_set(inner, z, BATCH_WHOLE, view_item(step->engine, &only, 0));
    }
    return batch_set(inner, z, BATCH_BOXED,
                     in_shape(step->engine, take_cells(step, side, cell), &(Shape){1, {inner->n}}));
}

Cell rule_each(Step *step)
{
    Shape cell = step->b.shape.rank || is_absent(&step->a) ? step->b.shape : step->a.shape;
    Lift inner = lift_of_part(step->lift, step->n * shape_count(&cell));
    BATCH a = batch_absent();
    BATCH b = batch_absent();
    BATCH z = batch_absent();

    if (inner.n == 0 || inner.n > INT32_MAX ||
        (step->a.shape.rank && !shapes_match(&step->a.shape, &cell)))
        return cell_none();
    TRY(items_of_side(step, &step->a, &cell, &inner, &a));
    TRY(items_of_side(step, &step->b, &cell, &inner, &b));
    TRY(lift_call(&inner, step->f->left.function, batch_move(&a), batch_move(&b), &z));
    return as_cells(step, batch_to_items(step->engine, batch_move(&z), inner.n), &cell);
}

/* The cells of all the values of one side, which have a frame of so many axes, as a batch. */
static Cell cells_of_side(Step *step, Side *side, int frame_rank, Lift *inner, Batch *z)
{
    if (!is_framed(side) && frame_rank == 0) {
        *z = batch_move(&side->batch);
        return cell_none();
    }
    Shape shape = {1, {inner->n}};
    Cell rows = take_rows(step, side);
    TRY(rows);

    /* A value with no frame of its own meets every cell of the other side. */
    if (frame_rank == 0)
        rows = replicate_first(step->engine, NULL, cell_integer(inner->n / step->n), rows);
    shape_append(&shape, side->shape.axis + frame_rank, side->shape.rank - frame_rank);
    return batch_set(inner, z, BATCH_FRAMED, in_shape(step->engine, rows, &shape));
}

static bool has_frame(const Side *side, int frame_rank, const Shape *frame)
{
    enum { MOST_REPEATED = 256 }; /* Items. A larger value is better not copied for each cell. */

    if (frame_rank == 0 && (!is_framed(side) || side->count <= MOST_REPEATED))
        return true;
    return frame_rank == frame->rank && side->count &&
           memcmp(side->shape.axis, frame->axis, frame_rank * sizeof *frame->axis) == 0;
}

/* An inner batch has several values for each of the step's cells, and a slab must allow for all. */
static void note_inner_width(Step *step, const Batch *inner)
{
    if (inner->kind == BATCH_FRAMED)
        note_width(step->lift, cell_view(&inner->array).type,
                   cell_view(&inner->array).count / step->n);
}

Cell rule_rank(Step *step)
{
    bool dyadic = !is_absent(&step->a);
    int left = dyadic ? step->a.shape.rank : -1;
    int right = step->b.shape.rank;
    Shape frame = {0};
    BATCH a = batch_absent();
    BATCH b = batch_absent();
    BATCH z = batch_absent();

    TRY(read_frame_ranks(step->engine, &step->f->right.array, &left, &right));
    shape_append(&frame, right ? step->b.shape.axis : step->a.shape.axis, right ? right : left);
    Lift inner = lift_of_part(step->lift, step->n * shape_count(&frame));
    if (inner.n == 0 || inner.n > INT32_MAX || !has_frame(&step->a, left, &frame) ||
        !has_frame(&step->b, right, &frame))
        return cell_none();
    TRY(cells_of_side(step, &step->a, left, &inner, &a));
    TRY(cells_of_side(step, &step->b, right, &inner, &b));
    note_inner_width(step, &a);
    note_inner_width(step, &b);
    TRY(lift_call(&inner, step->f->left.function, batch_move(&a), batch_move(&b), &z));
    /* Results of several shapes would be padded to the largest in each cell, not in all. */
    if (z.kind == BATCH_BOXED)
        return declined();
    Shape result = batch_cell_shape(&z);
    shape_append(&frame, result.axis, result.rank);
    if (frame.rank >= MAX_RANK)
        return declined();
    return as_cells(step, batch_to_frame(step->engine, batch_move(&z), inner.n), &frame);
}
