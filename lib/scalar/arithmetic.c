/* arithmetic.c: the definitions of + - × ÷ ⌈ ⌊ and |. */
#include "scalar/definition.h"

/* Whether a sum or product that floats gave as `real` has to be done again in integers. */
static inline bool is_large_integer(double real, const Cell *a, const Cell *b)
{
    return UNLIKELY(!is_below_safe_integer(real)) && both_whole(a, b);
}

Cell scalar_add(Engine *engine, const Cell *a, const Cell *b)
{
    if (both_real(a, b)) {
        double real = cell_real_of(a) + cell_real_of(b);
        if (both_integers(a, b) || is_large_integer(real, a, b))
            return wide_result((__int128)whole_of(a) + whole_of(b));
        return real_result(engine, real);
    }
    if (!both_numbers(a, b))
        return fail_character(engine);
    return complex_result(engine, cell_complex_of(a) + cell_complex_of(b));
}

Cell scalar_subtract(Engine *engine, const Cell *a, const Cell *b)
{
    if (both_real(a, b)) {
        double real = cell_real_of(a) - cell_real_of(b);
        if (both_integers(a, b) || is_large_integer(real, a, b))
            return wide_result((__int128)whole_of(a) - whole_of(b));
        return real_result(engine, real);
    }
    if (!both_numbers(a, b))
        return fail_character(engine);
    return complex_result(engine, cell_complex_of(a) - cell_complex_of(b));
}

Cell scalar_multiply(Engine *engine, const Cell *a, const Cell *b)
{
    if (both_real(a, b)) {
        double real = cell_real_of(a) * cell_real_of(b);
        if (both_integers(a, b) || is_large_integer(real, a, b))
            return wide_result((__int128)whole_of(a) * whole_of(b));
        return real_result(engine, real);
    }
    if (!both_numbers(a, b))
        return fail_character(engine);
    return complex_result(engine, cell_complex_of(a) * cell_complex_of(b));
}

/* The schoolbook formula where it is safe, since kernels use it; else C's slower division. */
static Complex complex_quotient(Complex a, Complex b)
{
    if (cimag(b) == 0)
        return a / creal(b);
    Complex z = a * conj(b) / complex_norm(b);
    return is_moderate(complex_norm(b)) && isfinite(creal(z)) && isfinite(cimag(z)) ? z : a / b;
}

static Cell divide_by_zero(Engine *engine, const Cell *a)
{
    if (engine->div)
        return cell_integer(0);
    if (cell_complex_of(a) == 0)
        return cell_integer(1);
    return fail(engine, DOMAIN_ERROR, "division by zero");
}

/* An integer if it is exact. Floats tell that quickly, if they hold the dividend. */
static Cell divide_integers(int64_t a, int64_t b)
{
    double real = (double)a / (double)b + 0.0;

    if (integer_magnitude(a) < (uint64_t)1 << 53)
        return real == (double)(int64_t)real ? cell_integer((int64_t)real) : cell_float(real);
    if (b == -1)
        return wide_result(-(__int128)a);
    return a % b == 0 ? cell_integer(a / b) : cell_float(real);
}

Cell scalar_divide(Engine *engine, const Cell *a, const Cell *b)
{
    if (!both_numbers(a, b))
        return fail_character(engine);
    if (cell_is_real(b) && cell_real_of(b) == 0)
        return divide_by_zero(engine, a);
    if (cell_is_integer(a) && is_whole(b))
        return divide_integers(cell_integer_of(a), whole_of(b));
    if (both_real(a, b))
        return real_result(engine, cell_real_of(a) / cell_real_of(b));
    return complex_result(engine, complex_quotient(cell_complex_of(a), cell_complex_of(b)));
}

Cell scalar_conjugate(Engine *engine, const Cell *b)
{
    if (cell_is_complex(b))
        return cell_complex(engine, conj(cell_complex_of(b)));
    return *b; /* Characters too, so that +x←y shows any value. */
}

Cell scalar_negate(Engine *engine, const Cell *b)
{
    Cell zero = cell_integer(0);
    return scalar_subtract(engine, &zero, b);
}

Cell scalar_reciprocal(Engine *engine, const Cell *b)
{
    Cell one = cell_integer(1);
    return scalar_divide(engine, &one, b);
}

Cell scalar_direction(Engine *engine, const Cell *b)
{
    if (cell_is_real(b))
        return cell_integer((cell_real_of(b) > 0) - (cell_real_of(b) < 0));
    if (!cell_is_complex(b))
        return fail_character(engine);
    Complex number = cell_complex_of(b);
    if (is_moderate(complex_norm(number)))
        return complex_result(engine, number / sqrt(complex_norm(number)));
    number /= fmax(fabs(creal(number)), fabs(cimag(number)));
    return complex_result(engine, number / cabs(number));
}

Cell scalar_magnitude(Engine *engine, const Cell *b)
{
    if (cell_is_integer(b))
        return wide_result(integer_magnitude(cell_integer_of(b)));
    if (cell_is_float(b))
        return cell_float(fabs(cell_float_of(b)));
    if (!cell_is_complex(b))
        return fail_character(engine);
    return real_result(engine, complex_magnitude(cell_complex_of(b)));
}

static inline Cell extreme(Engine *engine, const Cell *a, const Cell *b, bool greatest)
{
    if (both_integers(a, b))
        return (cell_integer_of(a) > cell_integer_of(b)) == greatest ? *a : *b;
    if (both_real(a, b))
        return (cell_real_of(a) > cell_real_of(b)) == greatest ? *a : *b;
    if (!both_numbers(a, b))
        return fail_character(engine);

    Complex left = cell_complex_of(a);
    Complex right = cell_complex_of(b);
    if (!is_near_real(left) || !is_near_real(right))
        return fail(engine, DOMAIN_ERROR, "complex numbers have no greatest or least");
    return cell_float((creal(left) > creal(right)) == greatest ? creal(left) : creal(right));
}

Cell scalar_maximum(Engine *engine, const Cell *a, const Cell *b)
{
    return extreme(engine, a, b, true);
}

Cell scalar_minimum(Engine *engine, const Cell *a, const Cell *b)
{
    return extreme(engine, a, b, false);
}

/* Here ⎕CT is a distance, not a ratio. */
static double real_floor(double real, double ct)
{
    double above = ceil(real);
    return above - real < ct ? above : floor(real);
}

/* McDonnell's floor: the Gaussian integer whose diagonal brick holds the number. */
static Complex complex_floor(Complex number, double ct)
{
    double re = real_floor(creal(number), ct);
    double im = real_floor(cimag(number), ct);
    double re_part = creal(number) - re;
    double im_part = cimag(number) - im;

    if (re_part + im_part < 1 - ct)
        return CMPLX(re, im);
    return re_part < im_part - ct ? CMPLX(re, im + 1) : CMPLX(re + 1, im);
}

/* The floor for a sign of 1, the ceiling for ¯1. */
static inline Cell rounded(Engine *engine, const Cell *b, double sign)
{
    if (cell_is_integer(b))
        return *b;
    if (cell_is_float(b))
        return whole_result(sign * real_floor(sign * cell_float_of(b), engine->ct));
    if (!cell_is_complex(b))
        return fail_character(engine);
    Complex z = sign * complex_floor(sign * cell_complex_of(b), engine->ct);
    return cimag(z) == 0 ? whole_result(creal(z)) : complex_result(engine, z);
}

Cell scalar_floor(Engine *engine, const Cell *b)
{
    return rounded(engine, b, 1);
}

Cell scalar_ceiling(Engine *engine, const Cell *b)
{
    return rounded(engine, b, -1);
}

Cell scalar_floor_quotient(Engine *engine, const Cell *a, const Cell *b)
{
    OWNED Cell quotient = scalar_divide(engine, a, b);
    TRY(quotient);
    return scalar_floor(engine, &quotient);
}

Cell scalar_ceiling_quotient(Engine *engine, const Cell *a, const Cell *b)
{
    OWNED Cell quotient = scalar_divide(engine, a, b);
    TRY(quotient);
    return scalar_ceiling(engine, &quotient);
}

/* Zero if b÷a is within ⎕CT of a whole number, or if rounding leaves a rest that is out of range.
 */
double real_residue(double a, double b, double ct)
{
    if (a == 0)
        return b;
    double quotient = b / a;
    double whole = floor(quotient);
    if (quotient == 0) /* It has underflowed, unless b is zero. */
        return (b < 0) == (a < 0) ? b : 0;
    if (!isfinite(quotient) || quotient == whole || fabs(quotient - rint(quotient)) < ct)
        return 0;
    double rest = b - a * whole;
    return fabs(rest) < fabs(a) && (rest < 0) == (a < 0) ? rest : 0;
}

static Complex complex_residue(Complex a, Complex b, double ct)
{
    if (a == 0)
        return b;
    Complex quotient = complex_quotient(b, a);
    if (cabs(quotient - complex_round(quotient)) < ct)
        return 0;
    return b - a * complex_floor(quotient, ct);
}

Cell scalar_residue(Engine *engine, const Cell *a, const Cell *b)
{
    if (both_whole(a, b))
        return cell_integer(integer_residue(whole_of(a), whole_of(b)));
    if (!both_numbers(a, b))
        return fail_character(engine);
    if (cell_complex_of(a) == 0)
        return cell_share(b);
    if (both_real(a, b))
        return real_result(engine, real_residue(cell_real_of(a), cell_real_of(b), engine->ct));
    return complex_result(engine,
                          complex_residue(cell_complex_of(a), cell_complex_of(b), engine->ct));
}
