/* hashing.h: a search by hashing that is under way. Private to lookup_hash.c and shared_hash.c. */
#pragma once

#include "search/item_hash.h"
#include "search/lookup.h"

enum {
    BUCKET_LOAD = 4, /* Entries for each bucket of a full table. */
    CROWD = 8        /* Steps along chains for each item, beyond which sorting is faster. */
};

typedef struct {
    const Search *search;
    ItemHasher hasher;
    TagTable table;
    void *table_memory;
    uint32_t *next; /* The position that follows each on its chain, or 0. */
    size_t steps, most;
    HashOutcome outcome;
} Hashing;

/* A block of one side, from `at`. */
typedef struct {
    const View *side;
    size_t at, n;
    const uint32_t *tags;
    uint32_t own_tags[SEARCH_BLOCK], positions[SEARCH_BLOCK];
    uint64_t doubts[SEARCH_BLOCK / 64];
} Batch;

/* lookup_hash.c */

/* Frees the table, and leaves an empty one. */
void hashing_release(Hashing *hashing);

/* The tags of n items of 4 or 8 bytes: in `room`, or the items themselves. */
const uint32_t *packed_tags(const Hashing *hashing, uint32_t *room, const void *items, size_t n);

/* Puts an item of the haystack at the end of the chain from `position`, unless it is a duplicate.
 * It can fail only while there are no links yet. */
Cell link_item(Hashing *hashing, size_t position, size_t own);

/* With `entering` the batch is of the haystack; with `asking`, of the needles. It may be both. Only
 * entering can fail, or changes the table. */
Cell hash_batch(Hashing *hashing, Batch *batch, bool entering, bool asking);

/* shared_hash.c: these enter all the haystack in an empty table, and answer for all the needles.
 * Either may decline, and then it is left for one thread to do. */
bool enter_on_threads(Hashing *hashing);
bool ask_on_threads(const Hashing *hashing);
