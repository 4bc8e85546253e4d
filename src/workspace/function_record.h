/* function_record.h: a function or operator as a kind and an array of contents, as a saved
 * workspace holds it. docs/workspaces.md lists the kinds. Reading one runs no APL. */
#pragma once

#include "eval/callable.h"

/* Gives the contents, or an error, and sets *kind. */
Cell function_contents(Interpreter *apl, const Callable *callable, uint32_t *kind);

/* Sets *made to a new reference. `name` is for braces, and may be NULL. Returns none or an error.
 */
Cell function_from_contents(Interpreter *apl, uint32_t kind, const Cell *contents, Symbol *name,
                            Callable **made);

Cell fail_malformed(Interpreter *apl);

/* The items of a nested vector that has `count` of them; else NULL. */
static inline const Cell *items_of_record(const Cell *array, size_t count)
{
    View b = cell_view(array);
    return b.type == RPT_CELLS && b.rank == 1 && b.count == count ? view_cells(&b) : NULL;
}

static inline bool is_text(const Cell *array)
{
    View b = cell_view(array);
    return type_is_character(b.type) && b.rank == 1;
}
