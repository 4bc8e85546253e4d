/* item_hash.h: a hash of any value, on which values that match agree whatever their storage. */
#pragma once

#include "kernel/search.h"
#include "search/compare.h"
#include "value/short_text.h"

/* Until it is `tolerant`, it hashes integers exactly, and only notes that it has met another kind
 * of number. After that it hashes the square of the grid that a number is in. A number near a line
 * may match one across it, so it is counted, and goes across if its bit is set in `crossings`. */
typedef struct {
    Comparison comparison;
    Grid grid;
    bool tolerant, met_float;
    size_t near_lines;
    uint64_t crossings;
} ItemHasher;

static inline uint64_t hash_mix(uint64_t hash, uint64_t low, uint64_t high)
{
    unsigned __int128 product = (unsigned __int128)((hash + 0xA0761D6478BD642F) ^ low) *
                                ((hash + 0xE7037ED1A0B428DB) ^ high);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t hash_item_slowly(ItemHasher *hasher, const Cell *item);

static inline uint64_t hash_item(ItemHasher *hasher, const Cell *item)
{
    if (!cell_is_short_text(item))
        return hash_item_slowly(hasher, item);
    ShortBytes bytes = short_text_bytes(item);
    return hash_mix(short_text_length(item) << 32, (uint64_t)bytes, (uint64_t)(bytes >> 64));
}
