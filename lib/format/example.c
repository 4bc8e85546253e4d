/* example.c: A⍕B where A is a picture of each column, such as '$5,551.50CR'.
 *
 * Each digit of the picture is the place of a digit, and may also ask for something:
 *   0  zeros up to here              5  nothing
 *   1  decorate if negative          6  the field ends after the next character
 *   2  decorate if not negative      7  an exponent follows the next character
 *   3  decorate always               8  fill with ⎕FC[3]
 *   4  leave this side's decorator   9  zeros up to here, unless this side is zero
 * With 1, 2 or 3 the left decorator moves up against the number; without, the right one does. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "format/fields.h"
#include "format/item.h"
#include "format/numeral.h"

#define ASKS(digit) (1u << (digit))
enum { DECORATES = ASKS(1) | ASKS(2) | ASKS(3) };

/* Some characters of the picture. Bit d of `asks` is set if the digit d is among them. */
typedef struct {
    const uint32_t *codes;
    size_t length, digits;
    unsigned asks;
} Span;

/* The picture of one column. A decorator is the text on either side of the digits: in '$5.50CR'
 * they are $ and CR. The symbol and the sign come before an exponent. */
typedef struct {
    Span left, whole, point, fraction, symbol, sign, exponent, right;
    size_t width;
} Field;

typedef struct {
    const uint32_t *next, *end;
} Picture;

/* Some digits of a number. */
typedef struct {
    const char *text;
    size_t count;
} Digits;

static bool is_digit(const Picture *picture, size_t ahead)
{
    return ahead < (size_t)(picture->end - picture->next) && picture->next[ahead] - '0' < 10;
}

/* Whether this mark comes next, with a digit after it. */
static bool at_mark(const Picture *picture, uint32_t mark)
{
    return is_digit(picture, 1) && *picture->next == mark;
}

/* A comma just before the first digit is one of the number's, which shows only between digits. */
static bool starts_number(const Picture *picture)
{
    return is_digit(picture, 0) || at_mark(picture, '.') || at_mark(picture, ',');
}

static Span take(Picture *picture, size_t n)
{
    Span span = {picture->next, .length = min_size(n, (size_t)(picture->end - picture->next))};
    picture->next += span.length;
    return span;
}

static Span take_decorator(Picture *picture)
{
    Picture rest = *picture;
    while (rest.next < rest.end && !starts_number(&rest))
        rest.next++;
    return take(picture, (size_t)(rest.next - picture->next));
}

static Span take_digits(Picture *picture)
{
    Span span = {.codes = picture->next};

    while (is_digit(picture, 0) || (at_mark(picture, ',') && !(span.asks & ASKS(6)))) {
        uint32_t code = *picture->next++;
        span.length++;
        if (code != ',') {
            span.digits++;
            span.asks |= ASKS(code - '0');
        }
    }
    return span;
}

/* The right decorator ends with a blank, or takes all that is left if no field follows. */
static Span take_right_decorator(Picture *picture, bool is_one_character)
{
    size_t n = 0;
    size_t left = (size_t)(picture->end - picture->next);
    while (!is_one_character && n < left && picture->next[n] != ' ')
        n++;
    Span span = take(picture, n + 1);
    Picture rest = *picture;
    take_decorator(&rest);
    if (rest.next == rest.end)
        span.length += take(picture, SIZE_MAX).length;
    return span;
}

static Field take_field(Picture *picture)
{
    Field field = {.left = take_decorator(picture)};

    field.whole = take_digits(picture);
    field.point = take(picture, at_mark(picture, '.') && !(field.whole.asks & ASKS(6)));
    if (field.point.length)
        field.fraction = take_digits(picture);
    if ((field.whole.asks | field.fraction.asks) & ASKS(7)) {
        field.symbol = take(picture, 1);
        field.sign = take_decorator(picture);
        field.exponent = take_digits(picture);
    }
    unsigned asks = field.whole.asks | field.fraction.asks | field.exponent.asks;
    field.right = take_right_decorator(picture, asks & ASKS(6));
    field.width = (size_t)(picture->next - field.left.codes);
    return field;
}

/* What the digits ask of the decorator that is next to `near`. */
static unsigned decoration(const Span *near, const Span *far)
{
    if (near->asks & ASKS(4))
        return 0;
    return (near->asks & DECORATES ? near : far)->asks & DECORATES;
}

/* Writes a decorator, or blanks if the digits ask for it only with the other sign. */
static void put_span(uint32_t *codes, const Span *span, unsigned asks, bool negative)
{
    bool is_shown = asks & ASKS(1) ? negative : !(negative && asks & ASKS(2));

    for (size_t i = 0; i < span->length; i++)
        codes[i] = is_shown ? span->codes[i] : ' ';
}

static uint32_t padding_of(const Engine *engine, const Span *span)
{
    return span->asks & ASKS(8) ? engine->fc[FC_FILL] : ' ';
}

/* Writes digits outwards from the point, leftwards if step is -1, and returns the places used. */
static size_t put_digits(const Engine *engine, uint32_t *codes, const Span *span, Digits digits,
                         int step)
{
    size_t used = 0;
    size_t filled = 0;

    for (size_t i = 0, taken = 0; i < span->length; i++) {
        size_t x = step > 0 ? i : span->length - 1 - i;
        uint32_t place = span->codes[x];
        if (place == ',') {
            codes[x] = engine->fc[FC_COMMA];
            continue;
        }
        bool has_digit = taken < digits.count;
        size_t next_digit = step > 0 ? taken : digits.count - 1 - taken;
        codes[x] = has_digit ? digits.text[next_digit] : '0';
        taken++;
        if (has_digit || place == '0' || (place == '9' && digits.count))
            used = i + 1;
        if (place == '8')
            filled = i + 1;
    }
    for (size_t i = used; i < span->length; i++)
        codes[step > 0 ? i : span->length - 1 - i] = padding_of(engine, span);
    return max_size(used, filled);
}

/* Writes a decorator and the whole number after it, and returns the places left unused. */
static size_t put_whole(const Engine *engine, uint32_t *codes, const Span *left, const Span *whole,
                        Digits digits, unsigned asks, bool negative)
{
    size_t unused = whole->length;
    if (whole->asks & ASKS(9) && (digits.count == 0 || *digits.text == '0'))
        fill_codes(codes + left->length, padding_of(engine, whole), unused);
    else
        unused -= put_digits(engine, codes + left->length, whole, digits, -1);
    size_t indent = asks ? unused : 0;
    fill_codes(codes, padding_of(engine, whole), indent);
    put_span(codes + indent, left, asks, negative);
    return unused;
}

/* Writes the exponent's part of a field, without its unused places. False if it does not fit. */
static bool put_exponent(const Engine *engine, uint32_t *codes, const Field *field, int exponent)
{
    char text[8];
    Digits digits = {text, (size_t)snprintf(text, sizeof text, "%d", abs(exponent))};
    size_t length = field->sign.length + field->exponent.length;

    *codes++ = *field->symbol.codes;
    size_t unused = put_whole(engine, codes, &field->sign, &field->exponent, digits,
                              (field->exponent.asks & DECORATES) | ASKS(3), exponent < 0);
    for (size_t i = 0; i < length; i++)
        codes[i] = i + unused < length ? codes[i + unused] : ' ';
    return digits.count <= field->exponent.digits;
}

/* Writes a number on a field of blanks, using `text` for its digits. False if it does not fit. */
static bool put_number(const Engine *engine, uint32_t *codes, const Field *field, Number number,
                       char *text)
{
    bool scaled = field->symbol.length > 0;
    bool negative = number.real < 0;
    int places = (int)field->fraction.digits;

    if (number.is_integer && !scaled)
        text[write_integer((uint8_t *)text, number.integer)] = '\0';
    else
        sprintf(text, scaled ? "%.*e" : "%.*f", places, number.real);
    text += strcspn(text, "0123456789");
    Digits whole = {text, strspn(text, "0123456789")};
    const char *end = strchrnul(text, 'e');
    size_t decimals = text + whole.count < end ? (size_t)places : 0;
    Digits fraction = {end - decimals, decimals};
    while (fraction.count && fraction.text[fraction.count - 1] == '0')
        fraction.count--;
    if (*text == '0' && places)
        whole.count = 0;

    put_whole(engine, codes, &field->left, &field->whole, whole,
              decoration(&field->whole, &field->fraction), negative);
    uint32_t *right = codes + field->width - field->right.length;
    codes += field->left.length + field->whole.length;
    size_t used = put_digits(engine, codes + 1, &field->fraction, fraction, 1);
    if (used)
        *codes = codes[1] == engine->fc[FC_FILL] ? codes[1] : engine->fc[FC_POINT];
    codes += used + (used > 0);
    unsigned asks = decoration(&field->fraction, &field->whole);
    put_span(asks || scaled ? right : codes, &field->right, asks, negative);
    return whole.count <= field->whole.digits &&
           (!scaled || put_exponent(engine, codes, field, atoi(end + 1)));
}

/* Fills the result with one field after another, going round them as often as need be. */
static Cell put_items(Engine *engine, uint32_t *codes, const Field *fields, size_t count,
                      const View *b, char *text)
{
    for (size_t i = 0; i < b->count; i++) {
        const Field *field = &fields[i % count];
        TRY(check_interrupt(engine));
        if (!is_number_at(b, i) || number_at(b, i).imaginary != 0)
            return fail(engine, DOMAIN_ERROR, "only real numbers can be formatted by example");
        fill_codes(codes, ' ', field->width);
        if (!put_number(engine, codes, field, number_at(b, i), text)) {
            if (engine->fc[FC_OVERFLOW] == '0')
                return fail(engine, DOMAIN_ERROR, "an item does not fit the field of column %zu",
                            i % view_columns(b) + (size_t)engine->io);
            fill_codes(codes, engine->fc[FC_OVERFLOW], field->width);
        }
        codes += field->width;
    }
    return cell_none();
}

Cell format_by_example(Engine *engine, const View *a, const View *b)
{
    SCRATCH uint32_t *codes = memory_new(engine, a->count + 1, sizeof *codes);
    SCRATCH char *text = memory_new(engine, a->count + DBL_MAX_10_EXP + NUMERAL_BYTES, 1);
    SCRATCH Field *fields = NULL;
    size_t count = 0;
    size_t columns = view_columns(b);
    size_t width = a->count;

    if (!codes || !text || a->count > INT32_MAX)
        return out_of_memory(engine);
    ravel_copy(engine, codes, RPT_UNICODE32, 0, a, 0, a->count);
    for (Picture picture = {codes, codes + a->count}; picture.next < picture.end; count++) {
        if (!memory_reserve(engine, &fields, count + 1, sizeof *fields))
            return out_of_memory(engine);
        fields[count] = take_field(&picture);
        if (fields[count].whole.digits + fields[count].fraction.digits == 0)
            return fail(engine, DOMAIN_ERROR, "the example has no digits");
    }
    if (columns == 0 || (count != 1 && count != columns))
        return fail(engine, LENGTH_ERROR, "the example has %zu fields for %zu columns", count,
                    columns);
    if (__builtin_mul_overflow(width, columns / count, &width))
        return out_of_memory(engine);

    OWNED Cell z = lines_for(engine, RPT_UNICODE32, b, width);
    TRY(z);
    TRY(put_items(engine, ravel_to_fill(&z), fields, count, b, text));
    return array_narrowed(engine, cell_move(&z));
}
