/* fold.h: kernels that reduce and scan numbers from INT8 to FLOAT64. */
#pragma once

#include "kernel/kernel.h"

typedef enum {
    FOLD_ADD,
    FOLD_SUBTRACT,
    FOLD_MULTIPLY, /* Reduce and scan have it for floats only. */
    FOLD_MAXIMUM,
    FOLD_MINIMUM,
    FOLD_NONE,
} FoldOp;

enum {
    LONG_FOLD = 64,    /* Float sums of fewer items run strictly from the right. */
    SCAN_BLOCK = 2048, /* Items that are widened and then scanned at a time. */
    SUM_LANES = 32,    /* Longer ones use this many, on every instruction set. */
    FOLD_SPAN = 32768, /* The most integers that one row, or column of INT8 or INT16, may have. */
};

/* Item k of line (i, j) is at position (i×length + k)×inner + j. */
typedef struct {
    size_t outer, length, inner;
} Lines;

/* Result (i, j), for i below `outer` and j below `run`, folds n items that are `step` apart, from
 * position start + i×stride + j. */
typedef struct {
    size_t outer, stride, run, start, n;
    ptrdiff_t step;
} Windows;

typedef struct {
    double lanes[SUM_LANES], tail;
} FloatSum;

static inline bool fold_is_extreme(FoldOp op)
{
    return op == FOLD_MAXIMUM || op == FOLD_MINIMUM;
}

/* The type of a reduction's results. */
static inline RavelType fold_type(FoldOp op, RavelType type)
{
    if (fold_is_extreme(op) || type == RPT_FLOAT64)
        return type;
    return type < RPT_INT32 ? RPT_INT32 : RPT_INT64;
}

/* A reduction returns its doubt: the union of the magnitudes of the INT64 items that it summed,
 * with wrapping, or the top bit if a float result is not finite. */
static inline bool fold_is_sound(uint64_t doubt, size_t n)
{
    return doubt >> (__builtin_clzll(n | 1) - 1) == 0;
}

typedef struct {
    /* [fold_is_extreme(op)][type] */
    uint64_t (*rows[2][RPT_COMPLEX])(FoldOp op, void *z, const void *b, size_t rows, size_t length);
    uint64_t (*columns[2][RPT_COMPLEX])(FoldOp op, void *z, const void *b, const Windows *windows);

    /* A long sum or alternating sum, from zeros. Only the last n may leave some lanes short. */
    void (*sum_add)(FoldOp op, FloatSum *sum, const double *b, size_t n);
    double (*sum_total)(FoldOp op, const FloatSum *sum);
} FoldKernels;

KERNEL_FAMILY(FoldKernels, fold_kernels)

typedef struct {
    /* From left to right, in one type, which must hold every integer result. z may be b.
     * False if a float result is not finite. */
    bool (*scan[RPT_COMPLEX])(FoldOp op, void *z, const void *b, Lines lines);

    /* The running sums of n bytes, going on from `sum`. Returns the last. */
    int32_t (*sum_bytes)(int32_t *z, const int8_t *b, size_t n, int32_t sum);
} ScanKernels;

KERNEL_FAMILY(ScanKernels, scan_kernels)
