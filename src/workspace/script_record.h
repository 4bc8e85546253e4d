/* script_record.h: what a workspace must keep of a :Namespace script besides its names, which are
 * saved like any others, as X.f. */
#pragma once

#include "eval/space.h"

enum { RECORD_SCRIPT = 'S' };

/* Whether a symbol names a script that has a name in use. */
bool is_script(const Interpreter *apl, const Symbol *symbol);

/* The contents of a script's record: its settings. */
Cell script_contents(Interpreter *apl, const Symbol *space);

/* Reads those again. Returns none or an error. */
Cell settings_from_contents(Interpreter *apl, const Cell *contents, Settings *settings);

/* A function is written as source, which is read again in the space of its name. So one with a part
 * from another space cannot be written. Returns none, or the error that says so. */
Cell check_parts_at_home(Interpreter *apl, Symbol *name, const Callable *callable);
