/* translate.h: to[from⍳B] for items of one byte, with no indices in between. */
#pragma once

#include "value/array.h"

static inline bool is_worth_translating(const View *b)
{
    return type_bytes(b->type) == 1 && b->count >= 1024;
}

/* None for any other arguments, and where the indexing would fail. */
Cell translate(Engine *engine, const Cell *to, const Cell *from, const Cell *b);
