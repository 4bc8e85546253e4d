/* bytes.h: a RavelBuilder of 8-bit characters as a growing string of bytes. As with any builder,
 * the first failure sticks. */
#pragma once

#include "value/builder.h"

static inline RavelBuilder bytes_new(Engine *engine)
{
    return builder_growing(engine, RPT_UNICODE8);
}

void bytes_add(RavelBuilder *z, const void *bytes, size_t n);
void bytes_repeat(RavelBuilder *z, char byte, size_t n);
__attribute__((format(printf, 2, 3))) void bytes_print(RavelBuilder *z, const char *format, ...);

static inline void bytes_add_string(RavelBuilder *z, const char *string)
{
    bytes_add(z, string, strlen(string));
}

/* Adds characters at..at+n-1 of a character view, as UTF-8. */
void bytes_add_utf8(RavelBuilder *z, const View *text, size_t at, size_t n);

/* Adds a character scalar or vector as UTF-8. Returns none, or an error for any other array. */
Cell bytes_add_text(RavelBuilder *z, const Cell *text);

/* The bytes so far, read as UTF-8, as a character vector. */
Cell bytes_to_text(const RavelBuilder *z);

/* How many characters n bytes of UTF-8 hold. */
size_t count_characters(const char *bytes, size_t n);

/* The length of the byte-order mark that starts n bytes of UTF-8, or 0. */
static inline size_t byte_order_mark(const char *bytes, size_t n)
{
    return n >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

/* An array of integers from ¯128 to 255, or of characters that stand for them, in a type whose
 * ravel is those bytes; else DOMAIN ERROR. It may be an allocated scalar. */
Cell as_bytes(Engine *engine, const Cell *array);

/* A vector of integers from 0 to 255. */
Cell bytes_to_integers(Engine *engine, const void *bytes, size_t n);
