/* closure.h: a dfn that is passed as an operand must still see the names of the call that passed
 * it, though the operator may call that same dfn again and so hide them:
 *
 *     count←{⍵=0:⍺⍺ 0 ⋄ n←⍵ ⋄ f←⍺⍺ ⋄ {f ⍵+n} ∇∇ ⍵-1}
 *
 * So such an operand is wrapped with a note of which calls were current: its home. A dfn is never a
 * result, so its home outlives it. A primitive operator needs none of this, since it never calls an
 * operand from inside another function. */
#pragma once

#include "eval/callable.h"

/* Wraps an operand of a defined operator, if it uses the local names of a dfn that is running.
 * Returns none or WS FULL. */
Cell bind_to_home(Interpreter *apl, Operand *operand);

/* The function inside a closure or behind a gate; any other as it is. */
const Function *without_home(const Function *function);

void closure_destroy(Callable *callable);
