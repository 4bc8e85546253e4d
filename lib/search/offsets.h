/* offsets.h: items from a narrow range as indices into a table, for searching and for counting. */
#pragma once

#include "kernel/search.h"
#include "value/view.h"

/* The offsets into the range of a block of items from `at`, and how many there are. */
static inline size_t block_offsets(uint32_t *offsets, const View *b, size_t at, Range range)
{
    size_t n = min_size(b->count - at, SEARCH_BLOCK);
    search_kernels()->offsets[b->type](offsets, view_at(b, at), n, range);
    return n;
}
