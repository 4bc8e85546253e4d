/* editor.h: the ∇ editor. */
#pragma once

#include "eval/definition.h"
#include "io/input.h"

/* Whether a line is the header that a file such as f.aplf starts with, with no ∇ before it. */
bool opens_function_file(Interpreter *apl, const Cell *line);

/* Opens the function that a line starting with ∇ names, and reads input until it is closed.
 * Returns none or an error. */
Cell edit_function(Interpreter *apl, const Cell *opening);

/* DEFN ERROR if the name is in use for anything but a function whose text may be shown. */
Cell check_editable(Interpreter *apl, const Symbol *name);
