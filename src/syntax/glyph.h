/* glyph.h: what each symbol of the language means. */
#pragma once

#include "function/function.h"

/* The usual form of a glyph that has look-alikes; any other character as it is. */
uint32_t glyph_canonical(uint32_t code);

/* NULL if the glyph is no function. `bitwise` says that ⊤ stands before it. */
const Primitive *glyph_primitive(uint32_t code, bool bitwise);

/* OPERATOR_DEFINED if the glyph is no operator. */
OperatorId glyph_operator(uint32_t code);
