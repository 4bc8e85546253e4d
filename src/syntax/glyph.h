/* glyph.h: what each symbol of the language means. */
#pragma once

#include "function/function.h"
#include "syntax/dialect.h"

/* The usual form of a glyph that has look-alikes; any other character as it is. */
uint32_t glyph_canonical(uint32_t code);

/* NULL if the glyph is no function in that dialect. */
const Primitive *glyph_primitive(uint32_t code, Dialect dialect);

/* What a row of Dyalog's dialect becomes under a ⎕ML. At 0, ∊ is type; from 2, ↑ ⊃ and ≡ have
 * APL2's meanings; and at 3 so has ⊂. */
const Primitive *glyph_at_level(const Primitive *row, int migration_level);

/* The function that ⊤ and this glyph make in GNU APL, or NULL. */
const Primitive *glyph_bitwise(uint32_t code);

/* The row of an operator in that dialect. */
const Operator *dialect_operator(OperatorId id, Dialect dialect);

/* OPERATOR_DEFINED if the glyph is no operator. */
OperatorId glyph_operator(uint32_t code);
