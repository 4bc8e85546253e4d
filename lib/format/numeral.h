/* numeral.h: one number as the display shows it. Every character, ¯ included, fits one byte. */
#pragma once

#include "format/decimal.h"
#include "value/view.h"

enum { HIGH_MINUS = U'¯', NUMERAL_BYTES = 64 };

/* The items of ⎕FC that have an effect. */
enum { FC_POINT, FC_COMMA, FC_FILL, FC_OVERFLOW, FC_MINUS = 5 };

static inline bool has_usual_signs(const Engine *engine)
{
    return engine->fc[FC_POINT] == '.' && engine->fc[FC_MINUS] == HIGH_MINUS;
}

/* A number of any kind, held with no allocation. */
typedef struct {
    bool is_integer;
    int64_t integer;
    double real, imaginary;
} Number;

/* The lengths of the parts of a numeral: ¯12, .5, E¯7 and J3.5. */
typedef struct {
    int whole, fraction, exponent, imaginary;
} Parts;

typedef struct {
    int precision;
    bool is_scaled; /* Even a number that needs no exponent gets one. */
    bool omits_e0;  /* But not if that exponent is 0. */

    /* Dyalog APL shows only integers of 32 bits in full whatever the precision, gives each part of
     * a complex number its own form, and has no error in its last digit. */
    bool as_dyalog;
} Notation;

static inline Number number_of_integer(int64_t integer)
{
    return (Number){true, integer, (double)integer, 0};
}

/* A whole float that may be standing for an integer is one, so that storage does not show. */
static inline Number number_of_float(double real)
{
    if (__builtin_fabs(real) < (double)FLOAT_SAFE_INTEGER && real == (double)(int64_t)real)
        return number_of_integer((int64_t)real);
    return (Number){false, 0, real, 0};
}

static inline Number number_of_complex(Complex z)
{
    return cimag(z) == 0 ? number_of_float(creal(z)) : (Number){false, 0, creal(z), cimag(z)};
}

static inline Number number_of_cell(const Cell *number)
{
    if (cell_is_integer(number))
        return number_of_integer(cell_integer_of(number));
    return number_of_complex(cell_complex_of(number));
}

/* Item i, which is a number. */
static ALWAYS_INLINE Number number_at(const View *b, size_t i)
{
    if (type_is_integer(b->type))
        return number_of_integer(view_integer(b, i));
    if (b->type == RPT_FLOAT64)
        return number_of_float(view_real(b, i));
    if (b->type == RPT_COMPLEX)
        return number_of_complex(((const Complex *)b->ravel)[i]);
    return number_of_cell(&view_cells(b)[i]);
}

static inline int parts_length(Parts parts)
{
    return parts.whole + parts.fraction + parts.exponent + parts.imaginary;
}

/* Returns the length. */
static inline int write_integer(uint8_t *text, int64_t integer)
{
    int count = count_digits(magnitude_of(integer));
    *text = HIGH_MINUS; /* The digits overwrite it unless the number is negative. */
    write_digits(text + (integer < 0), magnitude_of(integer), count);
    return count + (integer < 0);
}

/* Whether a number is an integer whose every digit is shown. */
static inline bool is_shown_in_full(const Number *number, Notation notation)
{
    if (!number->is_integer || notation.is_scaled)
        return false;
    return !notation.as_dyalog || number->integer == (int32_t)number->integer ||
           notation.precision == EXACT_DIGITS ||
           magnitude_of(number->integer) < powers_of_ten[notation.precision];
}

/* Whether that is so of every item that a type can hold. */
static inline bool are_shown_in_full(RavelType type, Notation notation)
{
    return !notation.is_scaled && type <= (notation.as_dyalog ? RPT_INT32 : RPT_INT64);
}

/* Whether a part is too large or too small to show without an exponent. */
bool needs_scaling(const Number *number, Notation notation);

/* Leaves out a part of a complex number that is lost beside the other. */
Parts write_numeral(uint8_t text[NUMERAL_BYTES], const Number *number, Notation notation);

static inline void fill_codes(uint32_t *codes, uint32_t code, size_t n)
{
    for (size_t i = 0; i < n; i++)
        codes[i] = code;
}

/* Copies a numeral into a line, with the point and the minus that ⎕FC gives. */
static inline void copy_numeral(const Engine *engine, uint32_t *codes, const uint8_t *text,
                                size_t n)
{
    for (size_t i = 0; i < n; i++) {
        codes[i] = text[i];
        if (text[i] == '.')
            codes[i] = engine->fc[FC_POINT];
        if (text[i] == HIGH_MINUS)
            codes[i] = engine->fc[FC_MINUS];
    }
}

/* Writes items at..at+n-1 of a numeric view, each with a blank after it, and returns the length.
 * Each needs NUMERAL_BYTES of room. */
size_t write_numerals(uint8_t *text, const View *b, size_t at, size_t n, Notation notation);
