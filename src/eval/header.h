/* header.h: reads line 0 of a ∇ function. */
#pragma once

#include "syntax/lexer.h"

typedef struct Interpreter Interpreter;

/* The tokens of names in parentheses, without the parentheses; `count` is 0 if there is no list. */
typedef struct {
    const Token *names;
    size_t count;
} NameList;

/* The names in a header; NULL for those it lacks. */
typedef struct {
    Symbol *name, *result, *left, *right, *axis, *left_operand, *right_operand;
    Symbol *self; /* A dfn's ∇. */
    /* Of (a b)←f (c d). `result` and `right` are then the first names of their lists. */
    NameList results, rights;
    bool is_shy;     /* {Z}←…, in Dyalog APL. */
    bool needs_left; /* In Dyalog APL, unless it is in braces. */
    Dialect dialect;
} Header;

/* Lexes a line into `tokens`, which the header's lists point into, and reads them. *locals becomes
 * the position of the first ; or of the end. Returns none or an error. */
Cell read_header(Interpreter *apl, const Cell *line, Dialect dialect, Tokens *tokens,
                 Header *header, size_t *locals);

/* Whether the n tokens are a list of locals: a semicolon before each name. */
bool is_list_of_locals(const Token *tokens, size_t n);
