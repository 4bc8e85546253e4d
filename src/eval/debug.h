/* debug.h: stopping before, and tracing, chosen lines of a function. */
#pragma once

#include "eval/code.h"
#include "eval/definition.h"

typedef enum { CONTROL_STOP, CONTROL_TRACE } Control;

/* A *control* is a stop or a trace. The lines under one, and setting them from numbers. */
Cell controlled_lines(Interpreter *apl, const Definition *definition, Control control);
Cell control_lines(Interpreter *apl, Definition *definition, Control control, const Cell *lines);

/* The function that an unused name such as S∆NAME or T∆NAME speaks of, or NULL. */
Definition *controlled_definition(Interpreter *apl, const Symbol *symbol);

/* Reading such a name, and assigning to it. */
Run run_control, run_assign_control;

/* Gives none when the statement is to run after all, or UNWINDING. */
Cell stop_before(Interpreter *apl, const Statement *statement);

/* Shows what a statement gave, and passes it on. */
Cell trace(Interpreter *apl, const Statement *statement, Cell value);
