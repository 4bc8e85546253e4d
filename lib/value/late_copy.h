/* late_copy.h: writing to a large array that others still hold, and copying it only if they look.
 *
 * In A←Update A, the function changes an item while its caller still holds the array. Yet that old
 * value is wanted again only if something fails, or reads A. So the other holders are given a
 * *late copy*: an array that is allocated, but not filled. The writer keeps the items, and each
 * that it overwrites is noted. Usually the copy is then released as it is. Otherwise it is filled
 * from the items and the notes, which cannot fail.
 *
 * Nothing may look into a late copy, so only the evaluator knows which holders can take one. It
 * answers for them through the engine's `make_way`. */
#pragma once

#include "value/store.h"

/* A write to come: of `count` items from position `at` in the ravel of the array in a place. They
 * are all in the array, or else all in the room beyond one of its ends. */
typedef struct Overwrite {
    const Cell *place;
    ptrdiff_t at;
    size_t count;
} Overwrite;

/* How many items can be noted before filling a copy of the array would have cost less. */
static inline size_t most_notes(const Value *value)
{
    enum { LEAST_BYTES = 16384, BYTES_PER_NOTE = 1024 };
    size_t bytes = ravel_bytes(value->type, value->count);

    return bytes < LEAST_BYTES ? 0 : bytes / BYTES_PER_NOTE;
}

/* Whether the write may be made where the items are, unseen by any other holder. If not, the array
 * has to be copied. No value changes either way. */
static inline bool others_make_way(Engine *engine, const Overwrite *write)
{
    return engine->make_way && write->count <= most_notes(cell_value(write->place)) &&
           engine->make_way(engine, write);
}

/* The gate for a write of n items from position `at`, which keeps the array its indexes, and need
 * not copy it if it is shared. If it gives false, array_make_writable is needed after all. */
bool array_may_overwrite(Engine *engine, const Cell *place, size_t at, size_t n);

/* The gate for changing the inside of item i of a nested array. Returns none or an error. */
Cell array_open_item(Engine *engine, Cell *place, size_t i);

/* The rest is for `make_way`. A *holder* is a Cell other than the writer's place that has the items
 * that are to be written, as its value or within a few small nested arrays. */

/* Whether a Cell is such a small nested array. A late copy never is. */
bool has_few_fields(const Cell *cell);

bool is_holder_of(const Cell *cell, const Overwrite *write);

/* Whether these holders and the late copies so far are the only other ways to the items. */
bool are_all_holders(const Engine *engine, const Overwrite *write, Cell *const *holders, size_t n);

/* Gives all the holders late copies. False if there is no room; then some may have them. */
bool give_late_copies(Engine *engine, const Overwrite *write, Cell *const *holders, size_t n);

/* Notes the items for every late copy that needs them, or else fills it now. */
void note_overwrite(Engine *engine, const Overwrite *write);

/* Fills the late copies that a holder was given, so that it can be read. */
void fill_late_copies(Engine *engine, const Cell *holder);

/* Call this when a holder has been released. */
void free_unwanted_copies(Engine *engine);
