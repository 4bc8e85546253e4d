/* row.h: how the rows of the tables of primitives are written. */
#pragma once

#include "function/primitive.h"

/* A row starts with its glyph and the ids of its two meanings. Any flags come next. */
#define ROW(glyph, monad, dyad) glyph, U##glyph, PRIMITIVE_##monad, PRIMITIVE_##dyad
#define SCALAR(name) .scalar = &scalar_functions[SCALAR_##name]
#define BOTH_SELECT (MONAD_SELECTS | DYAD_SELECTS)
