/* scalar.h: the functions that apply item by item and pervade nested arrays. */
#pragma once

#include "value/array.h"

/* Named for the dyadic meaning where there is one. */
typedef enum {
    SCALAR_ADD,
    SCALAR_SUBTRACT,
    SCALAR_MULTIPLY,
    SCALAR_DIVIDE,
    SCALAR_MAXIMUM,
    SCALAR_MINIMUM,
    SCALAR_RESIDUE,
    SCALAR_POWER,
    SCALAR_LOGARITHM,
    SCALAR_CIRCLE,
    SCALAR_BINOMIAL,
    SCALAR_LESS,
    SCALAR_LESS_EQUAL,
    SCALAR_EQUAL,
    SCALAR_GREATER_EQUAL,
    SCALAR_GREATER,
    SCALAR_UNEQUAL,
    SCALAR_AND,
    SCALAR_OR,
    SCALAR_NAND,
    SCALAR_NOR,
    SCALAR_NOT,
    SCALAR_BIT_AND,     /* ⊤∧ */
    SCALAR_BIT_OR,      /* ⊤∨ */
    SCALAR_BIT_NAND,    /* ⊤⍲ */
    SCALAR_BIT_NOR,     /* ⊤⍱ */
    SCALAR_BIT_EQUAL,   /* ⊤= */
    SCALAR_BIT_UNEQUAL, /* ⊤≠ */
    SCALAR_COUNT,
} ScalarId;

typedef struct {
    ScalarId id;
    const char *glyph;
    /* The per-cell definitions, on simple scalars, and the specification of every hook.
     * NULL where the glyph has no scalar meaning for that valence. */
    Cell (*monadic)(Engine *engine, const Cell *b);
    Cell (*dyadic)(Engine *engine, const Cell *a, const Cell *b);
    /* Bit 2a+b is the result for bits a and b; 0 unless every such result is a bit, or the function
     * works bit by bit. */
    uint8_t truth;
} ScalarFunction;

extern const ScalarFunction scalar_functions[SCALAR_COUNT];

/* What reducing nothing gives, or DOMAIN ERROR. */
Cell scalar_identity(Engine *engine, const ScalarFunction *function);

/* f B, A f B and A f[axis] B, for a valence that the function has. */
Cell eval_V(Engine *engine, const ScalarFunction *function, Cell b);
Cell eval_VV(Engine *engine, const ScalarFunction *function, Cell a, Cell b);
Cell eval_VV_axis(Engine *engine, const ScalarFunction *function, const Cell *axis, Cell a, Cell b);

/* ⌊A÷B, without the quotients in between. */
Cell eval_floor_quotient(Engine *engine, Cell a, Cell b);
