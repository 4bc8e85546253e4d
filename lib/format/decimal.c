/* decimal.c: finding the digits of a float, and the float of some digits. */
#include "format/decimal.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef unsigned __int128 Wide;

const uint64_t powers_of_ten[20] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
};

#define PAIRS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
const char digit_pairs[201] = PAIRS("0") PAIRS("1") PAIRS("2") PAIRS("3") PAIRS("4") PAIRS("5")
    PAIRS("6") PAIRS("7") PAIRS("8") PAIRS("9");

/* The number digits × 10*scale. */
static Decimal decimal_of_digits(uint64_t digits, int scale, bool negative)
{
    if (!digits)
        return (Decimal){0, 1, 0, false};
    int count = count_digits(digits);
    int exponent = scale + count - 1;
    for (; digits % 10000 == 0; count -= 4) /* Trailing zeros go, four at a time at first. */
        digits /= 10000;
    for (; digits % 10 == 0; count--)
        digits /= 10;
    return (Decimal){digits, (int16_t)count, (int16_t)exponent, negative};
}

/* Without the last n digits, rounding halves up. */
static uint64_t drop_digits(uint64_t digits, int n)
{
    return (digits + powers_of_ten[n] / 2) / powers_of_ten[n];
}

Decimal decimal_of_integer(int64_t integer, int precision)
{
    uint64_t digits = magnitude_of(integer);
    int excess = count_digits(digits) - precision;
    if (excess <= 0)
        return decimal_of_digits(digits, 0, integer < 0);
    return decimal_of_digits(drop_digits(digits, excess), excess, integer < 0);
}

/* Brings a positive float into [1, 10), and returns the power of ten taken out. Each step rounds,
 * and the steps are the ones that give GNU APL's last digits: 0.35 to one digit is 0.4. */
static int normalise(double *real)
{
    static const struct {
        double up, down;
        int power;
    } steps[] = {{1e16, 1e-16, 16}, {1e4, 1e-4, 4}, {10, 0.1, 1}};
    double x = *real;
    int exponent = 0;

    for (int i = 0; i < 3; i++) {
        for (; x >= steps[i].up; exponent += steps[i].power)
            x *= steps[i].down;
        for (; x < steps[i].down; exponent -= steps[i].power)
            x *= steps[i].up;
    }
    *real = x < 1 ? x * 10 : x;
    return exponent - (x < 1);
}

/* positive × 10*places to the nearest integer, with ties going to even, if that is exact in 128
 * bits and the integer fits 64. Otherwise 0. */
static uint64_t scaled_exactly(double positive, int places)
{
    int exponent;
    uint64_t bits = (uint64_t)(int64_t)(frexp(positive, &exponent) * 0x1p53);
    int shift = 53 - exponent;

    if (places < 0 || places > 19 || shift < 1 || shift > 120)
        return 0;
    Wide scaled = (Wide)bits * powers_of_ten[places];
    Wide is_odd = scaled >> shift & 1;
    Wide rounded = (scaled + ((Wide)1 << (shift - 1)) - 1 + is_odd) >> shift;
    return rounded >> 64 ? 0 : (uint64_t)rounded;
}

/* The digits that printf gives. Those of an everyday size are found without it. */
static Decimal decimal_by_printf(double real, int precision)
{
    char text[40];
    const char *next = text;

    /* The logarithm may be one out beside a power of ten, and then the digits are not this many. */
    int places = real ? precision - 1 - (int)floor(log10(fabs(real))) : 0;
    uint64_t digits = scaled_exactly(fabs(real), places);
    if (digits > powers_of_ten[precision - 1] && digits < powers_of_ten[precision])
        return decimal_of_digits(digits, -places, real < 0);

    digits = 0;
    snprintf(text, sizeof text, "%.*e", precision - 1, real);
    for (; *next != 'e'; next++)
        if (*next >= '0' && *next <= '9')
            digits = digits * 10 + (uint64_t)(*next - '0');
    return decimal_of_digits(digits, atoi(next + 1) - (precision - 1), real < 0);
}

Decimal decimal_correctly_rounded(double real, int precision)
{
    for (int fewer = DBL_DIG; precision == EXACT_DIGITS && fewer < EXACT_DIGITS; fewer++) {
        Decimal decimal = decimal_by_printf(real, fewer);
        if (float_of_digits(decimal.digits, decimal.exponent - decimal.count + 1) == fabs(real))
            return decimal;
    }
    return decimal_by_printf(real, precision);
}

Significand significand_of(double positive)
{
    double rest = positive;
    int exponent = normalise(&rest);

    /* After two digits are taken off, what is left has no more than the bits that are kept. */
    int first = (int)rest;
    rest = (rest - first) * 10;
    int second = (int)rest;
    rest = (rest - second) * 10;
    return (Significand){(uint64_t)(first * 100 + second * 10) * SIGNIFICAND_ONE +
                             (uint64_t)(int64_t)(rest * SIGNIFICAND_ONE),
                         exponent};
}

/* Whether the roundings in normalise may have changed the last of so many digits. With 12 or fewer
 * they decide only what is a tie as written, where GNU APL's digits are the ones to give. */
static bool is_last_digit_doubtful(Significand significand, int precision)
{
    if (precision <= 12 || precision == EXACT_DIGITS)
        return false;
    Wide scaled = (Wide)significand.fixed * powers_of_ten[precision - 3];
    double fraction = (double)(uint64_t)(scaled % SIGNIFICAND_ONE) / SIGNIFICAND_ONE;
    int roundings = abs(significand.exponent) / 16 + 10;
    return fabs(fraction - 0.5) <= roundings * DBL_EPSILON * (double)powers_of_ten[precision];
}

Decimal decimal_of_float(double real, int precision)
{
    if (real == 0)
        return decimal_of_digits(0, 0, false);
    Significand significand = significand_of(fabs(real));
    int scale = significand.exponent + 1 - precision;
    uint64_t digits;

    if (is_last_digit_doubtful(significand, precision))
        return decimal_by_printf(real, precision);
    if (precision < 3)
        digits = drop_digits(significand.fixed / SIGNIFICAND_ONE, 3 - precision);
    else
        digits = ((Wide)significand.fixed * powers_of_ten[precision - 3] + SIGNIFICAND_ONE / 2) /
                 SIGNIFICAND_ONE;
    Decimal decimal = decimal_of_digits(digits, scale, real < 0);
    if (precision != EXACT_DIGITS)
        return decimal;
    /* Digits may read back and yet end in noise. That will do for a fraction, but a whole number
     * such as 2*64 has true digits that a reader may know. */
    bool may_be_noisy = decimal.count > DBL_DIG && real == trunc(real);
    if (may_be_noisy || float_of_digits(digits, scale) != fabs(real))
        return decimal_by_printf(real, EXACT_DIGITS);
    return decimal;
}

double float_of_digits(uint64_t digits, int scale)
{
    if (digits == 0)
        return 0;
    if (abs(scale) > 19) {
        char text[40];
        snprintf(text, sizeof text, "%" PRIu64 "e%d", digits, scale);
        return strtod(text, NULL);
    }
    uint64_t power = powers_of_ten[abs(scale)];
    if (digits <= 1ULL << 53) /* Both are exact as floats, so there is one rounding. */
        return scale < 0 ? (double)digits / (double)power : (double)digits * (double)power;
    if (scale >= 0)
        return (double)((Wide)digits * power);

    /* Dividing as floats would round twice. So take an integer quotient of 62 to 64 bits, and set
     * its last bit if anything remains: converting that rounds once, and the right way. */
    int shift = 63 + __builtin_clzll(digits) - __builtin_clzll(power);
    Wide dividend = (Wide)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / power);
    return ldexp((double)(quotient | ((Wide)quotient * power != dividend)), -shift);
}
