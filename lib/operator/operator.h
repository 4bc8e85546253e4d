/* operator.h: the operators that call their operands on items, on cells or on whole arguments.
 * `a` is none in a monadic call, and `axis` is NULL if none was written. */
#pragma once

#include "fold/fold.h"

/* reduce or reduce_windows, scan and inner_product, with short cuts for defined operands. */
Cell reduce_by_any(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell a,
                   Cell b);
Cell scan_by_any(Engine *engine, const Function *f, const Cell *axis, bool first_axis, Cell b);
Cell inner_by_any(Engine *engine, const Function *f, const Function *g, Cell a, Cell b);

Cell outer_product(Engine *engine, const Function *f, Cell a, Cell b);
Cell each(Engine *engine, const Function *f, Cell a, Cell b);

/* f⍤ranks, and f⍤[axis]ranks. */
Cell at_rank(Engine *engine, const Function *f, const Cell *ranks, const Cell *axis, Cell a,
             Cell b);

/* f⍣times, and f⍣g. */
Cell power_times(Engine *engine, const Function *f, const Cell *times, Cell a, Cell b);
Cell power_until(Engine *engine, const Function *f, const Function *g, Cell a, Cell b);

/* Each of these calls a derived function, which holds its operands. */
Cell commute(Engine *engine, const Function *self, Cell a, Cell b);    /* f⍨ and A⍨ */
Cell compose(Engine *engine, const Function *self, Cell a, Cell b);    /* f∘g, A∘f and f∘A */
Cell over(Engine *engine, const Function *self, Cell a, Cell b);       /* f⍥g */
Cell behind(Engine *engine, const Function *self, Cell a, Cell b);     /* f⍛g */
Cell atop(Engine *engine, const Function *self, Cell a, Cell b);       /* f⍤g and (f g) */
Cell fork_train(Engine *engine, const Function *self, Cell a, Cell b); /* (f g h) and (A g h) */

Cell key(Engine *engine, const Function *self, Cell a, Cell b);        /* f⌸ */
Cell stencil(Engine *engine, const Function *self, Cell a, Cell b);    /* f⌺sizes */
Cell replace_at(Engine *engine, const Function *self, Cell a, Cell b); /* f@g */

/* The x for which f x, or a f x, is b; DOMAIN ERROR if f has no inverse. */
Cell call_inverse(Engine *engine, const Function *f, Cell a, Cell b);
