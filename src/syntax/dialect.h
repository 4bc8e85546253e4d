/* dialect.h: the two readings of APL source. They differ in a few rows of the glyph table and a few
 * rules of the parser; once a line is parsed, nothing depends on which it was. */
#pragma once

#include <stdbool.h>

typedef enum {
    DIALECT_GNU, /* The default. */
    DIALECT_DYALOG,
} Dialect;

/* All that decides how a line is read, apart from what its names hold. */
typedef struct {
    Dialect dialect;
    bool in_dfn; /* ⍺⍺ and ⍵⍵ are names, and several names may stand bare before ←. */
} Notation;

static inline bool has_dfn_syntax(Notation notation)
{
    return notation.in_dfn || notation.dialect == DIALECT_DYALOG;
}
