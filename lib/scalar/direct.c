/* direct.c: arithmetic and comparison of short arrays, straight to the kernel.
 *
 * On a few dozen items, choosing a hook and feeding it take longer than the kernel does. So the
 * commonest functions have their kernel looked up here, for the plainest arguments: real or
 * character arrays of one shape, or one such array and a simple scalar. All else is declined. */
#include "scalar/call.h"

enum {
    DIRECT_ITEMS = 2048,   /* Beyond this, a hook's cost is lost in the work. */
    CONVERTED_ITEMS = 256, /* The most that are converted to another type on the stack. */
};

typedef struct {
    bool is_direct;
    uint8_t operation, variant;
    uint8_t widening; /* The operation to try after an overflow. */
} Route;

static const Route routes[SCALAR_FLOOR_QUOTIENT + 1] = {
    [SCALAR_ADD] = {true, MAP_ADD, 0, MAP_WIDE_ADD},
    [SCALAR_SUBTRACT] = {true, MAP_SUBTRACT, 0, MAP_WIDE_SUBTRACT},
    [SCALAR_MULTIPLY] = {true, MAP_MULTIPLY, 0, MAP_WIDE_MULTIPLY},
    [SCALAR_DIVIDE] = {true, MAP_DIVIDE},
    [SCALAR_MAXIMUM] = {true, MAP_MAXIMUM},
    [SCALAR_MINIMUM] = {true, MAP_MINIMUM},
    [SCALAR_LESS] = {true, MAP_LESS, 0},
    [SCALAR_GREATER_EQUAL] = {true, MAP_LESS, 1},
    [SCALAR_EQUAL] = {true, MAP_EQUAL, 0},
    [SCALAR_UNEQUAL] = {true, MAP_EQUAL, 1},
};

/* What is needed of an argument, small enough to stay in registers. */
typedef struct {
    const void *ravel;
    RavelType type;
    bool is_scalar;
} Side;

/* The type to work in, or CELLS if the arguments are not plain. Floats beside INT64 need care. */
static ALWAYS_INLINE RavelType working_type(RavelType a, RavelType b)
{
    RavelType type = type_wider(a, b);
    RavelType narrower = a < b ? a : b;

    if (type_is_real(type))
        return type == RPT_FLOAT64 && narrower == RPT_INT64 ? RPT_CELLS : type;
    return type_is_character(narrower) ? type : RPT_CELLS;
}

/* The n items of b in `type`: where they are, or converted into the room. */
static ALWAYS_INLINE const void *items_as(RavelType type, Side b, size_t n, double *room)
{
    /* The low bytes of a scalar's integer are that number in any width. */
    const int64_t *integer = b.ravel;

    if (b.is_scalar && type == RPT_BOOL)
        *(int64_t *)room = -*integer;
    else if (b.type == type || (b.is_scalar && type != RPT_FLOAT64))
        return b.ravel;
    else if (b.is_scalar)
        *room = (double)*integer;
    else if (b.type == RPT_BOOL)
        convert_kernels()->from_bits(room, type, b.ravel, 0, n);
    else
        convert_kernels()->convert[type][b.type](room, b.ravel, n);
    return room;
}

/* An array of narrow integers is never overwritten, so that an overflow can simply start again. */
static ALWAYS_INLINE bool can_overwrite(const Cell *array, RavelType stored, RavelType type)
{
    return stored == type && (type == RPT_BOOL || type >= RPT_INT32) && array_is_unique(array);
}

/* The kernel has stopped after `count` items of z. */
static NOINLINE Cell resume_by_hook(Engine *engine, const ScalarFunction *function, const Cell *a,
                                    const Cell *b, Cell z, size_t count)
{
    View x = cell_view(a);
    View y = cell_view(b);
    Hook hook;

    hook_choose(&hook, engine, function, &x, &y);
    while (hook.result < cell_view(&z).type && hook_widen(&hook))
        continue;
    return resume(&(Call){engine, function, &x, &y, y.rank ? &y : &x}, &hook, z, count);
}

/* `model` is an argument that is not a scalar, and x and y describe a and b. */
static ALWAYS_INLINE Cell run_route(Engine *engine, const ScalarFunction *function, const Cell *a,
                                    const Cell *b, Side x, Side y, const View *model)
{
    const Route *route = &routes[function->id];
    const MapKernels *kernels = map_kernels();
    const size_t n = model->count;
    RavelType type = working_type(x.type, y.type);
    if (type == RPT_CELLS)
        return cell_none();

    const Map *map = &kernels->maps[route->operation][type == RPT_BOOL ? RPT_INT8 : type];
    MapTerms terms = {.ct = engine->ct, .limit = INFINITY, .variant = route->variant};

    if (type == RPT_BOOL && function->truth && !is_bitwise(function)) {
        map = &kernels->maps[MAP_LOGIC][RPT_BOOL];
        terms.variant = function->truth;
    } else if (!route->is_direct || !map->loop) {
        return cell_none();
    }
    type = map->a;
    bool converts = (!x.is_scalar && x.type != type) || (!y.is_scalar && y.type != type);
    if (n < 2 || n > (converts ? CONVERTED_ITEMS : DIRECT_ITEMS))
        return cell_none();
    if (function->id == SCALAR_DIVIDE)
        terms.variant = engine->div;

    double rooms[2][CONVERTED_ITEMS];
    const void *left = items_as(type, x, n, rooms[0]);
    const void *right = items_as(type, y, n, rooms[1]);
    unsigned repeated = x.is_scalar * A_REPEATED | y.is_scalar * B_REPEATED;
    for (;; map = &kernels->maps[route->widening][type]) {
        const Cell *spare = !y.is_scalar && can_overwrite(b, y.type, map->z) ? b : NULL;
        if (!spare && !x.is_scalar && can_overwrite(a, x.type, map->z))
            spare = a;
        Cell z = spare ? cell_share(spare) : array_like(engine, map->z, model);
        TRY(z);
        size_t count = map->loop(ravel_to_fill(&z), left, right, n, repeated, &terms);
        if (LIKELY(count == n))
            return z;
        /* Only + - and × stop on narrow integers, and their widening kernels never do. */
        if (spare || type > RPT_INT32)
            return resume_by_hook(engine, function, a, b, z, count);
        cell_drop(z);
    }
}

static NOINLINE Cell with_scalar_left(Engine *engine, const ScalarFunction *function, const Cell *a,
                                      const Cell *b)
{
    Side x = {cell_view(a).ravel, cell_item_type(a), true};
    View y = cell_view(b);
    return run_route(engine, function, a, b, x, (Side){y.ravel, y.type, false}, &y);
}

static NOINLINE Cell with_scalar_right(Engine *engine, const ScalarFunction *function,
                                       const Cell *a, const Cell *b)
{
    View x = cell_view(a);
    Side y = {cell_view(b).ravel, cell_item_type(b), true};
    return run_route(engine, function, a, b, (Side){x.ravel, x.type, false}, y, &x);
}

static NOINLINE Cell with_arrays(Engine *engine, const ScalarFunction *function, const Cell *a,
                                 const Cell *b)
{
    View x = cell_view(a);
    View y = cell_view(b);
    if (x.count != y.count || x.rank != y.rank || (x.rank > 1 && !same_shape(&x, &y)))
        return cell_none();
    return run_route(engine, function, a, b, (Side){x.ravel, x.type, false},
                     (Side){y.ravel, y.type, false}, &y);
}

static ALWAYS_INLINE bool is_plain_scalar(const Cell *b)
{
    return cell_is_real(b) || cell_is_character(b);
}

Cell eval_directly(Engine *engine, const ScalarFunction *function, const Cell *a, const Cell *b)
{
    if (function->id == SCALAR_GREATER || function->id == SCALAR_LESS_EQUAL) {
        const Cell *left = a;
        a = b;
        b = left;
        function =
            &scalar_functions[function->id == SCALAR_GREATER ? SCALAR_LESS : SCALAR_GREATER_EQUAL];
    } else if (function->id == SCALAR_POWER && cell_is_integer(b) && cell_integer_of(b) == 2) {
        b = a;
        function = &scalar_functions[SCALAR_MULTIPLY];
    }
    if (is_plain_scalar(a))
        return with_scalar_left(engine, function, a, b);
    if (is_plain_scalar(b))
        return with_scalar_right(engine, function, a, b);
    return with_arrays(engine, function, a, b);
}
