/* array.h: making arrays, and changing the ones that have a single owner.
 *
 * A result is allocated, filled through ravel_to_fill, and handed on through array_done. Only
 * then is it *finished*; a function whose comment says so has done that itself. */
#pragma once

#include "value/ravel.h"

/* New arrays. Packed items are unset; CELLS items, and an empty array's prototype, are 0.
 * They fail with WS FULL or the rank limit. */
Cell array_new(Engine *engine, RavelType type, const Shape *shape);
Cell array_like(Engine *engine, RavelType type, const View *model); /* In the model's shape. */
Cell vector_new(Engine *engine, RavelType type, size_t count);
Cell matrix_new(Engine *engine, RavelType type, size_t rows, size_t columns);

/* An array whose ravel is a host's memory, which nothing here writes and the host must not write
 * while it lends it. The type is packed and not BOOL, the ravel is aligned as its items need, and
 * floats are finite and never ¯0. release(host) is called exactly once, when the items are no
 * longer needed: at once on failure, or for a scalar or an empty array. Finished. */
Cell array_borrowed(Engine *engine, RavelType type, const Shape *shape, const void *ravel,
                    void (*release)(void *host), void *host);

/* Whether this is the only way to an allocated array's items, which may then be overwritten. */
static inline bool array_is_unique(const Cell *cell)
{
    return cell->head == TAG_ARRAY && cell_value(cell)->references == 1 &&
           !cell_value(cell)->is_guarded;
}

/* Whether other Cells refer to the same allocated array. */
static inline bool array_is_shared(const Cell *cell)
{
    return cell->head == TAG_ARRAY && cell_value(cell)->references > 1;
}

/* Whether this is an allocated array of n items or more. */
static inline bool array_reaches(const Cell *cell, size_t n)
{
    return cell->head == TAG_ARRAY && cell_value(cell)->count >= n;
}

/* The ravel of a new or unique array. */
static inline void *ravel_to_fill(Cell *array)
{
    return value_ravel(cell_value(array));
}

/* The slow part of array_done, for a scalar or for CELLS. */
Cell array_settle(Engine *engine, Cell array);

/* Restores what every reader relies on: a simple scalar is never an allocated array, and spare
 * bits are zero. It also packs CELLS where a packed type holds every item. Errors pass through. */
static inline Cell array_done(Engine *engine, Cell array)
{
    if (array.head != TAG_ARRAY)
        return array;
    Value *value = cell_value(&array);
    if (value->rank == 0 || value->type == RPT_CELLS)
        return array_settle(engine, array);
    if (value->type == RPT_BOOL)
        bits_clear_tail(value_ravel(value), value->count);
    return array;
}

/* Items at..at+n-1 of b as a vector, in b's type. Short text allocates nothing. */
Cell vector_slice(Engine *engine, const View *b, size_t at, size_t n);

/* A subarray: as many items of b as the shape holds, from position `at`. Finished. */
Cell array_slice(Engine *engine, const View *b, size_t at, const Shape *shape);

/* Vectors of C data, in the narrowest type. The Cells are given away, and may be errors. */
Cell vector_of_integers(Engine *engine, const int64_t *items, size_t n);
Cell vector_of_cells(Engine *engine, Cell *items, size_t n);
#define VECTOR_OF(engine, ...) \
    vector_of_cells(engine, (Cell[]){__VA_ARGS__}, sizeof((Cell[]){__VA_ARGS__}) / sizeof(Cell))

/* The same items under a shape of the same count. Finished. A unique array changes in
 * place, and the result may share the items of any other. */
Cell array_reshaped(Engine *engine, Cell array, const Shape *shape);

/* The same value in a type that holds it: a wider one, or a narrower packed one of the same kind.
 * It is not finished, so a scalar stays allocated and CELLS stays CELLS. */
Cell array_converted(Engine *engine, Cell array, RavelType type);

/* The same value in its narrowest type. Floats stay floats. */
Cell array_narrowed(Engine *engine, Cell array);

/* Renames the type of a unique array whose new items are no wider than the old. Not for CELLS. */
static inline void array_retype(Cell *array, RavelType type)
{
    cell_value(array)->type = type;
}

/* Cuts a unique packed vector down to its first n items. */
void vector_truncate(Cell *vector, size_t n);

/* Prototypes. */

/* An item with its numbers made 0 and its characters blank. */
Cell type_of_item(Engine *engine, const Cell *item);

/* The fill item: the type of b's first item, or the prototype that an empty b keeps. */
Cell prototype_of(Engine *engine, const View *b);

/* An empty array whose prototype is that of b, or the type of a given item. */
Cell empty_like(Engine *engine, const Shape *shape, const View *b);
Cell empty_of_item(Engine *engine, const Shape *shape, const Cell *item);

/* Changing a place. Each returns none or an error. */

/* The gate for every write: makes *place unique and of `type`, which must hold its items. A scalar
 * becomes allocated and needs array_done afterwards. */
Cell array_make_writable(Engine *engine, Cell *place, RavelType type);

/* Replaces item i, widening the array if need be. */
Cell array_set_slowly(Engine *engine, Cell *place, size_t i, Cell item);
static inline Cell array_set(Engine *engine, Cell *place, size_t i, Cell item)
{
    Value *value = cell_value(place);
    if (!array_is_unique(place) || value->type == RPT_CELLS || !ravel_fits(value->type, &item))
        return array_set_slowly(engine, place, i, item);
    ravel_store(value_ravel(value), value->type, i, item);
    return cell_none();
}

/* For lib/value: an array with room for `capacity` items, whose items are all unset. */
Cell value_new(Engine *engine, RavelType type, int rank, const size_t *axes, size_t count,
               size_t capacity);

/* How many items fit from the start of the ravel to the end of the memory that it lies in. */
size_t value_capacity(const Value *value);
