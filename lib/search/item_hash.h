/* item_hash.h: a hash of any value, on which values that match agree whatever their storage. */
#pragma once

#include "kernel/search.h"
#include "search/compare.h"
#include "value/short_text.h"

/* Tolerant equality is not transitive, so no hash can agree on every two floats that match. A
 * hasher therefore starts out exact: it hashes integers as they are, and sets `met_float` if it
 * meets any other number. Its user then starts again with `tolerant` set.
 *
 * A tolerant hasher hashes the square of the grid that each number lies in. A number near a line
 * may match one just across it. `near_lines` counts such numbers, and the nth is hashed as if it
 * were across its line when bit n of `crossings` is set. */
typedef struct {
    Comparison comparison;
    Grid grid;
    bool tolerant, met_float;
    size_t near_lines;
    uint64_t crossings;
    bool met_record; /* A record's members can change, so its hash must not be kept. */
    bool is_in_record;
} ItemHasher;

/* Adds two words to a hash. The constants are arbitrary, with about half their bits set. */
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
