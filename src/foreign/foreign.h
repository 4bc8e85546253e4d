/* foreign.h: functions of C libraries, declared with ⎕NA and called through libffi. */
#pragma once

#include "eval/definition.h"

/* Makes a function again from the `text` of its Definition: its name and its declaration. It is
 * bound to nothing yet, and its library is not opened until it is called. */
Cell foreign_from_text(Interpreter *apl, const Cell *text, Definition **made);
