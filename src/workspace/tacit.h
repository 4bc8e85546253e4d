/* tacit.h: functions and operators that are made of others, such as +/÷≢ and ⍣2, as APL source. */
#pragma once

#include "eval/callable.h"

/* The text that a name for it displays. Its parts are spelled as they were written, in whichever
 * dialect that was. */
Cell spell_function(Interpreter *apl, const Callable *callable, Dialect dialect);
