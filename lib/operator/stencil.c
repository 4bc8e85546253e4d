/* stencil.c: f⌺sizes, which calls f on a window around each item of its argument.
 *
 * The windows move along the leading axes, and take all of the others. The argument is padded once
 * with fill items, so that every window is a plain box within it. f's left argument tells how much
 * of that padding a window has on each axis: before the items if positive, after them if negative.
 */
#include "operator/stencil.h"

#include "fold/lines.h"
#include "operator/operator.h"
#include "structure/box.h"
#include "structure/structure.h"

/* The middle of the window, one item or for an even size two, stays within the axis. */
static size_t count_windows(const Slide *slide)
{
    size_t middle = 2 - slide->size % 2;
    return slide->length < middle ? 0 : (slide->length - middle) / slide->move + 1;
}

/* The operand is a size for each axis, or a matrix whose second row gives the moves. */
static Cell read_stencil(Engine *engine, const Cell *operand, const View *b, Stencil *stencil)
{
    OWNED Cell numbers = as_integers(engine, cell_share(operand));
    TRY(numbers);
    View given = cell_view(&numbers);
    size_t axes = view_columns(&given);

    if (given.rank > 2)
        return fail(engine, RANK_ERROR, "the sizes of ⌺ must be a vector or a matrix");
    if (given.rank == 2 && given.shape[0] != 1 && given.shape[0] != 2)
        return fail(engine, LENGTH_ERROR, "⌺ takes a row of sizes and a row of moves");
    if (axes > (size_t)b->rank)
        return fail(engine, LENGTH_ERROR, "%zu sizes were given for rank %d", axes, b->rank);
    if (given.count && view_range(&given).low < 1)
        return fail(engine, DOMAIN_ERROR, "the sizes and moves of ⌺ must be positive");

    stencil->frame.rank = (int)axes;
    for (size_t k = 0; k < axes; k++) {
        size_t size = view_integer(&given, k);
        size_t move = given.count > axes ? view_integer(&given, axes + k) : 1;
        stencil->slide[k] = (Slide){size, move, b->shape[k], (size - 1) / 2};
        stencil->frame.axis[k] = count_windows(&stencil->slide[k]);
    }
    return cell_none();
}

Cell padded_rows(Engine *engine, const Stencil *stencil, const View *b, size_t first, size_t count)
{
    size_t margin = stencil->slide[0].margin;
    size_t from = max_size(first, margin); /* The rows among these that b has. */
    size_t to = min_size(first + count, margin + b->shape[0]);
    Shape shape = shape_of(b);
    ptrdiff_t steps[MAX_RANK], padded_steps[MAX_RANK];
    Box box = {0};

    shape.axis[0] = count;
    for (int k = 1; k < stencil->frame.rank; k++)
        shape.axis[k] += 2 * stencil->slide[k].margin;
    if (b->count == 0)
        return empty_like(engine, &shape, b);
    OWNED Cell fill = prototype_of(engine, b);
    TRY(fill);
    Cell z = array_new(engine, b->type, &shape);
    TRY(z);

    steps_of(b->shape, b->rank, steps);
    steps_of(shape.axis, shape.rank, padded_steps);
    size_t at = (from - first) * padded_steps[0];
    box_add(&box, to - from, padded_steps[0], steps[0]);
    for (int k = 1; k < b->rank; k++) {
        box_add(&box, b->shape[k], padded_steps[k], steps[k]);
        at += (shape.axis[k] - b->shape[k]) / 2 * padded_steps[k];
    }
    move_fill(ravel_to_fill(&z), b->type, 0, &fill, shape_count(&shape));
    move_box(ravel_to_fill(&z), at, b, (from - margin) * steps[0], &box);
    return moved_done(engine, z);
}

/* f's left argument for the window that has this number along each axis. */
static Cell padding_of(Engine *engine, const Stencil *stencil, const size_t *window)
{
    int64_t padding[MAX_RANK];

    for (int k = 0; k < stencil->frame.rank; k++)
        padding[k] = padding_along(&stencil->slide[k], window[k]);
    return vector_of_integers(engine, padding, stencil->frame.rank);
}

/* What it takes to copy any window out of the padded array. */
typedef struct {
    View padded;
    Shape shape;
    Box box;
    ptrdiff_t steps[MAX_RANK];
} Cutter;

static void plan_cuts(Cutter *cutter, const Stencil *stencil, const Cell *padded)
{
    ptrdiff_t window_steps[MAX_RANK];

    cutter->padded = cell_view(padded);
    cutter->shape = window_shape(stencil, &cutter->padded);
    cutter->box.rank = 0;
    steps_of(cutter->padded.shape, cutter->padded.rank, cutter->steps);
    steps_of(cutter->shape.axis, cutter->shape.rank, window_steps);
    for (int k = 0; cutter->padded.count && k < cutter->shape.rank; k++)
        box_add(&cutter->box, cutter->shape.axis[k], window_steps[k], cutter->steps[k]);
}

static Cell cut_window(Engine *engine, const Cutter *cutter, const Stencil *stencil,
                       const size_t *window)
{
    size_t at = 0;

    if (cutter->padded.count == 0)
        return empty_like(engine, &cutter->shape, &cutter->padded);
    for (int k = 0; k < stencil->frame.rank; k++)
        at += window[k] * stencil->slide[k].move * cutter->steps[k];
    Cell z = array_new(engine, cutter->padded.type, &cutter->shape);
    TRY(z);
    move_box(ravel_to_fill(&z), 0, &cutter->padded, at, &cutter->box);
    return moved_done(engine, z);
}

/* Steps on to the next window in ravel order, like an odometer. */
static void next_window(size_t *window, const Shape *frame)
{
    for (int k = frame->rank - 1; k >= 0; k--) {
        window[k]++;
        if (window[k] < frame->axis[k])
            return;
        window[k] = 0;
    }
}

static Cell each_window(Engine *engine, const Function *f, const Stencil *stencil,
                        const Cell *padded)
{
    size_t count = shape_count(&stencil->frame);
    size_t window[MAX_RANK] = {0};
    BUILDER results = builder_exact(engine, RPT_BOOL, count);
    Cutter cutter;

    plan_cuts(&cutter, stencil, padded);
    for (size_t i = 0; i < count; i++) {
        Cell padding = padding_of(engine, stencil, window);
        Cell items = cut_window(engine, &cutter, stencil, window);
        builder_add(&results, required(engine, call_on_items(engine, f, padding, items)));
        TRY(builder_status(&results));
        TRY(check_interrupt(engine));
        next_window(window, &stencil->frame);
    }
    Cell z = builder_finish(&results, &stencil->frame);
    TRY(z);
    return mix(engine, NULL, z);
}

/* With no windows, f is called on one of fill items, to find its result's shape. */
static Cell no_windows(Engine *engine, const Function *f, const Stencil *stencil, const View *b)
{
    Shape shape = window_shape(stencil, b);
    OWNED Cell holder = empty_of_arrays(engine, &(Shape){1, {0}}, &shape, b);
    TRY(holder);
    Cell zeros = reshape(engine, cell_integer(stencil->frame.rank), cell_integer(0));
    Cell sample = call_on_items(engine, f, zeros, first(engine, cell_move(&holder)));

    return mix_of_none(engine, &stencil->frame, required(engine, sample));
}

Cell stencil(Engine *engine, const Function *self, Cell a, Cell right)
{
    if (!cell_is_none(&a))
        return discard_arguments(a, right,
                                 fail(engine, VALENCE_ERROR, "a stencil takes no left argument"));
    OWNED Cell b = right;
    View items = cell_view(&b);
    Stencil plan;

    TRY(read_stencil(engine, &self->right.array, &items, &plan));
    if (shape_count(&plan.frame) == 0)
        return no_windows(engine, self->left.function, &plan, &items);
    if (plan.frame.rank == 0)
        return each_window(engine, self->left.function, &plan, &b);
    Cell z = lifted_windows(engine, self->left.function, &plan, &items);
    if (!cell_is_none(&z))
        return z;
    OWNED Cell padded =
        padded_rows(engine, &plan, &items, 0, items.shape[0] + 2 * plan.slide[0].margin);
    TRY(padded);
    return each_window(engine, self->left.function, &plan, &padded);
}
