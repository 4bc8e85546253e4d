/* table.c: one row for each scalar function, and their identities. */
#include "scalar/definition.h"
#include "scalar/hook.h"

#define ROW(id, ...) [SCALAR_##id] = {SCALAR_##id, __VA_ARGS__}

const ScalarFunction scalar_functions[SCALAR_COUNT] = {
    ROW(ADD, "+", scalar_conjugate, scalar_add, 0x0),
    ROW(SUBTRACT, "-", scalar_negate, scalar_subtract, 0x0),
    ROW(MULTIPLY, "×", scalar_direction, scalar_multiply, 0x8),
    ROW(DIVIDE, "÷", scalar_reciprocal, scalar_divide, 0x0),
    ROW(MAXIMUM, "⌈", scalar_ceiling, scalar_maximum, 0xE),
    ROW(MINIMUM, "⌊", scalar_floor, scalar_minimum, 0x8),
    ROW(RESIDUE, "|", scalar_magnitude, scalar_residue, 0x2),
    ROW(POWER, "*", scalar_exponential, scalar_power, 0xD),
    ROW(LOGARITHM, "⍟", scalar_natural_log, scalar_logarithm, 0x0),
    ROW(CIRCLE, "○", scalar_pi_times, scalar_circle, 0x0),
    ROW(BINOMIAL, "!", scalar_factorial, scalar_binomial, 0xB),
    ROW(LESS, "<", NULL, scalar_less, 0x2),
    ROW(LESS_EQUAL, "≤", NULL, scalar_less_equal, 0xB),
    ROW(EQUAL, "=", NULL, scalar_equal, 0x9),
    ROW(GREATER_EQUAL, "≥", NULL, scalar_greater_equal, 0xD),
    ROW(GREATER, ">", NULL, scalar_greater, 0x4),
    ROW(UNEQUAL, "≠", NULL, scalar_unequal, 0x6),
    ROW(AND, "∧", NULL, scalar_and, 0x8),
    ROW(OR, "∨", NULL, scalar_or, 0xE),
    ROW(NAND, "⍲", NULL, scalar_nand, 0x7),
    ROW(NOR, "⍱", NULL, scalar_nor, 0x1),
    ROW(NOT, "~", scalar_not, NULL, 0x0),
    ROW(BIT_AND, "⊤∧", scalar_bit_integer, scalar_bit_and, 0x8),
    ROW(BIT_OR, "⊤∨", scalar_bit_integer, scalar_bit_or, 0xE),
    ROW(BIT_NAND, "⊤⍲", NULL, scalar_bit_nand, 0x7),
    ROW(BIT_NOR, "⊤⍱", scalar_bit_not, scalar_bit_nor, 0x1),
    ROW(BIT_EQUAL, "⊤=", NULL, scalar_bit_equal, 0x9),
    ROW(BIT_UNEQUAL, "⊤≠", NULL, scalar_bit_unequal, 0x6),
};

const ScalarFunction floor_quotient_function = {SCALAR_FLOOR_QUOTIENT, "⌊÷", NULL,
                                                scalar_floor_quotient};
const ScalarFunction ceiling_quotient_function = {SCALAR_CEILING_QUOTIENT, "⌈÷", NULL,
                                                  scalar_ceiling_quotient};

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
