/* number_list.c: reading text that holds nothing but numbers, as data given to ⍎ mostly does.
 * Short decimals are read here, straight from the bytes. Any other word goes to number_from_text,
 * which defines them all. */
#include "format/decimal.h"
#include "format/number.h"
#include "format/numeral.h"
#include "kernel/numerals.h"
#include "value/builder.h"
#include "value/outcome.h"
#include "value/short_text.h"

enum {
    MOST_DIGITS = 18, /* So many always fit an integer. */
    MOST_WHOLE_DIGITS =
        9, /* With more before its point, a number may be an integer all the same. */
    LONGEST_WORD = 128,
    NUMBERS_IN_STINT = 4096,
};

typedef struct {
    const uint8_t *next, *end;
} Bytes;

static ALWAYS_INLINE bool accept(Bytes *text, uint8_t byte)
{
    bool found = text->next < text->end && *text->next == byte;
    text->next += found;
    return found;
}

/* Appends the digits that come next to *value, which may wrap, and counts them. */
static ALWAYS_INLINE size_t read_digits(Bytes *text, uint64_t *value)
{
    const uint8_t *start = text->next;

    for (; text->next < text->end && (uint8_t)(*text->next - '0') < 10; text->next++)
        *value = *value * 10 + (*text->next - '0');
    return (size_t)(text->next - start);
}

/* Reads a word such as 12 or ¯0.25; gives none for one of any other form. */
static ALWAYS_INLINE Cell read_short_decimal(Bytes *text)
{
    uint64_t digits = 0;
    bool negative = accept(text, HIGH_MINUS);
    size_t whole = read_digits(text, &digits);
    bool has_point = accept(text, '.');
    size_t places = has_point ? read_digits(text, &digits) : 0;

    if (whole + places == 0 || whole + places > MOST_DIGITS)
        return cell_none();
    if (text->next < text->end && *text->next != ' ')
        return cell_none();
    if (!has_point)
        return cell_integer(negative ? -(int64_t)digits : (int64_t)digits);
    if (whole > MOST_WHOLE_DIGITS)
        return cell_none();
    double real = float_of_digits(digits, -(int)places);
    return cell_float(negative ? 0 - real : real);
}

/* The top bit of each byte of the word that is `byte`. Those after the first may be wrong. */
static ALWAYS_INLINE uint64_t bytes_equal_to(uint64_t word, uint8_t byte)
{
    uint64_t differences = word ^ EACH_BYTE(byte);
    return (differences - EACH_BYTE(1)) & ~differences & EACH_BYTE(0x80);
}

/* The same as read_short_decimal for the first 1 to 8 characters of a word, the first in the low
 * byte. A loop over digits would end with a mispredicted branch, so all are taken at once. */
static ALWAYS_INLINE Cell read_eight(uint64_t text, size_t length)
{
    bool negative = (uint8_t)text == HIGH_MINUS;
    text = (text ^ (negative ? HIGH_MINUS ^ '0' : 0)) << 8 * (8 - length);
    text |= EACH_BYTE('0') >> 1 >> (8 * length - 1);

    uint64_t point = bytes_equal_to(text, '.');
    size_t places = 0;
    if (point) { /* The digits before it move up to close the gap. */
        int at = __builtin_ctzll(point) - 7;
        uint64_t before = ((uint64_t)1 << at) - 1;
        text = (text & before) << 8 | '0' | (text & ~before << 8);
        places = 7 - (size_t)at / 8;
    }
    uint64_t digits = text ^ EACH_BYTE('0');
    bool are_digits = !(((digits + EACH_BYTE(0x80 - 10)) | digits) & EACH_BYTE(0x80));
    if (!are_digits || length == (size_t)negative + (point != 0))
        return cell_none();

    /* Neighbouring digits are joined, then neighbouring pairs, and then fours. */
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
    int64_t size = (uint32_t)(digits * 10000 + (digits >> 32));
    int64_t value = negative ? -size : size;
    return point ? cell_float((double)value / (double)(int64_t)powers_of_ten[places])
                 : cell_integer(value);
}

/* Reads a word that is one well-formed number, or gives none. Only WS FULL is an error. */
static NOINLINE Cell read_any_number(Engine *engine, const uint8_t *word, size_t length)
{
    uint32_t codes[LONGEST_WORD];
    size_t used;

    for (size_t i = 0; i < length; i++)
        codes[i] = word[i];
    OWNED Cell number = number_from_text(engine, codes, length, &used);
    bool is_sound = cell_failed(&number) ? cell_error_of(&number) == WS_FULL : used == length;
    return is_sound ? cell_move(&number) : cell_none();
}

static ALWAYS_INLINE void skip_blanks(Bytes *text)
{
    while (text->next < text->end && *text->next == ' ')
        text->next++;
}

/* Reads the word that comes next and the blanks after it. Gives none if it is not a number. */
static ALWAYS_INLINE Cell read_word(Engine *engine, Bytes *text)
{
    const uint8_t *word = text->next;
    Cell number = read_short_decimal(text);

    if (cell_is_none(&number)) {
        if (text->next == word)
            return number;
        while (text->next < text->end && *text->next != ' ')
            text->next++;
        if (text->next - word > LONGEST_WORD)
            return number;
        number = read_any_number(engine, word, (size_t)(text->next - word));
    }
    skip_blanks(text);
    return number;
}

/* The same, quickly if the word has a blank within the next eight characters. */
static ALWAYS_INLINE Cell read_listed_word(Engine *engine, Bytes *text)
{
    uint64_t word = 0;

    if (text->end - text->next >= (ptrdiff_t)sizeof word)
        memcpy(&word, text->next, sizeof word);
    uint64_t blanks = bytes_equal_to(word, ' ');
    size_t length = blanks ? (size_t)__builtin_ctzll(blanks) / 8 : 0;
    Cell number = length ? read_eight(word, length) : cell_none();
    if (cell_is_none(&number))
        return read_word(engine, text);
    text->next += length + 1;
    skip_blanks(text);
    return number;
}

/* The vector of a number that has been read and of those in the rest of the text. */
static NOINLINE Cell read_list(Engine *engine, Cell first, Bytes text)
{
    BUILDER z = builder_growing(engine, RPT_BOOL);

    builder_add(&z, first);
    for (size_t count = 1; text.next < text.end; count++) {
        Cell number = read_listed_word(engine, &text);
        if (cell_is_none(&number))
            return number;
        builder_add(&z, number);
        if (count % NUMBERS_IN_STINT == 0) {
            TRY(builder_status(&z));
            TRY(check_interrupt(engine));
        }
    }
    return builder_finish(&z, NULL);
}

/* Numbers that were cut from wide text are still stored wide. */
static NOINLINE Cell numbers_from_wide_text(Engine *engine, const View *text)
{
    if (view_range(text).high > UINT8_MAX)
        return cell_none();
    OWNED Cell bytes = vector_new(engine, RPT_UNICODE8, text->count);
    TRY(bytes);
    ravel_copy(engine, ravel_to_fill(&bytes), RPT_UNICODE8, 0, text, 0, text->count);
    return numbers_from_text(engine, &bytes);
}

static NOINLINE Cell numbers_from_any_text(Engine *engine, const Cell *text)
{
    View characters = cell_view(text);

    if (!type_is_character(characters.type) || characters.rank > 1)
        return cell_none();
    if (characters.type != RPT_UNICODE8) {
        View wide = characters; /* So that the original can stay in registers. */
        return numbers_from_wide_text(engine, &wide);
    }
    Bytes bytes = {characters.ravel, (const uint8_t *)characters.ravel + characters.count};
    skip_blanks(&bytes);
    Cell first = read_word(engine, &bytes);
    if (bytes.next == bytes.end || !cell_is_value(&first))
        return first;
    return read_list(engine, first, bytes);
}

static ALWAYS_INLINE Cell read_line(Engine *engine, const Cell *text)
{
    size_t length = cell_is_short_text(text) ? short_text_length(text) : 0;

    if (length == 0 || length > sizeof(uint64_t))
        return numbers_from_any_text(engine, text);
    Cell number = read_eight((uint64_t)short_text_bytes(text), length);
    return cell_is_none(&number) ? numbers_from_any_text(engine, text) : number;
}

Cell numbers_from_text(Engine *engine, const Cell *text)
{
    return read_line(engine, text);
}

Cell numbers_from_texts(Engine *engine, const Cell *texts)
{
    View lines = cell_view(texts);

    if (lines.type != RPT_CELLS || lines.count == 0)
        return cell_none();
    BUILDER z = builder_exact(engine, RPT_BOOL, lines.count);
    for (size_t i = 0; i < lines.count; i++) {
        Cell numbers = read_line(engine, &view_cells(&lines)[i]);
        if (!cell_is_value(&numbers))
            return numbers;
        builder_add(&z, numbers);
        TRY(check_interrupt(engine));
    }
    Shape shape = shape_of(&lines);
    return builder_finish(&z, &shape);
}
