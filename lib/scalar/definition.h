/* definition.h: what each scalar function gives for simple scalars.
 * No result is infinite, not a number, or a negative zero. */
#pragma once

#include <math.h>

#include "scalar/whole.h"
#include "value/argument.h"

typedef Cell MonadicDefinition(Engine *engine, const Cell *b);
typedef Cell DyadicDefinition(Engine *engine, const Cell *a, const Cell *b);

/* arithmetic.c */
MonadicDefinition scalar_conjugate, scalar_negate, scalar_direction, scalar_reciprocal,
    scalar_magnitude, scalar_floor, scalar_ceiling;
DyadicDefinition scalar_add, scalar_subtract, scalar_multiply, scalar_divide, scalar_maximum,
    scalar_minimum, scalar_residue, scalar_floor_quotient, scalar_ceiling_quotient;

/* transcendental.c */
MonadicDefinition scalar_exponential, scalar_natural_log, scalar_pi_times, scalar_factorial;
DyadicDefinition scalar_power, scalar_logarithm, scalar_circle, scalar_binomial;

/* logic.c */
MonadicDefinition scalar_not, scalar_bit_not, scalar_bit_integer;
DyadicDefinition scalar_less, scalar_less_equal, scalar_equal, scalar_greater_equal, scalar_greater,
    scalar_unequal, scalar_and, scalar_or, scalar_nand, scalar_nor, scalar_bit_and, scalar_bit_or,
    scalar_bit_nand, scalar_bit_nor, scalar_bit_equal, scalar_bit_unequal;

static inline bool both_integers(const Cell *a, const Cell *b)
{
    return cell_is_integer(a) && cell_is_integer(b);
}

static inline bool both_real(const Cell *a, const Cell *b)
{
    return cell_is_real(a) && cell_is_real(b);
}

static inline bool both_numbers(const Cell *a, const Cell *b)
{
    return cell_is_number(a) && cell_is_number(b);
}

static inline uint64_t integer_magnitude(int64_t integer)
{
    return integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
}

static inline Cell fail_character(Engine *engine)
{
    return fail(engine, DOMAIN_ERROR, "a character is not a number");
}

static inline Cell fail_not_finite(Engine *engine)
{
    return fail(engine, DOMAIN_ERROR, "the result is too large or is undefined");
}

/* Adding zero turns a negative zero into a plain one. */
static inline Cell real_result(Engine *engine, double real)
{
    return isfinite(real) ? cell_float(real + 0.0) : fail_not_finite(engine);
}

static inline Cell complex_result(Engine *engine, Complex number)
{
    if (!isfinite(creal(number)) || !isfinite(cimag(number)))
        return fail_not_finite(engine);
    return cell_complex(engine, CMPLX(creal(number) + 0.0, cimag(number)));
}

/* An integer if it fits, else a float. */
static inline Cell wide_result(__int128 integer)
{
    return integer == (int64_t)integer ? cell_integer((int64_t)integer)
                                       : cell_float((double)integer);
}

/* The same for a float that is a whole number. */
static inline Cell whole_result(double whole)
{
    return whole >= -0x1p63 && whole < 0x1p63 ? cell_integer((int64_t)whole) : cell_float(whole);
}

static inline bool is_near_real(Complex number)
{
    return fabs(cimag(number)) < INTEGER_TOLERANCE * fmax(1, fabs(creal(number)));
}

static inline Complex complex_round(Complex number)
{
    return CMPLX(rint(creal(number)), rint(cimag(number)));
}

double real_residue(double a, double b, double ct);
