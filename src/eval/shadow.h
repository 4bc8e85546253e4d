/* shadow.h: names that a call makes local while it runs, by ⎕SHADOW or by ⍎ in a dfn. They are
 * hidden and restored as a header's locals are, but no definition lists them. */
#pragma once

#include "eval/code.h"

/* Makes a name local to the innermost call, if there is one and the name is not so already. A
 * setting keeps its value, and any other name is left unused. Returns none or an error. */
Cell shadow_name(Interpreter *apl, Symbol *symbol);

/* If the innermost call is of a dfn, makes local the names that code for ⍎ assigns. Each starts as
 * what it was, so that ⍎'x←x+1' works. Returns none or an error. */
Cell shadow_targets(Interpreter *apl, const Code *code);

/* What a call has hidden of a name in this way, or NULL. */
Binding *shadowed_binding(const Interpreter *apl, const Frame *frame, const Symbol *symbol);

/* Restores the names of a call that is ending. */
void end_shadows(Interpreter *apl, const Frame *frame);
