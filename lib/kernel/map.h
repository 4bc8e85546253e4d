/* map.h: the kernels of the scalar functions. Each maps two runs of items to a third. */
#pragma once

#include "kernel/kernel.h"

/* A monadic operation reads only b. */
typedef enum {
    MAP_ADD,
    MAP_SUBTRACT,
    MAP_MULTIPLY,
    MAP_MASK, /* Boolean a × b. */
    MAP_DIVIDE,
    MAP_FLOOR_QUOTIENT,
    MAP_SHARES, /* The same for integers that ⎕CT cannot affect, and a repeated b > 0. */
    MAP_RESIDUE,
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
    MAP_WITHIN, /* From `low` to `high`, exactly. */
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
    double limit; /* No float result is this large. */
    union {
        int64_t integer;
        double real;
    } low, high;
    uint8_t variant;
    bool approximate; /* Transcendental results may differ from libm's in their last bits. */
} MapTerms;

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

typedef struct {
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
