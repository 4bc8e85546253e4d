/* store.h: a ravel that is not simply one array's own.
 *
 * Most arrays are one block and have no Store. An array gets one when another is to share its
 * items, as 1↓A and ,A do; when the items are a host's; or when it keeps an index for searching.
 * The arrays on a store are its users, and each sees one run of the items.
 *
 * A user is guarded, so that nobody writes to it, while there is another user, a host or an index.
 * When all but one have gone, the items outside that one's run are released, and it owns its run
 * as any array does. */
#pragma once

#include "value/array.h"

/* A run of items, by address. */
typedef struct {
    char *start, *end;
} Extent;

/* Aligned so that its size is exactly that of the block that holds it. */
typedef struct __attribute__((aligned(BLOCK_UNIT))) Store {
    Heap *heap;
    Block block;      /* That of the first user, whose header stays there even when it has gone. */
    size_t users;     /* How many. */
    uintptr_t roster; /* The exclusive or of their addresses: with one left, its address. */
    Extent taken;     /* With several users, what any of them sees. The store owns these items. */

    void (*release)(void *host); /* If it is set, the items are a host's. */
    void *host;

    void *index;                 /* From memory_new, or NULL. lib/search gives it its meaning. */
    Extent indexed;              /* The items that have not changed since the index took them in. */
    struct Store *older, *newer; /* The heap's list of stores that have an index. */
} Store;

static inline Extent value_extent(const Value *value)
{
    char *start = value->ravel;
    return (Extent){start, start + ravel_bytes(value->type, value->count)};
}

/* The store of an array that is not empty, made now if it had none. NULL if there is no room. */
Store *store_of(Value *value);

/* A new user of b's store, which sees `count` items from the address `start`. Any that lie beyond
 * those taken so far become taken, and the caller must set them. */
Cell store_new_user(Engine *engine, Value *b, char *start, const Shape *shape, size_t count);

/* Takes a dead array off its store, and frees whatever is now unused, but for nested items: the
 * caller releases the Cells in the two runs that come back in `spent`, then calls store_free. */
void store_leave(Value *value, Extent spent[2]);
void store_free(Value *value);

/* Gives a store an index, which covers no item yet, in place of any that it had. */
void store_keep_index(Store *store, void *index);
void store_drop_index(Store *store);

/* Drops every index, to make room. False if there was none. */
bool heap_drop_indexes(Heap *heap);
