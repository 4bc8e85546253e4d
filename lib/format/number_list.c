/* number_list.c: reading text that holds nothing but numbers, as data given to ⍎ mostly does.
 * Short decimals are read here, straight from the bytes. Any other word goes to number_from_text,
 * which defines them all. */
#include "format/decimal.h"
#include "format/number.h"
#include "format/numeral.h"
#include "value/builder.h"
#include "value/outcome.h"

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

/* The vector of a number that has been read and of those in the rest of the text. */
static NOINLINE Cell read_list(Engine *engine, Cell first, Bytes text)
{
    BUILDER z = builder_growing(engine, RPT_BOOL);

    builder_add(&z, first);
    for (size_t count = 1; text.next < text.end; count++) {
        Cell number = read_word(engine, &text);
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

Cell numbers_from_text(Engine *engine, const Cell *text)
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
