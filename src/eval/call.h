/* call.h: calling a definition. */
#pragma once

#include "eval/definition.h"

/* How the kinds of Definition are called. A niladic one is called with none. */
extern const Function defined_function, dyalog_function, dfn_function, native_function;

/* With the operands and axis of `parts`; `a` is none in a monadic call. */
Cell call_with_parts(Interpreter *apl, Definition *definition, const Function *parts, Cell a,
                     Cell b);

Cell call_dfn_with_parts(Interpreter *apl, Definition *dfn, const Function *parts, Cell a, Cell b);

/* The `with_axis` of a definition. */
Cell defined_with_axis(Engine *engine, const Function *self, const Cell *axis, Cell a, Cell b);

/* Whether Ctrl-C, or the limit on steps, stops the call or branch that is about to happen. */
static ALWAYS_INLINE bool must_interrupt(Interpreter *apl)
{
    if (UNLIKELY(apl->engine.interrupted || apl->steps_left == 0))
        return true;
    apl->steps_left--;
    return false;
}

Cell fail_interrupted(Interpreter *apl);
