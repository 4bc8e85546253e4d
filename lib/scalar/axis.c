/* axis.c: A f[axis] B. The argument of lower rank is repeated out to the shape of the other. */
#include "kernel/mask.h"
#include "scalar/rows.h"
#include "value/argument.h"

/* Each run of `inner` items of b, so many times over, as a vector. */
static Cell repeat_runs(Engine *engine, const View *b, size_t inner, size_t copies)
{
    OWNED Cell z = vector_new(engine, b->type, b->count * copies);
    TRY(z);
    View made = cell_view(&z);
    void *ravel = ravel_to_fill(&z);

    if (inner == 1 && b->type != RPT_CELLS) {
        mask_kernels()->repeat(ravel, &(Counts){NULL, RPT_INT64, b->count, copies, made.count},
                               b->ravel, type_bytes(b->type));
        return array_done(engine, cell_move(&z));
    }
    for (size_t at = 0; at < b->count; at += inner) {
        ravel_copy(engine, ravel, b->type, at * copies, b, at, inner);
        for (size_t done = inner; done < inner * copies; done *= 2)
            ravel_copy(engine, ravel, b->type, at * copies + done, &made, at * copies,
                       min_size(done, inner * copies - done));
    }
    return array_done(engine, cell_move(&z));
}

/* Repeats the items of b along every axis of the model that is not in `axes`. */
static Cell spread(Engine *engine, const Cell *array, uint32_t axes, const View *model)
{
    OWNED Cell b = cell_share(array);
    Shape shape = shape_of(model);
    size_t inner = 1;

    for (int axis = model->rank - 1; axis >= 0; inner *= model->shape[axis--]) {
        View items = cell_view(&b);
        if (model->count == 0)
            return empty_like(engine, &shape, &items);
        if (!(axes >> axis & 1))
            cell_replace(&b, repeat_runs(engine, &items, inner, model->shape[axis]));
        TRY(b);
    }
    return array_reshaped(engine, cell_move(&b), &shape);
}

/* Where the axes of the lower array lead or trail those of the higher, there is no need to repeat
 * it: it has an item for each row, or is itself a row. None for other axes. */
static Cell by_rows(Engine *engine, const ScalarFunction *function, const View *a, const View *b,
                    uint32_t axes)
{
    const View *low = a->rank < b->rank ? a : b;
    const View *high = a->rank < b->rank ? b : a;
    uint32_t leading = (1U << low->rank) - 1;
    bool leads = axes == leading;
    Shape shape = shape_of(high);

    if (high->count == 0 || a->type == RPT_CELLS || b->type == RPT_CELLS || a->rank == b->rank ||
        (!leads && axes != leading << (high->rank - low->rank)))
        return cell_none();
    size_t width = leads ? high->count / low->count : low->count;
    RowSource few = {low, 0, leads, leads};
    RowSource many = {high, 0, width};
    return combine_rows(engine, function, low == a ? few : many, low == a ? many : few,
                        high->count / width, width, &shape);
}

Cell eval_VV_axis(Engine *engine, const ScalarFunction *function, const Cell *axis, Cell left,
                  Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View x = cell_view(&a);
    View y = cell_view(&b);
    if (!axis || x.count == 1 || y.count == 1)
        return eval_VV(engine, function, cell_move(&a), cell_move(&b));

    const View *low = x.rank < y.rank ? &x : &y;
    const View *high = x.rank < y.rank ? &y : &x;
    Axes axes;
    TRY(read_axes(engine, axis, high->rank, &axes));
    if (axes.count != low->rank)
        return fail(engine, AXIS_ERROR, "%d axes are named for an argument of rank %d", axes.count,
                    low->rank);
    for (int i = 0, next = 0; i < high->rank; i++)
        if (axes.mask >> i & 1 && high->shape[i] != low->shape[next++])
            return fail(engine, LENGTH_ERROR, "shapes %s and %s differ along the axes",
                        describe_shape(&x).text, describe_shape(&y).text);

    Cell z = by_rows(engine, function, &x, &y, axes.mask);
    if (!cell_is_none(&z))
        return z;
    Cell *place = low == &x ? &a : &b;
    cell_replace(place, spread(engine, place, axes.mask, high));
    TRY(*place);
    return eval_VV(engine, function, cell_move(&a), cell_move(&b));
}
