/* space.h: :Namespace scripts, whose names are kept apart from all others.
 *
 * This too is renaming. In the script of X, and in whatever its code reads later with ⍎ or ⎕FX, the
 * name f is the symbol "X.f". Elsewhere the three tokens X . f become that one symbol. So a *space*
 * is only the symbol whose name is the prefix, and NULL is the root. It is no array, unlike the
 * namespaces of value/namespace.h. */
#pragma once

#include "eval/code.h"

/* The space of the code that is running or suspended, or else that of the open script. */
Symbol *running_space(const Interpreter *apl);

/* The symbol of a name in a space. NULL if there is no memory. */
Symbol *symbol_in_space(Interpreter *apl, const Symbol *space, const char *name, size_t length);

/* A symbol's name as it is written in its own space. */
static inline const char *bare_name(const Symbol *symbol)
{
    const char *dot = strrchr(symbol->name, '.');
    return dot ? dot + 1 : symbol->name;
}

/* Whether a symbol is one of a space's own names. The space may be NULL. */
bool is_directly_in(const Symbol *symbol, const Symbol *space);

/* Whether a name is that of a script, or is in that script at any depth. */
bool is_within(const char *name, const char *space);

/* Sets *symbol to the one that f, X.f or #.X.f spells, whether or not X is a script; or to NULL if
 * the text is none of those. Returns none or WS FULL. */
Cell symbol_from_path(Interpreter *apl, const View *text, Symbol **symbol);

/* Sets *space to the one that holds it. Returns none or WS FULL. */
Cell go_to_parent(Interpreter *apl, Symbol **space);

/* If the text spells a script, or a name that is in use in one, erases that and gives 1. Otherwise
 * gives 0, or WS FULL. */
Cell erase_scripted(Interpreter *apl, const Cell *text);

/* Those that a script keeps to itself. */
typedef struct {
    int io, pp, ml, div;
    double ct;
} Settings;

/* What a script's functions run under. */
Settings script_settings(const Interpreter *apl, const Symbol *space);

/* Has code read as if in the script of a space, until abandon_script. Returns none or WS FULL. */
Cell enter_script(Interpreter *apl, Symbol *space);

/* Makes a symbol the name of a script whose functions, now defined, run under these settings.
 * Returns none or WS FULL. */
Cell complete_script(Interpreter *apl, Symbol *space, Settings settings);

/* Whether a line is :Namespace X or :EndNamespace, and running one that is. That gives none or an
 * error. */
bool is_space_line(const View *line);
Cell run_space_line(Interpreter *apl, const Cell *line);

/* Ends the innermost open script, if there is one, as )CLEAR and a file's end must. */
void abandon_script(Interpreter *apl);

/* Makes one token of each X.f, #.X.f or ##.f in a statement that has not been parsed yet. It is
 * done as late as that so that a function may use a script that comes after it. Returns none or WS
 * FULL. */
Cell join_qualified_names(Interpreter *apl, Statement *statement);

/* None, or the error that says why a workspace with a script's names in it cannot go in a
 * transfer file. */
Cell check_no_script(Interpreter *apl);
