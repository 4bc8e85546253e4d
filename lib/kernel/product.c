/* product.c: one blocked design for +.× ⌊.+ +.= and their like. */
#include "kernel/product.h"

#include <math.h>

#include "kernel/fold_lanes.h"

/* A row of a tile takes two registers, and as many rows are used as leave some to spare. */
#if SIMD_BYTES == 64
enum { TILE_ROWS = 8 };
#elif SIMD_BYTES == 32
enum { TILE_ROWS = 6 };
#else
enum { TILE_ROWS = 4 };
#endif

static inline size_t at_most(size_t n, size_t limit)
{
    return n < limit ? n : limit;
}

/* Copies n bytes, but no more than two registers; with `padded`, zeros fill the rest of those. */
SPECIALISED void copy_part(void *z, const void *b, size_t n, bool padded)
{
    if (n >= 2 * SIMD_BYTES) {
        ((SimdBits *)z)[0] = ((const SimdBits *)b)[0];
        ((SimdBits *)z)[1] = ((const SimdBits *)b)[1];
        return;
    }
#ifdef SIMD_AVX512
    for (size_t at = 0; at < (padded ? 128 : n); at += 64) {
        uint64_t mask = _bzhi_u64(UINT64_MAX, n - at_most(n, at));
        _mm512_mask_storeu_epi8((char *)z + at, padded ? UINT64_MAX : mask,
                                _mm512_maskz_loadu_epi8(mask, (const char *)b + at));
    }
#else
    if (padded)
        memset(z, 0, 2 * SIMD_BYTES);
    memcpy(z, b, n);
#endif
}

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
#define PAIRS(X) ARITHMETIC_PAIRS(X) X(FOLD_ADD, TERM_EQUAL)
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
