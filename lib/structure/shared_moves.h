/* shared_moves.h: the kernels that select and move items, shared among threads where that pays.
 * Each takes the arguments of the kernel that it is named for. Results of bits are left to one
 * thread, since their parts would meet in the middle of words. */
#pragma once

#include "kernel/gather.h"
#include "kernel/mask.h"
#include "kernel/move.h"
#include "value/threads.h"

/* count_chunks for the ones of a mask. */
void count_ones_in_chunks(size_t *starts, Split split, const uint64_t *mask);

/* For the inline functions below. */
void compress_on_threads(void *z, const uint64_t *mask, const void *b, size_t n, size_t bytes);
void where_on_threads(void *z, const uint64_t *mask, int64_t origin, size_t n, size_t bytes);
void repeat_on_threads(void *z, const Counts *counts, const void *b, size_t bytes, size_t work);
bool gather_on_threads(void *z, const void *b, const Indices *indices, size_t bytes, size_t work);
void reverse_on_threads(char *z, const char *b, size_t bytes, size_t count, size_t width);

/* byte_table.c: the gather kernel for bytes and INT8 indices, whose origin is not negative. */
bool gather_by_byte_map(void *z, const uint8_t *table, const Indices *indices);

static inline void shared_compress(void *z, const uint64_t *mask, const void *b, size_t n,
                                   size_t ones, size_t bytes)
{
    /* A sparse mask skips most cache lines. */
    if (bytes && is_worth_threads(min_size((n + ones) * bytes, ones * 64)))
        compress_on_threads(z, mask, b, n, bytes);
    else
        mask_kernels()->compress(z, mask, b, n, ones, bytes);
}

static inline void shared_where(void *z, const uint64_t *mask, int64_t origin, size_t n,
                                size_t ones, size_t bytes)
{
    if (is_worth_threads(n / 2 + ones * bytes))
        where_on_threads(z, mask, origin, n, bytes);
    else
        mask_kernels()->where(z, mask, origin, n, ones, bytes);
}

static inline void shared_repeat(void *z, const Counts *counts, const void *b, size_t bytes)
{
    size_t work = (2 * counts->n + counts->total) * bytes;

    if (is_worth_threads(work) && (!counts->each || counts->type == RPT_INT8))
        repeat_on_threads(z, counts, b, bytes, work);
    else
        mask_kernels()->repeat(z, counts, b, bytes);
}

static inline bool shared_gather(void *z, const void *b, const Indices *indices, size_t bytes)
{
    enum { LONG_TABLE = 64, MANY_INDICES = 2048 };
    size_t work = indices->count * (2 * bytes + 4);

    if (indices->count >= MANY_INDICES && bytes == 1 && indices->type == RPT_INT8 &&
        indices->length >= LONG_TABLE && indices->origin >= 0)
        return gather_by_byte_map(z, b, indices);
    if (is_worth_threads(work))
        return gather_on_threads(z, b, indices, bytes, work);
    /* Only a table that fits a few registers gains from wider ones. */
    bool is_small = indices->type == RPT_INT8 || indices->length <= 256;
    return gather_kernels_for(is_small ? indices->count / 16 : 0)->gather(z, b, indices, bytes);
}

static inline void shared_reverse(char *z, const char *b, size_t bytes, size_t count, size_t width)
{
    if (is_worth_threads(2 * bytes * count * width))
        reverse_on_threads(z, b, bytes, count, width);
    else
        move_kernels()->reverse(z, b, bytes, count, width);
}
