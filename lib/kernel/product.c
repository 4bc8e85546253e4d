/* product.c: one blocked design for +.× ⌊.+ +.= and their like. */
#include "kernel/product.h"

#include <math.h>

#include "kernel/fold_lanes.h"
#include "kernel/map.h"
#include "kernel/transpose.h"

/* A row of a tile takes two registers, and as many rows are used as leave some to spare. */
#if SIMD_BYTES == 64
enum { TILE_ROWS = 8 };
#elif SIMD_BYTES == 32
enum { TILE_ROWS = 6 };
#else
enum { TILE_ROWS = 4 };
#endif

enum {
    SHALLOW = 4,          /* So few terms do not repay setting up a tile. */
    PREFETCH_AHEAD = 2048 /* Bytes. */
};

static inline void prefetch_ahead(const void *items)
{
    __builtin_prefetch((const void *)((uintptr_t)items + PREFETCH_AHEAD));
}

static inline size_t at_most(size_t n, size_t limit)
{
    return n < limit ? n : limit;
}

/* The first bytes of a register: a multiple of four, from none to all. */
#if defined(SIMD_AVX512)
typedef __mmask16 Part;
#elif defined(SIMD_AVX2)
typedef __m256i Part;
#else
typedef size_t Part;
#endif

SPECIALISED Part part_of(size_t bytes)
{
    bytes = at_most(bytes, SIMD_BYTES);
#if defined(SIMD_AVX512)
    return (Part)((1u << bytes / 4) - 1);
#elif defined(SIMD_AVX2)
    return (Part)((Lanes_INT32){0, 4, 8, 12, 16, 20, 24, 28} < (int32_t)bytes);
#else
    return bytes;
#endif
}

/* The rest of the register is zeros. */
SPECIALISED SimdBits load_part(const void *b, Part part)
{
#if defined(SIMD_AVX512)
    return (SimdBits)_mm512_maskz_loadu_epi32(part, b);
#elif defined(SIMD_AVX2)
    return (SimdBits)_mm256_maskload_epi32(b, part);
#else
    SimdBits z = {0};
    memcpy(&z, b, part);
    return z;
#endif
}

SPECIALISED void store_part(void *z, SimdBits b, Part part)
{
#if defined(SIMD_AVX512)
    _mm512_mask_storeu_epi32(z, part, (__m512i)b);
#elif defined(SIMD_AVX2)
    _mm256_maskstore_epi32(z, part, (__m256i)b);
#else
    memcpy(z, &b, part);
#endif
}

SPECIALISED SimdBits multiply_short_pairs(SimdBits a, SimdBits b)
{
#ifdef NATIVE
    return (SimdBits)NATIVE(madd_epi16)((NativeIntegers)a, (NativeIntegers)b);
#else
    typedef SIMD_VECTOR(uint32_t) Pairs;
    Lanes_INT32 low_a = (Lanes_INT32)((Pairs)a << 16) >> 16;
    Lanes_INT32 low_b = (Lanes_INT32)((Pairs)b << 16) >> 16;
    return (SimdBits)(low_a * low_b + ((Lanes_INT32)a >> 16) * ((Lanes_INT32)b >> 16));
#endif
}

/* Some terms of b for the columns of a tile: `depth` rows from row `first`, `step` items apart. */
typedef struct {
    const void *items;
    size_t step, first, depth;
} Panel;

/* Makes negative zeros plain. False unless all are finite. */
static bool settle_floats(double *z, size_t n)
{
    uint64_t overflowed = 0;

    for (size_t i = 0; i < n; i++) {
        z[i] += 0.0;
        overflowed |= overflow_sign(z[i]);
    }
    return !overflowed;
}

/* PAIRS lists the f.g that a kind of item has kernels for. These define each, and find it. */
#define DEFINE_PRODUCT(fold, term)                        \
    static bool OF(fold##_##term)(const Product *product) \
    {                                                     \
        return OF(multiply)(fold, term, product);         \
    }
#define FIND_PRODUCT(fold, term) \
    if (f == fold && g == term)  \
        return OF(fold##_##term);

/* clang-format off */
#define ARITHMETIC_PAIRS(X) \
    X(FOLD_ADD, FOLD_MULTIPLY) X(FOLD_MINIMUM, FOLD_ADD) X(FOLD_MAXIMUM, FOLD_ADD) \
    X(FOLD_MINIMUM, FOLD_MAXIMUM) X(FOLD_MAXIMUM, FOLD_MINIMUM) X(FOLD_MAXIMUM, FOLD_MULTIPLY)

#define KIND INT32
#define PAIRS(X) ARITHMETIC_PAIRS(X) X(FOLD_ADD, TERM_EQUAL) X(FOLD_ADD, TERM_SHORT_PAIRS)
#include "kernel/product.inc"

#define KIND INT64
#define PAIRS(X) X(FOLD_ADD, FOLD_MULTIPLY) X(FOLD_ADD, TERM_BOTH_BITS) X(FOLD_ADD, TERM_UNLIKE_BITS)
#include "kernel/product.inc"

#define KIND FLOAT64
#define PAIRS ARITHMETIC_PAIRS
#include "kernel/product.inc"
/* clang-format on */

static ProductKernel *find(RavelType type, FoldOp f, int g)
{
    if (type == RPT_INT32)
        return find_INT32(f, g);
    return type == RPT_INT64 ? find_INT64(f, g) : find_FLOAT64(f, g);
}

const ProductKernels KERNEL_TABLE(product_kernels) = {find};
