/* join.h: joining texts with others between them. */
#pragma once

#include "value/array.h"

/* ∊A,¨B, without making the pairs. None unless A and B are vectors of one length, or a vector and a
 * scalar, whose items are character scalars and vectors, not all of them empty. */
Cell join_pairs(Engine *engine, const Cell *a, const Cell *b);
