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
    bool widens;
    uint8_t widening; /* The operation to try after an overflow. */
} Route;

static const Route routes[SCALAR_FLOOR_QUOTIENT + 1] = {
    [SCALAR_ADD] = {true, MAP_ADD, 0, true, MAP_WIDE_ADD},
    [SCALAR_SUBTRACT] = {true, MAP_SUBTRACT, 0, true, MAP_WIDE_SUBTRACT},
    [SCALAR_MULTIPLY] = {true, MAP_MULTIPLY, 0, true, MAP_WIDE_MULTIPLY},
    [SCALAR_DIVIDE] = {true, MAP_DIVIDE},
    [SCALAR_MAXIMUM] = {true, MAP_MAXIMUM},
    [SCALAR_MINIMUM] = {true, MAP_MINIMUM},
    [SCALAR_LESS] = {true, MAP_LESS, 0},
    [SCALAR_GREATER_EQUAL] = {true, MAP_LESS, 1},
    [SCALAR_EQUAL] = {true, MAP_EQUAL, 0},
    [SCALAR_UNEQUAL] = {true, MAP_EQUAL, 1},
};

/* One argument in the type that the kernel works in. */
typedef union {
    _Alignas(64) double reals[CONVERTED_ITEMS];
    int64_t bits;
} Converted;

/* NULL if there are too many items to convert. */
static ALWAYS_INLINE const void *items_as(RavelType type, const View *b, Converted *room)
{
    if (b->rank == 0) {
        /* The low bytes of a scalar's integer are that number in any width. */
        if (type == RPT_BOOL)
            room->bits = -*(const int64_t *)b->ravel;
        else if (type == RPT_FLOAT64 && b->type != RPT_FLOAT64)
            room->reals[0] = (double)*(const int64_t *)b->ravel;
        else
            return b->ravel;
        return room;
    }
    if (b->type == type)
        return b->ravel;
    if (b->count > CONVERTED_ITEMS)
        return NULL;
    if (b->type == RPT_BOOL)
        convert_kernels()->from_bits(room, type, b->ravel, 0, b->count);
    else
        convert_kernels()->convert[type][b->type](room, b->ravel, b->count);
    return room;
}

/* An array of narrow integers is never overwritten, so that an overflow can simply start again. */
static ALWAYS_INLINE bool can_overwrite(const Cell *array, const View *items, RavelType type)
{
    return items->type == type && (type == RPT_BOOL || type >= RPT_INT32) && array_is_unique(array);
}

/* The kernel has stopped, having overwritten `count` items of an argument. */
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

/* The type to start in, or CELLS if the arguments are not plain. Floats beside INT64 need care. */
static ALWAYS_INLINE RavelType working_type(const View *a, const View *b)
{
    RavelType type = type_wider(a->type, b->type);
    RavelType narrower = a->type < b->type ? a->type : b->type;

    if (type_is_real(type))
        return type == RPT_FLOAT64 && narrower == RPT_INT64 ? RPT_CELLS : type;
    return type_is_character(narrower) ? type : RPT_CELLS;
}

/* Runs one kernel. Gives none if it stopped and left the arguments as they were. */
static ALWAYS_INLINE Cell run_map(const Call *call, const Cell *a, const Cell *b, Route route,
                                  const Map *map)
{
    Engine *engine = call->engine;
    Converted rooms[2];
    const void *left = items_as(map->a, call->a, &rooms[0]);
    const void *right = items_as(map->b, call->b, &rooms[1]);
    if (!left || !right)
        return cell_none();

    const Cell *spare = can_overwrite(b, call->b, map->z) ? b : a;
    bool overwrites = can_overwrite(a, call->a, map->z) || can_overwrite(b, call->b, map->z);
    View model = *call->model;
    Cell z = overwrites ? cell_share(spare) : array_like(engine, map->z, &model);
    TRY(z);

    const MapTerms terms = {.ct = engine->ct, .limit = INFINITY, .variant = route.variant};
    unsigned repeated = call->a->rank ? 0 : A_REPEATED;
    repeated |= call->b->rank ? 0 : B_REPEATED;
    size_t count = map->loop(ravel_to_fill(&z), left, right, model.count, repeated, &terms);
    if (LIKELY(count == model.count))
        return z;
    if (overwrites)
        return resume_by_hook(engine, call->function, a, b, z, count);
    cell_drop(z);
    return cell_none();
}

Cell eval_directly(Engine *engine, const ScalarFunction *function, const Cell *a, const Cell *b)
{
    if (function->id == SCALAR_GREATER)
        return eval_directly(engine, &scalar_functions[SCALAR_LESS], b, a);
    if (function->id == SCALAR_LESS_EQUAL)
        return eval_directly(engine, &scalar_functions[SCALAR_GREATER_EQUAL], b, a);

    if (function->id == SCALAR_POWER && cell_is_integer(b) && cell_integer_of(b) == 2)
        return eval_directly(engine, &scalar_functions[SCALAR_MULTIPLY], a, a);

    Route route = routes[function->id];
    View x = cell_view(a);
    View y = cell_view(b);
    View model = y.rank ? y : x;
    RavelType type = working_type(&x, &y);

    if (type == RPT_BOOL && function->truth && !is_bitwise(function))
        route = (Route){true, MAP_LOGIC, function->truth};
    else if (type == RPT_BOOL)
        type = RPT_INT8;
    if (!route.is_direct || type == RPT_CELLS || model.count < 2 || model.count > DIRECT_ITEMS)
        return cell_none();
    if (x.rank && y.rank && !same_shape(&x, &y))
        return cell_none();
    if (route.operation == MAP_DIVIDE)
        route.variant = engine->div;

    const Call call = {engine, function, &x, &y, &model};
    const MapKernels *kernels = map_kernels();
    const Map *map = &kernels->maps[route.operation][type];
    for (int attempt = 0; attempt < 2 && map->loop; attempt++) {
        Cell z = run_map(&call, a, b, route, map);
        if (LIKELY(!cell_is_none(&z)) || !route.widens)
            return z;
        map = &kernels->maps[route.widening][type];
    }
    return cell_none();
}
