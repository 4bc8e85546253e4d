/* ends.h: adding to and cutting from the ends of an array, at the cost of what is added or cut.
 *
 * An array with one holder changes where it stands. A large one that is shared gets a new header
 * on the same items: a part sees fewer of them, and an extension sees more, in spare room that no
 * other array has taken. No array ever sees an item change, so this works however the operation is
 * spelt, as in Q←Q Push x. When the room runs out, the copy gets room in proportion to its size.
 *
 * A Boolean ravel starts on a word and ends in zeros, so it can change only at the back, and only
 * for its one holder. */
#pragma once

#include "value/array.h"

typedef enum { AT_FRONT, AT_BACK } End;

/* Whether the array is large enough that sharing its items costs less than copying them. */
static inline bool is_worth_sharing(const View *b)
{
    return b->count >= 64 && ravel_bytes(b->type, b->count) >= 1024;
}

/* Whether joining `more` to b is better done by array_extend than by making a new array. */
static inline bool is_worth_extending(const View *b, size_t more)
{
    return is_worth_sharing(b) && more <= b->count / 4;
}

/* The items of b from position `at`, in this shape: as array_slice, but with no copy if they are
 * most of a large array. */
Cell array_part(Engine *engine, Cell b, size_t at, const Shape *shape);

/* The same for a part that is about to be used and released, so that it may be of any size. */
Cell array_passing_part(Engine *engine, Cell b, size_t at, const Shape *shape);

/* Cuts *place down to such a part where it stands. False, with nothing done, if it cannot. */
bool array_keep_part(Cell *place, size_t at, const Shape *shape);

/* Whether joining `more` to the array only adds to an end of its ravel: items to a vector or,
 * along the first axis, whole major cells. The array must not be empty. */
static inline bool array_can_extend(const View *array, const View *more, bool first_axis)
{
    if (array->rank == 1)
        return array->count && more->rank <= 1;

    int cell_rank = array->rank - 1;
    if (!first_axis || !array->count || cell_rank < 0 || more->rank < cell_rank ||
        more->rank > array->rank)
        return false;
    const size_t *cell_shape = more->shape + (more->rank - cell_rank);
    return memcmp(array->shape + 1, cell_shape, cell_rank * sizeof *cell_shape) == 0;
}

/* Does so, in amortised constant time for each item added. Only the ravel of `more` matters, if it
 * fills whole major cells. Returns none or an error. */
Cell array_extend(Engine *engine, Cell *place, End end, const Cell *more);

/* Whether *array could be extended in place, with no chance of failure, if the array in `rival`
 * were released first. In S←(¯1↓S),x only the old S still sees the item that x is to overwrite. */
bool array_extends_without(const Cell *array, const Cell *rival, End end, const Cell *more);
