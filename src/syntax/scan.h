/* scan.h: finds strings, comments and braces in source without making tokens of it.
 *
 * A piece is a whole string, a comment up to the end of its line, or any other one character. */
#pragma once

#include "syntax/dialect.h"
#include "value/view.h"

/* The character that closes a string which this one opens, or 0. */
uint32_t closing_quote(uint32_t code);

/* Word processors turn ' into ‘ and ’. Any of the three closes a string that a curly one opens, but
 * in a string that ' opens the curly ones are text. */
bool is_closing(uint32_t code, uint32_t quote);

/* Whether a closing quote is of the kind that is doubled to stand for itself. */
static inline bool is_single_quote(uint32_t quote)
{
    return quote == '\'' || quote == U'’';
}

/* Whether a comment starts at `at`. In Dyalog APL # starts one only in a script's #! line. */
bool starts_comment(const View *text, size_t at, Dialect dialect);

/* The position of the quote that ends a string, from `at` on, or the length of the text. */
size_t find_quote(const View *text, size_t at, uint32_t quote);

/* The position after the piece at `at`. A string that is never closed ends past the text. */
size_t piece_end(const View *text, size_t at, Dialect dialect);

/* How many braces are open after the text, if `open` were before it. A string that is never closed
 * gives 0, since no later line can mend that. */
size_t open_braces_after(const View *text, size_t open, Dialect dialect);

/* What the source so far has left open, so that its statement goes on in the next line. */
typedef struct {
    size_t braces;
    size_t brackets; /* The ( and [ outside braces, in Dyalog APL. */
} Openings;

/* Counts the character that a piece starts with. */
void count_opening(Openings *open, uint32_t code, Dialect dialect);

/* Counts a whole line. A string that is never closed leaves nothing open. */
void count_openings(Openings *open, const View *text, Dialect dialect);

/* Whether braces hold, at any depth, what GNU APL refuses in a lambda: a guard, ∇ or a line break.
 */
bool holds_dfn_syntax(const View *braces);
