/* elementary.c: the kernels of powers, logarithms and circular functions.
 *
 * Where results must be the definitions' to the last bit, each float goes to libm. Where they may
 * be approximate, the common functions come from elementary_real.h and the rest from libmvec. */
#define SHORT_RUNS_ARE_COMMON false
#include "kernel/map_loop.h"

#ifdef INTRINSIC
#include "kernel/elementary_real.h"

#include "kernel/elementary_complex.inc"
#endif

/* Powers. */

/* These square the base once for each bit of the largest exponent. Here the integers wrap, and the
 * same work in floats shows which may have. */
OPERATION(power_32)
{
    typedef SIMD_VECTOR(uint32_t) Words;
    typedef SIMD_VECTOR(int32_t) Signed;
    Words base = (Words)a;
    Singles base_size = __builtin_convertvector((Signed)a, Singles);
    Words bits = (Words)b & INT32_MAX;
    Words z = (Words)LANES_CHOOSE(-(bits & 1), base, (Words){0} + 1);
    Singles size = __builtin_convertvector((Signed)z, Singles);

    for (bits >>= 1; simd_any((Lanes)bits); bits >>= 1) {
        base *= base;
        base_size *= base_size;
        z = (Words)LANES_CHOOSE(-(bits & 1), z * base, z);
        size = (Singles)LANES_CHOOSE(-(bits & 1), size * base_size, size);
    }
    *faults |= b | ~(Lanes)((Singles)((Words)size & INT32_MAX) < 0x1.fffp30F);
    return (Lanes)z;
}
LONG_LOOP(power_32, 4, 4)

OPERATION(small_power)
{
    Reals base = reals_of_small(a);
    Reals z = reals_repeat(1);

    for (Lanes bits = b & 63; simd_any(bits); bits >>= 1, base *= base)
        z = (Reals)LANES_CHOOSE(-(bits & 1), z * base, z);
    *faults |= integers_not_small(a) | (Lanes)(b > 63) | reals_reaching(z, 0x1p50);
    return small_of_reals(z);
}

ITEM_LOOP(integer_power, int64_t, int64_t)

static size_t power_64_loop(MAP_PARAMETERS)
{
    size_t done = map(NULL, small_power, 8, 8, MAP_ARGUMENTS);
    return done + integer_power_loop(MAP_ARGUMENTS_AFTER(done, 8));
}

OPERATION(whole_power)
{
    Reals base = (Reals)b;
    Reals z = terms->variant % 2 ? base : reals_repeat(1);

    for (unsigned bits = terms->variant / 2; bits; bits /= 2) {
        base *= base;
        if (bits % 2)
            z *= base;
    }
    return checked_whole(z + 0.0, (Reals)b, (Reals)b, terms, faults);
}
LONG_LOOP(whole_power, 8, 8)

/* A real base may stand for an integer, and so is a fault. */
OPERATION(whole_power_complex)
{
    Reals base = (Reals)b;
    Reals z = terms->variant % 2 ? base : (Reals)(~IMAGINARY_LANES & (Lanes)reals_repeat(1));

    *faults |= (Lanes)(REALS_ODD_TWICE(base) == 0);
    for (unsigned bits = terms->variant / 2; bits; bits /= 2) {
        base = complex_product(base, base);
        if (bits % 2)
            z = complex_product(z, base);
    }
    return checked(z + 0.0, terms, faults);
}
LONG_LOOP(whole_power_complex, sizeof(Complex), sizeof(Complex))

REAL_LOOP(LONG_LOOP, root, REALS_ROOT(y))

/* Functions from libm, an item at a time. */

static size_t library_loop(RealFunction *function, MAP_PARAMETERS)
{
    for (size_t i = 0; i < n; i++) {
        double result = function(((const double *)b)[repeated & B_REPEATED ? 0 : i]);
        if (!isfinite(result))
            return i;
        ((double *)z)[i] = result + 0.0;
    }
    (void)a;
    (void)terms;
    return n;
}

/* An exponent from 2*53 up may have been an odd integer, which decides the sign of ¯1 to it. */
LANES_INLINE Lanes checked_power(Reals z, Reals a, Reals b, const MapTerms *terms, Lanes *faults)
{
    *faults |= reals_reaching(b, 0x1p53) & (Lanes)a;
    return checked_whole(z + 0.0, a, b, terms, faults);
}

OPERATION(library_power)
{
    Reals z = (Reals)a;
    for (int i = 0; i < REAL_LANES; i++)
        z[i] = real_power(z[i], ((Reals)b)[i]);
    return checked_power(z, (Reals)a, (Reals)b, terms, faults);
}
LONG_LOOP(library_power, 8, 8)

LANES_INLINE bool library_logarithm(double a, double b, double *z)
{
    *z = log(b) / log(a) + 0.0;
    return isfinite(*z);
}
ITEM_LOOP(library_logarithm, double, double)

/* Functions of whole registers. */

#ifdef INTRINSIC
#define APPROXIMATELY(loop, exactly) (terms->approximate ? loop(MAP_ARGUMENTS) : exactly)

/* A power of integers is an integer, and must not be off by its last bit. */
OPERATION(near_power)
{
    Reals x = (Reals)a;
    Reals y = (Reals)b;
    Reals z = vector_pow(x, y);
    Longs is_whole = (Longs)(reals_whole(x) & reals_whole(y)) & (y >= 0);

    z = choose(is_whole & (reals_magnitude(z) < 0x1p50), REALS_FLOOR(z + 0.5), z);
    return checked_power(z, x, y, terms, faults);
}

OPERATION(usual_power)
{
    *faults |= reals_whole((Reals)a) & reals_whole((Reals)b);
    return (Lanes)moderate_pow((Reals)a, (Reals)b, faults);
}
SCREENED_LOOP(near_power, usual_power, 8, 8)

/* The logarithm of the base is the sum of the floats whose bits are `high` and `low`. */
OPERATION(usual_power_of_base)
{
    Reals log = (Reals)lanes_repeat(&terms->high, 8);
    Reals low = (Reals)lanes_repeat(&terms->low, 8);

    *faults |= reals_whole((Reals)a) & reals_whole((Reals)b);
    return (Lanes)power_from_log(log, low, (Reals)b, faults);
}

/* a*-variant÷2, by a root and by multiplying. A result near underflow or overflow is a fault. */
OPERATION(inverse_power)
{
    Reals base = (Reals)a;
    Reals z = reals_repeat(1);

    if (terms->variant % 2)
        z = REALS_ROOT(base);
    for (unsigned i = 0; i < terms->variant / 2u; i++)
        z *= base;
    z = 1 / z;
    (void)b;

    *faults |= reals_reaching(z, 0x1p1000) | ~reals_reaching(z, 0x1p-1000);
    return (Lanes)z;
}

/* The logarithm of a repeated base is taken once, and small negative exponents need none. */
static size_t near_powers_loop(MAP_PARAMETERS)
{
    enum { MOST_HALVES = 8 };
    double halves = repeated & B_REPEATED ? -2 * *(const double *)b : 0;

    if (halves >= 1 && halves <= MOST_HALVES && halves == floor(halves)) {
        MapTerms with_exponent = {.variant = (uint8_t)halves, .prefetches = terms->prefetches};
        return map(NULL, inverse_power, 8, 8, z, a, b, n, repeated, &with_exponent);
    }
    if (!(repeated & A_REPEATED))
        return near_power_loop(MAP_ARGUMENTS);
    MapTerms with_base = *terms;
    Reals low;
    with_base.high = ((Lanes)precise_log((Reals)lanes_repeat(a, 8), &low))[0];
    with_base.low = ((Lanes)low)[0];
    return map(usual_power_of_base, near_power, 8, 8, z, a, b, n, repeated, &with_base);
}

OPERATION(usual_exp)
{
    return (Lanes)moderate_exp((Reals)b, -(Reals){0}, faults);
}

OPERATION(near_exp)
{
    return checked(vector_exp((Reals)b), terms, faults);
}
SCREENED_LOOP(near_exp, usual_exp, 8, 8)

LANES_INLINE Reals vector_tan(Reals b)
{
    Angle angle = vector_sincos(b);
    return angle.sine / angle.cosine;
}

REAL_LOOP(MAP_LOOP, near_log, vector_log(y))
REAL_LOOP(LONG_LOOP, near_log_ratio, vector_log(y) / vector_log(x) + 0.0)
REAL_LOOP(MAP_LOOP, near_sin, vector_sincos(y).sine)
REAL_LOOP(MAP_LOOP, near_cos, vector_sincos(y).cosine)
REAL_LOOP(LONG_LOOP, near_tan, vector_tan(y) + 0.0)
REAL_LOOP(MAP_LOOP, near_atan, vector_atan2(y, reals_repeat(1)))
REAL_LOOP(LONG_LOOP, near_tanh, vector_tanh(y))
REAL_LOOP(MAP_LOOP, near_sinh, hyperbolic(y).sine)
REAL_LOOP(MAP_LOOP, near_cosh, hyperbolic(y).cosine)

REAL_LOOP(MAP_LOOP, near_log_in_base, log_in_base(y, terms->factor) + 0.0)

/* The logarithm of a repeated base is taken once. */
static size_t near_logarithm_loop(MAP_PARAMETERS)
{
    if (!(repeated & A_REPEATED) || *(const double *)a <= 0)
        return near_log_ratio_loop(MAP_ARGUMENTS);
    MapTerms with_base = *terms;
    with_base.factor = log(*(const double *)a);
    return near_log_in_base_loop(z, a, b, n, repeated, &with_base);
}

#ifdef HAVE_LIBMVEC
/* The names follow the x86-64 vector function ABI. */
#ifdef SIMD_AVX512
#define VECTOR_FORM(name) _ZGVeN8v_##name
#else
#define VECTOR_FORM(name) _ZGVdN4v_##name
#endif
#define LIBMVEC_LOOP(name)            \
    Reals VECTOR_FORM(name)(Reals b); \
    REAL_LOOP(LONG_LOOP, near_##name, VECTOR_FORM(name)(y) + 0.0)
LIBMVEC_LOOP(asin)
LIBMVEC_LOOP(acos)
LIBMVEC_LOOP(asinh)
LIBMVEC_LOOP(acosh)
LIBMVEC_LOOP(atanh)
#endif

#else
#define APPROXIMATELY(loop, exactly) (exactly)
#endif

static size_t power_real_loop(MAP_PARAMETERS)
{
    return APPROXIMATELY(near_powers_loop, library_power_loop(MAP_ARGUMENTS));
}

static size_t exp_loop(MAP_PARAMETERS)
{
    return APPROXIMATELY(near_exp_loop, library_loop(exp, MAP_ARGUMENTS));
}

static size_t log_loop(MAP_PARAMETERS)
{
    return APPROXIMATELY(near_log_loop, library_loop(log, MAP_ARGUMENTS));
}

static size_t logarithm_loop(MAP_PARAMETERS)
{
    return APPROXIMATELY(near_logarithm_loop, library_logarithm_loop(MAP_ARGUMENTS));
}

REAL_LOOP(LONG_LOOP, circle_minus_4, REALS_ROOT((y * y) - 1))
REAL_LOOP(LONG_LOOP, circle_0, REALS_ROOT(1 - (y * y)))
REAL_LOOP(LONG_LOOP, near_circle_4, REALS_ROOT(1 + (y * y)))

static size_t circle_loop(MAP_PARAMETERS)
{
#define CIRCLE(which) [CIRCLE_ZERO + (which)]
    /* clang-format off */
    static MapLoop *const approximate[2 * CIRCLE_ZERO] = {
        CIRCLE(4) = near_circle_4_loop,
#ifdef INTRINSIC
        CIRCLE(1) = near_sin_loop, CIRCLE(2) = near_cos_loop, CIRCLE(3) = near_tan_loop,
        CIRCLE(-3) = near_atan_loop, CIRCLE(5) = near_sinh_loop, CIRCLE(6) = near_cosh_loop,
        CIRCLE(7) = near_tanh_loop,
#endif
#ifdef VECTOR_FORM
        CIRCLE(-1) = near_asin_loop, CIRCLE(-2) = near_acos_loop, CIRCLE(-5) = near_asinh_loop,
        CIRCLE(-6) = near_acosh_loop, CIRCLE(-7) = near_atanh_loop,
#endif
    };
    /* clang-format on */
    int which = terms->variant - CIRCLE_ZERO;

    if (which == 0)
        return circle_0_loop(MAP_ARGUMENTS);
    if (which == -4)
        return circle_minus_4_loop(MAP_ARGUMENTS);
    if (terms->approximate && approximate[terms->variant])
        return approximate[terms->variant](MAP_ARGUMENTS);
    return library_loop(real_circle_function(which), MAP_ARGUMENTS);
}

/* clang-format off */
#ifdef INTRINSIC
#define AND_COMPLEX(name) SAME(COMPLEX, name##_complex)
#else
#define AND_COMPLEX(name)
#endif

const ElementaryKernels KERNEL_TABLE(elementary_kernels) = {{
    [ELEMENTARY_POWER] = {SAME(INT32, power_32), SAME(INT64, power_64),
                          SAME(FLOAT64, power_real), AND_COMPLEX(power)},
    [ELEMENTARY_WHOLE_POWER] = {SAME(FLOAT64, whole_power), SAME(COMPLEX, whole_power_complex)},
    [ELEMENTARY_ROOT] = {SAME(FLOAT64, root), AND_COMPLEX(root)},
    [ELEMENTARY_EXP] = {SAME(FLOAT64, exp), AND_COMPLEX(exp)},
    [ELEMENTARY_LOG] = {SAME(FLOAT64, log), AND_COMPLEX(log)},
    [ELEMENTARY_LOGARITHM] = {SAME(FLOAT64, logarithm), AND_COMPLEX(logarithm)},
    [ELEMENTARY_CIRCLE] = {SAME(FLOAT64, circle), AND_COMPLEX(circle)},
#ifdef INTRINSIC
    [ELEMENTARY_PHASE] = {ENTRY(COMPLEX, phase, FLOAT64, COMPLEX, COMPLEX)},
#endif
}};
/* clang-format on */
