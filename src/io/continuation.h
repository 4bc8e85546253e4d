/* continuation.h: input that goes on over several lines, because braces or a control structure are
 * still open. */
#pragma once

#include "io/input.h"

/* The next line of input, with as many more as it needs after line feeds; none at the end. If a
 * file ends with them still open, it gives only the first line, which then fails by itself. */
Cell input_unit(Interpreter *apl, const char *prompt);
