/* hook.c: chooses the kernel for a function and its argument types.
 *
 * Few kernels serve many functions: -B is 0-B, A>B is B<A, A≥B is ~A<B, A*2 is A×A, and 8|B masks
 * bits. A hook climbs its kernel's row of the table, from narrow types to wide. */
#include "scalar/hook.h"

#include "kernel/tolerance.h"

/* From this many items it pays to narrow results and to prepare constants. */
enum { LONG_RUN = 256 };

/* Takes the first map there is from this one, which is at `level` in its row. */
static ALWAYS_INLINE bool climb(Hook *hook, const Map *map, unsigned level, unsigned top)
{
    for (; level <= top; level++, map++) {
        if (map->loop) {
            hook->map = map;
            hook->level = level;
            hook->top = top;
            hook->result = map->z < hook->enough ? map->z : hook->enough;
            return true;
        }
    }
    return false;
}

bool hook_widen(Hook *hook)
{
    return climb(hook, hook->map + 1, hook->level + 1, hook->top);
}

static ALWAYS_INLINE RavelType input_type(const Hook *hook)
{
    return type_wider(hook->left.type, hook->right.type);
}

static ALWAYS_INLINE bool use_between(Hook *hook, MapOperation operation, RavelType level,
                                      RavelType top)
{
    return climb(hook, &map_kernels()->maps[operation][level], level, top);
}

/* Works in the wider type of the inputs. Integers stay integers. */
static ALWAYS_INLINE bool use(Hook *hook, MapOperation operation)
{
    RavelType type = input_type(hook);
    return use_between(hook, operation, type, type_wider(type, RPT_INT64));
}

static ALWAYS_INLINE bool use_variant(Hook *hook, MapOperation operation, unsigned variant)
{
    hook->terms.variant = variant;
    return use(hook, operation);
}

static bool use_floats(Hook *hook, MapOperation operation, unsigned variant)
{
    hook->terms.variant = variant;
    return use_between(hook, operation, type_wider(input_type(hook), RPT_FLOAT64), RPT_FLOAT64);
}

static void swap_inputs(Hook *hook)
{
    HookInput left = hook->left;
    hook->left = hook->right;
    hook->right = left;
}

/* Replaces the left input by a real number. */
static Hook *with_constant(Hook *hook, Cell number)
{
    View view = cell_view(&number);
    memcpy(&hook->constant, view.ravel, sizeof hook->constant);
    hook->left = (HookInput){FROM_CONSTANT, view.type};
    return hook;
}

/* A large integer that comes through unchanged must not become a float. */
static Hook *guarding_integers(Hook *hook)
{
    if (hook->left.type == RPT_INT64 || hook->right.type == RPT_INT64)
        hook->terms.limit = FLOAT_SAFE_INTEGER;
    return hook;
}

static bool is_integer_constant(const View *b)
{
    return b->count == 1 && type_is_integer(b->type);
}

static bool choose_product(Hook *hook)
{
    if (hook->right.type == RPT_BOOL)
        swap_inputs(hook);
    bool masks = hook->left.type == RPT_BOOL && hook->right.type >= RPT_INT32 &&
                 type_is_real(hook->right.type);
    return use(hook, masks ? MAP_MASK : MAP_MULTIPLY);
}

/* Quotients of integers are integers for as long as they come out exact. */
static bool choose_quotient(Hook *hook)
{
    RavelType type = input_type(hook);
    if (!type_is_integer(type))
        return use(hook, MAP_DIVIDE);
    hook->terms.limit = FLOAT_SAFE_INTEGER;
    return use_between(hook, MAP_RATIO, type, RPT_FLOAT64);
}

static bool choose_floor_quotient(Hook *hook, const View *a, const View *b)
{
    RavelType type = input_type(hook);
    if (type <= RPT_INT32 && b->count == 1 && view_integer(b, 0) > 0 &&
        view_real(b, 0) * hook->terms.ct < 1e-3) {
        hook->enough = hook->terms.approximate ? a->type : RPT_INT32;
        return use(hook, MAP_SHARES);
    }
    return type_is_real(type) && use_between(hook, MAP_FLOOR_QUOTIENT, RPT_INT32, RPT_INT64);
}

static bool choose_residue(Hook *hook, const View *a, const View *b)
{
    if (!is_integer_constant(a) || !type_is_integer(b->type) || view_integer(a, 0) <= 0)
        return use(guarding_integers(hook), MAP_RESIDUE);

    int64_t greatest = view_integer(a, 0) - 1;
    if (b->count >= LONG_RUN)
        hook->enough = type_of_integer(greatest);
    if (greatest & (greatest + 1))
        return use(hook, MAP_LEFTOVER);
    return use_variant(with_constant(hook, cell_integer(greatest)), MAP_BITWISE, TABLE_AND);
}

static bool choose_power(Hook *hook, const View *b)
{
    double exponent = b->count == 1 && type_is_real(b->type) ? view_real(b, 0) : NAN;
    bool whole = exponent > 2 && exponent <= 8 && exponent == (int)exponent;

    if (exponent != 2 && exponent != 0.5 &&
        !(whole && hook->terms.approximate && input_type(hook) == RPT_FLOAT64))
        return exponent < 0 && exponent > -0x1p53 ? use_floats(hook, MAP_POWER, 0)
                                                  : use(hook, MAP_POWER);

    RavelType type = input_type(hook);
    hook->right = hook->left;
    if (exponent == 2)
        return use_between(hook, MAP_MULTIPLY, type, type_wider(type, RPT_INT64));
    return use_floats(hook, whole ? MAP_WHOLE_POWER : MAP_ROOT, (unsigned)exponent);
}

static bool choose_circle(Hook *hook, const View *a)
{
    if (!is_integer_constant(a))
        return false;
    int64_t which = view_integer(a, 0);
    hook->left = hook->right;
    if (hook->right.type == RPT_COMPLEX && which >= 9 && which <= 11)
        return use_variant(hook, which == 10 ? MAP_MAGNITUDE : MAP_PART, which == 11);
    return which >= -7 && which <= 7 && which % 4 != 0 &&
           use_floats(hook, MAP_ELEMENTARY, ELEMENTARY_CIRCLE + which);
}

/* The last float that is tolerantly equal to `real`, going towards `end`. */
static double last_equal(double real, double end, double ct)
{
    double last = real + copysign(real * ct, end);
    while (!within_tolerance(last, real, ct))
        last = nextafter(last, real);
    while (within_tolerance(nextafter(last, end), real, ct))
        last = nextafter(last, end);
    return last;
}

static uint64_t bits_of(double real)
{
    Cell cell = cell_float(real);
    return *(const uint64_t *)cell_view(&cell).ravel;
}

/* As unsigned integers, the floats of one sign are in order of magnitude. */
static bool use_float_range(Hook *hook, double low, double high)
{
    if (low <= 0 && high >= 0)
        return false;
    hook->terms.low = bits_of(low > 0 ? low : high);
    hook->terms.high = bits_of(low > 0 ? high : low);
    return true;
}

static bool use_integer_range(Hook *hook, double low, double high, RavelType type)
{
    double end = type == RPT_INT64 ? 0x1p63 : (double)((int64_t)1 << (8 * type_bytes(type) - 1));
    low = fmax(ceil(low), -end);
    high = fmin(floor(high), end - 1);
    hook->terms.low = low > high ? 1 : (int64_t)low;
    hook->terms.high = low > high ? 0 : high == 0x1p63 ? INT64_MAX : (int64_t)high;
    hook->terms.variant ^= low > high; /* From 1 round to 0 is everything. */
    return true;
}

/* A comparison with a constant holds either inside or outside one range of items. The range is the
 * constant's equals, with or without all that lies beyond them, away from zero. */
static NOINLINE bool choose_range(Hook *hook, unsigned table, double constant, const View *items)
{
    double ct = type_is_integer(input_type(hook)) ? 0 : hook->terms.ct;
    double low = last_equal(constant, -INFINITY, ct);
    double high = last_equal(constant, INFINITY, ct);
    bool below = table >> (hook->right.from == FROM_A ? 1 : 2) & 1;
    bool above = table >> (hook->right.from == FROM_A ? 2 : 1) & 1;
    bool equal = table & 1;

    hook->terms.variant = !equal;
    if (below != above && (constant > 0 || (constant == 0 && above != equal))) {
        low = above == equal ? low : nextafter(high, INFINITY);
        high = INFINITY;
        hook->terms.variant = !above;
    } else if (below != above) {
        high = below == equal ? high : nextafter(low, -INFINITY);
        low = -INFINITY;
        hook->terms.variant = !below;
    }
    bool found = items->type == RPT_FLOAT64 ? use_float_range(hook, low, high)
                                            : use_integer_range(hook, low, high, items->type);
    hook->left = hook->right;
    return found && use_variant(hook, MAP_OUTSIDE, !hook->terms.variant);
}

static bool choose_comparison(Hook *hook, const ScalarFunction *function, const View *a,
                              const View *b)
{
    ScalarId id = function->id;
    unsigned table = function->truth;

    /* Every character comes before every number. */
    if (type_is_character(a->type) != type_is_character(b->type)) {
        bool holds = table >> (type_is_character(a->type) ? 1 : 2) & 1;
        hook->right = with_constant(hook, cell_integer(0))->left;
        return use_variant(hook, MAP_LOGIC, holds ? TABLE_ALWAYS : 0);
    }
    if (hook->terms.approximate && (a->count == 1 || b->count == 1) &&
        type_is_real(input_type(hook))) {
        const View *items = a->count == 1 ? b : a;
        double constant = view_real(a->count == 1 ? a : b, 0);
        Hook ranged = *hook;
        if (items == a)
            swap_inputs(&ranged);
        if (items->type != RPT_BOOL && fabs(constant) < 0x1p52 &&
            choose_range(&ranged, table, constant, items)) {
            *hook = ranged;
            return true;
        }
    }
    if (id == SCALAR_EQUAL || id == SCALAR_UNEQUAL)
        return use_variant(hook, MAP_EQUAL, id == SCALAR_UNEQUAL);
    if (id == SCALAR_GREATER || id == SCALAR_LESS_EQUAL)
        swap_inputs(hook);
    return use_variant(hook, MAP_LESS, table & 1);
}

static bool choose_dyadic(Hook *hook, const ScalarFunction *function, const View *a, const View *b)
{
    ScalarId id = function->id;
    RavelType type = input_type(hook);

    if (type == RPT_BOOL && id < SCALAR_BIT_AND && function->truth)
        return use_variant(hook, MAP_LOGIC, function->truth);
    if (id >= SCALAR_LESS && id <= SCALAR_UNEQUAL)
        return type != RPT_CELLS && choose_comparison(hook, function, a, b);
    if (!type_is_numeric(type))
        return false;

    switch (id) {
    case SCALAR_ADD:
        return use(hook, MAP_ADD);
    case SCALAR_SUBTRACT:
        return use(hook, MAP_SUBTRACT);
    case SCALAR_MULTIPLY:
        return choose_product(hook);
    case SCALAR_DIVIDE:
        return choose_quotient(hook);
    case SCALAR_MAXIMUM:
        return use(guarding_integers(hook), MAP_MAXIMUM);
    case SCALAR_MINIMUM:
        return use(guarding_integers(hook), MAP_MINIMUM);
    case SCALAR_RESIDUE:
        return choose_residue(hook, a, b);
    case SCALAR_POWER:
        return choose_power(hook, b);
    case SCALAR_LOGARITHM:
        return use_floats(hook, MAP_LOGARITHM, 0);
    case SCALAR_CIRCLE:
        return choose_circle(hook, a);
    case SCALAR_BINOMIAL:
        return false;
    case SCALAR_COUNT:
        return choose_floor_quotient(hook, a, b);
    default:
        return use_variant(hook, id < SCALAR_BIT_AND ? MAP_LOGIC : MAP_BITWISE, function->truth);
    }
}

static bool choose_monadic(Hook *hook, const ScalarFunction *function, const View *b)
{
    if (type_is_integer(b->type) && leaves_integers_alone(function))
        return use_variant(hook, b->type == RPT_BOOL ? MAP_LOGIC : MAP_BITWISE, TABLE_AND);

    switch (function->id) {
    case SCALAR_ADD:
        return use(hook, b->type == RPT_COMPLEX ? MAP_CONJUGATE : MAP_MAXIMUM);
    case SCALAR_SUBTRACT:
        return use(with_constant(hook, cell_integer(0)), MAP_SUBTRACT);
    case SCALAR_MULTIPLY:
        return use(hook, MAP_SIGN);
    case SCALAR_DIVIDE:
        return choose_quotient(with_constant(hook, cell_integer(1)));
    case SCALAR_MAXIMUM:
    case SCALAR_MINIMUM:
        return b->type == RPT_FLOAT64 &&
               use_between(hook, function->id == SCALAR_MAXIMUM ? MAP_CEILING : MAP_FLOOR,
                           b->count >= LONG_RUN ? RPT_INT8 : RPT_INT32, RPT_INT64);
    case SCALAR_RESIDUE:
        return use(hook, MAP_MAGNITUDE);
    case SCALAR_POWER:
        return use_floats(hook, MAP_ELEMENTARY, ELEMENTARY_EXP);
    case SCALAR_LOGARITHM:
        return use_floats(hook, MAP_ELEMENTARY, ELEMENTARY_LOG);
    case SCALAR_CIRCLE:
        return use(with_constant(hook, cell_float(M_PI)), MAP_MULTIPLY);
    case SCALAR_NOT:
        return use_variant(hook, MAP_LOGIC, TABLE_NOR);
    case SCALAR_BIT_NOR:
        return use_variant(hook, MAP_BITWISE, TABLE_NOR);
    default:
        return false;
    }
}

bool hook_choose(Hook *hook, const Engine *engine, const ScalarFunction *function, const View *a,
                 const View *b)
{
    hook->right = (HookInput){FROM_B, b->type};
    hook->left = a ? (HookInput){FROM_A, a->type} : hook->right;
    hook->enough = RPT_CELLS;
    hook->terms = (MapTerms){.ct = engine->ct, .limit = INFINITY};
    hook->terms.approximate = b->count >= LONG_RUN || (a && a->count >= LONG_RUN);
    if (a)
        return choose_dyadic(hook, function, a, b);
    return type_is_numeric(b->type) && choose_monadic(hook, function, b);
}
