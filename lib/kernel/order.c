/* order.c: plain loops, most of which the compiler vectorises. */
#include "kernel/order.h"

#include "kernel/map_lanes.h"
#include "kernel/tolerance.h"

enum { TREND_BLOCK = 256 };

/* Flags are as wide as the items, so that a block of them is compared a register at a time. */
#define DEFINE_TREND(type, Item, Flags, tie)                                             \
    static unsigned trend_##type(const void *ravel, size_t n, double ct)                 \
    {                                                                                    \
        const Item *b = ravel;                                                           \
        Flags rises = 0, falls = 0, ties = 0;                                            \
        for (size_t i = 1; i < n && !(rises && falls);)                                  \
            for (size_t end = n - i < TREND_BLOCK ? n : i + TREND_BLOCK; i < end; i++) { \
                rises |= -(b[i - 1] < b[i]);                                             \
                falls |= -(b[i - 1] > b[i]);                                             \
                ties |= -(Flags)(b[i - 1] == b[i]) | -(Flags)(tie);                      \
            }                                                                            \
        (void)ct;                                                                        \
        return (rises & TREND_RISES) | (falls & TREND_FALLS) | (ties & TREND_TIES);      \
    }
DEFINE_TREND(INT8, int8_t, int8_t, false)
DEFINE_TREND(INT16, int16_t, int16_t, false)
DEFINE_TREND(INT32, int32_t, int32_t, false)
DEFINE_TREND(INT64, int64_t, int64_t, false)
DEFINE_TREND(FLOAT64, double, int64_t, within_tolerance(b[i - 1], b[i], ct))
DEFINE_TREND(UNICODE8, uint8_t, int8_t, false)
DEFINE_TREND(UNICODE16, uint16_t, int16_t, false)
DEFINE_TREND(UNICODE32, uint32_t, int32_t, false)

static void real_keys(int64_t *z, const int64_t *b, size_t n)
{
    for (size_t i = 0; i < n; i++)
        z[i] = key_of_real(b[i]);
}

static void ramp(int32_t *z, int32_t start, int32_t step, size_t n)
{
    for (size_t i = 0; i < n; i++, start += step)
        z[i] = start;
}

static bool pack(int64_t *restrict keys, const int32_t *positions, size_t n, Packing packing)
{
    uint64_t flip = -(uint64_t)packing.descending;
    uint64_t all = 0;

    for (size_t i = 0; i < n; i++) {
        uint64_t distance = (keys[i] ^ flip) - (packing.start ^ flip);
        all |= distance;
        keys[i] = distance >> (uint64_t)packing.dropped << (uint64_t)packing.index_bits |
                  (uint32_t)positions[i];
    }
    return all >> packing.dropped << packing.dropped != all;
}

static size_t unpack(int32_t *restrict positions, const int64_t *keys, size_t n, int index_bits)
{
    int64_t mask = ((int64_t)1 << index_bits) - 1;
    size_t ties = 0;

    positions[0] = keys[0] & mask;
    for (size_t i = 1; i < n; i++) {
        positions[i] = keys[i] & mask;
        ties += (keys[i] ^ keys[i - 1]) <= mask;
    }
    return ties;
}

static void tally(uint32_t *counts, const uint32_t *offsets, size_t n)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++)
        counts[offsets[i]]++;
}

static void deal(int32_t *z, uint32_t *next, const uint32_t *offsets, size_t n, int32_t origin)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        int32_t *slot = z + next[offsets[i]]++;
        *slot = origin + i;
        __builtin_prefetch(slot + 16, 1);
    }
}

static void tally_digits(uint32_t *low, uint32_t *high, const uint32_t *offsets, size_t n, int bits)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        uint32_t offset = offsets[i];
        low[offset & ((1u << bits) - 1)]++;
        high[offset >> bits]++;
    }
}

static void deal_low(uint32_t *z, uint32_t *next, const uint32_t *offsets, size_t n,
                     uint32_t origin, int bits)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        uint32_t offset = offsets[i];
        uint32_t *slot = z + next[offset & ((1u << bits) - 1)]++;
        *slot = (origin + (uint32_t)i) << bits | offset >> bits;
        __builtin_prefetch(slot + 8, 1);
    }
}

static void deal_high(int32_t *z, uint32_t *next, const uint32_t *words, size_t n, int bits)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        uint32_t word = words[i];
        int32_t *slot = z + next[word & ((1u << bits) - 1)]++;
        *slot = word >> bits;
        __builtin_prefetch(slot + 8, 1);
    }
}

/* A whole register is stored even for a count of 0, and the next run overwrites the excess. */
LANES_INLINE void repeat_items(char *z, size_t bytes, const uint32_t *counts, uint64_t item,
                               size_t n)
{
    for (char *end = z + n * bytes; z < end; item++) {
        char *stop = z + *counts++ * bytes;
        Lanes copies = lanes_repeat(&item, bytes);
        if (end - stop >= SIMD_BYTES) {
            do {
                *(Lanes *)z = copies;
                z += SIMD_BYTES;
            } while (z < stop);
        } else {
            convert_kernels()->fill(z, &(uint64_t){item}, bytes, (stop - z) / bytes);
        }
        z = stop;
    }
}

static void repeat(void *z, size_t bytes, const uint32_t *counts, int64_t low, size_t n)
{
    if (bytes == 1)
        repeat_items(z, 1, counts, low, n);
    else if (bytes == 2)
        repeat_items(z, 2, counts, low, n);
    else if (bytes == 4)
        repeat_items(z, 4, counts, low, n);
    else
        repeat_items(z, 8, counts, low, n);
}

/* With no guide, the boundaries that each key has reached are counted, four at a time. With one,
 * each step of the binary search is taken for all the keys before the next, so that their loads
 * overlap. */
#define DEFINE_REACHED(bits)                                                                   \
    static void reached_##bits(int32_t *restrict z, const Boundaries *bounds,                  \
                               const int##bits##_t *b, size_t n, int32_t origin)               \
    {                                                                                          \
        const Boundaries a = *bounds;                                                          \
        const int##bits##_t *keys = a.keys, low = a.low, high = keys[a.count - 1];             \
        for (size_t i = 0; i < n; i++) {                                                       \
            int##bits##_t key = b[i] < low ? low : b[i];                                       \
            z[i] = a.guide ? ((uint##bits##_t)(key > high ? high : key) - low) >> a.shift : 0; \
        }                                                                                      \
        for (size_t j = 0; !a.guide && j < a.count; j += 4)                                    \
            for (size_t i = 0; i < n; i++)                                                     \
                z[i] += (keys[j] <= b[i]) + (keys[j + 1] <= b[i]) + (keys[j + 2] <= b[i]) +    \
                        (keys[j + 3] <= b[i]);                                                 \
        for (size_t i = 0; a.guide && i < n; i++)                                              \
            z[i] = a.guide[z[i]];                                                              \
        for (int32_t half = (1u << a.steps) / 2; a.guide && half; half /= 2)                   \
            for (size_t i = 0; i < n; i++)                                                     \
                z[i] += -(keys[z[i] + half - 1] <= b[i]) & half;                               \
        for (size_t i = 0; i < n; i++)                                                         \
            z[i] = (z[i] < (int32_t)a.count ? z[i] : (int32_t)a.count) + origin;               \
    }
DEFINE_REACHED(32)
DEFINE_REACHED(64)

/* The counts for a few registers of items stay in registers while the boundaries go by.
 * Each boundary that is not reached adds the ¯1 of a comparison. */
#define DEFINE_REACHED_NARROW(bits)                                                \
    static void reached_##bits(int8_t *restrict z, const int16_t *a, size_t count, \
                               const int##bits##_t *b, size_t n, int8_t origin)    \
    {                                                                              \
        typedef SIMD_VECTOR(int##bits##_t) Items;                                  \
        enum { REGISTERS = 4, TOGETHER = REGISTERS * SIMD_BYTES * 8 / bits };      \
        for (; n >= TOGETHER; n -= TOGETHER, b += TOGETHER, z += TOGETHER) {       \
            Items counts[REGISTERS];                                               \
            for (int r = 0; r < REGISTERS; r++)                                    \
                counts[r] = (Items){0} + (int8_t)(origin + count);                 \
            for (size_t j = 0; j < count; j++)                                     \
                for (int r = 0; r < REGISTERS; r++)                                \
                    counts[r] += ((const Items *)b)[r] < (int##bits##_t)a[j];      \
            for (size_t i = 0; i < TOGETHER; i++)                                  \
                z[i] = (int8_t)((const int##bits##_t *)counts)[i];                 \
        }                                                                          \
        for (size_t i = 0; i < n; i++) {                                           \
            z[i] = origin;                                                         \
            for (size_t j = 0; j < count; j++)                                     \
                z[i] += b[i] >= a[j];                                              \
        }                                                                          \
    }
DEFINE_REACHED_NARROW(8)
DEFINE_REACHED_NARROW(16)

static void reached_narrow(int8_t *z, const int16_t *a, size_t count, const void *b, size_t bytes,
                           size_t n, int8_t origin)
{
    if (bytes == 1)
        reached_8(z, a, count, b, n, origin);
    else
        reached_16(z, a, count, b, n, origin);
}

const OrderKernels KERNEL_TABLE(order_kernels) = {
    {[RPT_INT8] = trend_INT8,
     trend_INT16,
     trend_INT32,
     trend_INT64,
     trend_FLOAT64,
     [RPT_UNICODE8] = trend_UNICODE8,
     trend_UNICODE16,
     trend_UNICODE32},
    real_keys,
    ramp,
    pack,
    unpack,
    tally,
    deal,
    repeat,
    tally_digits,
    deal_low,
    deal_high,
    reached_32,
    reached_64,
    reached_narrow,
};
