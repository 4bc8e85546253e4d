/* records.h: the order and the hash of namespaces.
 *
 * Namespaces come after numbers and before arrays. A titled one is the same only as itself. Records
 * go by their members, whatever order those were added in: by number, then key by key. */
#pragma once

#include "search/item_hash.h"

/* One or both of a and b are namespaces. */
int compare_namespaces(Comparison *comparison, const Cell *a, const Cell *b);

uint64_t hash_namespace(ItemHasher *hasher, const Cell *space);
