/* scanf.c: the scanf family, on characters rather than bytes, with ¯ as a minus sign. The
 * result holds the values that were read before the input ended or stopped matching. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "fio/fio.h"
#include "value/text.h"

/* A character is kept as its UTF-8 bytes, the first one highest, which keeps their order. */
enum { HIGH_MINUS = 0xC2AF, END = -1, UNREAD = -2 };

/* Characters from a stream or, if that is NULL, from memory. */
typedef struct {
    FILE *stream;
    const char *at, *end;
    int64_t ahead;
    size_t taken;
} Scanner;

typedef struct {
    bool discards;
    size_t width;
    int64_t letter;
    Scanner set; /* For %[: the format just after the bracket. */
} Directive;

/* The characters of one value, as they are read. */
typedef struct {
    Scanner *input;
    size_t room;
    RavelBuilder *bytes;
} Field;

static int next_byte(Scanner *scanner)
{
    if (scanner->stream)
        return getc_unlocked(scanner->stream);
    return scanner->at < scanner->end ? (uint8_t)*scanner->at++ : EOF;
}

static void give_back(Scanner *scanner, int byte)
{
    if (scanner->stream)
        ungetc(byte, scanner->stream);
    else if (byte != EOF)
        scanner->at--;
}

static int64_t peek(Scanner *scanner)
{
    if (scanner->ahead != UNREAD)
        return scanner->ahead;
    int first = next_byte(scanner);
    scanner->ahead = first == EOF ? END : first;
    int continuations = (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0);
    for (int i = 0; i < continuations; i++) {
        int byte = next_byte(scanner);
        if ((byte & 0xC0) != 0x80) {
            give_back(scanner, byte);
            break;
        }
        scanner->ahead = scanner->ahead << 8 | byte;
    }
    return scanner->ahead;
}

static int64_t take(Scanner *scanner)
{
    int64_t character = peek(scanner);
    scanner->ahead = UNREAD;
    scanner->taken += character != END;
    return character;
}

static bool is_among(int64_t character, const char *set)
{
    return character > 0 && character < 0x80 && strchr(set, (int)character);
}

static bool skip(Scanner *scanner, const char *set)
{
    return is_among(peek(scanner), set) && take(scanner);
}

static bool skip_blanks(Scanner *scanner)
{
    size_t before = scanner->taken;
    while (skip(scanner, " \t\n\v\f\r"))
        continue;
    return scanner->taken > before;
}

/* Reads a %[ set up to its ]. Gives whether it admits the character, or END if it is not closed. */
static int read_set(Scanner *set, int64_t character)
{
    bool inverted = skip(set, "^");
    bool found = false;

    do {
        int64_t low = take(set);
        int64_t high = low;
        if (low == END)
            return END;
        if (skip(set, "-")) {
            found |= character == '-' && peek(set) == ']';
            high = peek(set) == ']' ? low : take(set);
        }
        found |= character >= low && character <= high;
    } while (!skip(set, "]"));
    return found != inverted;
}

/* Parses what follows a %. False if it is no conversion. */
static bool parse_directive(Scanner *format, Directive *directive)
{
    *directive = (Directive){skip(format, "*")};
    while (is_among(peek(format), "0123456789") && directive->width < INT32_MAX)
        directive->width = directive->width * 10 + (take(format) - '0');
    while (skip(format, "hlLqjztm"))
        continue;
    directive->letter = take(format);
    directive->set = *format;
    if (directive->width == 0)
        directive->width = directive->letter == 'c' ? 1 : SIZE_MAX;
    if (directive->letter == '[')
        return read_set(format, END) != END;
    return is_among(directive->letter, "diuoxXeEfFgGcsn%");
}

static void keep(Field *field, int64_t character)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        if (character >> shift || shift == 0)
            bytes_repeat(field->bytes, (char)(character >> shift), 1);
    take(field->input);
    field->room = cell_failed(&field->bytes->array) ? 0 : field->room - 1;
}

static bool keep_one(Field *field, const char *set)
{
    int64_t character = field->room ? peek(field->input) : END;

    character = character == HIGH_MINUS ? '-' : character;
    if (!is_among(character, set))
        return false;
    keep(field, character);
    return true;
}

static bool keep_run(Field *field, const char *set)
{
    bool any = false;
    while (keep_one(field, set))
        any = true;
    return any;
}

/* The field as a C string; NULL if there was no room. */
static const char *terminated(Field *field)
{
    bytes_repeat(field->bytes, '\0', 1);
    return cell_failed(&field->bytes->array) ? NULL : field->bytes->ravel;
}

static Cell to_float(Field *field, const char *text)
{
    double real = strtod(text, NULL);
    if (!isfinite(real))
        return fail(field->bytes->engine, DOMAIN_ERROR, "%.40s is too large a number", text);
    return cell_float(real);
}

static Cell scan_real(Field *field)
{
    keep_one(field, "+-");
    bool whole = keep_run(field, "0123456789");
    bool fraction = keep_one(field, ".") && keep_run(field, "0123456789");
    if (!whole && !fraction)
        return cell_none();
    if (keep_one(field, "eE")) {
        keep_one(field, "+-");
        keep_run(field, "0123456789");
    }
    const char *text = terminated(field);
    return text ? to_float(field, text) : cell_none();
}

static Cell scan_integer(Field *field, int letter)
{
    keep_one(field, "+-");
    bool zero = keep_one(field, "0");
    bool has_prefix = zero && (letter == 'x' || letter == 'i') && keep_one(field, "xX");
    const char *digits = "0123456789";
    int base = 10;

    if (has_prefix || letter == 'x') {
        digits = "0123456789abcdefABCDEF";
        base = 16;
    } else if (letter == 'o') {
        digits = "01234567";
        base = 8;
    }
    const char *text = keep_run(field, digits) || zero ? terminated(field) : NULL;
    if (!text)
        return cell_none();
    errno = 0;
    int64_t integer = strtoll(text, NULL, base);
    if (errno && base != 10)
        return fail(field->bytes->engine, DOMAIN_ERROR, "%.40s does not fit 64 bits", text);
    return errno ? to_float(field, text) : cell_integer(integer);
}

/* Whether a character belongs to the field of a %s, a %[ or a %c. */
static bool admits(const Directive *directive, int64_t character)
{
    Scanner set = directive->set;

    if (character == END)
        return false;
    if (directive->letter == 's')
        return !is_among(character, " \t\n\v\f\r");
    return directive->letter != '[' || read_set(&set, character);
}

static Cell scan_text(Field *field, const Directive *directive)
{
    while (field->room && admits(directive, peek(field->input)))
        keep(field, peek(field->input));
    if (field->bytes->count == 0)
        return cell_none();
    OWNED Cell text = bytes_to_text(field->bytes);
    TRY(text);
    if (directive->letter != 'c' || directive->width > 1)
        return cell_move(&text);
    View character = cell_view(&text);
    return view_item(field->bytes->engine, &character, 0);
}

/* The value, or none if the input does not match. */
static Cell scan_value(Engine *engine, Scanner *input, const Directive *directive)
{
    BUILDER bytes = bytes_new(engine);
    Field field = {input, directive->width, &bytes};

    if (directive->letter == 'n')
        return cell_integer((int64_t)input->taken);
    if (!is_among(directive->letter, "c["))
        skip_blanks(input);
    if (directive->letter == '%')
        return skip(input, "%") ? cell_character('%') : cell_none();
    Cell z;
    if (is_among(directive->letter, "cs["))
        z = scan_text(&field, directive);
    else if (is_among(directive->letter, "eEfFgG"))
        z = scan_real(&field);
    else
        z = scan_integer(&field, tolower((int)directive->letter));
    return cell_is_none(&z) ? builder_status(&bytes) : z;
}

/* A bad format is an error before any input is taken. */
static Cell check_format(Engine *engine, Scanner format)
{
    Directive directive;

    for (int64_t next = take(&format); next != END; next = take(&format)) {
        size_t position = format.taken;
        if (next == '%' && !parse_directive(&format, &directive))
            return fail(engine, DOMAIN_ERROR, "the format has no conversion at character %zu",
                        position);
    }
    return cell_none();
}

static Cell scan(FioCall *call, Scanner *input)
{
    BUILDER z = builder_growing(call->engine, RPT_BOOL);
    SCRATCH char *text = NULL;
    Directive directive;

    TRY(read_string(call->engine, call->a, &text));
    Scanner format = {NULL, text, text + strlen(text), UNREAD};
    TRY(check_format(call->engine, format));
    while (peek(&format) != END) {
        if (skip_blanks(&format)) {
            skip_blanks(input);
        } else if (skip(&format, "%")) {
            parse_directive(&format, &directive);
            OWNED Cell value = scan_value(call->engine, input, &directive);
            TRY(value);
            if (cell_is_none(&value))
                break;
            if (!directive.discards && directive.letter != '%')
                builder_add(&z, cell_move(&value));
        } else if (take(&format) == peek(input)) {
            take(input);
        } else {
            break;
        }
    }
    return builder_finish(&z, NULL);
}

static Cell scan_handle(FioCall *call)
{
    Scanner input = {stream_to_read(call), .ahead = UNREAD};
    Cell z = scan(call, &input);

    /* C promises to take back only one byte, but glibc and musl take a whole character. */
    for (int64_t rest = input.ahead; rest >= 0; rest = rest > UINT8_MAX ? rest >> 8 : END)
        give_back(&input, rest & UINT8_MAX);
    return z;
}

static Cell scan_string(FioCall *call)
{
    BUILDER bytes = bytes_new(call->engine);

    TRY(bytes_add_text(&bytes, call->b));
    const char *text = bytes.count ? bytes.ravel : "";
    return scan(call, &(Scanner){NULL, text, text + bytes.count, UNREAD});
}

const FioFunction scanf_functions[] = {
    {48, "fscanf", scan_handle, DYADIC | ON_HANDLE, "values from B, by the scanf format A"},
    {55, "sscanf", scan_string, DYADIC, "values from the text B, by the scanf format A"},
    {0},
};
