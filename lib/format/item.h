/* item.h: telling the items of an array apart without copying them. */
#pragma once

#include "value/view.h"

/* The item as an array, or NULL if it is a simple scalar. */
static inline const Cell *nested_item(const View *b, size_t i)
{
    if (b->type != RPT_CELLS || cell_is_simple_scalar(&view_cells(b)[i]))
        return NULL;
    return &view_cells(b)[i];
}

static inline bool is_number_at(const View *b, size_t i)
{
    return b->type == RPT_CELLS ? cell_is_number(&view_cells(b)[i]) : type_is_numeric(b->type);
}

static inline uint32_t character_at(const View *b, size_t i)
{
    return b->type == RPT_CELLS ? cell_character_of(&view_cells(b)[i]) : view_character(b, i);
}

/* Whether the items, or the prototype, are all characters. */
static inline bool is_text(const View *b)
{
    if (b->type != RPT_CELLS)
        return type_is_character(b->type);
    for (size_t i = 0; i < max_size(b->count, 1); i++)
        if (!cell_is_character(&view_cells(b)[i]))
            return false;
    return true;
}
