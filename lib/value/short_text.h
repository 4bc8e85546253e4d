/* short_text.h: cutting and joining the strings that live inside a Cell, all in registers. */
#pragma once

#include "value/cell.h"

typedef unsigned __int128 ShortBytes;

static inline bool cell_is_short_text(const Cell *cell)
{
    return (cell->head & (TAG_ARRAY | TAG_SHORT)) == TAG_SHORT;
}

static inline size_t short_text_length(const Cell *text)
{
    return text->head & SHORT_LENGTH;
}

/* The characters from the low byte up, then zeros. */
static inline ShortBytes short_text_bytes(const Cell *text)
{
    return ((ShortBytes)text->body << 64 | text->head) >> 8;
}

/* The text of the low n bytes, for n up to SHORT_LENGTH. */
static inline Cell short_text_of(ShortBytes bytes, size_t n)
{
    /* Sixteen bytes from the right place in this are a mask for the tag and n characters. */
    static const uint8_t ramp[32] = {[0 ... 15] = UINT8_MAX};
    uint64_t mask[2];

    memcpy(mask, ramp + SHORT_LENGTH - n, sizeof mask);
    return (Cell){((uint64_t)bytes << 8 & mask[0]) | TAG_SHORT | n,
                  (uint64_t)(bytes >> 56) & mask[1]};
}

/* The text of n ≤ SHORT_LENGTH bytes from position `at` of `count`. One load of 16 bytes is
 * quickest, but must not pass the end; near there, the last 16 are loaded and shifted down. */
static ALWAYS_INLINE Cell short_text_slice(const uint8_t *text, size_t count, size_t at, size_t n)
{
    ShortBytes bytes = 0;

    if (LIKELY(at + sizeof bytes <= count)) {
        memcpy(&bytes, text + at, sizeof bytes);
    } else if (count >= sizeof bytes && n) {
        memcpy(&bytes, text + count - sizeof bytes, sizeof bytes);
        bytes >>= 8 * (at + sizeof bytes - count);
    } else {
        for (size_t i = n; i-- > 0;)
            bytes = bytes << 8 | text[at + i];
    }
    return short_text_of(bytes, n);
}

/* A short text or one 8-bit character as bytes, and their number; for anything else, too many. */
static inline size_t short_text_read(const Cell *cell, ShortBytes *bytes)
{
    if (cell_is_short_text(cell)) {
        *bytes = short_text_bytes(cell);
        return short_text_length(cell);
    }
    *bytes = cell->body;
    return cell_is_character(cell) && cell->body <= UINT8_MAX ? 1 : SHORT_LENGTH + 1;
}
