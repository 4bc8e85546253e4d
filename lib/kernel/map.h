/* map.h: the kernels of the scalar functions. Each maps two runs of items to a third. */
#pragma once

#include <math.h>

#include "kernel/kernel.h"

/* A monadic operation reads only b. */
typedef enum {
    MAP_ADD,
    MAP_SUBTRACT,
    MAP_MULTIPLY,
    MAP_MASK, /* Boolean a × b. */
    MAP_DIVIDE,
    MAP_RATIO, /* The same for integers, where an exact quotient is an integer. */
    MAP_FLOOR_QUOTIENT,
    MAP_SHARES, /* The same for integers that ⎕CT cannot affect, and a repeated b > 0. */
    MAP_RESIDUE,
    MAP_LEFTOVER, /* The same for a repeated a > 0. */
    MAP_MAXIMUM,
    MAP_MINIMUM,
    MAP_MAGNITUDE,
    MAP_SIGN,
    MAP_FLOOR,
    MAP_CEILING,
    MAP_BITWISE, /* Bit 2a+b of `variant` is the result for bits a and b. */
    MAP_LOGIC,   /* The same for items that are 0 or 1. */
    MAP_EQUAL,   /* A comparison is negated if `variant` is 1. */
    MAP_LESS,
    MAP_OUTSIDE, /* As unsigned bits, b is further above `low` than `high` is. */
    MAP_POWER,
    MAP_WHOLE_POWER, /* b*variant, by multiplying. */
    MAP_ROOT,
    MAP_ELEMENTARY, /* `variant` is an Elementary. */
    MAP_LOGARITHM,
    MAP_CONJUGATE,
    MAP_PART, /* The real part, or the imaginary one if `variant` is 1. */
    MAP_COUNT,
} MapOperation;

/* k○ is ELEMENTARY_CIRCLE+k. The others take the places of ¯4○, 0○ and 4○. */
typedef enum {
    ELEMENTARY_LOG = 3,
    ELEMENTARY_CIRCLE = 7,
    ELEMENTARY_EXP = 11,
    ELEMENTARY_COUNT = 15,
} Elementary;

/* What a loop needs besides its items. */
typedef struct {
    double ct;
    double limit; /* No float that stands for an integer, or may do, is this large. */
    uint64_t low, high;
    uint8_t variant;
    bool approximate; /* Transcendental results may differ from libm's in their last bits. */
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

/* What to do next to a running value, and with which operand. */
typedef struct {
    uint8_t operation;
    bool repeated; /* The operand is `item`. */
    bool whole;    /* `items` is a whole ravel, to be read from position `at`. */
    bool prefetched;
    const char *items;
    uint64_t item;
} SeriesStep;

typedef struct {
    /* For INT32 and FLOAT64. False, with z spoiled, if any step overflows. */
    bool (*series[RPT_CELLS])(void *z, const SeriesStep *steps, size_t at, size_t n);

    /* Adds FLOAT64 results to the lanes of a FloatSum instead, where an overflow stays to be seen.
     */
    bool (*series_sum)(void *sums, const SeriesStep *steps, size_t at, size_t n);

    /* By the type that the work is done in; for floor and the like, by that of the result. */
    Map maps[MAP_COUNT][RPT_CELLS];
} MapKernels;

KERNEL_FAMILY(MapKernels, map_kernels)

static inline int64_t integer_residue(int64_t a, int64_t b)
{
    if (a == 0 || a == -1)
        return a ? 0 : b;
    int64_t rest = b % a;
    return rest + (rest != 0 && (rest ^ a) < 0 ? a : 0);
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
