/* namespaces.h: what ⎕NC, ⎕EX, ⎕NL and )ERASE do with members. A path is a name, or names with dots
 * between them. It starts in a namespace or, if `space` is NULL, among the variables. */
#pragma once

#include "io/system.h"

enum { NAMESPACE_CLASS = 9 }; /* Dyalog's ⎕NC of a name that holds one. */

/* Whether an argument of ⎕NC or ⎕EX has a dot in it. */
bool has_path(const Cell *names);

/* These take a path, a matrix of them or a vector of them, and give a number for each. */
Cell classify_paths(Interpreter *apl, const Cell *space, const Cell *paths);
Cell expunge_paths(Interpreter *apl, const Cell *space, const Cell *paths);

/* A.⎕NC B, A.⎕EX B and A.⎕NL B, which the parser makes dyadic calls. The last gives the sorted
 * names as a matrix, or as a vector if a class is negative. */
Cell classify_members(Interpreter *apl, const Cell *axis, Cell a, Cell b);
Cell expunge_members(Interpreter *apl, const Cell *axis, Cell a, Cell b);
Cell list_members(Interpreter *apl, const Cell *axis, Cell a, Cell b);
