/* pieces.h: making and joining many short packed vectors.
 *
 * A header for each would be larger than its items, and would have to be allocated, counted and
 * freed. So a short vector that is made among many is a *piece*: its Cell holds its type, its
 * length and its place in a *pack*, a block of a few KiB that it shares with its neighbours. Like
 * short text, a piece is an array that is never unique, so whoever would change it makes a copy.
 * A pack lasts as long as any of its pieces. */
#pragma once

#include "value/array.h"
#include "value/short_text.h"

enum { PACK_SLACK = 128 }; /* So many bytes can be read from the start of any piece. */

/* Arrays with headers lie all over memory. In a loop over n items that is at item i, this starts to
 * fetch the header and first items of one some way ahead. */
static ALWAYS_INLINE void prefetch_later_item(const Cell *items, size_t i, size_t n)
{
    enum { AHEAD = 24 };

    if (i + AHEAD < n && items[i + AHEAD].head == TAG_ARRAY) {
        const char *header = (const char *)cell_value(&items[i + AHEAD]);
        __builtin_prefetch(header);
        __builtin_prefetch(header + 63);
    }
}

/* Whether two Cells are pieces of one type and length, with the very same items. False proves
 * nothing. No branch depends on the length, if that is within 64 bytes. */
static ALWAYS_INLINE bool are_identical_pieces(const Cell *a, const Cell *b)
{
    typedef uint64_t Unit __attribute__((vector_size(16), aligned(1), may_alias));
    static const uint8_t ramp[128] = {[0 ... 63] = UINT8_MAX};

    if (!cell_is_piece(a) || (uint32_t)a->head != (uint32_t)b->head)
        return false;
    View x = piece_view(a);
    View y = piece_view(b);
    size_t bytes = ravel_bytes(x.type, x.count);
    if (bytes > 64)
        return memcmp(x.ravel, y.ravel, bytes) == 0;

    const Unit *wanted = (const Unit *)(ramp + 64 - bytes);
    Unit differences = {0};
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++)
        differences |= (((const Unit *)x.ravel)[k] ^ ((const Unit *)y.ravel)[k]) & wanted[k];
    return !(differences[0] | differences[1]);
}

/* The items of n arrays of one packed type, as a vector. They have `total` items between them. */
Cell pieces_joined(Engine *engine, const Cell *pieces, size_t n, size_t total);

/* The rest put vectors in fresh places of z. These three return none or an error. */

/* Cuts all the items of b into n vectors. Vector i has lengths[i×step] items, so a step of 0 gives
 * all one length. */
Cell pieces_cut(Engine *engine, Cell *z, const View *b, const uint32_t *lengths, size_t step,
                size_t n);

/* Row i of a matrix goes to z[places[i]]. */
Cell pieces_dealt(Engine *engine, Cell *z, const View *matrix, const int32_t *places);

/* Vector i has the items of b from at+edges[2i] up to at+edges[2i+1]. */
Cell pieces_between(Engine *engine, Cell *z, const View *b, size_t at, const size_t *edges,
                    size_t n);

/* Sets z[i] to a[i×a_step],b[i×b_step] while those are short vectors or scalars of one packed type,
 * and returns how many it did. It also stops if memory runs out. */
size_t pieces_paired(Engine *engine, Cell *z, const Cell *a, size_t a_step, const Cell *b,
                     size_t b_step, size_t n);

/* vector_slice of a vector. Part of a piece is the same items in the same pack. */
static ALWAYS_INLINE Cell piece_of_vector(Engine *engine, const Cell *b, size_t at, size_t n)
{
    View items = cell_view(b);

    if (items.type == RPT_UNICODE8 && n <= SHORT_LENGTH)
        return short_text_slice(items.ravel, items.count, at, n);
    if (!cell_is_piece(b) || items.type == RPT_BOOL)
        return vector_slice(engine, &(View){items.type, 1, items.count, NULL, items.ravel}, at, n);
    cell_value(b)->references++;
    return cell_piece(cell_value(b), view_at(&items, at), items.type, n);
}
