/* numeral.c: writing a number in APL's notation. */
#include "format/numeral.h"

#include <math.h>

#include "format/number.h"

static bool float_needs_scaling(double real, int precision)
{
    double limit = (double)powers_of_ten[precision + (precision == EXACT_DIGITS)];
    return fabs(real) >= limit || (fabs(real) < 1e-6 && real != 0);
}

bool needs_scaling(const Number *number, int precision)
{
    return !number->is_integer && (float_needs_scaling(number->real, precision) ||
                                   float_needs_scaling(number->imaginary, precision));
}

static Parts write_decimal(uint8_t *text, Decimal decimal, bool scaled)
{
    int whole = scaled ? 1 : decimal.exponent + 1; /* Digits before the point. */
    uint8_t *digits = text + decimal.negative;
    Parts parts = {decimal.negative + (whole > 0 ? whole : 1), 0, 0, 0};

    *text = HIGH_MINUS;
    if (whole <= 0) {
        memcpy(digits, "0.000000", 8);
        write_digits(digits + 2 - whole, decimal.digits, decimal.count);
    } else if (whole >= decimal.count) {
        write_digits(digits, decimal.digits * powers_of_ten[whole - decimal.count], whole);
    } else {
        write_digits(digits + 1, decimal.digits, decimal.count);
        for (int i = 0; i < whole; i++)
            digits[i] = digits[i + 1];
        digits[whole] = '.';
    }
    if (whole < decimal.count)
        parts.fraction = 1 + decimal.count - whole;
    if (scaled) {
        text += parts_length(parts);
        *text = 'E';
        parts.exponent = 1 + write_integer(text + 1, decimal.exponent);
    }
    return parts;
}

static Parts write_float(uint8_t *text, double real, int precision, Scaling scaling)
{
    bool scaled = scaling == SCALE_ALL || float_needs_scaling(real, precision);
    return write_decimal(text, decimal_of_float(real, precision), scaled);
}

static Parts write_in_full(uint8_t *text, const Number *number, int precision, Scaling scaling)
{
    if (number->is_integer && scaling == SCALE_ALL)
        return write_decimal(text, decimal_of_integer(number->integer, precision), true);
    if (number->is_integer)
        return (Parts){write_integer(text, number->integer), 0, 0, 0};

    Parts parts = write_float(text, number->real, precision, scaling);
    if (number->imaginary != 0) {
        text += parts_length(parts);
        *text = 'J';
        parts.imaginary =
            1 + parts_length(write_float(text + 1, number->imaginary, precision, scaling));
    }
    return parts;
}

Parts write_numeral(uint8_t text[NUMERAL_BYTES], const Number *number, int precision,
                    Scaling scaling)
{
    if (number->imaginary == 0)
        return write_in_full(text, number, precision, scaling);

    Number shown = *number;
    double ratio = (double)powers_of_ten[precision];
    if (fabs(shown.real) * ratio < fabs(shown.imaginary))
        shown.real = 0;
    else if (fabs(shown.imaginary) * ratio < fabs(shown.real) || fabs(shown.imaginary) < 1e-10)
        shown.imaginary = 0;
    return write_in_full(text, &shown, precision, scaling);
}

size_t write_numerals(uint8_t *text, const View *b, size_t at, size_t n, int precision)
{
    uint8_t *next = text;

    for (size_t i = at; i < at + n; i++) {
        Number number = number_at(b, i);
        if (number.is_integer)
            next += write_integer(next, number.integer);
        else
            next += parts_length(write_numeral(next, &number, precision, SCALE_AS_NEEDED));
        *next++ = ' ';
    }
    return (size_t)(next - text);
}

size_t number_to_text(char text[NUMBER_TEXT_BYTES], const Cell *number, int digits)
{
    uint8_t numeral[NUMERAL_BYTES];
    Number value = number_of_cell(number);
    int length = parts_length(write_in_full(numeral, &value, digits, SCALE_AS_NEEDED));
    char *next = text;

    for (int i = 0; i < length; i++) {
        if (numeral[i] == HIGH_MINUS)
            next = stpcpy(next, "¯");
        else
            *next++ = (char)numeral[i];
    }
    *next = '\0';
    return (size_t)(next - text);
}
