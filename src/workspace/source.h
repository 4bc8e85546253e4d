/* source.h: values and functions written as APL source that makes them again, here and in GNU APL.
 * The text is UTF-8, added to a string of bytes. Each routine returns none or an error. */
#pragma once

#include "eval/symbol.h"
#include "io/bytes.h"

enum { ENOUGH_DIGITS = 0 };

/* The lines of 10 ⎕CR, each with its newline: statements that assign a value, or a definition
 * between ∇s (⍫ ends a locked one), or the ⎕NA that makes it. Without `indents` its lines are
 * exactly as they are held. */
Cell source_of_value(RavelBuilder *z, const char *name, const Cell *value);
Cell source_of_definition(RavelBuilder *z, const char *name, const Definition *definition,
                          bool indents);

/* The same for several variables, which may share namespaces. Begin, survey every value, write each
 * variable, and end. */
typedef struct {
    RavelBuilder *z;
    uint64_t walk;
    size_t named; /* How many namespaces have been given a temporary name of their own. */
} Dump;

Dump dump_begin(RavelBuilder *z);
Cell dump_survey(const Dump *dump, const Cell *value);
Cell dump_variable(Dump *dump, const char *name, const Cell *value);
void dump_end(const Dump *dump);

/* One expression for any array that holds no namespace, as in 1 ⎕CR. Floats get `digits`
 * significant digits or, with ENOUGH_DIGITS, as many as they need. */
Cell source_of_expression(RavelBuilder *z, const Cell *value, int digits);
