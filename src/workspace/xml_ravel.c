/* xml_ravel.c: reads one item, or one run of characters, after another. */
#include "workspace/xml_ravel.h"

#include <float.h>
#include <stdlib.h>

#include "codec/atoms.h"
#include "value/text.h"

typedef struct {
    RavelBuilder *z;
    const char *at;
} Scanner;

static bool accept(Scanner *scanner, const char *mark)
{
    if (strncmp(scanner->at, mark, strlen(mark)) != 0)
        return false;
    scanner->at += strlen(mark);
    return true;
}

static Cell fail_item(const Scanner *scanner)
{
    return fail_damaged(scanner->z->engine, "an item of an array is malformed");
}

static Cell take_real(Scanner *scanner)
{
    const char *text = scanner->at;
    size_t n = strspn(text, "0123456789+-.eE");
    Cell z = number_from_ascii(scanner->z->engine, text, n);

    scanner->at += n;
    if (!cell_failed(&z) || cell_error_of(&z) != BAD_NUMBER)
        return z;
    /* Floats are saved to 16 digits, which rounds the very largest up and out of range. */
    static const char largest[] = "1.797693134862316e+308";
    bool is_negative = *text == '-';
    if (n - is_negative == strlen(largest) && !memcmp(text + is_negative, largest, strlen(largest)))
        return cell_float(is_negative ? -DBL_MAX : DBL_MAX);
    return fail_item(scanner);
}

static Cell take_float(Scanner *scanner)
{
    Cell number = take_real(scanner);
    return cell_is_integer(&number) ? cell_float(cell_real_of(&number)) : number;
}

static Cell take_complex(Scanner *scanner)
{
    Cell real = take_real(scanner);
    TRY(real);
    Cell imaginary = accept(scanner, "J") ? take_real(scanner) : fail_item(scanner);
    TRY(imaginary);
    return cell_complex(scanner->z->engine, CMPLX(cell_real_of(&real), cell_real_of(&imaginary)));
}

static Cell take_code_point(Scanner *scanner)
{
    size_t n = strspn(scanner->at, "0123456789ABCDEF");
    char *end;
    unsigned long code = strtoul(scanner->at, &end, 16);

    if (n == 0 || n > 8 || end != scanner->at + n)
        return fail_item(scanner);
    scanner->at = end;
    return cell_character((uint32_t)code);
}

static Cell add_characters(Scanner *scanner)
{
    const char *end = strstr(scanner->at, "⁰");
    if (!end)
        return fail_item(scanner);
    OWNED Cell text = text_from_utf8(scanner->z->engine, scanner->at, end - scanner->at);
    TRY(text);
    View characters = cell_view(&text);

    builder_add_range(scanner->z, &characters, 0, characters.count);
    scanner->at = end + strlen("⁰");
    return cell_none();
}

static Cell take_item(Scanner *scanner, ArrayFinder *find, void *context)
{
    if (accept(scanner, "³"))
        return take_real(scanner);
    if (accept(scanner, "⁴"))
        return take_float(scanner);
    if (accept(scanner, "⁵"))
        return take_complex(scanner);
    if (accept(scanner, "¹"))
        return take_code_point(scanner);
    if (!find || !accept(scanner, "⁶"))
        return fail_item(scanner);

    Cell number = take_real(scanner);
    TRY(number);
    return cell_is_integer(&number) ? find(context, (size_t)cell_integer_of(&number))
                                    : fail_item(scanner);
}

Cell xml_add_items(RavelBuilder *z, const char *text, ArrayFinder *find, void *context)
{
    Scanner scanner = {z, text};

    for (;;) {
        scanner.at += strspn(scanner.at, " ");
        if (!*scanner.at)
            return cell_none();
        if (accept(&scanner, "²"))
            TRY(add_characters(&scanner));
        else
            builder_add(z, take_item(&scanner, find, context));
        TRY(builder_status(z));
        TRY(check_interrupt(z->engine));
    }
}
