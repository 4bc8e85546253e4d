/* deal.c: plain loops. The compiler vectorises those that work out bins. */
#include "kernel/deal.h"

#include "kernel/tag_table.h"

#define DEFINE_FOR_WIDTH(bits)                                                                     \
    static void number_##bits(uint32_t *restrict z, const int##bits##_t *b, size_t n,              \
                              KeyBins bins)                                                        \
    {                                                                                              \
        const int##bits##_t low = (int##bits##_t)bins.low;                                         \
        const int##bits##_t high = (int##bits##_t)bins.high;                                       \
        const uint##bits##_t last = (uint##bits##_t)last_bin(bins);                                \
        for (size_t i = 0; i < n; i++) {                                                           \
            uint##bits##_t bin = (((uint##bits##_t)b[i] - (uint##bits##_t)low) >> bins.shift) + 1; \
            bin = b[i] < low ? 0 : bin;                                                            \
            z[i] = (uint32_t)(b[i] > high ? last : bin);                                           \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static void deal_##bits(int##bits##_t *restrict z, uint32_t *restrict next,                    \
                            const uint32_t *bins, const int##bits##_t *b, size_t n)                \
    {                                                                                              \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < n; i++)                                     \
        {                                                                                          \
            int##bits##_t *slot = z + next[bins[i]]++;                                             \
            *slot = b[i];                                                                          \
            /* The CPU cannot follow so many streams, and must be told of the next line. */        \
            __builtin_prefetch((const void *)((uintptr_t)slot + 64), 1);                           \
        }                                                                                          \
    }

DEFINE_FOR_WIDTH(32)
DEFINE_FOR_WIDTH(64)

static void make_entries(uint64_t *restrict z, const uint32_t *keys, size_t n, uint32_t origin)
{
    for (size_t i = 0; i < n; i++)
        z[i] = (uint64_t)keys[i] << 32 | (origin + (uint32_t)i);
}

static void number_tags(uint32_t *restrict z, const TagTable *shared, const uint32_t *tags,
                        size_t n, int shift)
{
    TagTable table = *shared;

    for (size_t i = 0; i < n; i++)
        z[i] = home_of(table, tags[i]) >> shift;
}

/* The first position that has the entry's tag. Nothing is fetched ahead, since a bin of the table
 * is meant to fit the cache. */
LANES_INLINE uint32_t enter_entry(TagTable table, size_t home, uint64_t entry, size_t end)
{
    uint32_t tag = entry >> 32;
    unsigned usable = usable_slots(table.buckets + home, tag);

    while (__builtin_expect(!usable, 0)) {
        if (++home == end)
            return NOT_ENTERED;
        home %= table.size;
        usable = usable_slots(table.buckets + home, tag);
    }
    uint32_t *slot = (uint32_t *)(table.buckets + home) + __builtin_ctz(usable);
    uint32_t old = slot[BUCKET_SLOTS] - 1; /* All ones if the slot is free. */
    uint32_t first = old < (uint32_t)entry ? old : (uint32_t)entry;
    slot[0] = tag;
    slot[BUCKET_SLOTS] = first + 1;
    return first;
}

static void enter_entries(uint32_t *restrict z, const TagTable *shared, const uint64_t *entries,
                          size_t n, size_t end)
{
    TagTable table = *shared;

    for (size_t i = 0; i < n; i++)
        z[i] = home_of(table, entries[i] >> 32);
    for (size_t i = 0; i < n; i++)
        z[i] = enter_entry(table, z[i], entries[i], end);
}

const DealKernels KERNEL_TABLE(deal_kernels) = {
    number_32, number_64, deal_32, deal_64, make_entries, number_tags, enter_entries,
};
