/* printf.c: the printf family. The user's format never reaches libc: each conversion is parsed,
 * checked against its argument and written again. Widths count characters, not bytes. */
#include <inttypes.h>
#include <stdlib.h>

#include "fio/fio.h"
#include "value/argument.h"
#include "value/text.h"

enum { WIDEST = 1000000, NO_PRECISION = -1 };

typedef struct {
    Engine *engine;
    RavelBuilder *z;
    const char *format; /* What is left of it. */
    View arguments;
    size_t used;
} Printer;

typedef struct {
    bool left, plus, space, alternate, zeros, grouped;
    int width, precision;
    int bits; /* What a negative number wraps to, in a conversion that has no sign. */
    char letter;
} Conversion;

static Cell next_argument(Printer *printer)
{
    if (printer->used == printer->arguments.count)
        return fail(printer->engine, LENGTH_ERROR, "the format has more conversions than values");
    return view_item(printer->engine, &printer->arguments, printer->used++);
}

/* Digits, or a * that takes an argument. */
static Cell parse_size(Printer *printer, int *size)
{
    int64_t given = 0;

    if (*printer->format == '*') {
        OWNED Cell argument = next_argument(printer);
        TRY(argument);
        TRY(read_integer(printer->engine, &argument, &given));
        printer->format++;
    } else {
        while (*printer->format >= '0' && *printer->format <= '9' && given <= WIDEST)
            given = given * 10 + *printer->format++ - '0';
    }
    if (given < -WIDEST || given > WIDEST)
        return fail(printer->engine, DOMAIN_ERROR, "a width or precision is over %d", WIDEST);
    *size = (int)given;
    return cell_none();
}

/* The bits of the C type that n letters such as hh or l name. */
static int modifier_bits(const char *letters, size_t n)
{
    if (n == 0)
        return 32;
    if (*letters != 'h')
        return 64;
    return n == 1 ? 16 : 8;
}

static Cell parse_conversion(Printer *printer, Conversion *conversion)
{
    const char *flags = printer->format;
    size_t n = strspn(flags, "-+ #0'");

    *conversion = (Conversion){.left = memchr(flags, '-', n),
                               .plus = memchr(flags, '+', n),
                               .space = memchr(flags, ' ', n),
                               .alternate = memchr(flags, '#', n),
                               .zeros = memchr(flags, '0', n),
                               .grouped = memchr(flags, '\'', n),
                               .precision = NO_PRECISION};
    printer->format += n;
    TRY(parse_size(printer, &conversion->width));
    conversion->left |= conversion->width < 0;
    conversion->width = abs(conversion->width);
    if (*printer->format == '.') {
        printer->format++;
        TRY(parse_size(printer, &conversion->precision));
    }
    n = strspn(printer->format, "hlLqjzt");
    conversion->bits = modifier_bits(printer->format, n);
    conversion->letter = printer->format[n];
    if (!conversion->letter || !strchr("diuoxXpeEfFgGaAcs", conversion->letter))
        return fail(printer->engine, DOMAIN_ERROR, "the format has no conversion at '%%%.20s'",
                    flags);
    printer->format += n + 1;
    return cell_none();
}

static Cell wrong_argument(Printer *printer, const Conversion *conversion, const char *needed)
{
    return fail(printer->engine, DOMAIN_ERROR, "%%%c needs %s", conversion->letter, needed);
}

/* Opens a gap of n copies of a byte before position `at`. */
static void insert(RavelBuilder *z, size_t at, char byte, size_t n)
{
    if (n && builder_claim(z, n)) {
        char *gap = (char *)z->ravel + at;
        memmove(gap + n, gap, z->count - n - at);
        memset(gap, byte, n);
    }
}

static Cell print_text(Printer *printer, const Conversion *conversion, const Cell *argument)
{
    View text = cell_view(argument);

    if (conversion->letter == 'c' && !cell_is_character(argument))
        return wrong_argument(printer, conversion, "a character");
    if (text.rank > 1 || (text.count && !type_is_character(text.type)))
        return wrong_argument(printer, conversion, "a string");
    if (conversion->letter == 's' && conversion->precision >= 0)
        text.count = min_size(text.count, conversion->precision);

    size_t padding = conversion->width - min_size(conversion->width, text.count);
    bytes_repeat(printer->z, ' ', conversion->left ? 0 : padding);
    bytes_add_utf8(printer->z, &text, 0, text.count);
    bytes_repeat(printer->z, ' ', conversion->left ? padding : 0);
    return cell_none();
}

/* Puts commas in the first run of digits after `start`. */
static void group_thousands(RavelBuilder *z, size_t start)
{
    const char *bytes = z->ravel;

    while (start < z->count && (bytes[start] < '1' || bytes[start] > '9') && bytes[start] != '.')
        start++;
    size_t end = start;
    while (end < z->count && bytes[end] >= '0' && bytes[end] <= '9')
        end++;
    for (; end > start + 3; end -= 3)
        insert(z, end - 3, ',', 1);
}

/* Brings the number that was written from `start` to its width. */
static void pad_number(RavelBuilder *z, size_t start, const Conversion *conversion)
{
    size_t padding = conversion->width - min_size(conversion->width, z->count - start);
    const char *number = (char *)z->ravel + start;

    if (conversion->left || !conversion->zeros || z->count == start) {
        insert(z, conversion->left ? z->count : start, ' ', padding);
        return;
    }
    size_t prefix = strchr("+- ", *number) ? 1 : 0; /* Zeros go after a sign and a 0x. */
    if (z->count - start > prefix + 1 && (number[prefix + 1] | 0x20) == 'x')
        prefix += 2;
    insert(z, start + prefix, '0', padding);
}

/* The integer part of a number, as the 64 bits that the conversion is to show. */
static Cell integer_bits(Printer *printer, const Conversion *conversion, const Cell *number,
                         int64_t *bits)
{
    bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    double real = cell_real_of(number);

    if (cell_is_integer(number))
        *bits = cell_integer_of(number);
    else if (real < -0x1p63 || real >= (is_signed ? 0x1p63 : 0x1p64))
        return wrong_argument(printer, conversion, "an integer of 64 bits");
    else if (!real_to_integer(real, bits))
        *bits = real < 0 ? (int64_t)real : (int64_t)(uint64_t)real;
    /* As in C, %x of ¯1 is ffffffff. A number too negative for the type keeps all 64 bits. */
    if (!is_signed && real < 0 && *bits >= -(int64_t)low_bits(conversion->bits - 1) - 1)
        *bits &= (int64_t)low_bits(conversion->bits);
    return cell_none();
}

static Cell print_number(Printer *printer, Conversion conversion, const Cell *number)
{
    bool is_real = strchr("eEfFgGaA", conversion.letter);
    bool is_address = conversion.letter == 'p';
    size_t start = printer->z->count;
    char format[16];
    int64_t bits = 0;

    if (!cell_is_real(number))
        return wrong_argument(printer, &conversion, "a real number");
    /* The width is applied afterwards, as the commas count towards it. In C a + overrides a blank.
     */
    snprintf(format, sizeof format, "%%%s%s%s.*%s%c", conversion.plus ? "+" : "",
             conversion.space ? " " : "", conversion.alternate || is_address ? "#" : "",
             is_real ? "" : "j", is_address ? 'x' : conversion.letter);
    if (is_real) {
        bytes_print(printer->z, format, conversion.precision, cell_real_of(number));
    } else {
        TRY(integer_bits(printer, &conversion, number, &bits));
        bytes_print(printer->z, format, conversion.precision, (intmax_t)bits);
        conversion.zeros &= conversion.precision < 0;
    }
    TRY(builder_status(printer->z));
    if (conversion.grouped && strchr("diufFgG", conversion.letter))
        group_thousands(printer->z, start);
    TRY(builder_status(printer->z));
    pad_number(printer->z, start, &conversion);
    return cell_none();
}

static Cell print_conversion(Printer *printer)
{
    Conversion conversion;

    TRY(parse_conversion(printer, &conversion));
    OWNED Cell argument = next_argument(printer);
    TRY(argument);
    if (conversion.letter == 's' || conversion.letter == 'c')
        return print_text(printer, &conversion, &argument);
    return print_number(printer, conversion, &argument);
}

/* Formats the items of `arguments` from position `first`. A % that ends the format is itself. */
static Cell print(RavelBuilder *z, const Cell *format, View arguments, size_t first)
{
    SCRATCH char *text = NULL;

    TRY(read_string(z->engine, format, &text));
    Printer printer = {z->engine, z, text, arguments, first};
    while (*printer.format) {
        const char *at = printer.format;
        if (*at != '%') {
            printer.format += strcspn(at, "%");
            bytes_add(z, at, printer.format - at);
        } else if (at[1] == '%' || !at[1]) {
            printer.format += at[1] ? 2 : 1;
            bytes_add(z, "%", 1);
        } else {
            printer.format++;
            TRY(print_conversion(&printer));
        }
        TRY(check_interrupt(z->engine));
    }
    if (printer.used < arguments.count)
        return fail(z->engine, LENGTH_ERROR, "the format has fewer conversions than values");
    return builder_status(z);
}

static Cell print_to_handle(FioCall *call)
{
    BUILDER z = bytes_new(call->engine);
    View a = cell_view(call->a);

    if (a.type == RPT_CELLS && a.count)
        TRY(print(&z, view_cells(&a), a, 1));
    else
        TRY(print(&z, call->a, (View){0}, 0));
    TRY(write_to_handle(call, z.ravel, z.count));
    return cell_integer(call->error ? -call->error : (int64_t)count_characters(z.ravel, z.count));
}

static Cell print_to_text(FioCall *call)
{
    BUILDER z = bytes_new(call->engine);

    TRY(print(&z, call->a, cell_view(call->b), 0));
    return bytes_to_text(&z);
}

const FioFunction printf_functions[] = {
    {22, "fprintf", print_to_handle, DYADIC | ON_HANDLE,
     "write to B by A: a printf format, then its values"},
    {58, "sprintf", print_to_text, DYADIC, "the values B as text, by the printf format A"},
    {0},
};
