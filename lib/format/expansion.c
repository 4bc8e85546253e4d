/* expansion.c: works out one digit more than is kept, and rounds halves up. */
#include "format/expansion.h"

#include <math.h>
#include <stdio.h>

/* Scaled by one multiplication, which settles near ties as GNU APL does. */
static Significand scaled_significand(double positive)
{
    int exponent = (int)fmax(floor(log10(positive)), DBL_MIN_10_EXP);
    Significand significand = significand_of(positive * pow(10, -exponent));
    significand.exponent += exponent;
    return significand;
}

/* Adds digits after any that are there: one more than the precision keeps. */
static void expand_float(Expansion *z, Significand significand, int precision)
{
    int lowest = precision < 0 ? significand.exponent + precision : -precision - 1;

    if (z->count == 0)
        z->top = significand.exponent;
    while (z->top - z->count > significand.exponent)
        z->digits[z->count++] = '0';
    write_digits(z->digits + z->count, significand.fixed / SIGNIFICAND_ONE, 3);
    z->count += 3;
    uint64_t rest = significand.fixed % SIGNIFICAND_ONE;
    while (rest && z->top - z->count >= lowest) {
        rest *= 10;
        z->digits[z->count++] = (uint8_t)('0' + rest / SIGNIFICAND_ONE);
        rest %= SIGNIFICAND_ONE;
    }
}

static void expand_integer(Expansion *z, uint64_t whole)
{
    z->count = whole ? count_digits(whole) : 0;
    z->top = z->count - 1;
    write_digits(z->digits, whole, z->count);
}

/* Keeps n digits, rounding halves up. */
static void round_expansion(Expansion *z, int n)
{
    if (n >= z->count)
        return;
    bool carry = n >= 0 && z->digits[n] >= '5';
    z->count = n > 0 ? n : 0;
    while (carry && z->count > 0 && z->digits[z->count - 1] == '9')
        z->count--;
    if (carry && z->count > 0) {
        z->digits[z->count - 1]++;
    } else if (carry) {
        z->digits[z->count++] = '1';
        z->top++;
    }
}

void expand_number(Expansion *z, const Number *number, int precision)
{
    double size = fabs(number->real);

    if (number->is_integer && (precision >= 0 || size == 0 || size > 0x1p53)) {
        expand_integer(z, magnitude_of(number->integer));
    } else if (precision < 0) {
        z->count = 0;
        expand_float(z, scaled_significand(size), precision);
    } else if (size >= 0x1p64) {
        z->count = snprintf((char *)z->digits, sizeof z->digits, "%.0f", size);
        z->top = z->count - 1;
    } else {
        expand_integer(z, (uint64_t)size);
        if (size > floor(size))
            expand_float(z, significand_of(size - floor(size)), precision);
    }
    int kept = precision < 0 ? -precision : z->top + 1 + precision;
    round_expansion(z, kept);
    z->negative = number->real < 0 && (z->count > 0 || (precision > 0 && kept == 0));
    if (z->count == 0)
        z->top = precision > 0 ? -1 : 0;
}
