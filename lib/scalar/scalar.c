/* scalar.c: applies a scalar function to whole arrays: shapes, pervasion and empty results. */
#include "scalar/scalar.h"

#include "scalar/hook.h"
#include "value/argument.h"
#include "value/builder.h"

/* An empty result keeps the structure of the empty argument's prototype, with 0 for every item. */
static Cell empty_result(Engine *engine, const View *model)
{
    if (model->type != RPT_CELLS)
        return array_like(engine, RPT_BOOL, model);
    const Cell *prototype = view_cells(model);
    OWNED Cell zeros = eval_VV(engine, &scalar_functions[SCALAR_UNEQUAL], cell_share(prototype),
                               cell_share(prototype));
    TRY(zeros);
    Shape shape = shape_of(model);
    return empty_of_item(engine, &shape, &zeros);
}

/* One call of a scalar function on arrays that agree and are not empty. */
typedef struct {
    Engine *engine;
    const ScalarFunction *function;
    const View *a, *b; /* a is NULL for the monadic function. */
    const View *model; /* The one whose shape the result takes. */
} Call;

enum {
    STINT = 1 << 20, /* Items between checks for an interrupt. */
    DETOUR = 32,     /* Items that the definition takes over from a hook that has stopped. */
};

static ALWAYS_INLINE Cell result_item(const Call *call, size_t i)
{
    OWNED Cell right = view_item(call->engine, call->b, call->b->count == 1 ? 0 : i);
    TRY(right);
    if (!call->a)
        return eval_V(call->engine, call->function, cell_move(&right));
    Cell left = view_item(call->engine, call->a, call->a->count == 1 ? 0 : i);
    TRY(left);
    return eval_VV(call->engine, call->function, left, cell_move(&right));
}

/* Item by item, after the results in `done`. */
static NOINLINE Cell pervade(const Call *call, const View *done)
{
    TRY(check_stack(call->engine));
    BUILDER z = builder_exact(call->engine, RPT_BOOL, call->model->count);
    if (done->count)
        builder_add_range(&z, done, 0, done->count);
    for (size_t i = done->count; i < call->model->count; i++) {
        TRY(check_interrupt(call->engine));
        builder_add(&z, result_item(call, i));
        TRY(builder_status(&z));
    }
    Shape shape = shape_of(call->model);
    return builder_finish(&z, &shape);
}

static ALWAYS_INLINE size_t run_hook(const Call *call, const Hook *hook, Cell *z, size_t at)
{
    return hook_apply(hook, ravel_to_fill(z), at, run_of(call->a ? call->a : call->b, at),
                      run_of(call->b, at), min_size(call->model->count - at, STINT));
}

/* Finishes a result of which the hook made only the first `count` items. Where it stops, the
 * definition says whether to fail, to widen the hook, or just to step over a rare case. */
static NOINLINE Cell resume(const Call *call, Hook *hook, Cell array, size_t count)
{
    OWNED Cell z = array;

    for (size_t detour = 1; count < call->model->count; detour++) {
        TRY(check_interrupt(call->engine));
        View done = {hook->result, 1, count, &count, ravel_to_fill(&z)};
        OWNED Cell item = result_item(call, count);
        TRY(item);
        if (ravel_fits(hook->result, &item)) {
            ravel_store(ravel_to_fill(&z), hook->result, count++, cell_move(&item));
            if (detour % DETOUR)
                continue;
        } else {
            do {
                if (!hook_widen(hook) || type_joined(hook->result, &done) != hook->result)
                    return pervade(call, &done);
            } while (!ravel_fits(hook->result, &item));
            Cell wider = array_like(call->engine, hook->result, call->model);
            TRY(wider);
            ravel_copy(call->engine, ravel_to_fill(&wider), hook->result, 0, &done, 0, count);
            cell_replace(&z, wider);
        }
        count += run_hook(call, hook, &z, count);
    }
    return array_done(call->engine, cell_move(&z));
}

static ALWAYS_INLINE bool can_hold_result(const Cell *array, const View *items, const Call *call,
                                          const Hook *hook)
{
    return items->type == hook->result && array_is_unique(array) &&
           (items == call->model || items->count > 1);
}

/* a and b are the arguments, either of which may be overwritten if it is unique. */
static ALWAYS_INLINE Cell apply(const Call *call, const Cell *a, const Cell *b)
{
    Hook hook;

    if (call->model->count == 0)
        return empty_result(call->engine, call->model);
    if (!hook_choose(&hook, call->engine, call->function, call->a, call->b))
        return pervade(call, &(View){0});

    Cell z = can_hold_result(b, call->b, call, &hook) ? cell_share(b)
             : a && can_hold_result(a, call->a, call, &hook)
                 ? cell_share(a)
                 : array_like(call->engine, hook.result, call->model);
    TRY(z);
    size_t count = run_hook(call, &hook, &z, 0);
    return count == call->model->count ? z : resume(call, &hook, z, count);
}

static NOINLINE Cell eval_array(Engine *engine, const ScalarFunction *function, Cell right)
{
    OWNED Cell b = right;
    if (cell_is_complex(&b))
        return function->monadic(engine, &b);
    View items = cell_view(&b);
    if (type_is_integer(items.type) && items.count && leaves_integers_alone(function))
        return cell_move(&b);
    return apply(&(Call){engine, function, NULL, &items, &items}, NULL, &b);
}

Cell eval_V(Engine *engine, const ScalarFunction *function, Cell b)
{
    if (cell_is_real(&b) || cell_is_character(&b))
        return function->monadic(engine, &b);
    return eval_array(engine, function, b);
}

/* The argument whose shape the result takes, or NULL if they do not agree. Any one-item array
 * extends. */
static const View *result_model(const View *a, const View *b)
{
    if (a->count == 1)
        return b->rank == 0 ? a : b;
    if (b->count == 1)
        return a;
    return same_shape(a, b) ? b : NULL;
}

static NOINLINE Cell eval_arrays(Engine *engine, const ScalarFunction *function, Cell left,
                                 Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    if (cell_is_simple_scalar(&a) && cell_is_simple_scalar(&b))
        return function->dyadic(engine, &a, &b);

    View x = cell_view(&a);
    View y = cell_view(&b);
    const View *model = result_model(&x, &y);
    if (!model)
        return fail_shapes(engine, &x, &y);
    return apply(&(Call){engine, function, &x, &y, model}, &a, &b);
}

Cell eval_VV(Engine *engine, const ScalarFunction *function, Cell a, Cell b)
{
    if (cell_is_real(&a) && cell_is_real(&b))
        return function->dyadic(engine, &a, &b);
    return eval_arrays(engine, function, a, b);
}

/* Repeats the items of b along every axis of the model that is not in `axes`. */
static Cell spread(Engine *engine, const Cell *array, uint32_t axes, const View *model)
{
    OWNED Cell b = cell_share(array);
    size_t inner = 1;

    if (model->count == 0) {
        View items = cell_view(&b);
        Shape shape = shape_of(model);
        return empty_like(engine, &shape, &items);
    }
    for (int axis = model->rank - 1; axis >= 0; inner *= model->shape[axis--]) {
        if (axes >> axis & 1)
            continue;
        View items = cell_view(&b);
        size_t copies = model->shape[axis];
        BUILDER z = builder_exact(engine, items.type, items.count * copies);
        for (size_t at = 0; at < items.count; at += inner) {
            OWNED Cell item = view_item(engine, &items, at);
            TRY(item);
            if (inner == 1)
                builder_add_repeat(&z, &item, copies);
            for (size_t i = 0; inner > 1 && i < copies; i++)
                builder_add_range(&z, &items, at, inner);
        }
        cell_replace(&b, builder_finish(&z, NULL));
        TRY(b);
    }
    Shape shape = shape_of(model);
    return array_reshaped(engine, cell_move(&b), &shape);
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

    Cell *place = low == &x ? &a : &b;
    cell_replace(place, spread(engine, place, axes.mask, high));
    TRY(*place);
    return eval_VV(engine, function, cell_move(&a), cell_move(&b));
}

Cell eval_floor_quotient(Engine *engine, Cell a, Cell b)
{
    return eval_VV(engine, &floor_quotient_function, a, b);
}
