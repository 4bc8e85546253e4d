/* variant.h: the options that f⍠B gives to a ⎕ function.
 *
 * A function that takes options has a row in variant.c's table, and gets them as a record in the
 * place of an axis. Each routine here leaves its result as it was if the option is not given, and
 * returns none or a DOMAIN ERROR that says what the option may be. `options` may be NULL. */
#pragma once

#include "value/array.h"

/* The option's value, or NULL. */
const Cell *option_value(Engine *engine, const Cell *options, const char *name);

Cell option_flag(Engine *engine, const Cell *options, const char *name, bool *flag);
Cell option_integer(Engine *engine, const Cell *options, const char *name, int64_t *integer);

/* One of some words, which have a blank between each two; *choice is its position among them. */
Cell option_choice(Engine *engine, const Cell *options, const char *name, const char *words,
                   int *choice);
