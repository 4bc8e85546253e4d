/* grade_keys.h: grading by sorting keys, and by merging where there are none. */
#pragma once

#include "value/array.h"

/* `order` gets the grade of the n > 1 major cells of b, which has items. */
Cell grade_by_keys(Engine *engine, int32_t *order, const View *b, size_t n, bool descending);

/* n packed items from `at` as INT32 or INT64 keys in the same order: in `room` or, if they are
 * such keys already, where they are. The keys of floats are INT64. */
const void *order_keys(void *room, RavelType type, const View *b, size_t at, size_t n);
