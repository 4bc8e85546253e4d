/* literal.c: reading a number in APL's notation. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "format/decimal.h"
#include "format/number.h"
#include "value/view.h"

enum {
    HELD_DIGITS = 19,      /* These fit 64 bits. */
    DECISIVE_DIGITS = 780, /* Of any after these, it only matters whether they are all 0. */
    HUGE_EXPONENT = 1000000000,
};

typedef struct {
    const uint32_t *next, *end;
} Reader;

/* The digits of a literal without its exponent: about digits × 10*scale. */
typedef struct {
    uint64_t digits;
    int64_t scale;
    int count;     /* Of digits held, from the first that is not 0. */
    bool has_more; /* Some digit that is not 0 was not held. */
    bool is_whole;
} Mantissa;

static uint32_t peek(const Reader *reader, size_t ahead)
{
    return ahead < (size_t)(reader->end - reader->next) ? reader->next[ahead] : 0;
}

static bool is_digit(uint32_t code)
{
    return code - '0' < 10;
}

static bool accept(Reader *reader, uint32_t code)
{
    bool found = peek(reader, 0) == code;
    reader->next += found;
    return found;
}

static uint32_t lower_case(uint32_t letter)
{
    return letter | 0x20;
}

static void read_digits(Reader *reader, Mantissa *mantissa, bool after_point)
{
    for (; is_digit(peek(reader, 0)); reader->next++) {
        uint32_t digit = *reader->next - '0';
        if (mantissa->count < HELD_DIGITS) {
            mantissa->digits = mantissa->digits * 10 + digit;
            mantissa->count += mantissa->digits != 0;
            mantissa->scale -= after_point;
        } else {
            mantissa->has_more |= digit != 0;
            mantissa->scale += !after_point;
        }
        mantissa->is_whole &= !after_point || digit == 0;
    }
}

/* An E counts only when a whole number follows it. GNU APL's dumps have 1E+300. */
static bool read_exponent(Reader *reader, int64_t *exponent)
{
    bool negative = peek(reader, 1) == U'¯';
    bool has_sign = negative || peek(reader, 1) == '+';
    if (lower_case(peek(reader, 0)) != 'e' || !is_digit(peek(reader, 1 + has_sign)))
        return false;
    for (reader->next += 1 + has_sign; is_digit(peek(reader, 0)); reader->next++)
        if (*exponent < HUGE_EXPONENT)
            *exponent = *exponent * 10 + (*reader->next - '0');
    if (negative)
        *exponent = -*exponent;
    return true;
}

/* The value of a mantissa with more digits than are held; `scale` is that of the ones held. */
static double float_of_long_mantissa(Reader mantissa, int scale)
{
    char text[DECISIVE_DIGITS + 16];
    int n = 0;

    for (; mantissa.next < mantissa.end && n <= DECISIVE_DIGITS; mantissa.next++) {
        uint32_t code = *mantissa.next;
        if (is_digit(code) && (code != '0' || (n > 0 && n < DECISIVE_DIGITS)))
            text[n++] = (char)code;
    }
    snprintf(text + n, sizeof text - (size_t)n, "e%d", scale + HELD_DIGITS - n);
    return strtod(text, NULL);
}

/* An integer if it has no point or exponent, and fits; otherwise a float. A whole number with a
 * point stays an integer if a float would not show it in full. */
static Cell read_real(Engine *engine, Reader *reader)
{
    bool negative = accept(reader, U'¯');
    Reader digits = *reader;
    Mantissa mantissa = {.is_whole = true};
    int64_t scale = 0;

    if (!is_digit(peek(reader, peek(reader, 0) == '.')))
        return fail(engine, BAD_NUMBER, "a number has no digits");
    read_digits(reader, &mantissa, false);
    uint64_t whole = mantissa.scale ? UINT64_MAX : mantissa.digits;
    if (accept(reader, '.')) {
        read_digits(reader, &mantissa, true);
        mantissa.is_whole &= whole >= FLOAT_SAFE_INTEGER;
    }
    digits.end = reader->next;
    if (!read_exponent(reader, &scale) && mantissa.is_whole &&
        whole <= (uint64_t)INT64_MAX + negative)
        return cell_integer((int64_t)(negative ? -whole : whole));

    scale = (int64_t)fmax(-9999, fmin(9999, (double)(scale + mantissa.scale)));
    double real = mantissa.has_more ? float_of_long_mantissa(digits, (int)scale)
                                    : float_of_digits(mantissa.digits, (int)scale);
    if (isinf(real))
        return fail(engine, BAD_NUMBER, "a number is too large");
    return cell_float(negative ? 0 - real : real);
}

static bool is_hexadecimal(uint32_t code)
{
    return is_digit(code) || (lower_case(code) >= 'a' && lower_case(code) <= 'f');
}

/* The bits of a 64-bit integer. */
static Cell read_hexadecimal(Engine *engine, Reader *reader)
{
    const uint32_t *start = reader->next;
    uint64_t bits = 0;

    for (; is_hexadecimal(peek(reader, 0)); reader->next++) {
        uint32_t code = *reader->next;
        if (bits >> 60)
            return fail(engine, BAD_NUMBER, "a hexadecimal number has over 64 bits");
        bits = bits << 4 | (is_digit(code) ? code - '0' : lower_case(code) - 'a' + 10);
    }
    if (reader->next == start)
        return fail(engine, BAD_NUMBER, "no hexadecimal digit follows $");
    return cell_integer((int64_t)bits);
}

/* Exact at every right angle. */
static Complex direction_in_degrees(double angle)
{
    int quarters;
    double rest = remquo(angle, 90, &quarters) * (M_PI / 180);
    Complex direction = CMPLX(cos(rest), sin(rest));
    for (quarters &= 3; quarters > 0; quarters--)
        direction = CMPLX(0 - cimag(direction), creal(direction));
    return direction;
}

/* A real number, or two joined by J for a complex one, or by D or R for a magnitude and an angle.
 */
static Cell read_number(Engine *engine, Reader *reader)
{
    if (accept(reader, '$'))
        return read_hexadecimal(engine, reader);
    Cell first = read_real(engine, reader);
    uint32_t form = lower_case(peek(reader, 0));
    if (cell_failed(&first) || (form != 'j' && form != 'd' && form != 'r'))
        return first;

    reader->next++;
    Cell second = read_real(engine, reader);
    TRY(second);
    double x = cell_real_of(&first);
    double y = cell_real_of(&second);
    if (y == 0)
        return first;
    if (form == 'j')
        return cell_complex(engine, CMPLX(x, y));
    return cell_complex(engine, x * (form == 'd' ? direction_in_degrees(y) : cexp(CMPLX(0, y))));
}

Cell number_from_text(Engine *engine, const uint32_t *codes, size_t n, size_t *used)
{
    Reader reader = {codes, codes + n};
    uint32_t first = peek(&reader, 0);

    *used = 0;
    if (first != U'¯' && first != '$' && !is_digit(peek(&reader, first == '.')))
        return cell_none();
    Cell number = read_number(engine, &reader);
    *used = (size_t)(reader.next - codes);
    uint32_t after = peek(&reader, 0);
    if (cell_failed(&number) || (after != U'¯' && (after != '.' || !is_digit(peek(&reader, 1)))))
        return number;
    cell_drop(number);
    return fail(engine, BAD_NUMBER, "two numbers have no space between them");
}
