/* atoms.h: the numbers and strings of data files, which spell numbers as C does: -1.5e3. */
#pragma once

#include "format/decimal.h"
#include "format/number.h"
#include "value/array.h"

static inline bool is_ascii_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Nearly every number in a file is plain: an optional minus, digits, and perhaps a point and more
 * digits, few enough to be added up in 64 bits as they are read. */
typedef struct {
    const char *end; /* Just after it. */
    uint64_t digits;
    size_t whole, fraction; /* How many digits stand on each side of the point. */
    bool negative;
} PlainNumber;

enum { PLAIN_DIGITS = 18 };

/* Reads as much of a plain number as there is. Some byte that is no digit must follow it. */
static inline PlainNumber scan_plain_number(const char *at)
{
    PlainNumber z = {.negative = *at == '-'};

    for (at += z.negative; is_ascii_digit(*at); at++, z.whole++)
        z.digits = z.digits * 10 + (uint64_t)(*at - '0');
    if (*at == '.' && is_ascii_digit(at[1]))
        for (at++; is_ascii_digit(*at); at++, z.fraction++)
            z.digits = z.digits * 10 + (uint64_t)(*at - '0');
    z.end = at;
    return z;
}

static inline bool is_plain_number(const PlainNumber *number)
{
    return number->whole > 0 && number->whole + number->fraction <= PLAIN_DIGITS;
}

static inline Cell plain_number_value(const PlainNumber *number)
{
    if (number->fraction == 0)
        return cell_integer(number->negative ? -(int64_t)number->digits : (int64_t)number->digits);
    double real = float_of_digits(number->digits, -(int)number->fraction);
    return cell_float(number->negative ? 0 - real : real);
}

/* The real number that n bytes spell, whatever the locale; else BAD_NUMBER. An integer that needs
 * more than 64 bits becomes a float.  */
Cell number_from_ascii(Engine *engine, const char *text, size_t n);

/* Writes a real number so that it reads back exactly, with a null, and gives its length. */
size_t number_to_ascii(char text[NUMBER_TEXT_BYTES], const Cell *number);

/* Files repeat their strings, as a column of cities does. A pool remembers recent ones, so that a
 * repeat is neither decoded nor stored again. It starts with only its engine set. */
typedef struct {
    Engine *engine;
    struct PooledString *entries;
    size_t unpooled; /* Strings made before there were entries. */
} StringPool;

void pool_release(StringPool *pool);

/* The string of n bytes of UTF-8, or none if they are not that. */
Cell pool_string(StringPool *pool, const char *bytes, size_t n);

/* The position of the first character of a text that stands for a byte which was not UTF-8; else
 * the text's length. */
size_t first_stray_byte(const View *text);
