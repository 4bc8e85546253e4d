/* box.h: copying evenly spaced items between ravels of one type, which is all that take, drop,
 * catenate, rotate and transpose do. Cells are copied as plain bytes, so that their references can
 * be counted in one pass, by moved_done, once the result is full. Nothing here can fail. */
#pragma once

#include "kernel/move.h"
#include "value/array.h"
#include "value/short_text.h"

/* One axis of a copy, and the distance in items between neighbours along it on either side. */
typedef struct {
    size_t length;
    ptrdiff_t z_step, b_step;
} Extent;

typedef struct {
    int rank;
    Extent extent[MAX_RANK];
} Box;

/* Adds an axis inside those that the box has; start with a rank of 0. No length may be 0. */
void box_add(Box *box, size_t length, ptrdiff_t z_step, ptrdiff_t b_step);

/* The steps of an array that is not empty: how far apart its items are along each axis. */
void steps_of(const size_t *axes, int rank, ptrdiff_t *steps);

/* Each copies from b at position b_at to position z_at of a ravel of b's type. */
void move_box(void *z, size_t z_at, const View *b, size_t b_at, const Box *box);
void move_rows(void *z, size_t z_at, const View *b, size_t b_at, Rows rows);

static ALWAYS_INLINE void move_run(void *z, size_t z_at, const View *b, size_t b_at, size_t n)
{
    size_t size = type_bytes(b->type);

    if (size)
        move_bytes((char *)z + z_at * size, view_at(b, b_at), n * size);
    else if (n > 64)
        convert_kernels()->copy_bits(z, z_at, b->ravel, b_at, n);
    else if (n)
        bits_store(z, z_at, bits_load(b->ravel, b_at, n), n);
}

/* All of a packed b, to a packed type that is the same or wider. */
static ALWAYS_INLINE void move_widened(void *z, RavelType type, size_t z_at, const View *b)
{
    if (type == b->type)
        move_run(z, z_at, b, 0, b->count);
    else if (b->count == 1 && type != RPT_FLOAT64 && type != RPT_COMPLEX)
        ravel_store_integer(z, type, z_at, view_integer(b, 0));
    else
        ravel_copy(NULL, z, type, z_at, &(View){b->type, 1, b->count, NULL, b->ravel}, 0, b->count);
}

/* n copies of an item that fits the type. */
void move_fill(void *z, RavelType type, size_t z_at, const Cell *item, size_t n);

/* How many rows of this width to work on at a time, so that a second pass finds them in cache. */
static inline size_t rows_in_cache(RavelType type, size_t width)
{
    const size_t cache_bits = (size_t)1 << 17;
    size_t row_bits = width * max_size(8 * type_bytes(type), 1);
    int log2_row_bits = 63 - __builtin_clzll(row_bits); /* A shift is cheaper than dividing. */

    return (cache_bits >> log2_row_bits) + 1;
}

/* Runs of packed items whose copying is put off, so that a kernel can do many with no branch on
 * their lengths. Start with a count of 0, and flush before anything is read or released. */
typedef struct {
    size_t count;
    Copy copies[128];
} MoveQueue;

static inline void queue_flush(MoveQueue *queue)
{
    move_kernels()->copy_each(queue->copies, queue->count);
    queue->count = 0;
}

/* move_run, by way of the queue. */
static ALWAYS_INLINE void queue_run(MoveQueue *queue, void *z, size_t z_at, const View *b,
                                    size_t b_at, size_t n)
{
    size_t size = type_bytes(b->type);

    if (size == 0) {
        move_run(z, z_at, b, b_at, n);
        return;
    }
    queue->copies[queue->count++] = (Copy){(char *)z + z_at * size, view_at(b, b_at), n * size};
    if (queue->count == COUNT_OF(queue->copies))
        queue_flush(queue);
}

/* Finishes a result that the functions above have filled. What they copied from must be alive. */
static inline Cell moved_done(Engine *engine, Cell z)
{
    View items = cell_view(&z);

    if (items.type == RPT_CELLS)
        cells_share(items.ravel, items.count);
    return array_done(engine, z);
}
