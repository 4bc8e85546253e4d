/* occurrences.h: counting how often items occur, without comparing every pair. */
#pragma once

#include "value/array.h"

/* +/A∘.=B, for vectors that both hold integers or both characters, in time that is linear in their
 * lengths. None for any others. */
Cell count_occurrences(Engine *engine, const Cell *a, const Cell *b);
