/* order.h: functions that put items in order. Grade is exact and stable. */
#pragma once

#include "value/array.h"

Cell grade_up(Engine *engine, Cell b);                    /* ⍋B */
Cell grade_down(Engine *engine, Cell b);                  /* ⍒B */
Cell grade_up_collated(Engine *engine, Cell a, Cell b);   /* A⍋B */
Cell grade_down_collated(Engine *engine, Cell a, Cell b); /* A⍒B */
Cell interval_index(Engine *engine, Cell a, Cell b);      /* A⍸B */

/* Dyalog's A⍸B, in the order of dictionary.h. Boundaries may repeat, and are reached only exactly.
 */
Cell dictionary_interval_index(Engine *engine, Cell a, Cell b);

/* B[⍋B] or B[⍒B], for a vector. */
Cell sort_vector(Engine *engine, Cell b, bool descending);

/* count↑from↓⍋B, count↑⍋B and (⍋B)[places], or the same of ⍒B. Each gives none unless its places
 * all exist, and can be had for much less than the whole grade. */
Cell grade_between(Engine *engine, const Cell *b, size_t from, size_t count, bool descending);
Cell grade_at(Engine *engine, const Cell *b, const Cell *places, bool descending);
Cell grade_part(Engine *engine, const Cell *b, int64_t count, bool descending);
