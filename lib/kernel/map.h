/* map.h: the kernels of the scalar functions. Each maps two runs of items to a third. */
#pragma once

#include <math.h>

#include "kernel/kernel.h"

/* A monadic operation reads only b. `variant` and the like are fields of MapTerms. */
typedef enum {
    MAP_ADD,
    MAP_SUBTRACT,
    MAP_MULTIPLY,
    MAP_WIDE_ADD, /* These three give integers of twice the width. */
    MAP_WIDE_SUBTRACT,
    MAP_WIDE_MULTIPLY,
    MAP_EXACT_ADD, /* These three take floats that stand for integers, and give INT64. */
    MAP_EXACT_SUBTRACT,
    MAP_EXACT_MULTIPLY,
    MAP_MASK,   /* Boolean a × b. */
    MAP_DIVIDE, /* `variant` is ⎕DIV, here and for other quotients. */
    MAP_RATIO,  /* The same for an integer a, where an exact quotient is an integer. */
    MAP_FLOOR_QUOTIENT,
    MAP_SHARES, /* The same for integers that ⎕CT cannot affect, and a repeated b > 1. */
    MAP_CEILING_QUOTIENT, /* These two round up instead. */
    MAP_SHARES_UP,
    MAP_RESIDUE,
    MAP_LEFTOVER,  /* The same for a repeated a > 0. */
    MAP_ODD,       /* 2|b */
    MAP_ALTERNATE, /* ¯1*b */
    MAP_DIVISOR,   /* a∨b or a∧b, as `variant` is TABLE_OR or TABLE_AND. */
    MAP_MAXIMUM,
    MAP_MINIMUM,
    MAP_MAGNITUDE,
    MAP_SIGN,
    MAP_FLOOR,
    MAP_CEILING,
    MAP_WHOLE,   /* The integer that a float stands for, or MAP_NOT_WHOLE. */
    MAP_BITWISE, /* Bit 2a+b of `variant` is the result for bits a and b. */
    MAP_LOGIC,   /* The same for items that are 0 or 1. */
    MAP_EQUAL,   /* A comparison is negated if `variant` is 1. */
    MAP_LESS,
    MAP_OUTSIDE, /* As unsigned bits, b is further above `low` than `high` is. */
    MAP_CONJUGATE,
    MAP_PART, /* The real part, or the imaginary one if `variant` is 1. */
    MAP_COUNT,
} MapOperation;

/* The operations of elementary.c. Those that are `approximate` are only for hooks that may be. */
typedef enum {
    ELEMENTARY_POWER,
    ELEMENTARY_WHOLE_POWER, /* b*variant, by multiplying. Approximate on floats. */
    ELEMENTARY_ROOT,        /* Approximate on complex numbers, as are all that follow. */
    ELEMENTARY_EXP,
    ELEMENTARY_LOG,
    ELEMENTARY_LOGARITHM, /* a⍟b */
    ELEMENTARY_CIRCLE,    /* (variant-CIRCLE_ZERO)○b */
    ELEMENTARY_PHASE,     /* 12○b */
    ELEMENTARY_COUNT,
} ElementaryOperation;

enum { CIRCLE_ZERO = 12 };

/* A whole float stands for an integer if its magnitude is below this, or if it was converted from
 * one. A kernel stops at a result that is such an integer and is not below it. */
#define MAP_SAFE_INTEGER 1e10
#define MAP_NOT_WHOLE INT64_MIN

/* Whether this CPU gains from being told of long runs ahead of time. Intel's do, by a quarter. */
extern bool map_prefetches;

/* What a loop needs besides its items. */
typedef struct {
    double ct;
    double limit; /* A float result that reaches this stops the loop. */
    uint64_t low, high;
    double factor; /* Worked out by a loop from its repeated argument. */
    uint8_t variant;
    bool approximate; /* Transcendental results may differ from libm's in their last bits. */
    bool a_is_wide, b_is_wide; /* That argument was INT64. */
    bool prefetches;
} MapTerms;

/* Truth tables, with the result for a and b in bit 2a+b. */
enum { TABLE_NOR = 0x1, TABLE_AND = 0x8, TABLE_OR = 0xE, TABLE_ALWAYS = 0xF };

enum { A_REPEATED = 1, B_REPEATED = 2 };

/* Stores up to n results and returns how many: it stops before one that overflows, is an error or
 * is otherwise beyond it. Later items are untouched, so z may be a or b. Bits start on a word. A
 * repeated side is a single item; if it is Boolean, a word of them. */
#define MAP_PARAMETERS \
    void *z, const void *a, const void *b, size_t n, unsigned repeated, const MapTerms *terms
typedef size_t MapLoop(MAP_PARAMETERS);

typedef struct {
    MapLoop *loop;
    uint8_t z, a, b; /* Ravel types. */
} Map;

/* A series is several sums, differences and products in a row, such as 1+x×2+x×3, applied to a
 * running value that stays in registers. */
typedef enum {
    SERIES_LOAD,
    SERIES_ADD,
    SERIES_SUBTRACT,
    SERIES_SUBTRACT_FROM,
    SERIES_MULTIPLY,
    SERIES_SQUARE,
    SERIES_MASK, /* By a run of bits. */
    SERIES_END,
} SeriesOperation;

enum { SERIES_GRAIN = 128 }; /* A series takes a multiple of this many items. */

/* What to do next to the running value, and with which operand. The last step is SERIES_END, whose
 * `prefetched` applies to the result. */
typedef struct {
    uint8_t operation;
    bool repeated; /* The operand is `item`. */
    bool whole;    /* `items` is a whole ravel, to be read from position `at`. */
    bool prefetched;
    const char *items;
    uint64_t item;
} SeriesStep;

typedef struct {
    /* For INT32 and FLOAT64. False, with z spoiled, if a step overflows, or if a float grows so
     * large that it may be an integer which floats cannot hold. */
    bool (*series[RPT_CELLS])(void *z, const SeriesStep *steps, size_t at, size_t n);

    /* Adds FLOAT64 results to the lanes of a FloatSum instead. A failure leaves them unchanged. */
    bool (*series_sum)(void *sums, const SeriesStep *steps, size_t at, size_t n);

    /* Whether any float is whole, with a magnitude from `least` to about 2*63. */
    bool (*has_whole)(const double *b, size_t n, double least);

    /* By the type that the work is done in; for floor and the like, by that of the result. */
    Map maps[MAP_COUNT][RPT_CELLS];
} MapKernels;

KERNEL_FAMILY(MapKernels, map_kernels)

typedef struct {
    Map maps[ELEMENTARY_COUNT][RPT_CELLS];
} ElementaryKernels;

KERNEL_FAMILY(ElementaryKernels, elementary_kernels)

/* The rest is what kernels and definitions do alike to one item. */

static inline int64_t integer_residue(int64_t a, int64_t b)
{
    if (a == 0)
        return b;
    if (a == -1) /* C's % may trap on this. */
        return 0;
    int64_t rest = b % a;
    bool has_wrong_sign = rest != 0 && (rest ^ a) < 0;
    return has_wrong_sign ? rest + a : rest;
}

/* False if the power is not an integer that fits. */
static inline bool integer_power(int64_t base, int64_t exponent, int64_t *z)
{
    if (exponent < 0 && base != 1 && base != -1)
        return false;
    uint64_t count = exponent < 0 ? exponent & 1 : exponent;
    for (*z = 1;; count /= 2) {
        if (count % 2 && __builtin_mul_overflow(*z, base, z))
            return false;
        if (count <= 1)
            return true;
        if (__builtin_mul_overflow(base, base, &base))
            return false;
    }
}

/* Not a number where the result is complex. */
static inline double real_power(double base, double exponent)
{
    if (exponent == 2)
        return base * base;
    return exponent == 0.5 ? sqrt(base) : pow(base, exponent);
}

static inline Complex complex_whole_power(Complex base, uint64_t exponent)
{
    Complex z = 1;
    for (; exponent; exponent /= 2) {
        if (exponent % 2)
            z *= base;
        base *= base;
    }
    return z;
}

static inline double circle_minus_four(double b)
{
    return sqrt(b * b - 1);
}

static inline double circle_zero(double b)
{
    return sqrt(1 - b * b);
}

static inline double circle_four(double b)
{
    return hypot(1, b);
}

/* which○b for `which` from ¯7 to 7. Each gives not a number where the result is complex. */
typedef double RealFunction(double b);
static inline RealFunction *real_circle_function(int which)
{
    static RealFunction *const functions[] = {
        atanh, acosh, asinh, circle_minus_four, atan, acos, asin, circle_zero,
        sin,   cos,   tan,   circle_four,       sinh, cosh, tanh};
    return functions[which + 7];
}

/* Between this norm and its reciprocal, the schoolbook formulas are far from overflow. */
#define MODERATE_NORM 0x1p200

static inline bool is_moderate(double norm)
{
    return norm > 1 / MODERATE_NORM && norm < MODERATE_NORM;
}

static inline double complex_norm(Complex b)
{
    return creal(b) * creal(b) + cimag(b) * cimag(b);
}

static inline double complex_magnitude(Complex b)
{
    return is_moderate(complex_norm(b)) ? sqrt(complex_norm(b)) : cabs(b);
}

/* ¯1, 0 or 1: equal within the tolerance, or else by real part and then by imaginary part. */
static inline int complex_order(Complex a, Complex b, double ct)
{
    /* Halved, so that no magnitude overflows. Most pairs are plainly far apart. */
    Complex gap = a / 2 - b / 2;
    bool far = fabs(creal(gap)) + fabs(cimag(gap)) > 2 * ct * (fabs(creal(a)) + fabs(cimag(a)));
    if (!far && (a == b || cabs(gap) < ct * fmax(cabs(a / 2), cabs(b / 2))))
        return 0;
    if (creal(a) != creal(b))
        return (creal(a) > creal(b)) - (creal(a) < creal(b));
    return (cimag(a) > cimag(b)) - (cimag(a) < cimag(b));
}
