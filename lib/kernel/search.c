/* search.c: scanning, and tables with a slot for every value. The three .inc files have the rest.
 */
#include "kernel/search.h"

#include "kernel/bits.h"
#include "kernel/map_lanes.h"

static inline size_t at_most(size_t n, size_t limit)
{
    return n < limit ? n : limit;
}

#define BITS 8
#include "kernel/search.inc"
#define BITS 16
#include "kernel/search.inc"
#define BITS 32
#include "kernel/search.inc"
#define BITS 64
#include "kernel/search.inc"

#define DEFINE_SCANS(name, bits, real)                                                         \
    static size_t first_of_##name(const void *b, size_t n, const void *item, double ct)        \
    {                                                                                          \
        return first_##bits(b, n, item, real, ct);                                             \
    }                                                                                          \
    static bool keep_beginnings_of_##name(uint64_t *z, const void *b, size_t n,                \
                                          const void *pattern, size_t k, double ct)            \
    {                                                                                          \
        return keep_beginnings_##bits(z, b, n, pattern, k, real, ct);                          \
    }                                                                                          \
    static void among_few_of_##name(void *z, const void *a, size_t k, const void *b, size_t n, \
                                    double ct, int origin)                                     \
    {                                                                                          \
        among_few_##bits(z, a, k, b, n, real, ct, origin);                                     \
    }
DEFINE_SCANS(8, 8, false)
DEFINE_SCANS(16, 16, false)
DEFINE_SCANS(32, 32, false)
DEFINE_SCANS(64, 64, false)
DEFINE_SCANS(reals, 64, true)

#include "kernel/search_bytes.inc"

/* The range is first cut to what the type holds, so that narrow items need only 32-bit lanes. */
#define DEFINE_OFFSETS(type, Item, Wide, least, most)                                      \
    static void offsets_##type(uint32_t *restrict z, const void *b, size_t n, Range range) \
    {                                                                                      \
        int64_t low = range.low > least ? range.low : least;                               \
        int64_t high = range.high < most ? range.high : most;                              \
        uint32_t outside = range.high - range.low + 1;                                     \
        uint32_t cut = (uint64_t)low - range.low;                                          \
        Wide width = low <= high ? high - low + 1 : 0;                                     \
        for (size_t i = 0; i < n; i++) {                                                   \
            Wide offset = (Wide)((const Item *)b)[i] - (Wide)low;                          \
            z[i] = offset < width ? (uint32_t)offset + cut : outside;                      \
        }                                                                                  \
    }
DEFINE_OFFSETS(INT8, int8_t, uint32_t, INT8_MIN, INT8_MAX)
DEFINE_OFFSETS(INT16, int16_t, uint32_t, INT16_MIN, INT16_MAX)
DEFINE_OFFSETS(INT32, int32_t, uint32_t, INT32_MIN, INT32_MAX)
DEFINE_OFFSETS(INT64, int64_t, uint64_t, INT64_MIN, INT64_MAX)
DEFINE_OFFSETS(UNICODE8, uint8_t, uint32_t, 0, UINT8_MAX)
DEFINE_OFFSETS(UNICODE16, uint16_t, uint32_t, 0, UINT16_MAX)
DEFINE_OFFSETS(UNICODE32, uint32_t, uint32_t, 0, UINT32_MAX)

static void write_positions(uint32_t *table, const uint32_t *offsets, size_t n, uint32_t origin)
{
#pragma GCC unroll 4
    for (size_t i = n; i--;)
        table[offsets[i]] = origin + i;
}

static void read_positions(uint32_t *z, const uint32_t *table, const uint32_t *offsets, size_t n)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++)
        z[i] = table[offsets[i]];
}

/* Makes bits from n bytes, each 0 or 1. The bytes must have room for 64 more, which it overwrites.
 */
static void pack_flags(uint64_t *z, int8_t *flags, size_t n, bool inverted)
{
    memset(flags + n, inverted, 64);
    for (size_t i = 0; i < n; i += 64)
        z[i / 64] = simd_word_from_bytes(flags + i) ^ -(uint64_t)inverted;
}

/* Unless it is NULL, `before` gets what each flag was. */
LANES_INLINE void set_flags(int8_t *before, void *table, bool packed, const uint32_t *offsets,
                            size_t n)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        uint32_t offset = offsets[i];
        uint32_t old = packed ? ((uint32_t *)table)[offset / 32] : ((uint8_t *)table)[offset];
        if (packed)
            ((uint32_t *)table)[offset / 32] = old | 1u << offset % 32;
        else
            ((uint8_t *)table)[offset] = 1;
        if (before)
            before[i] = packed ? old >> offset % 32 & 1 : old;
    }
}

static void write_flags(uint64_t *fresh, void *table, bool packed, const uint32_t *offsets,
                        size_t n)
{
    int8_t before[SEARCH_BLOCK + 64];

    /* Each combination gets a loop of its own. */
    if (packed && fresh)
        set_flags(before, table, true, offsets, n);
    else if (packed)
        set_flags(NULL, table, true, offsets, n);
    else if (fresh)
        set_flags(before, table, false, offsets, n);
    else
        set_flags(NULL, table, false, offsets, n);
    if (fresh)
        pack_flags(fresh, before, n, true);
}

static void read_flags(uint64_t *z, const void *table, bool packed, const uint32_t *offsets,
                       size_t n)
{
    int8_t flags[SEARCH_BLOCK + 64];

    if (packed)
        for (size_t i = 0; i < n; i++)
            flags[i] = ((const uint32_t *)table)[offsets[i] / 32] >> offsets[i] % 32 & 1;
    else
#pragma GCC unroll 4
        for (size_t i = 0; i < n; i++)
            flags[i] = ((const int8_t *)table)[offsets[i]];
    pack_flags(z, flags, n, false);
}

static void compare_ramp(uint64_t *z, const uint32_t *b, size_t n, uint32_t base, uint32_t step,
                         bool equal)
{
    int8_t flags[SEARCH_BLOCK + 64];
    for (size_t i = 0; i < n; i++, base += step)
        flags[i] = b[i] == base;
    pack_flags(z, flags, n, !equal);
}

static void add_origin(uint32_t *z, const uint32_t *b, size_t n, uint32_t origin)
{
    for (size_t i = 0; i < n; i++)
        z[i] = b[i] + origin;
}

#include "kernel/search_hash.inc"

#define BY_TYPE(f)                                                                             \
    {                                                                                          \
        [RPT_INT8] = f##_8, f##_16, f##_32, f##_64, f##_reals, [RPT_UNICODE8] = f##_8, f##_16, \
        f##_32                                                                                 \
    }

const SearchKernels KERNEL_TABLE(search_kernels) = {
    BY_TYPE(first_of),
    BY_TYPE(keep_beginnings_of),
    BY_TYPE(among_few_of),
    bytes_in_set,
    first_outside_set,
    map_bytes,
    {[RPT_INT8] = offsets_INT8,
     offsets_INT16,
     offsets_INT32,
     offsets_INT64,
     [RPT_UNICODE8] = offsets_UNICODE8,
     offsets_UNICODE16,
     offsets_UNICODE32},
    write_positions,
    read_positions,
    write_flags,
    read_flags,
    enter_tags,
    find_tags,
    move_tags,
    grid_tags,
    doubts,
    compare_ramp,
    add_origin,
};
