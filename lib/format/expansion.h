/* expansion.h: a real number as decimal digits, rounded for a field of A⍕B. */
#pragma once

#include <float.h>

#include "format/numeral.h"

enum { FRACTION_DIGITS = 56 };

/* The digits of a real number. All the others, on either side, are 0. */
typedef struct {
    int top; /* The power of ten that the first stands for. */
    int count;
    bool negative;
    uint8_t digits[DBL_MAX_10_EXP + FRACTION_DIGITS];
} Expansion;

/* The precision counts digits after the point or, if negative, in all before an exponent. */
void expand_number(Expansion *z, const Number *number, int precision);
