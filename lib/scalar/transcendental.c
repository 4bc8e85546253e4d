/* transcendental.c: the definitions of * ⍟ ○ and !. */
#include "scalar/definition.h"

Cell scalar_exponential(Engine *engine, const Cell *b)
{
    if (cell_is_real(b))
        return real_result(engine, exp(cell_real_of(b)));
    if (!cell_is_complex(b))
        return fail_character(engine);
    return complex_result(engine, cexp(cell_complex_of(b)));
}

Cell scalar_natural_log(Engine *engine, const Cell *b)
{
    if (cell_is_real(b) && cell_real_of(b) > 0)
        return cell_float(log(cell_real_of(b)));
    if (!cell_is_number(b))
        return fail_character(engine);
    return complex_result(engine, clog(cell_complex_of(b)));
}

Cell scalar_logarithm(Engine *engine, const Cell *a, const Cell *b)
{
    if (!both_numbers(a, b))
        return fail_character(engine);
    Complex base = cell_complex_of(a);
    Complex number = cell_complex_of(b);
    if (base == number)
        return cell_integer(1);
    if (both_real(a, b) && creal(base) >= 0 && creal(number) >= 0)
        return real_result(engine, log(creal(number)) / log(creal(base)));
    return complex_result(engine, clog(number) / clog(base));
}

static Cell complex_power(Engine *engine, Complex base, Complex exponent)
{
    double count = creal(exponent);

    if (base == 0)
        return count > 0 ? cell_integer(0) : fail_not_finite(engine);
    if (exponent == 0.5)
        return complex_result(engine, csqrt(base));
    if (exponent == rint(count) && fabs(count) < 0x1p31)
        return complex_result(engine,
                              complex_whole_power(count < 0 ? 1 / base : base, fabs(count)));
    return complex_result(engine, cpow(base, exponent));
}

Cell scalar_power(Engine *engine, const Cell *a, const Cell *b)
{
    int64_t z;

    if (both_whole(a, b) && integer_power(whole_of(a), whole_of(b), &z))
        return cell_integer(z);
    if (both_real(a, b)) {
        double real = real_power(cell_real_of(a), cell_real_of(b));
        if (!isnan(real))
            return real_result(engine, real);
    }
    if (!both_numbers(a, b))
        return fail_character(engine);
    return complex_power(engine, cell_complex_of(a), cell_complex_of(b));
}

Cell scalar_pi_times(Engine *engine, const Cell *b)
{
    Cell pi = cell_float(M_PI);
    return scalar_multiply(engine, &pi, b);
}

static Complex times_i(Complex b)
{
    return CMPLX(-cimag(b), creal(b));
}

/* The root of ¯1-b*2 that 8○ takes. */
static Complex eighth_circle(Complex b)
{
    Complex root = csqrt(0 - b * b - 1 + CMPLX(0, 0));
    if (creal(b) > 0)
        return cimag(b) > 0 ? root : -root;
    if (creal(b) == 0)
        return cimag(b) > 1 ? root : -root;
    return cimag(b) >= 0 ? root : -root;
}

static Complex complex_circle(int64_t which, Complex b)
{
    static Complex (*const library[])(Complex) = {catanh, cacosh, casinh, NULL,  catan,
                                                  cacos,  casin,  NULL,   csin,  ccos,
                                                  ctan,   NULL,   csinh,  ccosh, ctanh};
    /* On these cuts, GNU APL takes the limit from the side that libm does not. */
    bool is_past_one = (which == -7 || which == -1) && creal(b) > 1;
    if (cimag(b) == 0 && (is_past_one || (which == -2 && creal(b) < -1)))
        return conj(library[which + 7](b));
    switch (which) {
    case -12:
        return cexp(times_i(b));
    case -11:
        return times_i(b);
    case -10:
        return conj(b);
    case -9:
        return b;
    case -8:
        return -eighth_circle(b);
    case -4:
        return csqrt(b + 1) * csqrt(b - 1);
    case 0:
        return csqrt(1 - b * b + CMPLX(0, 0));
    case 4:
        return csqrt(1 + b * b);
    case 8:
        return eighth_circle(b);
    case 9:
        return creal(b);
    case 10:
        return complex_magnitude(b);
    case 11:
        return cimag(b);
    case 12:
        return carg(b);
    default:
        return library[which + 7](b);
    }
}

Cell scalar_circle(Engine *engine, const Cell *a, const Cell *b)
{
    int64_t which;

    if (!cell_to_integer(a, &which) || which < -12 || which > 12)
        return fail(engine, DOMAIN_ERROR, "the left argument is not an integer from ¯12 to 12");
    if (!cell_is_number(b))
        return fail_character(engine);
    if (cell_is_real(b)) {
        if (which == 9 || which == -9 || which == -10)
            return *b;
        if (which == 10)
            return scalar_magnitude(engine, b);
        double z = which >= -7 && which <= 7 ? real_circle_function(which)(cell_real_of(b)) : NAN;
        if (!isnan(z))
            return real_result(engine, z);
    }
    return complex_result(engine, complex_circle(which, cell_complex_of(b)));
}

/* A logarithm of the gamma function: Stirling's series, after stepping out to where it holds. */
static Complex log_gamma(Complex b)
{
    static const double series[] = {1. / 156,  -691. / 360360, 1. / 1188, -1. / 1680,
                                    1. / 1260, -1. / 360,      1. / 12};
    bool reflected = creal(b) < 0;
    Complex x = reflected ? 1 - b : b;
    Complex steps = 1;
    Complex sum = 0;

    for (; cabs(x) < 12; x += 1)
        steps *= x;
    for (size_t i = 0; i < COUNT_OF(series); i++)
        sum = sum / (x * x) + series[i];
    Complex z = (x - 0.5) * clog(x) - x + log(2 * M_PI) / 2 + sum / x - clog(steps);
    return reflected ? clog(M_PI / csin(M_PI * b)) - z : z;
}

Cell scalar_factorial(Engine *engine, const Cell *b)
{
    int64_t n;

    if (!cell_is_number(b))
        return fail_character(engine);
    if (cell_to_integer(b, &n) && n <= 20) {
        if (n < 0)
            return fail(engine, DOMAIN_ERROR, "a negative integer has no factorial");
        int64_t z = 1;
        for (; n > 1; n--)
            z *= n;
        return cell_integer(z);
    }
    if (cell_is_real(b))
        return real_result(engine, tgamma(cell_real_of(b) + 1));
    return complex_result(engine, cexp(log_gamma(cell_complex_of(b) + 1)));
}

/* sign × the number of ways to choose k of n things. */
static Cell choices(Engine *engine, __int128 k, __int128 n, int sign)
{
    if (k < 0 || k > n)
        return cell_integer(0);
    if (k > n - k)
        k = n - k;

    /* Each step gives the ways to choose i of n-k+i. Floats divide fastest, while they are exact.
     */
    double small = 1;
    int64_t i = 1;
    for (int64_t rest = (int64_t)(n - k); i <= k && n < 1 << 20 && small < 0x1p33; i++)
        small = small * (double)(rest + i) / (double)i;

    __int128 exact = (int64_t)small;
    for (; i <= k && exact <= INT64_MAX; i++)
        exact = exact * (n - k + i) / i;
    if (i > k)
        return wide_result(sign * exact);

    long double z = exact;
    for (; i <= k && isfinite((double)z); i++)
        z = z * (n - k + i) / i;
    return real_result(engine, sign * (double)z);
}

static Cell integer_binomial(Engine *engine, __int128 a, __int128 b)
{
    if (b >= 0)
        return choices(engine, a, b, 1);
    if (a >= 0)
        return choices(engine, a, a - b - 1, a % 2 ? -1 : 1);
    return choices(engine, -b - 1, -a - 1, (b - a) % 2 ? -1 : 1);
}

/* Whether the factorial has a pole here. */
static bool is_negative_integer(Complex number)
{
    return creal(number) < -0.5 && cabs(number - rint(creal(number))) < INTEGER_TOLERANCE;
}

Cell scalar_binomial(Engine *engine, const Cell *a, const Cell *b)
{
    int64_t left, right;

    if (!both_numbers(a, b))
        return fail_character(engine);
    if (cell_to_integer(a, &left) && cell_to_integer(b, &right))
        return integer_binomial(engine, left, right);

    Complex k = cell_complex_of(a);
    Complex n = cell_complex_of(b);
    if (is_negative_integer(n))
        return fail_not_finite(engine);
    if (is_negative_integer(k) || is_negative_integer(n - k))
        return cell_integer(0);
    if (!both_real(a, b))
        return complex_result(engine,
                              cexp(log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1)));

    int signs[3];
    long double size = lgammal_r(creal(n) + 1.0L, &signs[0]) -
                       lgammal_r(creal(k) + 1.0L, &signs[1]) -
                       lgammal_r(creal(n) + 1.0L - creal(k), &signs[2]);
    return real_result(engine, signs[0] * signs[1] * signs[2] * (double)expl(size));
}
