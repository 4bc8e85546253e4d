/* each_integer.c: every numeral is short text, so only the result itself is allocated. */
#include "format/each_integer.h"

#include "format/plain_field.h"
#include "value/short_text.h"

/* Item i, of which the kernel made this word. */
static Cell numeral_of(uint64_t word, const View *b, size_t i)
{
    if (word) {
        size_t length = short_numeral_length(word);
        return short_text_of(word >> 8 * (8 - length), length);
    }
    uint8_t text[sizeof(ShortBytes)] = {0};
    size_t length = (size_t)write_integer(text, view_integer(b, i));
    return short_text_slice(text, sizeof text, 0, length);
}

Cell format_each_integer(Engine *engine, const View *b)
{
    _Alignas(64) uint64_t words[SHORT_NUMERALS];

    if (b->type > RPT_INT32 || b->count < 2 || !has_usual_signs(engine))
        return cell_none();
    OWNED Cell z = array_like(engine, RPT_CELLS, b);
    TRY(z);
    Cell *numerals = ravel_to_fill(&z);
    for (size_t at = 0; at < b->count; at += SHORT_NUMERALS) {
        size_t n = min_size(b->count - at, SHORT_NUMERALS);
        TRY(check_interrupt(engine));
        write_short_numerals(words, b, at, n, 0);
        for (size_t i = 0; i < n; i++)
            cell_store(&numerals[at + i], numeral_of(words[i], b, at + i));
    }
    return array_done(engine, cell_move(&z));
}
