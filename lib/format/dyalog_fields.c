/* dyalog_fields.c: A⍕B as Dyalog APL has it. The pairs of width and precision are those of
 * specification.c, but a field is never widened, a fraction starts with 0, a number that does not
 * fit shows as stars, and digits past those that a float holds show as underscores. */
#include <float.h>
#include <math.h>

#include "format/fields.h"
#include "format/format.h"
#include "format/numeral.h"
#include "value/argument.h"

enum {
    LARGEST_FIELD = 1 << 24,
    KNOWN_DIGITS = 16,
    EXPONENT_ROOM = 3, /* A field of a given width keeps this much for E and the exponent. */
};

typedef struct {
    size_t width;    /* 0 asks for as much as is needed, and a blank. */
    int precision;   /* Digits after the point or, if negative, in all before an exponent. */
    size_t mantissa; /* The longest of each. */
    size_t exponent;
} Field;

/* A number that has been rounded for its field. */
typedef struct {
    Decimal decimal;
    int units;  /* The power of ten of the digit before the point. */
    int places; /* After the point. */
    int known;  /* Significant digits that are not shown as underscores. */
} Figure;

/* Keeps n significant digits, which may be none, rounding halves away from zero. */
static Decimal rounded(Decimal decimal, int n)
{
    if (n >= decimal.count)
        return decimal;
    if (n < 0)
        return decimal_of_integer(0, 1);
    uint64_t unit = powers_of_ten[decimal.count - n];
    int64_t kept = (int64_t)((decimal.digits + unit / 2) / unit);
    Decimal z = decimal_of_integer(decimal.negative ? -kept : kept, INTEGER_DIGITS);
    if (kept)
        z.exponent += decimal.exponent + 1 - n;
    return z;
}

static int digits_shown(const Decimal *decimal, int precision)
{
    return precision < 0 ? -precision : decimal->exponent + 1 + precision;
}

/* Rounds a float to so many places by one multiplication, if its error cannot matter: the digits
 * are few, and what is cut off is not nearly a half. */
static bool round_quickly(double real, int places, Decimal *decimal)
{
    if (places < 0 || places > DBL_DIG)
        return false;
    double scaled = fabs(real) * (double)powers_of_ten[places];
    if (scaled < 1 || scaled > 1e11)
        return false;
    uint64_t digits = (uint64_t)(int64_t)(scaled + 0.5);
    int count = count_digits(digits);

    *decimal = (Decimal){digits, (int16_t)count, (int16_t)(count - 1 - places), real < 0};
    return fabs(scaled - (double)(int64_t)digits) < 0.499;
}

/* A float is first taken to the 15 digits that always survive, so that 1.005 is a half. */
static Figure figure_of(const View *b, size_t i, int precision)
{
    Number number = number_at(b, i);
    Decimal decimal;

    if (round_quickly(number.real, precision, &decimal))
        return (Figure){decimal, 0, precision, KNOWN_DIGITS};
    decimal = number.is_integer ? decimal_of_integer(number.integer, INTEGER_DIGITS)
                                : decimal_of_float(number.real, DBL_DIG);

    if (!number.is_integer && digits_shown(&decimal, precision) >= DBL_DIG)
        decimal = decimal_correctly_rounded(number.real, KNOWN_DIGITS);
    decimal = rounded(decimal, digits_shown(&decimal, precision));
    int known = decimal.digits ? (int)max_size(decimal.count, KNOWN_DIGITS) : INT32_MAX;
    if (precision < 0)
        return (Figure){decimal, decimal.exponent, -precision - 1, known};
    return (Figure){decimal, 0, precision, known};
}

/* The power of ten of the first digit that is written. */
static int first_power(const Figure *figure)
{
    return figure->decimal.exponent > figure->units ? figure->decimal.exponent : figure->units;
}

static size_t mantissa_length(const Figure *figure)
{
    return figure->decimal.negative + (size_t)(first_power(figure) - figure->units + 1) +
           (figure->places > 0) + (size_t)figure->places;
}

static void write_mantissa(uint8_t *text, const Figure *figure)
{
    const Decimal *decimal = &figure->decimal;
    uint8_t digits[INTEGER_DIGITS];

    write_digits(digits, decimal->digits, decimal->count);
    if (decimal->negative)
        *text++ = HIGH_MINUS;
    for (int power = first_power(figure); power >= figure->units - figure->places; power--) {
        int i = decimal->exponent - power;
        if (power == figure->units - 1)
            *text++ = '.';
        if (i >= figure->known)
            *text++ = '_';
        else
            *text++ = i >= 0 && i < decimal->count ? digits[i] : '0';
    }
}

/* A is a precision, a width and a precision, or such a pair for each column. */
static Cell read_field(Engine *engine, const View *a, size_t column, Field *field)
{
    size_t at = a->count > 2 ? 2 * column : 0;
    int64_t width = a->count > 1 ? view_integer(a, at) : 0;
    int64_t precision = view_integer(a, a->count > 1 ? at + 1 : at);

    if (width < 0)
        return fail(engine, DOMAIN_ERROR, "the width of a field cannot be negative");
    if (width > LARGEST_FIELD || magnitude_of(precision) > LARGEST_FIELD)
        return fail(engine, DOMAIN_ERROR, "a width or precision is too large");
    *field = (Field){(size_t)width, (int)precision};
    if (width && precision < 0)
        field->exponent = EXPONENT_ROOM;
    return cell_none();
}

/* Finds the room that a column needs, where its field does not settle that. */
static Cell measure_column(Engine *engine, Field *field, const View *b, size_t column)
{
    if (field->width && field->precision >= 0)
        return cell_none();
    for (size_t i = column; i < b->count; i += view_columns(b)) {
        Figure figure = figure_of(b, i, field->precision);
        uint8_t text[NUMERAL_BYTES];
        field->mantissa = max_size(field->mantissa, mantissa_length(&figure));
        if (field->precision < 0)
            field->exponent = max_size(field->exponent, 1 + write_integer(text, figure.units));
        TRY(check_interrupt(engine));
    }
    if (field->width == 0)
        field->width = 1 + field->mantissa + field->exponent;
    return cell_none();
}

/* Writes item i on a field of blanks. */
static void write_item(uint8_t *text, const Field *field, const View *b, size_t i)
{
    Figure figure = figure_of(b, i, field->precision);
    size_t length = mantissa_length(&figure) + field->exponent;

    if (length > field->width) {
        memset(text, '*', field->width);
        return;
    }
    write_mantissa(text + field->width - length, &figure);
    if (field->precision < 0) {
        uint8_t *exponent = text + field->width - field->exponent;
        *exponent = 'E';
        write_integer(exponent + 1, figure.units);
    }
}

static Cell format_fields(Engine *engine, const View *a, const View *b)
{
    size_t columns = view_columns(b);
    size_t width = 0;

    if (a->count != 1 && a->count != 2 && a->count != 2 * columns)
        return fail(engine, LENGTH_ERROR, "%zu numbers cannot give the format of %zu columns",
                    a->count, columns);
    SCRATCH Field *fields = memory_new(engine, columns, sizeof *fields);
    if (!fields)
        return out_of_memory(engine);
    for (size_t x = 0; x < columns; x++) {
        TRY(read_field(engine, a, x, &fields[x]));
        TRY(measure_column(engine, &fields[x], b, x));
        width += fields[x].width;
    }

    OWNED Cell z = lines_for(engine, RPT_UNICODE8, b, width);
    TRY(z);
    uint8_t *text = ravel_to_fill(&z);
    memset(text, ' ', cell_view(&z).count);
    for (size_t start = 0; start < b->count; start += columns)
        for (size_t x = 0; x < columns; x++) {
            write_item(text, &fields[x], b, start + x);
            text += fields[x].width;
            TRY(check_interrupt(engine));
        }
    return cell_move(&z);
}

static bool has_complex(const View *b)
{
    for (size_t i = 0; b->type == RPT_COMPLEX && i < b->count; i++)
        if (number_at(b, i).imaginary != 0)
            return true;
    return false;
}

Cell dyalog_format_by(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = as_integers(engine, left);
    OWNED Cell b = as_numbers(engine, right);
    TRY(a);
    TRY(b);
    View control = cell_view(&a);
    View items = cell_view(&b);

    TRY(check_format_rank(engine, &control));
    if (has_complex(&items))
        return fail(engine, DOMAIN_ERROR, "only real numbers can be formatted in fields");
    return format_fields(engine, &control, &items);
}
