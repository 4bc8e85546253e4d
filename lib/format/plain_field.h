/* plain_field.h: the quick way to write a real number with a fixed number of places, for A⍕B. */
#pragma once

#include <math.h>

#include "format/numeral.h"
#include "kernel/numerals.h"
#include "value/ravel.h"

enum { MOST_PLAIN_PLACES = 10, PLAIN_FIELD_REACH = 16, SHORT_NUMERALS = 256 };

/* What the kernel of numerals.h makes of up to SHORT_NUMERALS items of a real view, from `at`. */
static inline void write_short_numerals(uint64_t words[SHORT_NUMERALS], const View *b, size_t at,
                                        size_t n, int places)
{
    _Alignas(64) double reals[SHORT_NUMERALS];

    ravel_copy(NULL, reals, RPT_FLOAT64, 0, b, at, n);
    memset(reals + n, 0, -n % 8 * sizeof *reals);
    numeral_kernels_for(b->count)->write(words, reals, n, places);
}

/* The characters in such a word, less its blanks. */
static inline size_t short_numeral_length(uint64_t word)
{
    return 8 - (size_t)__builtin_ctzll(word ^ EIGHT_BLANKS) / 8;
}

/* Most numbers are no more than 18 digits in all, and not near a tie between two roundings. For
 * those one multiplication gives the same digits as working them out one by one. Sets *units to the
 * magnitude in units of the last place, or returns false. */
static ALWAYS_INLINE bool round_plainly(const Number *number, int precision, uint64_t *units)
{
    double size = fabs(number->real);
    uint64_t one = powers_of_ten[precision];

    if (size * (double)(int64_t)one >= 1e18)
        return false;
    if (number->is_integer) {
        *units = magnitude_of(number->integer) * one;
        return true;
    }
    int64_t whole = (int64_t)size;
    double fraction = (size - (double)whole) * (double)(int64_t)one;
    int64_t nearest = (int64_t)(fraction + 0.5);
    *units = (uint64_t)whole * one + (uint64_t)nearest;
    /* A negative number that rounds to 0 keeps its sign only sometimes. */
    return fabs(fraction - (double)nearest) < 0.499 && (*units > 0 || number->real > 0);
}

/* The digits of n < 1E8 as eight characters, the first in the low byte. The word is split into
 * halves, quarters and bytes, and each step divides all its parts at once, by multiplying and
 * shifting. */
static inline uint64_t eight_digits(uint32_t n)
{
    uint64_t fours = n / 10000 | (uint64_t)(n % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007F;
    uint64_t pairs = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = pairs * 103 >> 10 & 0x000F000F000F000F;
    return (tens | (pairs - tens * 10) << 8) + 0x3030303030303030;
}

/* Writes the last `shown` of eight digits, with a point before the last `places` if there are any.
 */
static ALWAYS_INLINE void put_eight_digits(uint8_t *end, uint32_t units, int shown, int places)
{
    uint64_t kept = UINT64_MAX << 8 * (8 - shown);
    uint64_t text =
        (eight_digits(units) & kept) | EIGHT_BLANKS; /* A digit has the blank's one bit. */

    memcpy(end - 8, &text, sizeof text);
    if (places > 0) {
        text = text << 8 * places | EIGHT_BLANKS;
        memcpy(end - places - 9, &text, sizeof text);
        end[-places - 1] = '.';
    }
}

/* Writes a real number so that it ends at `end`. It may also write blanks before the number, as far
 * as PLAIN_FIELD_REACH from the end. False, with nothing written, if it is unusual or too wide. */
static ALWAYS_INLINE bool put_plainly(uint8_t *end, size_t width, int places, Number number)
{
    uint64_t units;

    if (places < 0 || places > MOST_PLAIN_PLACES || !round_plainly(&number, places, &units))
        return false;
    int digits = count_digits(units);
    int shown = digits > places ? digits : places;
    int length = shown + (places > 0);
    bool negative = number.real < 0;
    if ((size_t)length + negative > width)
        return false;

    if (shown <= 8 && places < 8) {
        put_eight_digits(end, (uint32_t)units, shown, places);
    } else {
        write_digits(end - length, units / powers_of_ten[places], shown - places);
        write_digits(end - places, units, places);
        if (places > 0)
            end[-places - 1] = '.';
    }
    if (negative)
        end[-length - 1] = HIGH_MINUS;
    return true;
}
