/* hook.c: chooses the kernel for a function and its argument types.
 *
 * Few kernels serve many functions: -B is 0-B, A*2 is A×A, and 8|B masks bits. */
#include "scalar/hook_choice.h"
#include "scalar/whole.h"

enum {
    LONG_RUN = 256, /* Items from which a hook `is_long`. */
    NARROWED_RUN =
        16, /* Items from which later work gains more by a narrow residue than it costs. */
    CACHE_BYTES = 1 << 20, /* Of the second level. */
    MULTIPLIED_POWER = 8,  /* The greatest exponent for which multiplying is accurate enough. */
};

bool hook_widen(Hook *hook)
{
    const Map *widening = hook->widening;

    hook->widening = NULL;
    if (!climb(hook, hook->row, hook->level + 1, hook->top))
        return false;
    if (widening)
        hook->map = widening;
    return true;
}

/* For + - and ×, whose first overflow has a kernel of its own. */
static ALWAYS_INLINE bool use_arithmetic(Hook *hook, MapOperation operation, MapOperation widening)
{
    RavelType type = input_type(hook);
    if (type != RPT_BOOL && type <= RPT_INT32)
        hook->widening = &map_kernels()->maps[widening][type];
    return use(hook, operation);
}

/* Works in floats at least. Complex kernels are approximate, so short runs stop before them. */
static bool use_elementary(Hook *hook, ElementaryOperation operation, RavelType top)
{
    RavelType level = type_wider(input_type(hook), RPT_FLOAT64);
    top = hook->terms.approximate ? type_wider(level, top) : RPT_FLOAT64;
    return climb(hook, elementary_kernels_for(hook->count)->maps[operation], level, top);
}

/* Whether this is one whole number, however it is stored. */
static bool is_whole_constant(const View *b, int64_t *value)
{
    if (b->count != 1 || !type_is_real(b->type))
        return false;
    Cell item = view_item(NULL, b, 0);
    if (!is_whole(&item))
        return false;
    *value = whole_of(&item);
    return true;
}

/* A large integer that comes through unchanged must not become a float. */
static bool choose_extreme(Hook *hook, MapOperation operation)
{
    if (hook->left.type == RPT_INT64 || hook->right.type == RPT_INT64)
        hook->terms.limit = FLOAT_SAFE_INTEGER;
    return use(hook, operation);
}

static bool choose_product(Hook *hook)
{
    if (hook->right.type == RPT_BOOL)
        swap_inputs(hook);
    bool masks = hook->left.type == RPT_BOOL && hook->right.type != RPT_BOOL &&
                 type_is_real(hook->right.type);
    return masks ? use(hook, MAP_MASK) : use_arithmetic(hook, MAP_MULTIPLY, MAP_WIDE_MULTIPLY);
}

/* Quotients of integers are integers for as long as they come out exact. */
static bool choose_quotient(Hook *hook, const Engine *engine)
{
    RavelType type = input_type(hook);

    hook->terms.variant = engine->div;
    if (type_is_integer(type) || (type == RPT_FLOAT64 && hook->left.type == RPT_INT64))
        return use_between(hook, MAP_RATIO, type, RPT_FLOAT64);
    return use(hook, MAP_DIVIDE);
}

/* An inexact quotient is at least ÷b from any integer. Where that is far beyond ⎕CT, dividing
 * integers gives the same as rounding floats. */
static bool choose_rounded_quotient(Hook *hook, const Engine *engine, bool rounds_up, const View *a,
                                    const View *b)
{
    RavelType type = input_type(hook);

    if (type <= RPT_INT32 && b->count == 1 && view_integer(b, 0) > 1 &&
        view_real(b, 0) * engine->ct < 1e-3) {
        hook->enough = hook->is_long ? a->type : RPT_INT32;
        return use(hook, rounds_up ? MAP_SHARES_UP : MAP_SHARES);
    }
    hook->terms.variant = engine->div;
    return type_is_real(type) &&
           use_between(hook, rounds_up ? MAP_CEILING_QUOTIENT : MAP_FLOOR_QUOTIENT, RPT_INT32,
                       RPT_INT64);
}

static bool choose_residue(Hook *hook, const View *a, const View *b)
{
    int64_t modulus;

    if (!type_is_integer(b->type) || !is_whole_constant(a, &modulus) || modulus <= 0)
        return use(hook, MAP_RESIDUE);
    if (modulus == 2 && b->type != RPT_BOOL) {
        hook->left = hook->right;
        return use(hook, MAP_ODD);
    }
    if (b->count >= NARROWED_RUN)
        hook->enough = type_of_integer(modulus - 1);
    bool is_power_of_two = (modulus & (modulus - 1)) == 0;
    if (is_power_of_two)
        return use_variant(with_constant(hook, cell_integer(modulus - 1)), MAP_BITWISE, TABLE_AND);
    return use(with_constant(hook, cell_integer(modulus)), MAP_LEFTOVER);
}

static bool choose_power(Hook *hook, const View *a, const View *b)
{
    RavelType base = hook->left.type;
    int64_t exponent = 0;
    bool is_constant = is_whole_constant(b, &exponent);

    if (is_constant && exponent == 2) {
        hook->right = hook->left;
        return use_arithmetic(hook, MAP_MULTIPLY, MAP_WIDE_MULTIPLY);
    }
    if (a->count == 1 && type_is_integer(input_type(hook)) && view_integer(a, 0) == -1) {
        hook->left = hook->right;
        hook->enough = RPT_INT8;
        return use(hook, MAP_ALTERNATE);
    }
    if (b->count == 1 && b->type == RPT_FLOAT64 && view_real(b, 0) == 0.5) {
        hook->right = hook->left;
        return use_elementary(hook, ELEMENTARY_ROOT, RPT_COMPLEX);
    }
    if (exponent > 2 && exponent <= MULTIPLIED_POWER && !type_is_integer(base) &&
        hook->terms.approximate) {
        hook->right = hook->left;
        hook->terms.variant = exponent;
        return use_elementary(hook, ELEMENTARY_WHOLE_POWER, RPT_FLOAT64);
    }
    if (type_is_integer(input_type(hook)) && exponent >= 0)
        return climb(hook, elementary_kernels_for(hook->count)->maps[ELEMENTARY_POWER],
                     input_type(hook), RPT_FLOAT64);
    return use_elementary(hook, ELEMENTARY_POWER, RPT_FLOAT64);
}

/* The circle functions that only take a number apart, or turn it by a right angle. */
static bool choose_part(Hook *hook, int64_t which)
{
    bool is_complex = hook->right.type == RPT_COMPLEX;

    if (which == 10)
        return use(hook, MAP_MAGNITUDE);
    if (is_complex && which > 0)
        return use_variant(hook, MAP_PART, which == 11);
    if (is_complex && which == -10)
        return use(hook, MAP_CONJUGATE);
    return use(with_constant(hook, cell_integer(which != 11)), MAP_MULTIPLY);
}

static bool choose_circle(Hook *hook, const View *a)
{
    int64_t which;

    if (!is_whole_constant(a, &which) || which < -12 || which > 12)
        return false;
    hook->left = hook->right;
    hook->terms.variant = CIRCLE_ZERO + which;
    if (which == -10 || which == -9 || (which >= 9 && which <= 11))
        return choose_part(hook, which);
    if (which == 12 || which == -12) {
        const Map *row = elementary_kernels_for(hook->count)
                             ->maps[which == 12 ? ELEMENTARY_PHASE : ELEMENTARY_CIRCLE];
        return hook->terms.approximate && climb(hook, row, RPT_COMPLEX, RPT_COMPLEX);
    }
    bool has_kernel =
        hook->right.type == RPT_COMPLEX ? which == 1 || which == 2 : which >= -7 && which <= 7;
    return has_kernel && use_elementary(hook, ELEMENTARY_CIRCLE, RPT_FLOAT64);
}

static bool choose_dyadic(Hook *hook, const Engine *engine, const ScalarFunction *function,
                          const View *a, const View *b)
{
    RavelType type = input_type(hook);

    if (type == RPT_BOOL && function->truth && !is_bitwise(function))
        return use_variant(hook, MAP_LOGIC, function->truth);
    if (is_comparison(function))
        return type != RPT_CELLS && choose_comparison(hook, function, a, b);
    if (!type_is_numeric(type))
        return false;

    switch ((int)function->id) {
    case SCALAR_ADD:
        return use_arithmetic(hook, MAP_ADD, MAP_WIDE_ADD);
    case SCALAR_SUBTRACT:
        return use_arithmetic(hook, MAP_SUBTRACT, MAP_WIDE_SUBTRACT);
    case SCALAR_MULTIPLY:
        return choose_product(hook);
    case SCALAR_DIVIDE:
        return choose_quotient(hook, engine);
    case SCALAR_MAXIMUM:
        return choose_extreme(hook, MAP_MAXIMUM);
    case SCALAR_MINIMUM:
        return choose_extreme(hook, MAP_MINIMUM);
    case SCALAR_RESIDUE:
        return choose_residue(hook, a, b);
    case SCALAR_POWER:
        return choose_power(hook, a, b);
    case SCALAR_LOGARITHM:
        return use_elementary(hook, ELEMENTARY_LOGARITHM, RPT_FLOAT64);
    case SCALAR_CIRCLE:
        return choose_circle(hook, a);
    case SCALAR_BINOMIAL:
        return false;
    case SCALAR_AND:
    case SCALAR_OR:
        return use_variant(hook, MAP_DIVISOR, function->truth);
    case SCALAR_NAND:
    case SCALAR_NOR:
        return use_variant(hook, MAP_LOGIC, function->truth);
    case SCALAR_FLOOR_QUOTIENT:
        return choose_rounded_quotient(hook, engine, false, a, b);
    case SCALAR_CEILING_QUOTIENT:
        return choose_rounded_quotient(hook, engine, true, a, b);
    default:
        return use_variant(hook, MAP_BITWISE, function->truth);
    }
}

static bool choose_rounding(Hook *hook, MapOperation operation, const View *b)
{
    RavelType first = hook->is_long ? RPT_INT8 : RPT_INT32;
    return b->type == RPT_FLOAT64 && use_between(hook, operation, first, RPT_INT64);
}

static bool choose_monadic(Hook *hook, const Engine *engine, const ScalarFunction *function,
                           const View *b)
{
    /* B∧B and B⌈B are copies of B. */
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
        return choose_quotient(with_constant(hook, cell_integer(1)), engine);
    case SCALAR_MAXIMUM:
        return choose_rounding(hook, MAP_CEILING, b);
    case SCALAR_MINIMUM:
        return choose_rounding(hook, MAP_FLOOR, b);
    case SCALAR_RESIDUE:
        return use(hook, MAP_MAGNITUDE);
    case SCALAR_POWER:
        return use_elementary(hook, ELEMENTARY_EXP, RPT_FLOAT64);
    case SCALAR_LOGARITHM:
        return use_elementary(hook, ELEMENTARY_LOG, RPT_COMPLEX);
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

/* A comparison with a constant only reads one array. Others go through at least two. */
static bool outgrows_cache(const Hook *hook, const ScalarFunction *function, const View *a,
                           const View *b)
{
    bool has_one_array = a && is_comparison(function) && (a->count == 1 || b->count == 1);
    return ravel_bytes(input_type(hook), hook->count) * (has_one_array ? 1 : 2) >= CACHE_BYTES;
}

bool hook_choose(Hook *hook, const Engine *engine, const ScalarFunction *function, const View *a,
                 const View *b)
{
    size_t count = a ? max_size(a->count, b->count) : b->count;

    hook->right = (HookInput){FROM_B, b->type};
    hook->left = a ? (HookInput){FROM_A, a->type} : hook->right;
    hook->enough = RPT_CELLS;
    hook->terms = (MapTerms){.ct = engine->ct, .limit = INFINITY};
    hook->widening = NULL;
    hook->count = count;
    hook->is_long = count >= LONG_RUN;
    hook->terms.approximate = count >= APPROXIMATE_RUN;
    hook->terms.prefetches =
        hook->is_long && map_prefetches && outgrows_cache(hook, function, a, b);
    if (a)
        return choose_dyadic(hook, engine, function, a, b);
    return type_is_numeric(b->type) && choose_monadic(hook, engine, function, b);
}
