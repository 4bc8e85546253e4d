/* table.c: one row for each scalar function, and their identities. */
#include "scalar/definition.h"
#include "scalar/hook.h"

#define ROW(id, glyph, monadic, dyadic) [SCALAR_##id] = {SCALAR_##id, glyph, monadic, dyadic}

const ScalarFunction scalar_functions[SCALAR_COUNT] = {
    ROW(ADD, "+", scalar_conjugate, scalar_add),
    ROW(SUBTRACT, "-", scalar_negate, scalar_subtract),
    ROW(MULTIPLY, "×", scalar_direction, scalar_multiply),
    ROW(DIVIDE, "÷", scalar_reciprocal, scalar_divide),
    ROW(MAXIMUM, "⌈", scalar_ceiling, scalar_maximum),
    ROW(MINIMUM, "⌊", scalar_floor, scalar_minimum),
    ROW(RESIDUE, "|", scalar_magnitude, scalar_residue),
    ROW(POWER, "*", scalar_exponential, scalar_power),
    ROW(LOGARITHM, "⍟", scalar_natural_log, scalar_logarithm),
    ROW(CIRCLE, "○", scalar_pi_times, scalar_circle),
    ROW(BINOMIAL, "!", scalar_factorial, scalar_binomial),
    ROW(LESS, "<", NULL, scalar_less),
    ROW(LESS_EQUAL, "≤", NULL, scalar_less_equal),
    ROW(EQUAL, "=", NULL, scalar_equal),
    ROW(GREATER_EQUAL, "≥", NULL, scalar_greater_equal),
    ROW(GREATER, ">", NULL, scalar_greater),
    ROW(UNEQUAL, "≠", NULL, scalar_unequal),
    ROW(AND, "∧", NULL, scalar_and),
    ROW(OR, "∨", NULL, scalar_or),
    ROW(NAND, "⍲", NULL, scalar_nand),
    ROW(NOR, "⍱", NULL, scalar_nor),
    ROW(NOT, "~", scalar_not, NULL),
    ROW(BIT_AND, "⊤∧", scalar_bit_integer, scalar_bit_and),
    ROW(BIT_OR, "⊤∨", scalar_bit_integer, scalar_bit_or),
    ROW(BIT_NAND, "⊤⍲", NULL, scalar_bit_nand),
    ROW(BIT_NOR, "⊤⍱", scalar_bit_not, scalar_bit_nor),
    ROW(BIT_EQUAL, "⊤=", NULL, scalar_bit_equal),
    ROW(BIT_UNEQUAL, "⊤≠", NULL, scalar_bit_unequal),
};

const ScalarFunction floor_quotient_function = {SCALAR_COUNT, "⌊÷", NULL, scalar_floor_quotient};

Cell scalar_identity(Engine *engine, const ScalarFunction *function)
{
    const double largest = 1.7976e308; /* As in GNU APL. */

    switch (function->id) {
    case SCALAR_ADD:
    case SCALAR_SUBTRACT:
    case SCALAR_RESIDUE:
    case SCALAR_LESS:
    case SCALAR_GREATER:
    case SCALAR_UNEQUAL:
    case SCALAR_OR:
    case SCALAR_BIT_OR:
        return cell_integer(0);
    case SCALAR_MULTIPLY:
    case SCALAR_DIVIDE:
    case SCALAR_POWER:
    case SCALAR_BINOMIAL:
    case SCALAR_LESS_EQUAL:
    case SCALAR_EQUAL:
    case SCALAR_GREATER_EQUAL:
    case SCALAR_AND:
    case SCALAR_BIT_AND:
    case SCALAR_BIT_EQUAL:
    case SCALAR_BIT_UNEQUAL:
        return cell_integer(1);
    case SCALAR_MAXIMUM:
        return cell_float(-largest);
    case SCALAR_MINIMUM:
        return cell_float(largest);
    default:
        return fail(engine, DOMAIN_ERROR, "%s has no identity element", function->glyph);
    }
}
