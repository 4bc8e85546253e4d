/* operator.h: the primitive operators. `axis` is NULL if none was written; `first_axis` chooses the
 * default, as ⌿ and ⍀ do. Where there is one entry for both valences, `a` is none if monadic. */
#pragma once

#include "operator/function.h"

Cell reduce(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell b);
Cell reduce_windows(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell a,
                    Cell b);
Cell scan(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell b);

Cell outer_product(Engine *engine, const Function *f, Cell a, Cell b);
Cell inner_product(Engine *engine, const Function *f, const Function *g, Cell a, Cell b);
Cell matrix_product(Engine *engine, Cell a, Cell b); /* A∘B */

Cell each(Engine *engine, const Function *f, Cell a, Cell b);

/* f⍤ranks, and f⍤[axis]ranks. */
Cell at_rank(Engine *engine, const Function *f, const Cell *ranks, const Cell *axis, Cell a,
             Cell b);

/* f⍣times, and f⍣g. */
Cell power_times(Engine *engine, const Function *f, const Cell *times, Cell a, Cell b);
Cell power_until(Engine *engine, const Function *f, const Function *g, Cell a, Cell b);
