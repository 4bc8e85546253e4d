/* pieces.h: between many short packed vectors and one vector that holds their items end to end. */
#pragma once

#include "value/array.h"

/* The items of a nested array lie all over memory. In a loop over n of them that is at item i, this
 * starts to fetch the header and first items of one some way ahead. */
static ALWAYS_INLINE void prefetch_later_item(const Cell *items, size_t i, size_t n)
{
    enum { AHEAD = 24 };

    if (i + AHEAD < n) {
        const Cell *item = &items[i + AHEAD];
        const char *header =
            item->head & TAG_ARRAY ? (const char *)cell_value(item) : (const char *)item;
        __builtin_prefetch(header);
        __builtin_prefetch(header + 63);
    }
}

/* The items of n arrays of one packed type, as a vector. They have `total` items between them, and
 * none has more than `longest`. */
Cell pieces_joined(Engine *engine, const Cell *pieces, size_t n, size_t total, size_t longest);

/* Cuts the items of b into n vectors, which go to fresh places in z. Piece i has
 * lengths[i×step] items, so a step of 0 gives all one length. Returns none or an error. */
Cell pieces_cut(Engine *engine, Cell *z, const View *b, const uint32_t *lengths, size_t step,
                size_t n);

/* The same from the rows of several packed matrices, as from packs of cards: piece i is the next
 * row of packs[pack_of[i]]. A pack that is not a matrix is passed over, and its places are left
 * alone. */
Cell pieces_dealt(Engine *engine, Cell *z, const Cell *packs, size_t pack_count,
                  const int32_t *pack_of, size_t n);

/* Sets z[i] to a[i×a_step],b[i×b_step] while those are short vectors or scalars of one packed type,
 * and returns how many it did. It also stops if memory runs out. */
size_t pieces_paired(Engine *engine, Cell *z, const Cell *a, size_t a_step, const Cell *b,
                     size_t b_step, size_t n);

/* vector_slice of a vector, for loops over many short ones. */
Cell piece_of_vector(Engine *engine, const Cell *b, size_t at, size_t n);
