/* tacit.h: functions and operators that are made of others, such as +/÷≢ and ⍣2, as APL source. */
#pragma once

#include "eval/definition.h"
#include "io/bytes.h"

enum { MOST_PARTS = 4 };

/* Whether a name stands for anything but a definition of its own or braces. */
bool is_tacit(const Symbol *name, const Callable *callable);

/* Lists the operands that are functions, and any operator that is not primitive. Gives how many. */
size_t list_parts(const Callable *callable, const Callable *parts[MOST_PARTS]);

/* Whether its glyph, name or braces mean it in a dialect, whatever its parts do. */
bool is_spelled_in(const Callable *callable, Dialect dialect);

/* The same for it and all its parts. A ∇ function counts only if `has_names`. */
bool is_wholly_in(const Callable *callable, Dialect dialect, bool has_names);

/* The definition of a part that is written as its name, or NULL. */
const Definition *named_definition(const Callable *part);

/* Parts that are to be written as names. */
typedef struct {
    const Callable *parts[MOST_PARTS];
    char names[MOST_PARTS][40];
    size_t count;
} Aliases;

/* Adds the statement name←function, as UTF-8. Each part is spelled as it was written, in whichever
 * dialect that was; a ∇ function is its name. `aliases` may be NULL. Returns none or an error. */
Cell source_of_naming(RavelBuilder *z, const char *name, const Callable *callable,
                      const Aliases *aliases);

/* The function alone, as a character vector: what a name for it displays. */
Cell spell_function(Interpreter *apl, const Callable *callable);
