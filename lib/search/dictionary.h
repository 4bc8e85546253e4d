/* dictionary.h: Dyalog's order on values, which is that of the words in a dictionary.
 *
 * Numbers come before characters. Arrays go by their items, as if the smaller were padded with
 * something below every value. Only if those tie does the lower rank come first. It is always
 * exact, and on simple arrays of one kind it agrees with the order of compare.h. */
#pragma once

#include "search/compare.h"

/* n items of a from a_at, with n of b from b_at, as compare_runs does. */
int compare_by_dictionary(Comparison *comparison, const View *a, size_t a_at, const View *b,
                          size_t b_at, size_t n);

Cell dictionary_grade_up(Engine *engine, Cell b);   /* ⍋B */
Cell dictionary_grade_down(Engine *engine, Cell b); /* ⍒B */
