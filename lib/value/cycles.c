/* cycles.c: frees namespaces that hold each other, as after A.self←A, whose counts never reach 0.
 *
 * Only a namespace can close a ring, so the search starts from the list of them. It first takes
 * away every reference that comes from inside a namespace. One that still has a count is then held
 * from outside, so it is alive, and the references that it holds are given back, which brings
 * others back to life in turn. What is left is garbage. */
#include <stdlib.h>

#include "value/namespace.h"
#include "value/store.h"

enum { LEAST_GROWTH = 16 << 20 }; /* Bytes, between one collection and the next. */

/* The namespaces and nested arrays whose items are yet to be visited. */
typedef struct {
    Value **values;
    size_t count;
} Pending;

/* Whether a cell refers to something that owns other Cells. An array that shares a store with
 * others does not own its items, so whatever it sees is simply taken to be alive. */
static bool is_holder(const Cell *cell)
{
    if (!(cell->head & TAG_ARRAY))
        return false;
    const Value *value = cell_value(cell);
    return value->type == RPT_CELLS && (!value->has_store || value->store->users == 1);
}

static const Cell *held_by(const Value *value, size_t *count)
{
    const Cell *items = value_ravel(value);

    if (!value_is_namespace(value)) {
        *count = max_size(value->count, 1);
        return items;
    }
    *count = namespace_count(items);
    return namespace_values(items);
}

/* An array that loses its last reference was held only by namespaces, so its items are too. */
static void take_references(Pending *pending)
{
    while (pending->count) {
        size_t count;
        const Cell *items = held_by(pending->values[--pending->count], &count);
        for (const Cell *item = items; item < items + count; item++)
            if (is_holder(item) && --cell_value(item)->references == 0 && !cell_is_namespace(item))
                pending->values[pending->count++] = cell_value(item);
    }
}

static void give_references(Pending *pending)
{
    while (pending->count) {
        size_t count;
        const Cell *items = held_by(pending->values[--pending->count], &count);
        for (const Cell *item = items; item < items + count; item++)
            if (is_holder(item) && cell_value(item)->references++ == 0)
                pending->values[pending->count++] = cell_value(item);
    }
}

/* Lists the garbage, with one reference to each beyond its true count. */
static void find_garbage(Namespace *all, Pending *pending, Pending *garbage)
{
    for (Namespace *space = all; space; space = space->next)
        pending->values[pending->count++] = cell_value(&space->self);
    take_references(pending);

    for (Namespace *space = all; space; space = space->next)
        if (cell_value(&space->self)->references)
            pending->values[pending->count++] = cell_value(&space->self);
    give_references(pending);

    for (Namespace *space = all; space; space = space->next) {
        Value *value = cell_value(&space->self);
        if (value->references == 0) {
            value->references = 1;
            pending->values[pending->count++] = value;
            garbage->values[garbage->count++] = value;
        }
    }
    give_references(pending);
}

static void free_garbage(const Pending *garbage)
{
    for (size_t i = 0; i < garbage->count; i++) {
        Namespace *space = value_ravel(garbage->values[i]);
        for (size_t k = 0; k < space->keys->count; k++)
            cell_replace(&space->values[k], cell_integer(0));
    }
    for (size_t i = 0; i < garbage->count; i++)
        cell_drop(((Namespace *)value_ravel(garbage->values[i]))->self);
}

void collect_cycles(Engine *engine)
{
    Heap *heap = &engine->heap;

    if (heap->namespaces) {
        /* The lists have room for every Value that there could be, so nothing can fail midway. They
         * lie outside the heap's limit, since it is a full heap that most needs collecting. */
        size_t most = heap->used / sizeof(Value);
        Pending pending = {malloc(most * sizeof(Value *)), 0};
        Pending garbage = {malloc(most * sizeof(Value *)), 0};
        if (pending.values && garbage.values) {
            find_garbage(heap->namespaces, &pending, &garbage);
            free_garbage(&garbage);
        }
        free(pending.values);
        free(garbage.values);
    }
    size_t growth = min_size(max_size(heap->used, LEAST_GROWTH), (heap->limit - heap->used) / 2);
    heap->collect_at = heap->used + max_size(growth, heap->used / 16);
}
