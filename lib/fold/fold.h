/* fold.h: the operators that put a function between the items of a line: reduce, scan and inner
 * product. `axis` is NULL if none was written; `first_axis` chooses the default, as ⌿ and ⍀ do. */
#pragma once

#include "function/function.h"

Cell reduce(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell b);
Cell reduce_windows(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell a,
                    Cell b);
Cell scan(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell b);

Cell inner_product(Engine *engine, const Function *f, const Function *g, Cell a, Cell b);
Cell matrix_product(Engine *engine, Cell a, Cell b); /* A∘B */

/* (⍉A)f.g B, or else A f.g ⍉B, for real numbers and without transposing. None if that would not
 * pay. */
Cell transposed_product(Engine *engine, const Function *f, const Function *g, const Cell *a,
                        const Cell *b, bool transposes_left);
