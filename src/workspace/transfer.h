/* transfer.h: the transfer forms of ⎕TF. */
#pragma once

#include "eval/definition.h"

/* 2 ⎕TF of a name, as a character vector; empty if it has no such form. */
Cell extended_form(Interpreter *apl, const Symbol *symbol, const Binding *binding);

/* Makes the object that a character vector gives in form 1 or 2, and returns its name. For a bad
 * form 2 the name is empty. */
Cell fix_migration_form(Interpreter *apl, const Cell *text);
Cell fix_extended_form(Interpreter *apl, const Cell *text);
