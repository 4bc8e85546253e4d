/* fold.c: reductions by + - × ⌈ and ⌊, along rows and down columns. */
#include "kernel/fold_lanes.h"

enum {
    STRIP_BYTES = 8192, /* Of results that stay in the cache while rows are folded in. */
    ROWS_TOGETHER = 4,
    NARROW_PLANE = 64, /* The most columns for narrow_planes. */
};

#define KIND FLOAT64
enum { SUM_REGISTERS = SUM_LANES / LANES };

/* Adds whole sets of SUM_LANES items to the lanes, and folds the rest, from the right, as the
 * tail. */
SPECIALISED void add_to_lanes(FoldOp op, FloatSum *sum, const double *b, size_t n)
{
    Lanes lanes[SUM_REGISTERS];
    size_t whole = n - n % SUM_LANES;
    double tail = 0;

    for (size_t k = 0; k < SUM_REGISTERS; k++)
        lanes[k] = LANES_AT(sum->lanes + k * LANES);
    for (size_t i = 0; i < whole; i += SUM_LANES)
        for (size_t k = 0; k < SUM_REGISTERS; k++)
            lanes[k] += LANES_AT(b + i + k * LANES);
    for (size_t k = 0; k < SUM_REGISTERS; k++)
        LANES_AT(sum->lanes + k * LANES) = lanes[k];
    while (n-- > whole)
        tail = op == FOLD_ADD ? b[n] + tail : b[n] - tail;
    sum->tail = tail;
}
#undef KIND

/* Odd and even lanes meet last, so the same lanes serve an alternating sum. */
SPECIALISED double total_of_lanes(FoldOp op, const FloatSum *sum)
{
    const double *x = sum->lanes;
    double y[8];

    for (int k = 0; k < 8; k++)
        y[k] = (x[k] + x[k + 16]) + (x[k + 8] + x[k + 24]);
    double even = (y[0] + y[4]) + (y[2] + y[6]);
    double odd = (y[1] + y[5]) + (y[3] + y[7]);
    return (op == FOLD_ADD ? even + odd : even - odd) + sum->tail;
}

/* +/ or -/ of at least SUM_LANES floats. */
SPECIALISED double float_sum(FoldOp op, const double *b, size_t n)
{
    FloatSum sum;

    for (int k = 0; k < SUM_LANES; k++)
        sum.lanes[k] = b[k];
    add_to_lanes(op, &sum, b + SUM_LANES, n - SUM_LANES);
    return total_of_lanes(op, &sum);
}

/* The sum of the first *done of n integers of 1, 2 or 4 bytes, without widening each of them. For 1
 * or 2 bytes it may be an alternating sum. */
SPECIALISED int64_t narrow_sum(bool alternates, const void *b, size_t bytes, size_t n, size_t *done)
{
    if (bytes == 4) {
        /* The sum of the top halves fits 32 bits, and tells how often the whole sum has wrapped. */
        uint32_t wrapped = 0;
        int32_t high = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < n; i++) {
            wrapped += (uint32_t)((const int32_t *)b)[i];
            high += ((const int32_t *)b)[i] >> 16;
        }
        *done = n;
        return (int64_t)high * 65536 + (wrapped - ((uint32_t)high << 16));
    }
    int32_t total = 0;
#ifdef NATIVE
    Lanes_INT32 sums = {0};
    size_t registers = n * bytes / SIMD_BYTES;
#pragma GCC unroll 4
    for (size_t i = 0; i < registers; i++) {
        NativeIntegers x = (NativeIntegers)((const SimdBits *)b)[i];
        if (bytes == 1 && alternates) /* The even bytes, less the odd ones. */
            x = NATIVE(sub_epi16)(NATIVE(maddubs_epi16)(NATIVE(set1_epi16)(1), x),
                                  NATIVE(srai_epi16)(x, 8));
        else if (bytes == 1)
            x = NATIVE(maddubs_epi16)(NATIVE(set1_epi8)(1), x);
        /* The weights of each pair are 1 1 or 1 ¯1. */
        int weights = bytes == 2 && alternates ? -0xFFFF : 0x10001;
        sums += (Lanes_INT32)NATIVE(madd_epi16)(x, NATIVE(set1_epi32)(weights));
    }
    for (size_t k = 0; k < SIMD_BYTES / 4; k++)
        total += sums[k];
    *done = registers * SIMD_BYTES / bytes;
#else
    (void)alternates;
#endif
    return total;
}

/* The template is used for two *groups* of operations: + - and ×, whose results are wider than
 * their items, and ⌈ and ⌊. RETURN_FOR_OP calls a function with the op as a constant. */
#define TEMPLATE "kernel/fold.inc"

#define GROUP(name) OF(sum_##name)
#define Result OF(Sum)
#define RETURN_FOR_OP(function, ...)                 \
    if (op == FOLD_ADD)                              \
        return function(FOLD_ADD, __VA_ARGS__);      \
    if (IS_FLOAT && op == FOLD_MULTIPLY)             \
        return function(FOLD_MULTIPLY, __VA_ARGS__); \
    return function(FOLD_SUBTRACT, __VA_ARGS__)
#include "kernel/fold_kinds.inc"
#undef GROUP
#undef Result
#undef RETURN_FOR_OP

#define GROUP(name) OF(extreme_##name)
#define Result Item
#define RETURN_FOR_OP(function, ...)                \
    if (op == FOLD_MAXIMUM)                         \
        return function(FOLD_MAXIMUM, __VA_ARGS__); \
    return function(FOLD_MINIMUM, __VA_ARGS__)
#include "kernel/fold_kinds.inc"

const FoldKernels KERNEL_TABLE(fold_kernels) = {
    .rows = {BY_KIND(sum_rows), BY_KIND(extreme_rows)},
    .columns = {BY_KIND(sum_columns), BY_KIND(extreme_columns)},
    .sum_add = add_to_lanes,
    .sum_total = total_of_lanes,
};
