/* elementary_real.h: the commonest transcendental functions on one register of floats, for the sets
 * that have fused multiply-add. Inlined in a loop they run up to four times as fast as a
 * library's.
 *
 * Each brings its argument into a short range and sums a series there, to within a few units in
 * the last place. Each series is Taylor's, with its highest terms folded into the others by
 * Chebyshev's economisation over that range. A lane that one cannot do becomes not a number, and so
 * a fault. */
#pragma once

#include "kernel/map_loop.h"

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
#define SIGN_BIT ((uint64_t)1 << 63)

/* The nearest floats to the natural logarithm of 2 and to half of pi, and what they leave over. */
#define LN2_HIGH 0x1.62e42fefa39efp-1
#define LN2_LOW 0x1.abc9e3b39803fp-56
#define HALF_PI_HIGH 0x1.921fb54442d18p0
#define HALF_PI_MIDDLE 0x1.1a62633145c07p-54
#define HALF_PI_LOW (-0x1.f1976b7ed8fbcp-110)

/* a×b+c, rounded once. */
LANES_INLINE Reals fused(Reals a, Reals b, Reals c)
{
    return INTRINSIC(fmadd_pd)(a, b, c);
}

LANES_INLINE Reals scaled_plus(Reals a, double factor, Reals c)
{
    return fused(a, reals_repeat(factor), c);
}

LANES_INLINE Reals choose(Longs condition, Reals yes, Reals no)
{
    return (Reals)LANES_CHOOSE(condition, yes, no);
}

/* Negates the lanes in which `sign` has its top bit set. */
LANES_INLINE Reals flipped(Reals b, Lanes sign)
{
    return (Reals)((Lanes)b ^ (sign & SIGN_BIT));
}

LANES_INLINE Reals undefined_where(Longs condition, Reals b)
{
    return (Reals)((Lanes)b | (Lanes)condition);
}

/* From the constant term up. Even and odd powers are summed apart, so that neither waits. */
LANES_INLINE Reals polynomial(Reals x, const double *coefficients, int n)
{
    Reals square = x * x;
    Reals sums[2];

    sums[(n - 1) % 2] = reals_repeat(coefficients[n - 1]);
    sums[n % 2] = reals_repeat(coefficients[n - 2]);
#pragma GCC unroll 24
    for (int i = n - 3; i >= 0; i--)
        sums[i % 2] = fused(sums[i % 2], square, reals_repeat(coefficients[i]));
    return fused(sums[1], x, sums[0]);
}

/* e*x is (1+excess)×2*twos, with a whole `twos`. */
typedef struct {
    Reals excess, twos;
    Lanes exponent_bits; /* `twos`, placed as in a float. */
} Exponential;

/* Of x+low, where x is at most 750 in magnitude and `low` is far smaller. */
LANES_INLINE Exponential exponential_parts(Reals x, Reals low)
{
    static const double series[] = {0.5000000000000001,     0.1666666666666667,
                                    0.04166666666662374,    0.00833333333332607,
                                    0.0013888888917408333,  0.00019841269875050602,
                                    2.4801520994318236e-05, 2.7557255109098465e-06,
                                    2.762023160875001e-07,  2.5105337938760713e-08};
    Reals biased = scaled_plus(x, M_LOG2E, INTEGER_BIAS);
    Reals twos = biased - INTEGER_BIAS;
    Reals rest = scaled_plus(twos, -LN2_HIGH, x) + scaled_plus(twos, -LN2_LOW, low);
    return (Exponential){fused(rest * rest, polynomial(rest, series, COUNT(series)), rest), twos,
                         (Lanes)biased << 52};
}

/* For whole numbers from ¯1022 to 1023. */
LANES_INLINE Reals two_to_the(Reals twos)
{
    return (Reals)((Lanes)(twos + (INTEGER_BIAS + 1023)) << 52);
}

/* For x from ¯746 to 710. */
LANES_INLINE Reals exp_in_range(Reals x, Reals low)
{
    Exponential parts = exponential_parts(x, low);
#ifdef SIMD_AVX512
    return _mm512_scalef_pd(1 + parts.excess, parts.twos);
#else
    Reals half = REALS_FLOOR(parts.twos * 0.5);
    return (1 + parts.excess) * two_to_the(half) * two_to_the(parts.twos - half);
#endif
}

LANES_INLINE Reals exp_of_sum(Reals x, Reals low)
{
    /* Underflow is slow in hardware, so lanes that will be zero work on zero instead. */
    Lanes kept = ~(Lanes)(x < -746);
    x = (Reals)((Lanes)REALS_MINIMUM(reals_repeat(710), x) & kept);
    return (Reals)((Lanes)exp_in_range(x, (Reals)((Lanes)low & kept)) & kept);
}

/* The same for x within 700 of zero, where the power of 2 can just be added to the exponent. */
LANES_INLINE Reals moderate_exp(Reals x, Reals low, Lanes *faults)
{
    Exponential parts = exponential_parts(x, low);
    *faults |= reals_reaching(x, 700);
    return (Reals)((Lanes)(1 + parts.excess) + parts.exponent_bits);
}

LANES_INLINE Reals vector_exp(Reals x)
{
    return exp_of_sum(x, -(Reals){0});
}

/* (e*x)-1, for x from 0 to 700. */
LANES_INLINE Reals vector_expm1(Reals x)
{
    Exponential parts = exponential_parts(x, -(Reals){0});
    Reals scale = two_to_the(parts.twos);
    return fused(parts.excess, scale, scale - 1);
}

/* With m between √0.5 and √2, x is m×2*twos. The logarithm of m is 2×¯7○s, for s←(m-1)÷m+1, which
 * is twice s plus a small `tail`. */
typedef struct {
    Reals twos, m, s, tail;
} Logarithm;

LANES_INLINE Logarithm logarithm_parts(Reals x)
{
    static const double series[] = {0.6666666666666666,  0.40000000000000896, 0.285714285707929,
                                    0.22222222394081534, 0.18181795392458114, 0.15386252931250724,
                                    0.13268424423505257, 0.13090222739997315};
    const Lanes least = (Lanes)reals_repeat(M_SQRT1_2);
    Lanes shifted = (Lanes)x + ((Lanes)reals_repeat(1) - least);
    Reals twos = (Reals)(shifted >> 52 | (Lanes)reals_repeat(0x1p52)) - (0x1p52 + 1023);
    Reals m = (Reals)((shifted & low_bits(52)) + least);
    Reals s = (m - 1) / (m + 1);

    twos = undefined_where(~(x >= 0x1p-1022), twos);
    return (Logarithm){twos, m, s, s * s * s * polynomial(s * s, series, COUNT(series))};
}

/* In the base whose natural logarithm is given. Powers of 2 come out exact in base 2. */
LANES_INLINE Reals log_in_base(Reals x, double log_of_base)
{
    Logarithm parts = logarithm_parts(x);
    Reals of_m = scaled_plus(parts.s, 2, parts.tail);
    return scaled_plus(parts.twos, LN2_HIGH / log_of_base, of_m * (1 / log_of_base));
}

LANES_INLINE Reals vector_log(Reals x)
{
    return log_in_base(x, 1);
}

/* The logarithm of x as a sum of two floats, since a large exponent magnifies its error. */
LANES_INLINE Reals precise_log(Reals x, Reals *low)
{
    Logarithm parts = logarithm_parts(x);
    Reals s = parts.s;
    Reals above = parts.m - 1;

    /* What dividing lost of s is the remainder over m+1, and ÷m+1 is (1-s)÷2. */
    Reals remainder = fused(-s, above, scaled_plus(s, -2, above));
    Reals lost = remainder * (1 - s);
    Reals of_twos = parts.twos * LN2_HIGH;
    Reals high = of_twos + 2 * s;
    Reals small = scaled_plus(parts.twos, LN2_LOW, scaled_plus(parts.twos, LN2_HIGH, -of_twos)) +
                  scaled_plus(s, 2, of_twos - high) + fused(lost, s * s, lost) + parts.tail;
    Reals sum = high + small;
    *low = (high - sum) + small;
    return sum;
}

/* x*y, given what precise_log gives for x, where the result is far from overflow and underflow. */
LANES_INLINE Reals power_from_log(Reals log, Reals low, Reals y, Lanes *faults)
{
    Reals product = y * log;
    return moderate_exp(product, fused(y, low, fused(y, log, -product)), faults);
}

/* The same for a positive x itself. */
LANES_INLINE Reals moderate_pow(Reals x, Reals y, Lanes *faults)
{
    Reals low;
    Reals log = precise_log(x, &low);
    return power_from_log(log, low, y, faults);
}

LANES_INLINE Reals vector_pow(Reals x, Reals y)
{
    Reals low;
    Reals log = precise_log(reals_magnitude(x), &low);
    Reals product = y * log;
    Reals z = exp_of_sum(product, fused(y, low, fused(y, log, -product)));

    z = undefined_where(~(product < 710), z);
    if (__builtin_expect(lanes_signs((Lanes)(x <= 0), 8) != 0, 0)) {
        Lanes is_odd = ~reals_whole(y * 0.5);
        z = undefined_where((x < 0) & ~(Longs)reals_whole(y), flipped(z, (Lanes)x & is_odd));
        z = choose((x == 0) & (y > 0), (Reals){0}, z);
    }
    return z;
}

typedef struct {
    Reals sine, cosine;
} Angle;

LANES_INLINE Angle vector_sincos(Reals x)
{
    static const double of_sine[] = {-0.16666666666666666,    0.008333333333330927,
                                     -0.00019841269836726132, 2.7557316085659493e-06,
                                     -2.5051128314553713e-08, 1.5917874429577524e-10};
    static const double of_cosine[] = {-0.5,
                                       0.04166666666666664,
                                       -0.0013888888888880702,
                                       2.4801587293636068e-05,
                                       -2.755731554637234e-07,
                                       2.0875883568836462e-09,
                                       -1.1367811669785972e-11};
    Reals biased = scaled_plus(x, M_2_PI, INTEGER_BIAS); /* Its low bits count quarter turns. */
    Reals quarters = biased - INTEGER_BIAS;
    Reals rest = scaled_plus(quarters, -HALF_PI_HIGH, x);
    rest = scaled_plus(quarters, -HALF_PI_LOW, scaled_plus(quarters, -HALF_PI_MIDDLE, rest));
    rest = undefined_where(reals_magnitude(x) > 0x1p40, rest);

    Reals square = rest * rest;
    Reals sine = fused(rest * square, polynomial(square, of_sine, COUNT(of_sine)), rest);
    Reals cosine = fused(square, polynomial(square, of_cosine, COUNT(of_cosine)), reals_repeat(1));
    Longs is_odd = (Longs)((Lanes)biased << 63) < 0;
    return (Angle){flipped(choose(is_odd, cosine, sine), (Lanes)biased << 62),
                   flipped(choose(is_odd, sine, cosine), ((Lanes)biased + 1) << 62)};
}

/* The angle of the point (x, y), which is not the origin and is far from overflow. */
LANES_INLINE Reals vector_atan2(Reals y, Reals x)
{
    static const double series[] = {
        -0.3333333333333333,   0.19999999999995643, -0.14285714284690054, 0.11111111016993042,
        -0.09090904643318887,  0.07692184597340564, -0.06664529928266852, 0.058582992548076876,
        -0.050861890290782745, 0.0392517898089357,  -0.019200190092346997};
    Reals across = reals_magnitude(x);
    Reals up = reals_magnitude(y);
    Reals less = REALS_MINIMUM(across, up);
    Reals more = REALS_MAXIMUM(across, up);

    /* Past a sixteenth of a turn, the angle is measured from the diagonal. */
    Lanes diagonal = (Lanes)(less > more * (M_SQRT2 - 1));
    Reals t = (less - (Reals)((Lanes)more & diagonal)) / (more + (Reals)((Lanes)less & diagonal));
    Reals angle = fused(t * t * t, polynomial(t * t, series, COUNT(series)), t);
    angle += (Reals)((Lanes)reals_repeat(M_PI_4) & diagonal);
    angle = choose(up > across, M_PI_2 - angle, angle);
    return flipped(choose(x < 0, M_PI - angle, angle), (Lanes)y);
}

/* The hyperbolic sine and cosine of floats. */
LANES_INLINE Angle hyperbolic(Reals x)
{
    Reals grown = undefined_where(reals_magnitude(x) > 700, vector_expm1(reals_magnitude(x)));
    Reals shrunk = 1 / (grown + 1);
    return (Angle){flipped(fused(grown, shrunk, grown) * 0.5, (Lanes)x),
                   (grown + 1 + shrunk) * 0.5};
}

LANES_INLINE Reals vector_tanh(Reals x)
{
    Reals grown = vector_expm1(REALS_MINIMUM(2 * reals_magnitude(x), reals_repeat(50)));
    return flipped(grown / (grown + 2), (Lanes)x);
}
