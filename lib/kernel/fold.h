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
    SUM_LANES = 32,    /* Longer ones keep this many partial sums, on every instruction set. */
    SCAN_BLOCK = 2048, /* Items that are widened and then scanned at a time. */
    FOLD_SPAN = 32768, /* The most integers that one row, or column of INT8 or INT16, may have. */
};

/* An array seen along one axis: `outer` planes, each of `length` rows of `inner` items. A *line* is
 * a column of a plane, so item k of line (i, j) is at position (i×length + k)×inner + j. */
typedef struct {
    size_t outer, length, inner;
} Lines;

/* Result (i, j), for i below `outer` and j below `run`, folds n items that are `step` apart, from
 * position start + i×stride + j. */
typedef struct {
    size_t outer, stride, run, start, n;
    ptrdiff_t step;
} Windows;

/* A float sum under way. Item i goes to lane i % SUM_LANES; those left over make the tail. */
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

/* Whether a sum of n items can be trusted. To stay fast, the INT64 kernels add with no test for
 * overflow, and return the bitwise or of the items' magnitudes. If n items of that size stay below
 * 2*63, nothing has wrapped. A float kernel sets the top bit if its result is not finite. */
static inline bool fold_is_sound(uint64_t magnitudes, size_t n)
{
    return magnitudes >> (__builtin_clzll(n | 1) - 1) == 0;
}

typedef struct {
    /* Indexed by fold_is_extreme(op) and the type. They return the magnitudes for fold_is_sound. */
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
