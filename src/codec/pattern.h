/* pattern.h: a compiled regular expression, on PCRE2's 32-bit library, so that positions count
 * characters. Without that library this header declares nothing. */
#pragma once

#include "config.h"
#include "value/array.h"

#ifdef HAVE_PCRE2
#define PCRE2_CODE_UNIT_WIDTH 32
#include <pcre2.h>

/* It starts with only its engine set. */
typedef struct {
    Engine *engine;
    int groups;      /* How many have bounds in the latest match; 0 if there was no match. */
    size_t *bounds;  /* The start and end of each, the whole match first; or PCRE2_UNSET. */
    size_t searched; /* Characters so far, which tell when machine code is worth making. */
    pcre2_general_context *allocator;
    pcre2_compile_context *compiler;
    pcre2_match_context *matcher;
    pcre2_code *code;
    pcre2_match_data *match;
} Pattern;

/* `options` and `newline` are PCRE2's own. These two return none or an error. */
Cell pattern_compile(Pattern *pattern, const Cell *text, uint32_t options, uint32_t newline);

/* Looks in n code points from position `at`. After an empty match there, give `must_advance`. */
Cell pattern_find(Pattern *pattern, const uint32_t *codes, size_t n, size_t at, bool must_advance);

void pattern_release(Pattern *pattern);

/* A character scalar or vector in the type UNICODE32. It may be an allocated scalar. */
Cell as_code_points(Engine *engine, const Cell *text);
#endif
