/* text.h: between UTF-8 and character arrays, by iconv, whatever the locale.
 * A byte that is not UTF-8 becomes the lone surrogate U+DC00 plus the byte, and is written back as
 * that byte, so nothing is lost and a reader can name it. */
#pragma once

#include "value/array.h"

static inline bool is_stray_byte(uint32_t code)
{
    return code >= 0xDC80 && code <= 0xDCFF;
}

/* A character vector, in the narrowest type. */
Cell text_from_utf8(Engine *engine, const char *bytes, size_t n);
Cell text_from_string(Engine *engine, const char *string);
Cell text_from_codes(Engine *engine, const uint32_t *codes, size_t n);

/* Items at..at+n-1 of a character view as null-terminated UTF-8, for memory_free; NULL if there is
 * no room. *length, unless NULL, gets the number of bytes. */
char *text_range_to_utf8(Engine *engine, const View *text, size_t at, size_t n, size_t *length);

/* A character scalar or vector as a C string in *string, for memory_free. RANK ERROR or DOMAIN
 * ERROR if it is anything else, or holds a NUL. */
Cell read_string(Engine *engine, const Cell *text, char **string);
