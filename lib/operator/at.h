/* at.h: f@index as a change to a place, so that A←f@index⊢A need not copy A. */
#pragma once

#include "function/function.h"

/* *b←a f@index⊢*b, where `a` may be none. Returns none or an error. The operand must not be able to
 * reach the place. */
Cell amend_at(Engine *engine, const Operand *f, const Cell *index, Cell a, Cell *b);
