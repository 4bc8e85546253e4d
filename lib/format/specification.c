/* specification.c: A⍕B where A gives each column a width and a precision. */
#include <math.h>

#include "format/expansion.h"
#include "format/fields.h"
#include "format/item.h"
#include "format/numeral.h"
#include "format/plain_field.h"
#include "kernel/numeric.h"

enum { LARGEST_PRECISION = 1 << 24 };

typedef struct {
    size_t width;  /* 0 asks for as much as is needed. */
    int precision; /* Digits after the point or, if negative, in all before an exponent. */
    size_t mantissa, exponent, imaginary, text; /* The longest of each. */
    size_t room; /* The width, and a blank before it if one is needed. */
} Field;

/* A place in the result. With no ravel it only counts. */
typedef struct {
    void *ravel;
    RavelType type;
    size_t at;
} Pen;

static void put(Pen *pen, uint32_t code)
{
    if (pen->ravel)
        ravel_store_integer(pen->ravel, pen->type, pen->at, code);
    pen->at++;
}

/* Writes the digits for the powers of ten from high down to low. */
static void put_digits(Pen *pen, const Expansion *z, int high, int low)
{
    if (!pen->ravel) {
        pen->at += high < low ? 0 : (size_t)(high - low + 1);
        return;
    }
    for (int i = z->top - high; i <= z->top - low; i++)
        put(pen, i >= 0 && i < z->count ? z->digits[i] : '0');
}

static void put_mantissa(Pen *pen, const Expansion *z, int precision)
{
    int units = precision < 0 ? z->top : 0;
    int places = precision < 0 ? -precision - 1 : precision;

    if (z->negative)
        put(pen, HIGH_MINUS);
    put_digits(pen, z, z->top, units);
    if (places > 0)
        put(pen, '.');
    put_digits(pen, z, units - 1, units - places);
}

static void put_exponent(Pen *pen, const Expansion *z, int precision)
{
    uint8_t text[8] = "E";
    for (int i = 0, n = precision < 0 ? 1 + write_integer(text + 1, z->top) : 0; i < n; i++)
        put(pen, text[i]);
}

static void put_imaginary(Pen *pen, const Number *number, int precision)
{
    if (number->imaginary == 0)
        return;
    Number part = number_of_float(number->imaginary);
    Expansion z;
    expand_number(&z, &part, precision);
    put(pen, 'J');
    put_mantissa(pen, &z, precision);
    put_exponent(pen, &z, precision);
}

/* Rounds the real part of item i into z, and gives the lengths that it will take. */
static Parts prepare_number(Expansion *z, Number *number, const View *b, size_t i, int precision)
{
    Pen mantissa = {0}, exponent = {0}, imaginary = {0};

    *number = number_at(b, i);
    Number real = number->imaginary == 0 ? *number : number_of_float(number->real);
    expand_number(z, &real, precision);
    put_mantissa(&mantissa, z, precision);
    put_exponent(&exponent, z, precision);
    put_imaginary(&imaginary, number, precision);
    return (Parts){(int)mantissa.at, 0, (int)exponent.at, (int)imaginary.at};
}

/* Item i, which is not a number, as an array. */
static View text_at(const View *b, size_t i)
{
    if (b->type == RPT_CELLS)
        return cell_view(&view_cells(b)[i]);
    return (View){b->type, 0, 1, NULL, view_at(b, i)};
}

static Cell measure_item(Engine *engine, Field *field, RavelType *type, const View *b, size_t i)
{
    if (is_number_at(b, i)) {
        Expansion z;
        Number number;
        Parts parts = prepare_number(&z, &number, b, i, field->precision);
        field->mantissa = max_size(field->mantissa, (size_t)parts.whole);
        field->exponent = max_size(field->exponent, (size_t)parts.exponent);
        field->imaginary = max_size(field->imaginary, (size_t)parts.imaginary);
        return check_interrupt(engine);
    }
    View text = text_at(b, i);
    if (text.count && !is_text(&text))
        return fail(engine, DOMAIN_ERROR, "each item to format must be a number or text");
    if (text.count)
        *type = type_wider(*type, text.type == RPT_CELLS ? RPT_UNICODE32 : text.type);
    field->text = max_size(field->text, text.count);
    return check_interrupt(engine);
}

/* What fills a field that is too narrow: ⎕FC[4], or stars while that is 0. */
static uint32_t overflow_mark(const Engine *engine)
{
    return engine->fc[FC_OVERFLOW] == '0' ? '*' : engine->fc[FC_OVERFLOW];
}

/* Settles the widths. A field of numbers with exponents grows to fit them, and one that an item
 * fills is set off from the one before it. */
static void fit_field(Field *field, size_t column)
{
    size_t needed = max_size(field->mantissa + field->exponent, field->text);

    if (field->width == 0)
        field->width = needed + 1;
    if (field->precision < 0)
        field->width = max_size(field->width, needed);
    field->room = field->width + (column > 0 && needed >= field->width);
}

static void put_overflow(const Engine *engine, Pen pen, const Field *field)
{
    pen.at -= field->width;
    for (size_t i = 0; i < field->width; i++)
        put(&pen, overflow_mark(engine));
}

/* The pen is at the right end of the field, on blanks. */
static void put_item(const Engine *engine, Pen pen, const Field *field, const View *b, size_t i)
{
    if (!is_number_at(b, i)) {
        View text = text_at(b, i);
        if (text.count > field->width) {
            put_overflow(engine, pen, field);
            return;
        }
        pen.at -= field->mantissa ? text.count : min_size(field->text, field->width);
        for (size_t k = 0; k < text.count; k++)
            put(&pen, character_at(&text, k));
        return;
    }
    Expansion z;
    Number number;
    size_t length =
        (size_t)prepare_number(&z, &number, b, i, field->precision).whole + field->exponent;
    if (length > field->width) {
        put_overflow(engine, pen, field);
        return;
    }
    pen.at -= length;
    put_mantissa(&pen, &z, field->precision);
    size_t end = pen.at + field->exponent;
    put_exponent(&pen, &z, field->precision);
    pen.at = end;
    put_imaginary(&pen, &number, field->precision);
}

/* The pen is at the right end of the field's room. */
static void put_any_item(const Engine *engine, Pen pen, const Field *field, const View *b, size_t i)
{
    bool is_plain = pen.type == RPT_UNICODE8 && type_is_real(b->type);

    pen.at -= field->imaginary;
    if (!is_plain || pen.at < PLAIN_FIELD_REACH ||
        !put_plainly((uint8_t *)pen.ravel + pen.at, field->width, field->precision,
                     number_at(b, i)))
        put_item(engine, pen, field, b, i);
}

/* Whether the kernel for short numerals can write the items. */
static bool has_short_numerals(Pen pen, const Field *fields, const View *b)
{
    for (size_t x = 1; x < view_columns(b); x++)
        if (fields[x].precision != fields->precision)
            return false;
    return pen.type == RPT_UNICODE8 && type_is_real(b->type) && fields->precision >= 0 &&
           fields->precision <= MOST_SHORT_PLACES;
}

/* Fills the lines, which start blank. It goes from their end back, so that the blanks which are
 * written before a number can do no harm. */
static Cell put_items(Engine *engine, Pen pen, const Field *fields, const View *b)
{
    _Alignas(64) uint64_t words[SHORT_NUMERALS];
    const bool are_short = has_short_numerals(pen, fields, b);
    const Field *end = fields + view_columns(b);
    const Field *field = fields;

    for (size_t left = b->count, n; left > 0; left -= n) {
        TRY(check_interrupt(engine));
        n = are_short ? min_size(left, SHORT_NUMERALS) : 1;
        if (are_short)
            write_short_numerals(words, b, left - n, n, fields->precision);
        for (size_t i = n; i--;) {
            field = (field == fields ? end : field) - 1;
            uint64_t word = are_short ? words[i] : 0;
            if (LIKELY(word && pen.at >= sizeof word && short_numeral_length(word) <= field->width))
                memcpy((uint8_t *)pen.ravel + pen.at - sizeof word, &word, sizeof word);
            else
                put_any_item(engine, pen, field, b, left - n + i);
            pen.at -= field->room + field->imaginary;
        }
    }
    return cell_none();
}

/* The positions of the least and the greatest item in a column of real numbers. */
static ALWAYS_INLINE void find_extremes(View b, RavelType type, size_t column, size_t extremes[2])
{
    size_t columns = view_columns(&b);

    b.type = type;
    extremes[0] = extremes[1] = column;
    double low = view_real(&b, column), high = low;
    for (size_t i = column + columns; i < b.count; i += columns) {
        double item = view_real(&b, i);
        if (item < low) {
            low = item;
            extremes[0] = i;
        } else if (item > high) {
            high = item;
            extremes[1] = i;
        }
    }
}

/* With no exponents, the longest number of a column is its least or its greatest. That is judged
 * in floats, so it is no use for integers that floats cannot tell apart. */
static Cell measure_column(Engine *engine, Field *field, RavelType *type, const View *b, size_t x)
{
    size_t extremes[2];

    if (field->precision >= 0 && type_is_real(b->type) && b->count > 2 * view_columns(b)) {
        if (b->type == RPT_FLOAT64)
            find_extremes(*b, RPT_FLOAT64, x, extremes);
        else if (b->type == RPT_INT16)
            find_extremes(*b, RPT_INT16, x, extremes);
        else if (b->type == RPT_INT32)
            find_extremes(*b, RPT_INT32, x, extremes);
        else
            find_extremes(*b, b->type, x, extremes);
        if (fmax(-view_real(b, extremes[0]), view_real(b, extremes[1])) < 0x1p53) {
            TRY(measure_item(engine, field, type, b, extremes[0]));
            return measure_item(engine, field, type, b, extremes[1]);
        }
    }
    for (size_t i = x; i < b->count; i += view_columns(b))
        TRY(measure_item(engine, field, type, b, i));
    return cell_none();
}

/* A is a precision, a width and a precision, or such a pair for each column. */
static Cell read_field(Engine *engine, const View *a, size_t column, Field *field)
{
    size_t at = a->count > 2 ? 2 * column : 0;
    int64_t width = a->count > 1 ? view_integer(a, at++) : 0, precision = view_integer(a, at);

    if (width < 0)
        return fail(engine, DOMAIN_ERROR, "the width of a field cannot be negative");
    if (width > INT32_MAX || magnitude_of(precision) > LARGEST_PRECISION)
        return fail(engine, DOMAIN_ERROR, "a width or precision is too large");
    *field = (Field){(size_t)width, .precision = (int)precision};
    return cell_none();
}

/* With no items to measure, there are only the widths asked for. */
static Cell format_empty(Engine *engine, const View *a, const View *b)
{
    size_t width = 0;
    Field field;

    for (size_t column = 0; column < (a->count + 1) / 2; column++) {
        TRY(read_field(engine, a, column, &field));
        width += field.width;
    }
    if (a->count == 2 && __builtin_mul_overflow(width, view_columns(b), &width))
        return out_of_memory(engine);
    return lines_for(engine, RPT_UNICODE8, b, width);
}

/* The most characters that any real item of b can take, apart from a point and what follows it;
 * SIZE_MAX if that is not known. */
static size_t longest_whole_part(const View *b)
{
    if (type_is_integer(b->type)) {
        Range range = view_range(b);
        return max_size(count_digits(magnitude_of(range.low)) + (range.low < 0),
                        count_digits(magnitude_of(range.high)) + (range.high < 0));
    }
    double largest =
        b->type == RPT_FLOAT64 ? numeric_kernels()->largest(b->ravel, b->count) : INFINITY;
    return largest < 1e18 ? (size_t)count_digits((uint64_t)largest + 1) + 1 : SIZE_MAX;
}

/* Whether every item leaves a blank in the field, which then need not be measured. */
static bool is_roomy(const Field *field, size_t whole_part)
{
    size_t fraction = field->precision > 0 ? 1 + (size_t)field->precision : 0;
    return field->precision >= 0 && field->width > fraction && field->width - fraction > whole_part;
}

/* The lines for fields that have been fitted. */
static Cell write_fields(Engine *engine, RavelType type, const Field *fields, const View *b)
{
    size_t width = 0;

    for (size_t x = 0; x < view_columns(b); x++)
        width += fields[x].room + fields[x].imaginary;
    OWNED Cell z = lines_for(engine, type, b, width);
    TRY(z);
    Pen pen = {ravel_to_fill(&z), type, cell_view(&z).count};
    Cell blank = cell_character(' ');
    ravel_fill(pen.ravel, type, 0, &blank, pen.at);
    TRY(put_items(engine, pen, fields, b));
    return array_done(engine, cell_move(&z));
}

Cell format_by_specification(Engine *engine, const View *a, const View *b)
{
    size_t columns = view_columns(b);
    RavelType type = type_of_character(engine->fc[FC_OVERFLOW]);

    if (a->count != 1 && a->count != 2 && a->count != 2 * columns)
        return fail(engine, LENGTH_ERROR, "%zu numbers cannot give the format of %zu columns",
                    a->count, columns);
    if (b->count == 0)
        return format_empty(engine, a, b);
    SCRATCH Field *fields = memory_new(engine, columns, sizeof *fields);
    if (!fields)
        return out_of_memory(engine);
    size_t whole_part = longest_whole_part(b);
    for (size_t x = 0; x < columns; x++) {
        TRY(read_field(engine, a, x, &fields[x]));
        if (!is_roomy(&fields[x], whole_part))
            TRY(measure_column(engine, &fields[x], &type, b, x));
        fit_field(&fields[x], x);
    }
    return write_fields(engine, type, fields, b);
}

Cell format_integer_columns(Engine *engine, const View *b)
{
    RavelType type = RPT_UNICODE8;
    SCRATCH Field *fields = memory_zeroed(engine, view_columns(b), sizeof *fields);

    if (!fields)
        return out_of_memory(engine);
    for (size_t x = 0; x < view_columns(b); x++) {
        TRY(measure_column(engine, &fields[x], &type, b, x));
        fields[x].width = fields[x].mantissa;
        fit_field(&fields[x], x);
    }
    return write_fields(engine, type, fields, b);
}
