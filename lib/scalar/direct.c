/* direct.c: eval_V and eval_VV, which take the plainest short arrays straight to a kernel.
 *
 * On a few dozen items, choosing a hook and feeding it take longer than the kernel does. So the
 * commonest functions have their kernel looked up here, for packed arrays of one shape, or one such
 * array and a simple scalar. A few integers, such as a shape or a pair of coordinates, need no
 * kernel at all. Everything else goes on to scalar.c. */
#include "scalar/call.h"
#include "scalar/general.h"
#include "scalar/integers.h"
#include "value/allocate.h"
#include "value/few.h"

enum {
    DIRECT_ITEMS = 2048,   /* Beyond this, a hook's cost is lost in the work. */
    CONVERTED_ITEMS = 255, /* The most that change their type; a hook does more in fewer passes. */
    FEW_INTEGERS = 4,
};

/* The way to a function's kernel. */
typedef struct {
    bool is_direct;
    uint8_t operation, variant;
    uint8_t widening; /* The operation to try after an overflow. */
    bool swaps;       /* The kernel takes the arguments the other way round. */
} Route;

static const Route dyadic_routes[SCALAR_FLOOR_QUOTIENT + 1] = {
    [SCALAR_ADD] = {true, MAP_ADD, 0, MAP_WIDE_ADD},
    [SCALAR_SUBTRACT] = {true, MAP_SUBTRACT, 0, MAP_WIDE_SUBTRACT},
    [SCALAR_MULTIPLY] = {true, MAP_MULTIPLY, 0, MAP_WIDE_MULTIPLY},
    [SCALAR_DIVIDE] = {true, MAP_DIVIDE},
    [SCALAR_MAXIMUM] = {true, MAP_MAXIMUM},
    [SCALAR_MINIMUM] = {true, MAP_MINIMUM},
    [SCALAR_LESS] = {true, MAP_LESS, 0},
    [SCALAR_GREATER_EQUAL] = {true, MAP_LESS, 1},
    [SCALAR_GREATER] = {true, MAP_LESS, 0, .swaps = true},
    [SCALAR_LESS_EQUAL] = {true, MAP_LESS, 1, .swaps = true},
    [SCALAR_EQUAL] = {true, MAP_EQUAL, 0},
    [SCALAR_UNEQUAL] = {true, MAP_EQUAL, 1},
};

/* What a kernel reads: two runs of one type, either of which may be one repeated item. */
typedef struct {
    const void *left, *right;
    RavelType type;
    unsigned repeated;
} Runs;

/* The kernel has stopped after `count` items of z. `a` is none in a monadic call. */
static NOINLINE Cell resume_by_hook(Engine *engine, const ScalarFunction *function, const Cell *a,
                                    const Cell *b, Cell z, size_t count)
{
    View y = cell_view(b);
    View x = cell_is_none(a) ? y : cell_view(a);
    Call call = {engine, function, cell_is_none(a) ? NULL : &x, &y, y.rank ? &y : &x};
    Hook hook;

    hook_choose(&hook, engine, function, call.a, call.b);
    while (hook.result < cell_view(&z).type && hook_widen(&hook))
        continue;
    return resume(&call, &hook, z, count);
}

static NOINLINE Cell new_result(Engine *engine, RavelType type, const Cell *model)
{
    View items = cell_view(model);
    return array_like(engine, type, &items);
}

static ALWAYS_INLINE Cell result_like(Engine *engine, RavelType type, const Cell *model)
{
    View items = cell_view(model);
    Cell z = items.rank == 1 ? value_from_list(engine, type, 1, NULL, items.count) : cell_none();
    return cell_is_none(&z) ? new_result(engine, type, model) : z;
}

/* Narrow integers are never overwritten, so that an overflow can simply start again. */
static ALWAYS_INLINE bool can_overwrite(const Cell *array, RavelType type)
{
    return array_is_unique(array) && cell_view(array).type == type && type != RPT_INT8 &&
           type != RPT_INT16;
}

/* An argument that nothing else refers to, if one will do, or else a new array. */
static ALWAYS_INLINE Cell room_for_result(Engine *engine, RavelType type, const Cell *a,
                                          const Cell *b, const Cell *model)
{
    if (can_overwrite(b, type))
        return cell_share(b);
    return can_overwrite(a, type) ? cell_share(a) : result_like(engine, type, model);
}

/* Only + - and × stop on narrow integers, and their widening kernels never do. */
static NOINLINE Cell run_widened(Engine *engine, const Route *route, const Runs *runs,
                                 const Cell *model)
{
    const Map *map = &map_kernels()->maps[route->widening][runs->type];
    Cell z = result_like(engine, map->z, model);

    TRY(z);
    map->loop(ravel_to_fill(&z), runs->left, runs->right, cell_view(model).count, runs->repeated,
              &(MapTerms){.limit = INFINITY});
    return z;
}

static ALWAYS_INLINE Runs swapped(Runs runs)
{
    unsigned repeated = (runs.repeated & A_REPEATED ? B_REPEATED : 0) |
                        (runs.repeated & B_REPEATED ? A_REPEATED : 0);
    return (Runs){runs.right, runs.left, runs.type, repeated};
}

static ALWAYS_INLINE bool is_logic(const ScalarFunction *function)
{
    return function->truth && !is_bitwise(function);
}

/* The result for the n items of `model`, which is a or b. None if there is no kernel. */
static ALWAYS_INLINE Cell run_route(Engine *engine, const ScalarFunction *function, const Cell *a,
                                    const Cell *b, const Cell *model, size_t n, Runs runs)
{
    const Route *route = &dyadic_routes[function->id];
    const Map *map = &map_kernels()->maps[route->operation][runs.type];
    MapTerms terms = {.ct = engine->ct, .limit = INFINITY, .variant = route->variant};

    if (runs.type == RPT_BOOL) {
        map = &map_kernels()->maps[MAP_LOGIC][RPT_BOOL];
        terms.variant = function->truth;
    } else if (!route->is_direct || !map->loop) {
        return cell_none();
    } else if (route->swaps) {
        runs = swapped(runs);
    } else if (route->operation == MAP_DIVIDE) {
        terms.variant = engine->div;
    }

    Cell z = room_for_result(engine, map->z, a, b, model);
    TRY(z);
    size_t count = map->loop(ravel_to_fill(&z), runs.left, runs.right, n, runs.repeated, &terms);
    if (LIKELY(count == n))
        return z;
    if (runs.type > RPT_INT32 || array_is_shared(&z))
        return resume_by_hook(engine, function, a, b, z, count);
    cell_drop(z);
    return run_widened(engine, route, &(Runs){runs.left, runs.right, runs.type, runs.repeated},
                       model);
}

/* Whether a kernel can work in the very type that the items have. */
static ALWAYS_INLINE bool suits(const ScalarFunction *function, RavelType type)
{
    return type == RPT_BOOL ? is_logic(function) : type != RPT_CELLS;
}

/* The type to work in, or CELLS if there is none. Floats beside INT64 need a hook's care. */
static RavelType working_type(const ScalarFunction *function, RavelType a, RavelType b)
{
    RavelType type = type_wider(a, b);
    RavelType narrower = a < b ? a : b;

    if (type == RPT_BOOL)
        return is_logic(function) ? RPT_BOOL : RPT_INT8;
    if (type_is_real(type))
        return type == RPT_FLOAT64 && narrower == RPT_INT64 ? RPT_CELLS : type;
    return type_is_character(narrower) ? type : RPT_CELLS;
}

/* The items of b in `type`: where they are, or converted into the room. */
static ALWAYS_INLINE const void *items_as(RavelType type, const View *b, double *room)
{
    /* The low bytes of a scalar's integer are that number in any width. */
    const int64_t *integer = b->ravel;

    if (b->rank == 0 && type == RPT_BOOL)
        *(int64_t *)room = -*integer;
    else if (b->type == type || (b->rank == 0 && type != RPT_FLOAT64))
        return b->ravel;
    else if (b->rank == 0)
        *room = (double)*integer;
    else if (b->type == RPT_BOOL)
        convert_kernels()->from_bits(room, type, b->ravel, 0, b->count);
    else
        convert_kernels()->convert[type][b->type](room, b->ravel, b->count);
    return room;
}

/* Whether this divides narrow integers, and the first quotient shows that the result is floats. */
static bool starts_with_fraction(const ScalarFunction *function, const View *a, const View *b)
{
    if (function->id != SCALAR_DIVIDE || a->type > RPT_INT32 || b->type > RPT_INT32)
        return false;
    int64_t divisor = view_integer(b, 0);
    return divisor != 0 && view_integer(a, 0) % divisor != 0;
}

/* For arguments of which one or both must first change their type. */
static NOINLINE Cell run_converted(Engine *engine, const ScalarFunction *function, const Cell *a,
                                   const Cell *b, const Cell *model, size_t n)
{
    View x = cell_view(a);
    View y = cell_view(b);
    RavelType type = starts_with_fraction(function, &x, &y)
                         ? RPT_FLOAT64
                         : working_type(function, x.type, y.type);
    bool converts = (x.rank && x.type != type) || (y.rank && y.type != type);
    bool has_route = dyadic_routes[function->id].is_direct || type == RPT_BOOL;
    if (type == RPT_CELLS || !has_route || (converts && n > CONVERTED_ITEMS))
        return cell_none();

    double rooms[2][CONVERTED_ITEMS];
    Runs runs = {items_as(type, &x, rooms[0]), items_as(type, &y, rooms[1]), type,
                 (x.rank ? 0 : A_REPEATED) | (y.rank ? 0 : B_REPEATED)};
    return run_route(engine, function, a, b, model, n, runs);
}

/* Takes the arguments, and gives z unless that is none. */
static ALWAYS_INLINE Cell finish(Engine *engine, const ScalarFunction *function, const Cell *a,
                                 const Cell *b, Cell z)
{
    if (cell_is_none(&z))
        return eval_VV_generally(engine, function, cell_load(a), cell_load(b));
    cell_drop(cell_load(a));
    cell_drop(cell_load(b));
    return z;
}

static ALWAYS_INLINE bool is_short(const View *b)
{
    return b->rank > 0 && b->count > 0 && b->count <= DIRECT_ITEMS;
}

/* Floats are the commonest case, here and in with_scalar, and so are compiled apart. */
static NOINLINE Cell with_arrays(Engine *engine, const ScalarFunction *function, Cell a, Cell b)
{
    View x = cell_view(&a);
    View y = cell_view(&b);
    Cell z;

    if (!is_short(&y) || x.count != y.count || x.rank != y.rank ||
        (x.rank > 1 && !same_shape(&x, &y)))
        z = cell_none();
    else if (x.type == RPT_FLOAT64 && y.type == RPT_FLOAT64)
        z = run_route(engine, function, &a, &b, &b, y.count, (Runs){x.ravel, y.ravel, RPT_FLOAT64});
    else if (x.type == y.type && suits(function, y.type))
        z = run_route(engine, function, &a, &b, &b, y.count, (Runs){x.ravel, y.ravel, y.type});
    else
        z = run_converted(engine, function, &a, &b, &b, y.count);
    return finish(engine, function, &a, &b, z);
}

/* Whether a ravel of this type would hold a scalar as the low bytes of the scalar's own ravel. */
static ALWAYS_INLINE bool is_stored_alike(const Cell *scalar, RavelType type)
{
    return type != RPT_BOOL && (type_is_integer(type) || type_is_character(type)) &&
           ravel_fits(type, scalar);
}

/* `side` is A_REPEATED if the item is on the left, and B_REPEATED if it is on the right. */
static ALWAYS_INLINE Runs runs_beside(const void *item, unsigned side, const void *items,
                                      RavelType type)
{
    Runs runs = {item, items, type, A_REPEATED};
    return side == A_REPEATED ? runs : swapped(runs);
}

static ALWAYS_INLINE Cell with_scalar(Engine *engine, const ScalarFunction *function, Cell a,
                                      Cell b, unsigned side)
{
    const Cell *scalar = side == A_REPEATED ? &a : &b;
    const Cell *array = side == A_REPEATED ? &b : &a;
    View items = cell_view(array);
    Cell z;

    if (!is_short(&items)) {
        z = cell_none();
    } else if (items.type == RPT_FLOAT64 && ravel_fits(RPT_FLOAT64, scalar)) {
        double real = cell_real_of(scalar);
        z = run_route(engine, function, &a, &b, array, items.count,
                      runs_beside(&real, side, items.ravel, RPT_FLOAT64));
    } else if (is_stored_alike(scalar, items.type)) {
        z = run_route(engine, function, &a, &b, array, items.count,
                      runs_beside(cell_view(scalar).ravel, side, items.ravel, items.type));
    } else {
        z = run_converted(engine, function, &a, &b, array, items.count);
    }
    return finish(engine, function, &a, &b, z);
}

static NOINLINE Cell with_scalar_left(Engine *engine, const ScalarFunction *function, Cell a,
                                      Cell b)
{
    return with_scalar(engine, function, a, b, A_REPEATED);
}

/* Not so for INT64: a power that overflows rounds its base first, and a product does not. */
static ALWAYS_INLINE bool squares_as_product(RavelType type)
{
    return type_is_real(type) && type != RPT_INT64;
}

static NOINLINE Cell with_scalar_right(Engine *engine, const ScalarFunction *function, Cell a,
                                       Cell b)
{
    if (function->id == SCALAR_POWER && cell_is_integer(&b) && cell_integer_of(&b) == 2 &&
        !array_reaches(&a, DIRECT_ITEMS) && squares_as_product(cell_view(&a).type))
        return with_arrays(engine, &scalar_functions[SCALAR_MULTIPLY], cell_share(&a), a);
    return with_scalar(engine, function, a, b, B_REPEATED);
}

static NOINLINE Cell with_scalars(Engine *engine, const ScalarFunction *function, Cell a, Cell b)
{
    return function->dyadic(engine, &a, &b);
}

static ALWAYS_INLINE bool is_plain_scalar(const Cell *b)
{
    return cell_is_real(b) || cell_is_character(b);
}

static ALWAYS_INLINE Cell with_kernel(Engine *engine, const ScalarFunction *function, Cell a,
                                      Cell b)
{
    if (is_plain_scalar(&a))
        return with_scalar_left(engine, function, a, b);
    if (is_plain_scalar(&b))
        return with_scalar_right(engine, function, a, b);
    return with_arrays(engine, function, a, b);
}

/* The n items of a vector of integers, or n copies of an integer. False for anything else. */
static ALWAYS_INLINE bool read_few(const Cell *b, size_t n, int64_t *integers)
{
    if (cell_is_integer(b)) {
        for (size_t i = 0; i < n; i++)
            integers[i] = cell_integer_of(b);
        return true;
    }
    View items = cell_view(b);
    return items.rank == 1 && items.count == n && view_integers(&items, n, integers);
}

/* Each argument is an integer or a vector of n. None if not, or if a result needs the definition.
 */
static ALWAYS_INLINE Cell on_few_integers(Engine *engine, ScalarId id, const Cell *a, const Cell *b,
                                          size_t n)
{
    int64_t left[FEW_INTEGERS], right[FEW_INTEGERS], results[FEW_INTEGERS];
    RavelType type = RPT_BOOL;

    if (!read_few(a, n, left) || !read_few(b, n, right))
        return cell_none();
#pragma GCC unroll 2
    for (size_t i = 0; i < n; i++) {
        if (!on_integers(id, left[i], right[i], &results[i]))
            return cell_none();
        type = type_wider(type, type_of_integer(results[i]));
    }
    Cell z = value_from_list(engine, type, 1, NULL, n);
    if (cell_is_none(&z))
        z = vector_new(engine, type, n);
    TRY(z);
    ravel_store_integers(ravel_to_fill(&z), type, n, results);
    return z;
}

/* Pairs, and their sums above all, are so common that they are compiled apart. */
static NOINLINE Cell with_few_integers(Engine *engine, const ScalarFunction *function, Cell a,
                                       Cell b)
{
    size_t n = cell_is_integer(&b) ? cell_view(&a).count : cell_view(&b).count;
    Cell z;

    if (n == 2 && function->id == SCALAR_ADD)
        z = on_few_integers(engine, SCALAR_ADD, &a, &b, 2);
    else if (n == 2)
        z = on_few_integers(engine, function->id, &a, &b, 2);
    else
        z = on_few_integers(engine, function->id, &a, &b, n);
    if (cell_is_none(&z))
        return with_kernel(engine, function, a, b);
    cell_drop(a);
    cell_drop(b);
    return z;
}

/* Kernels of narrow integers take longer to start than so few items take. */
static ALWAYS_INLINE bool is_few_integers(const Cell *b)
{
    View items = cell_view(b);
    return items.rank == 1 && items.type <= RPT_INT32 && items.count - 1 < FEW_INTEGERS;
}

Cell eval_VV(Engine *engine, const ScalarFunction *function, Cell a, Cell b)
{
    if (is_plain_scalar(&a) && is_plain_scalar(&b))
        return with_scalars(engine, function, a, b);
    if (is_plain_scalar(&b) ? cell_is_integer(&b) && is_few_integers(&a) : is_few_integers(&b))
        return with_few_integers(engine, function, a, b);
    return with_kernel(engine, function, a, b);
}

/* The kernel of a monadic function for this type, or NULL. Floats are rounded to INT32. */
static const Map *monadic_map(ScalarId id, RavelType type)
{
    if (id == SCALAR_RESIDUE && type != RPT_BOOL && type_is_real(type))
        return &map_kernels()->maps[MAP_MAGNITUDE][type];
    if (id == SCALAR_MINIMUM && type == RPT_FLOAT64)
        return &map_kernels()->maps[MAP_FLOOR][RPT_INT32];
    if (id == SCALAR_MAXIMUM && type == RPT_FLOAT64)
        return &map_kernels()->maps[MAP_CEILING][RPT_INT32];
    return NULL;
}

Cell eval_V(Engine *engine, const ScalarFunction *function, Cell b)
{
    if (is_plain_scalar(&b))
        return function->monadic(engine, &b);

    View items = cell_view(&b);
    if (!is_short(&items) || items.count > CONVERTED_ITEMS)
        return eval_V_generally(engine, function, b);
    if (function->id == SCALAR_NOT && items.type == RPT_BOOL)
        return with_scalar_left(engine, &scalar_functions[SCALAR_EQUAL], cell_integer(0), b);
    if (function->id == SCALAR_SUBTRACT && type_is_real(items.type))
        return with_scalar_left(engine, function, cell_integer(0), b);
    const Map *map = monadic_map(function->id, items.type);
    if (!map)
        return eval_V_generally(engine, function, b);

    OWNED Cell argument = b;
    const Cell none = cell_none();
    Cell z = room_for_result(engine, map->z, &none, &b, &b);
    TRY(z);
    size_t count = map->loop(ravel_to_fill(&z), items.ravel, items.ravel, items.count, 0,
                             &(MapTerms){.ct = engine->ct, .limit = INFINITY});
    return count == items.count ? z : resume_by_hook(engine, function, &none, &argument, z, count);
}
