/* dialect_hint.h: notices when an error in the default dialect may come of code meant for Dyalog's.
 */
#pragma once

#include "eval/interpreter.h"

/* What Dyalog APL would do differently in the statement that has just failed, or NULL. */
const char *dyalog_hint(const Interpreter *apl);
