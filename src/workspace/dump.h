/* dump.h: a whole workspace as APL source, for )DUMP. */
#pragma once

#include "eval/interpreter.h"

/* The source as a string of bytes. It is in the default dialect, but for the definitions between a
 * )DIALECT DYALOG and a )DIALECT GNU. */
Cell workspace_source(Interpreter *apl);
