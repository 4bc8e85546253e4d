/* short_text.h: cutting and joining the strings that live inside a Cell, without leaving registers.
 */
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
    bytes = (bytes & (((ShortBytes)1 << 8 * n) - 1)) << 8 | TAG_SHORT | n;
    return (Cell){(uint64_t)bytes, (uint64_t)(bytes >> 64)};
}

/* A short text or one 8-bit character as bytes, and their number; SIZE_MAX / 2 for anything else.
 */
static inline size_t short_text_read(const Cell *cell, ShortBytes *bytes)
{
    if (cell_is_short_text(cell)) {
        *bytes = short_text_bytes(cell);
        return short_text_length(cell);
    }
    *bytes = cell->body;
    return cell_is_character(cell) && cell->body <= UINT8_MAX ? 1 : SIZE_MAX / 2;
}
