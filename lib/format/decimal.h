/* decimal.h: real numbers as a few significant digits and a power of ten, and back. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    EXACT_DIGITS = 17,   /* So many tell any two floats apart. */
    INTEGER_DIGITS = 19, /* The most that an integer has. */
};

/* The magnitude is d.dd…d × 10*exponent. The last digit is not 0, unless it is the only one. */
typedef struct {
    uint64_t digits;
    int16_t count, exponent;
    bool negative;
} Decimal;

extern const uint64_t powers_of_ten[20];
extern const char digit_pairs[201];

static inline uint64_t magnitude_of(int64_t integer)
{
    return integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
}

static inline int count_digits(uint64_t n)
{
    /* The count of bits times 10⍟2, which is about 1233÷4096, is right or one too few. */
    int estimate = (64 - __builtin_clzll(n | 1)) * 1233 >> 12;
    return estimate + ((n | 1) >= powers_of_ten[estimate]);
}

/* Writes the last `count` digits of n. */
static inline void write_digits(uint8_t *text, uint64_t n, int count)
{
    for (; count >= 2; count -= 2) {
        memcpy(text + count - 2, digit_pairs + n % 100 * 2, 2);
        n /= 100;
    }
    if (count)
        *text = (uint8_t)('0' + n % 10);
}

/* A float's digits as a fixed-point number from 100 up to 1000, and the power of ten of the first.
 * For 0.012345, `fixed` is 123.45 × SIGNIFICAND_ONE and `exponent` is ¯2. */
typedef struct {
    uint64_t fixed;
    int exponent;
} Significand;

#define SIGNIFICAND_ONE (UINT64_C(1) << 50)

Significand significand_of(double positive);

/* Rounded, halves away from zero, to at most `precision` digits. A float has 1 to 17, and with 17
 * it reads back exactly. */
Decimal decimal_of_float(double real, int precision);
Decimal decimal_of_integer(int64_t integer, int precision);

/* The same with no error in the last digit, which costs more. With EXACT_DIGITS it gives the fewest
 * digits that read back exactly. */
Decimal decimal_correctly_rounded(double real, int precision);

/* The float nearest to digits × 10*scale; infinity if it is too large. */
double float_of_digits(uint64_t digits, int scale);
