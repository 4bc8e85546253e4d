/* glyph.h: what each symbol of the language means. */
#pragma once

#include "operator/function.h"

typedef enum {
    OPERATOR_DEFINED,
    OPERATOR_REDUCE, /* These four are functions when an array stands on their left. */
    OPERATOR_REDUCE_FIRST,
    OPERATOR_SCAN,
    OPERATOR_SCAN_FIRST,
    OPERATOR_EACH,
    OPERATOR_COMMUTE,
    OPERATOR_OUTER,
    OPERATOR_INNER, /* From here on they take a right operand. */
    OPERATOR_POWER,
    OPERATOR_RANK,
} Operator;

/* The usual form of a glyph that has look-alikes; any other character as it is. */
uint32_t glyph_canonical(uint32_t code);

/* NULL if the glyph is no function. `bitwise` says that ⊤ stands before it. */
const Primitive *glyph_primitive(uint32_t code, bool bitwise);

/* OPERATOR_DEFINED if the glyph is no operator. */
Operator glyph_operator(uint32_t code);
