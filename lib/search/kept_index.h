/* kept_index.h: an array that is searched again and again becomes a dictionary by itself.
 *
 * Searches are made the plain way, and their cost noted, until they have cost as much as building
 * a hash index would. The index then stays with the items: it takes in what is added at either end,
 * forgets what is cut off, and follows a few single items that are overwritten between searches.
 * Any other write drops it, and so does running short of memory. A matrix has one for each column
 * that is searched. */
#pragma once

#include "search/lookup.h"
#include "value/store.h"

static const KeyLayout every_item = {1, 0, 1};

/* Whether to try look_up_kept. A short haystack is scanned as quickly as a key is hashed, and
 * many needles pay for a table of their own. */
static inline bool is_worth_an_index(RavelType type, size_t keys, size_t needles)
{
    if (type == RPT_CELLS || type == RPT_COMPLEX)
        return keys >= 16 && needles <= keys / 4;
    return keys * type_bytes(type) >= 1024 && needles <= keys / 32;
}

/* As look_up, for positions or members. The needles are keys end to end, and the answers have the
 * shape of their first `rank` axes. None if the haystack has no index for these keys and has not
 * earned one: then search it and note that. */
Cell look_up_kept(Engine *engine, Lookup question, const Cell *haystack, const KeyLayout *keys,
                  const View *needles, int rank);

enum { SCANS_TO_GATHER = 16 }; /* What it costs to make a vector of keys that lie apart. */

/* Counts a search of an array, and tells whether there have been enough to keep a record. */
bool is_searched_again(Value *value);

/* Notes a plain search that cost as much as scanning so many items. */
void note_search(const Cell *haystack, size_t scanned);

/* A set that is kept as S←S∪x or S←∪S,x is a new array each time, so it earns an index by being
 * the latest of several results of ∪. note_unique records that z is ∪ of the temporary b.
 * known_distinct gives how many of b's first items its index shows to be all different. */
void note_unique(const Cell *z, const Cell *b);
size_t known_distinct(Engine *engine, const Cell *b);
