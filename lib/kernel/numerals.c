/* numerals.c: a lane of 8 bytes holds a number, and then its characters. */
#include "kernel/numerals.h"

#include "kernel/map_loop.h"

typedef SIMD_VECTOR(uint16_t) Shorts;
typedef SIMD_VECTOR(uint8_t) Bytes;

LANES_INLINE Shorts multiply_high(Shorts a, uint16_t factor)
{
    return (Shorts)lanes_multiply_high((Lanes)a, lanes_repeat(&factor, sizeof factor));
}

/* The digits of numbers below 1E8, a byte each. A lane is split into halves, quarters and bytes,
 * and each step divides by multiplying with a scaled reciprocal. */
LANES_INLINE Lanes digits_of(Lanes units)
{
    Lanes high = lanes_multiply_halves(units, (Lanes){0} + 109951163) >> 40;
    Shorts fours = (Shorts)(high | (units - lanes_multiply_halves(high, (Lanes){0} + 10000)) << 32);
    Shorts hundreds = multiply_high(fours, 5243) >> 3;
    Shorts pairs = hundreds | (Shorts)((Lanes)(fours - hundreds * 100) << 16);
    Shorts tens = multiply_high(pairs, 6554);
    return (Lanes)(tens | (pairs - tens * 10) << 8);
}

/* `last` has ones in the bytes that are shown even if they are leading zeros. */
LANES_INLINE Lanes characters_of(Lanes digits, Lanes is_negative, uint64_t last)
{
    const uint8_t high_minus = 0xAF;
    Lanes wanted = (Lanes)((Bytes)digits != 0) | last;
    Lanes first = wanted & -wanted; /* The lowest bit of the first byte that is shown. */
    Lanes sign = (first - (first >> 8)) & is_negative & EACH_BYTE(high_minus);

    return digits | (-first & EACH_BYTE('0')) | sign | EIGHT_BLANKS; /* All have a blank's bit. */
}

static void write_numerals(uint64_t *z, const double *b, size_t n, int places)
{
    static const double scales[MOST_SHORT_PLACES + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    const double scale = scales[places];
    const uint64_t last = UINT64_MAX << 8 * (8 - (places ? places : 1));
    const Reals limit = reals_repeat(places ? 1e7 : 1e8);

    for (size_t i = 0; i < n; i += REAL_LANES) {
        Reals x = *(const Reals *)(b + i);
        Reals whole = REALS_FLOOR(reals_magnitude(x));
        Reals fraction = (reals_magnitude(x) - whole) * scale;
        Reals nearest = REALS_FLOOR(fraction + 0.5);
        Reals units = whole * scale + nearest;
        Longs fits_with_sign = (units < limit / 10) & (units > 0);
        Longs is_plain = (reals_magnitude(fraction - nearest) < 0.499) & (units < limit) &
                         ((x >= 0) | fits_with_sign);
        Lanes text = characters_of(digits_of(small_of_reals(units)), (Lanes)(x < 0), last);
        if (places)
            text = (text & ~last) >> 8 | (uint64_t)'.' << 8 * (7 - places) | (text & last);
        *(Lanes *)(z + i) = text & (Lanes)is_plain;
    }
}

const NumeralKernels KERNEL_TABLE(numeral_kernels) = {write_numerals};
