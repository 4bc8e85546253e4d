/* deal.h: kernels that deal keys into numbered bins, so that each bin can be worked on alone. */
#pragma once

#include "kernel/search.h"

/* Bin 0 is for keys below `low`, and the last for those above `high`. Each of the others spans 2 to
 * the power `shift`. */
typedef struct {
    int64_t low, high;
    int shift;
} KeyBins;

static inline uint64_t last_bin(KeyBins bins)
{
    return (((uint64_t)bins.high - (uint64_t)bins.low) >> bins.shift) + 2;
}

#define NOT_ENTERED UINT32_MAX

typedef struct {
    /* The bin of each key. */
    void (*number_32)(uint32_t *z, const int32_t *b, size_t n, KeyBins bins);
    void (*number_64)(uint32_t *z, const int64_t *b, size_t n, KeyBins bins);

    /* Stores b[i] at z[next[bins[i]]++]. */
    void (*deal_32)(int32_t *z, uint32_t *next, const uint32_t *bins, const int32_t *b, size_t n);
    void (*deal_64)(int64_t *z, uint32_t *next, const uint32_t *bins, const int64_t *b, size_t n);

    /* An entry is a word with a key of 32 bits above a position. This makes those for the keys from
     * position `origin`. */
    void (*make_entries)(uint64_t *z, const uint32_t *keys, size_t n, uint32_t origin);

    /* The bin of each tag, where a bin is a part of the table with 2 to the power `shift` buckets.
     */
    void (*number_tags)(uint32_t *z, const TagTable *table, const uint32_t *tags, size_t n,
                        int shift);

    /* As enter_tags, for entries whose keys are tags. It touches no bucket from `end` on: an entry
     * that would overflow into one gets NOT_ENTERED. The table's count of entries is not kept. */
    void (*enter_entries)(uint32_t *z, const TagTable *table, const uint64_t *entries, size_t n,
                          size_t end);
} DealKernels;

KERNEL_FAMILY(DealKernels, deal_kernels)
