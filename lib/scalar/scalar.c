/* scalar.c: applies a scalar function to whole arrays: shapes, pervasion and empty results. */
#include "scalar/scalar.h"

#include "scalar/call.h"
#include "scalar/chain.h"
#include "scalar/general.h"

enum { TABLE_WORTHWHILE = 512 }; /* Items. */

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

/* The functions that take many steps for each integer. Transcendentals are left to their kernels,
 * whose last bits a chain would share. */
static bool is_costly(const Call *call)
{
    ScalarId id = call->function->id;

    if (id == SCALAR_POWER)
        return call->a && call->a->count == 1 && type_is_integer(call->a->type) &&
               view_integer(call->a, 0) != -1;
    return id == SCALAR_BINOMIAL || (call->a && (id == SCALAR_AND || id == SCALAR_OR));
}

static ALWAYS_INLINE bool can_hold_result(const Cell *array, const View *items, const Call *call,
                                          const Hook *hook)
{
    return items->type == hook->result && array_is_unique(array) &&
           (items == call->model || items->count > 1);
}

/* An argument that nothing else refers to, if one will do, or else a new array. */
static ALWAYS_INLINE Cell room_for_result(const Call *call, const Hook *hook, const Cell *a,
                                          const Cell *b)
{
    if (can_hold_result(b, call->b, call, hook))
        return cell_share(b);
    if (a && can_hold_result(a, call->a, call, hook))
        return cell_share(a);
    return array_like(call->engine, hook->result, call->model);
}

static NOINLINE Cell without_hook(const Call *call, const Cell *a, const Cell *b)
{
    ChainStep steps[] = {{.leaf = b}, {.leaf = a}, {call->function, true}};

    if (!a)
        steps[1] = (ChainStep){call->function, false};
    Cell z = chain_on_ragged(call->engine, &(Chain){steps, a ? 3 : 2});
    return cell_is_none(&z) ? pervade(call, &(View){0}) : z;
}

/* a and b are the arguments, either of which may be overwritten if it is unique. */
static ALWAYS_INLINE Cell apply(const Call *call, const Cell *a, const Cell *b)
{
    Hook hook;

    if (call->model->count == 0)
        return empty_result(call->engine, call->model);
    if (UNLIKELY(call->model->count >= TABLE_WORTHWHILE) && is_costly(call)) {
        Cell z = tabulate(call);
        if (!cell_is_none(&z))
            return z;
    }
    if (!hook_choose(&hook, call->engine, call->function, call->a, call->b))
        return without_hook(call, a, b);

    Cell z = room_for_result(call, &hook, a, b);
    TRY(z);
    if (UNLIKELY(call->model->count > CHUNK_ITEMS) && is_worth_threads(call_work(call, &hook)))
        return apply_shared(call, &hook, z);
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

Cell eval_V_generally(Engine *engine, const ScalarFunction *function, Cell right)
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

Cell eval_VV_generally(Engine *engine, const ScalarFunction *function, Cell left, Cell right)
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

Cell eval_floor_quotient(Engine *engine, Cell a, Cell b)
{
    return eval_VV(engine, &floor_quotient_function, a, b);
}
