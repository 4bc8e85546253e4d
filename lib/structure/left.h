/* left.h: reading the left arguments and indices that say which items to select. The primitives
 * share these with route.c. Each returns none or an error, and looks only at the shape of b. */
#pragma once

#include "value/array.h"
#include "value/few.h"

/* Along one axis: `kept` items from position `from` land at position `to` of `length`. */
typedef struct {
    size_t length, kept, from, to;
} Span;

/* The span of each axis in amounts↑[axis]b or amounts↓[axis]b. */
Cell read_spans(Engine *engine, const Cell *axis, bool dropping, const Cell *amounts, const View *b,
                Span *spans);

/* The axis of the result, from 0, that each axis of b becomes in a⍉b. */
Cell read_destinations(Engine *engine, const Cell *a, const View *b, int *destination);

/* The same rotation, from 0 to length-1. */
size_t least_rotation(int64_t amount, size_t length);

/* The brackets that a⌷[axis]b stands for, lent by a, which must not be COMPLEX. */
Cell read_squad(Engine *engine, const Cell *axis, const Cell *a, const View *b, Cell *indices);

/* position_of_coordinates for a b of this rank. */
static ALWAYS_INLINE size_t position_in_rank(const Engine *engine, const Cell *coordinates,
                                             const View *b, int rank)
{
    View given = cell_view(coordinates);
    int64_t indices[MAX_RANK];
    size_t position = 0;

    if (given.rank > 1 || given.count != (size_t)rank || !view_integers(&given, rank, indices))
        return SIZE_MAX;
#pragma GCC unroll 2
    for (int k = 0; k < rank; k++) {
        size_t index = (size_t)indices[k] - (size_t)engine->io;
        if (index >= b->shape[k])
            return SIZE_MAX;
        position = position * b->shape[k] + index;
    }
    return position;
}

/* The position in b's ravel of the item at these coordinates, if they are stored as integers, one
 * for each axis and within it; otherwise SIZE_MAX. The usual ranks are compiled apart. */
static ALWAYS_INLINE size_t position_of_coordinates(const Engine *engine, const Cell *coordinates,
                                                    const View *b)
{
    if (b->rank == 2)
        return position_in_rank(engine, coordinates, b, 2);
    if (b->rank == 1 && cell_is_integer(coordinates))
        return position_in_rank(engine, coordinates, b, 1);
    return position_in_rank(engine, coordinates, b, b->rank);
}

/* Whether a lone index names whole items of b, and not positions along its only axis. */
static inline bool is_choice(const Cell *indices, int count, const View *b)
{
    if (count != 1 || cell_is_none(indices))
        return false;
    View index = cell_view(indices);
    if (index.count == 0)
        return b->rank > 1 ||
               (index.type == RPT_CELLS && !cell_is_simple_scalar(view_cells(&index)));
    return index.type == RPT_CELLS && !view_is_simple(&index);
}

/* These two give a value. The positions in b's ravel, from ⎕IO, that such an index chooses, or none
 * if some item reaches; and the path, as for ⊃, that its item i stands for. */
Cell chosen_positions(Engine *engine, const View *index, const View *b);
Cell chosen_path(Engine *engine, const View *index, size_t i, int rank);
