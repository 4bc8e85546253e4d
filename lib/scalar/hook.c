/* hook.c: chooses the kernel for a function and its argument types.
 *
 * Few kernels serve many functions: -B is 0-B, A>B is B<A, A≥B is ~A<B, A*2 is A×A, and 8|B masks
 * bits. A hook climbs its kernel's row of the table, from narrow types to wide. */
#include "scalar/hook.h"

#include <float.h>
#include <math.h>

/* From this many items it pays to narrow results and to prepare constants. */
enum { LONG_RUN = 256 };

/* Truth tables, with the result for a and b in bit 2a+b. */
enum { TRUTH_NOR = 0x1, TRUTH_AND = 0x8, TRUTH_ALWAYS = 0xF };

static const uint8_t truth_tables[SCALAR_COUNT + 1] = {
    [SCALAR_MULTIPLY] = TRUTH_AND, [SCALAR_MAXIMUM] = 0xE,
    [SCALAR_MINIMUM] = TRUTH_AND,  [SCALAR_RESIDUE] = 0x2,
    [SCALAR_POWER] = 0xD,          [SCALAR_BINOMIAL] = 0xB,
    [SCALAR_LESS] = 0x2,           [SCALAR_LESS_EQUAL] = 0xB,
    [SCALAR_EQUAL] = 0x9,          [SCALAR_GREATER_EQUAL] = 0xD,
    [SCALAR_GREATER] = 0x4,        [SCALAR_UNEQUAL] = 0x6,
    [SCALAR_AND] = TRUTH_AND,      [SCALAR_OR] = 0xE,
    [SCALAR_NAND] = 0x7,           [SCALAR_NOR] = TRUTH_NOR,
    [SCALAR_BIT_AND] = TRUTH_AND,  [SCALAR_BIT_OR] = 0xE,
    [SCALAR_BIT_NAND] = 0x7,       [SCALAR_BIT_NOR] = TRUTH_NOR,
    [SCALAR_BIT_EQUAL] = 0x9,      [SCALAR_BIT_UNEQUAL] = 0x6,
};

/* Takes the first map from this level on. */
static ALWAYS_INLINE bool climb(Hook *hook, unsigned level)
{
    for (; level <= hook->top; level++) {
        const Map *map = &hook->maps[level];
        if (map->loop) {
            hook->level = level;
            hook->result = map->z < hook->enough ? map->z : hook->enough;
            return true;
        }
    }
    return false;
}

bool hook_widen(Hook *hook)
{
    return climb(hook, hook->level + 1);
}

static ALWAYS_INLINE RavelType input_type(const Hook *hook)
{
    return type_wider(hook->left.type, hook->right.type);
}

static ALWAYS_INLINE bool use_between(Hook *hook, MapOperation operation, RavelType level,
                                      RavelType top)
{
    hook->maps = map_kernels()->maps[operation];
    hook->top = top;
    return climb(hook, level);
}

/* Works in the wider type of the inputs. Integers stay integers. */
static ALWAYS_INLINE bool use(Hook *hook, MapOperation operation)
{
    RavelType type = input_type(hook);
    return use_between(hook, operation, type, type_wider(type, RPT_INT64));
}

static bool use_variant(Hook *hook, MapOperation operation, unsigned variant)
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
    if (type_is_integer(type))
        hook->terms.limit = FLOAT_SAFE_INTEGER;
    return use_between(hook, MAP_DIVIDE, type, type_wider(type, RPT_FLOAT64));
}

static bool choose_floor_quotient(Hook *hook, const View *a, const View *b)
{
    RavelType type = input_type(hook);
    if (type <= RPT_INT32 && b->count == 1 && view_integer(b, 0) > 0 &&
        view_real(b, 0) * hook->terms.ct < 1e-3) {
        hook->enough = hook->terms.approximate ? a->type : RPT_INT32;
        return use(hook, MAP_SHARES);
    }
    if (type_is_integer(type))
        hook->terms.limit = FLOAT_SAFE_INTEGER * 512;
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
        return use(hook, MAP_RESIDUE);
    return use_variant(with_constant(hook, cell_integer(greatest)), MAP_BITWISE, TRUTH_AND);
}

static bool choose_power(Hook *hook, const View *b)
{
    double exponent = b->count == 1 && type_is_real(b->type) ? view_real(b, 0) : NAN;
    bool whole = exponent > 2 && exponent <= 8 && exponent == (int)exponent;

    if (exponent != 2 && exponent != 0.5 &&
        !(whole && hook->terms.approximate && input_type(hook) == RPT_FLOAT64))
        return exponent < 0 ? use_floats(hook, MAP_POWER, 0) : use(hook, MAP_POWER);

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

static bool choose_comparison(Hook *hook, ScalarId id, const View *a, const View *b)
{
    unsigned table = truth_tables[id];

    /* Every character comes before every number. */
    if (type_is_character(a->type) != type_is_character(b->type)) {
        bool holds = table >> (type_is_character(a->type) ? 1 : 2) & 1;
        hook->right = with_constant(hook, cell_integer(0))->left;
        return use_variant(hook, MAP_LOGIC, holds ? TRUTH_ALWAYS : 0);
    }
    if (id == SCALAR_EQUAL || id == SCALAR_UNEQUAL)
        return use_variant(hook, MAP_EQUAL, id == SCALAR_UNEQUAL);
    if (id == SCALAR_GREATER || id == SCALAR_LESS_EQUAL)
        swap_inputs(hook);
    return use_variant(hook, MAP_LESS, table & 1);
}

static bool choose_dyadic(Hook *hook, ScalarId id, const View *a, const View *b)
{
    RavelType type = input_type(hook);

    if (type == RPT_BOOL && id < SCALAR_BIT_AND && truth_tables[id])
        return use_variant(hook, MAP_LOGIC, truth_tables[id]);
    if (id >= SCALAR_LESS && id <= SCALAR_UNEQUAL)
        return type != RPT_CELLS && choose_comparison(hook, id, a, b);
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
        return use_variant(hook, id < SCALAR_BIT_AND ? MAP_LOGIC : MAP_BITWISE, truth_tables[id]);
    }
}

static bool choose_monadic(Hook *hook, const ScalarFunction *function, const View *b)
{
    if (type_is_integer(b->type) && leaves_integers_alone(function))
        return use_variant(hook, b->type == RPT_BOOL ? MAP_LOGIC : MAP_BITWISE, TRUTH_AND);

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
        return use_variant(hook, MAP_LOGIC, TRUTH_NOR);
    case SCALAR_BIT_NOR:
        return use_variant(hook, MAP_BITWISE, TRUTH_NOR);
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
        return choose_dyadic(hook, function->id, a, b);
    return type_is_numeric(b->type) && choose_monadic(hook, function, b);
}
