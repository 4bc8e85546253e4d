/* numeral.c: writing a number in APL's notation. */
#include "format/numeral.h"

#include <float.h>
#include <math.h>

#include "format/number.h"
#include "format/plain_field.h"

/* The quick way to a float's digits can be wrong in the last of more than this many. */
enum { SURE_DIGITS = 12 };

static bool float_needs_scaling(double real, int precision)
{
    double limit = (double)powers_of_ten[precision + (precision == EXACT_DIGITS)];
    return fabs(real) >= limit || (fabs(real) < 1e-6 && real != 0);
}

/* An imaginary part this small is taken for rounding error. */
static bool is_nearly_real(const Number *number)
{
    return fabs(number->imaginary) < 1e-10 * fmax(1, fabs(number->real));
}

bool needs_scaling(const Number *number, Notation notation)
{
    if (number->is_integer)
        return !is_shown_in_full(number, notation);
    if (float_needs_scaling(number->real, notation.precision))
        return true;
    return !notation.as_dyalog && !is_nearly_real(number) &&
           float_needs_scaling(number->imaginary, notation.precision);
}

static Parts write_decimal(uint8_t *text, Decimal decimal, Notation notation)
{
    bool scaled = notation.is_scaled && decimal.digits && (decimal.exponent || !notation.omits_e0);
    int whole = scaled ? 1 : decimal.exponent + 1; /* Digits before the point. */
    uint8_t *digits = text + decimal.negative;
    Parts parts = {decimal.negative + (whole > 0 ? whole : 1), 0, 0, 0};

    *text = HIGH_MINUS; /* The digits overwrite it unless the number is negative. */
    if (whole <= 0) {   /* 0.00ddd, which has at most five zeros after the point. */
        memset(digits, '0', 8);
        digits[1] = '.';
        write_digits(digits + 2 - whole, decimal.digits, decimal.count);
    } else if (whole >= decimal.count) { /* ddd00 */
        write_digits(digits, decimal.digits * powers_of_ten[whole - decimal.count], whole);
    } else { /* dd.ddd: the whole part moves left to make room for the point. */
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

static Parts write_float(uint8_t *text, double real, Notation notation)
{
    notation.is_scaled |= float_needs_scaling(real, notation.precision);
    if (notation.as_dyalog && notation.precision > SURE_DIGITS)
        return write_decimal(text, decimal_correctly_rounded(real, notation.precision), notation);
    return write_decimal(text, decimal_of_float(real, notation.precision), notation);
}

static Parts add_imaginary(uint8_t *text, Parts parts, double imaginary, Notation notation)
{
    text += parts_length(parts);
    *text = 'J';
    parts.imaginary = 1 + parts_length(write_float(text + 1, imaginary, notation));
    return parts;
}

/* A part that is below the last digit of the other is shown as 0, or not at all. */
static Parts write_complex(uint8_t *text, const Number *number, Notation notation)
{
    double ratio = (double)powers_of_ten[notation.precision];
    bool shows_real =
        notation.precision == EXACT_DIGITS || fabs(number->real) * ratio >= fabs(number->imaginary);
    bool hides_imaginary = fabs(number->imaginary) * ratio < fabs(number->real);

    if (!notation.as_dyalog) {
        notation.is_scaled = notation.is_scaled || needs_scaling(number, notation);
        hides_imaginary |= is_nearly_real(number);
    }
    Parts parts = write_float(text, shows_real ? number->real : 0, notation);
    if (shows_real && hides_imaginary)
        return parts;
    return add_imaginary(text, parts, number->imaginary, notation);
}

Parts write_numeral(uint8_t text[NUMERAL_BYTES], const Number *number, Notation notation)
{
    if (is_shown_in_full(number, notation))
        return (Parts){.whole = write_integer(text, number->integer)};
    if (number->is_integer) {
        notation.is_scaled = true;
        return write_decimal(text, decimal_of_integer(number->integer, notation.precision),
                             notation);
    }
    if (number->imaginary == 0)
        return write_float(text, number->real, notation);
    return write_complex(text, number, notation);
}

/* write_numerals for no more than SHORT_NUMERALS integers that are all shown in full. */
static size_t write_integers(uint8_t *text, const View *b, size_t at, size_t n)
{
    _Alignas(64) uint64_t words[SHORT_NUMERALS];
    uint8_t *next = text;

    write_short_numerals(words, b, at, n, 0);
    for (size_t i = 0; i < n; i++) {
        if (LIKELY(words[i])) {
            size_t length = short_numeral_length(words[i]);
            uint64_t numeral = words[i] >> 8 * (8 - length);
            memcpy(next, &numeral, sizeof numeral);
            next += length;
        } else {
            next += write_integer(next, view_integer(b, at + i));
        }
        *next++ = ' ';
    }
    return (size_t)(next - text);
}

size_t write_numerals(uint8_t *text, const View *b, size_t at, size_t n, Notation notation)
{
    enum { LEAST_TOGETHER = 8 };
    uint8_t *next = text;

    if (n >= LEAST_TOGETHER && n <= SHORT_NUMERALS && are_shown_in_full(b->type, notation))
        return write_integers(text, b, at, n);
    for (size_t i = at; i < at + n; i++) {
        Number number = number_at(b, i);
        if (is_shown_in_full(&number, notation))
            next += write_integer(next, number.integer);
        else
            next += parts_length(write_numeral(next, &number, notation));
        *next++ = ' ';
    }
    return (size_t)(next - text);
}

size_t number_to_text(char text[NUMBER_TEXT_BYTES], const Cell *number, int digits)
{
    uint8_t numeral[NUMERAL_BYTES];
    Number value = number_of_cell(number);
    Number real = value;
    char *next = text;

    real.imaginary = 0;
    Parts parts = write_numeral(numeral, &real, (Notation){.precision = digits});
    if (value.imaginary != 0)
        parts = add_imaginary(numeral, parts, value.imaginary, (Notation){.precision = digits});
    for (int i = 0; i < parts_length(parts); i++) {
        if (numeral[i] == HIGH_MINUS)
            next = stpcpy(next, "¯");
        else
            *next++ = (char)numeral[i];
    }
    *next = '\0';
    return (size_t)(next - text);
}

static bool reads_back(double real, int digits)
{
    Decimal decimal = decimal_of_float(real, digits);
    return float_of_digits(decimal.digits, decimal.exponent - decimal.count + 1) == fabs(real);
}

int exact_digits(const Cell *number)
{
    Complex parts = cell_complex_of(number);
    int digits = DBL_DIG;

    while (!cell_is_integer(number) && digits < EXACT_DIGITS &&
           !(reads_back(creal(parts), digits) && reads_back(cimag(parts), digits)))
        digits++;
    return digits;
}
