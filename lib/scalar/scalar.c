/* scalar.c: applies a scalar function to whole arrays: shapes, pervasion and empty results. */
#include "scalar/scalar.h"

#include "kernel/gather.h"
#include "kernel/mask.h"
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
    TABLE_WORTHWHILE = 512,
    DETOUR = 32, /* Items that the definition takes over from a hook that has stopped. */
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
    return hook_apply(hook, ravel_to_fill(z), at, items_of(call->a ? call->a : call->b, at),
                      items_of(call->b, at), min_size(call->model->count - at, STINT));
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

/* A costly function of many integers from a short range is worked out once for each in the range.
 * None if that is not the case, or if it fails for some integer, which need not be among them. */
static NOINLINE Cell by_table(const Call *call)
{
    Engine *engine = call->engine;
    const View *many = call->model;
    const View *other = many == call->b ? call->a : call->b;

    if (many->type == RPT_BOOL || !type_is_integer(many->type) ||
        (other && (other->count > 1 || !type_is_numeric(other->type))))
        return cell_none();
    Range range = view_range(many);
    size_t span = (uint64_t)range.high - range.low;
    OWNED Cell table =
        span < many->count / 8 ? vector_new(engine, many->type, span + 1) : cell_none();
    if (cell_is_none(&table) || cell_failed(&table))
        return cell_none();
    for (size_t i = 0; i <= span; i++)
        ravel_store_integer(ravel_to_fill(&table), many->type, i, range.low + (int64_t)i);
    View keys = cell_view(&table);
    cell_replace(&table, pervade(&(Call){engine, call->function, many == call->b ? other : &keys,
                                         many == call->b ? &keys : other, &keys},
                                 &(View){0}));
    if (cell_failed(&table) || cell_view(&table).type == RPT_CELLS)
        return cell_none();

    View results = cell_view(&table);
    Indices indices = {many->ravel, many->type, many->count, range.low, span + 1};
    Cell z = array_like(engine, results.type, many);
    TRY(z);
    if (results.type == RPT_BOOL)
        gather_kernels()->gather_bits(ravel_to_fill(&z), 0, results.ravel, 0, &indices, 1);
    else
        gather_kernels()->gather(ravel_to_fill(&z), results.ravel, &indices,
                                 type_bytes(results.type));
    return array_done(engine, z);
}

/* Transcendentals are left to their vector kernels, whose last bits a chain would share. */
static bool is_costly(const Call *call)
{
    ScalarId id = call->function->id;

    if (id == SCALAR_POWER)
        return call->a && call->a->count == 1 && type_is_integer(call->a->type);
    return id == SCALAR_BINOMIAL || (call->a && (id == SCALAR_AND || id == SCALAR_OR));
}

/* a and b are the arguments, either of which may be overwritten if it is unique. */
static ALWAYS_INLINE Cell apply(const Call *call, const Cell *a, const Cell *b)
{
    Hook hook;

    if (call->model->count == 0)
        return empty_result(call->engine, call->model);
    if (UNLIKELY(call->model->count >= TABLE_WORTHWHILE) && is_costly(call)) {
        Cell z = by_table(call);
        if (!cell_is_none(&z))
            return z;
    }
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

static Cell fail_namespace(Engine *engine)
{
    return fail(engine, DOMAIN_ERROR, "a namespace is not a number");
}

/* Two simple scalars, of which one or both are namespaces. One equals only itself. */
static Cell eval_namespaces(Engine *engine, const ScalarFunction *function, const Cell *a,
                            const Cell *b)
{
    if (function->id != SCALAR_EQUAL && function->id != SCALAR_UNEQUAL)
        return fail_namespace(engine);
    return cell_integer(cell_identical(a, b) == (function->id == SCALAR_EQUAL));
}

static NOINLINE Cell eval_array(Engine *engine, const ScalarFunction *function, Cell right)
{
    OWNED Cell b = right;
    if (cell_is_complex(&b))
        return function->monadic(engine, &b);
    if (cell_is_namespace(&b))
        return fail_namespace(engine);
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
    if (cell_is_simple_scalar(&a) && cell_is_simple_scalar(&b)) {
        if (cell_is_namespace(&a) || cell_is_namespace(&b))
            return eval_namespaces(engine, function, &a, &b);
        return function->dyadic(engine, &a, &b);
    }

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
