/* piece_keys.h: searching among very short vectors as among integers. */
#pragma once

#include "search/lookup.h"

enum { FEWEST_KEYED = 32 }; /* Fewer needles do not repay making keys. */

/* look_up, where both sides are pieces of one type that compares exactly, and the longest fits an
 * integer together with its length. None for anything else. */
Cell look_up_pieces(Engine *engine, Lookup question, const Cell *haystack, const Cell *needles);
