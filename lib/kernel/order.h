/* order.h: the passes that come before and after sorting, sorting by counting, and the search among
 * ascending boundaries. Positions are 32 bits. */
#pragma once

#include "kernel/convert.h"

/* What happens somewhere from one item to the next. */
enum { TREND_RISES = 1, TREND_FALLS = 2, TREND_TIES = 4 };

/* An integer that is ordered as the float with these bits is; and the way back. */
static inline int64_t key_of_real(int64_t bits)
{
    return bits < 0 ? INT64_MIN - bits : bits;
}

/* A key and a position in one word: the key's distance from `start`, less its last `dropped` bits,
 * above `index_bits` for the position. */
typedef struct {
    int64_t start;
    bool descending;
    int dropped, index_bits;
} Packing;

/* `count` ascending keys, and a guide that starts a binary search near its goal. The range of the
 * keys is cut into parts whose length is 2 to the power `shift`, and guide[i] keys lie before part
 * i. No part needs more than `steps` halvings. So that a search may run past the end, the keys are
 * followed by 2 to the power `steps` copies of the greatest integer. With no guide, they are all
 * compared. */
typedef struct {
    const void *keys;
    uint32_t count;
    const uint32_t *guide;
    int shift, steps;
    int64_t low; /* The key from which the parts of the guide are measured. */
} Boundaries;

typedef struct {
    /* For n > 0 items of any type but BOOL and COMPLEX. It may stop once they rise and fall. */
    unsigned (*trend[RPT_CELLS])(const void *b, size_t n, double ct);

    void (*real_keys)(int64_t *z, const int64_t *b, size_t n); /* z may be b. */
    void (*ramp)(int32_t *z, int32_t start, int32_t step, size_t n);

    /* `pack` tells whether anything was lost, and `unpack` how many keys equal the one before. */
    bool (*pack)(int64_t *keys, const int32_t *positions, size_t n, Packing packing);
    size_t (*unpack)(int32_t *positions, const int64_t *keys, size_t n, int index_bits);

    /* `deal` stores origin + i at z[next[offsets[i]]++]. `repeat` stores counts[i] copies of
     * low + i, n in all, as items of 1, 2, 4 or 8 bytes. */
    void (*tally)(uint32_t *counts, const uint32_t *offsets, size_t n);
    void (*deal)(int32_t *z, uint32_t *next, const uint32_t *offsets, size_t n, int32_t origin);
    void (*repeat)(void *z, size_t bytes, const uint32_t *counts, int64_t low, size_t n);

    /* The same in two passes, for offsets of two digits that have `bits` each. `deal_low` deals by
     * the low digit, and stores the position above the high one. `deal_high` deals those words. */
    void (*tally_digits)(uint32_t *low, uint32_t *high, const uint32_t *offsets, size_t n,
                         int bits);
    void (*deal_low)(uint32_t *z, uint32_t *next, const uint32_t *offsets, size_t n,
                     uint32_t origin, int bits);
    void (*deal_high)(int32_t *z, uint32_t *next, const uint32_t *words, size_t n, int bits);

    /* How many boundaries each key has reached, plus `origin`. */
    void (*reached_32)(int32_t *z, const Boundaries *a, const int32_t *b, size_t n, int32_t origin);
    void (*reached_64)(int32_t *z, const Boundaries *a, const int64_t *b, size_t n, int32_t origin);
    /* The same for items of one or two bytes, and at most INT8_MAX boundaries that fit them. */
    void (*reached_narrow)(int8_t *z, const int16_t *a, size_t count, const void *b, size_t bytes,
                           size_t n, int8_t origin);
} OrderKernels;

KERNEL_FAMILY(OrderKernels, order_kernels)
