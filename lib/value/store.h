/* store.h: a ravel that is not simply one array's own.
 *
 * Most arrays are one block and have no Store. An array gets one when another is to share its
 * items, as 1↓A and ,A do; when the items are a host's; or when it keeps indexes for searching.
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
} Stretch;

/* Where the keys of an index are in a ravel: key p is the `width` items from position
 * p×stride+column. So keys can be the items of an array, one column of a matrix, or its rows. */
typedef struct {
    size_t stride, column, width;
} KeyLayout;

enum { MOST_REWRITTEN = 4 };

/* An index finds keys by their hashes, or only knows that they ascend. */
typedef enum { INDEX_OF_HASHES, INDEX_OF_ORDER } IndexKind;

/* The start of an index, which is from memory_new. lib/search gives the rest its meaning. */
typedef struct StoreIndex {
    struct StoreIndex *next; /* Of the same store. */
    IndexKind kind;
    KeyLayout keys;
    char *origin;                    /* The address from which it counts positions. */
    Stretch indexed;                 /* The items that it has taken in, and that are still there. */
    char *rewritten[MOST_REWRITTEN]; /* Rows whose keys it has yet to take in again. */
    int rewritten_count;
    void *table; /* From memory_new, or NULL. */
} StoreIndex;

/* What lib/search remembers in order to judge whether an index would pay. */
typedef struct {
    size_t cost;   /* Of the searches without one, since the last one was dropped. */
    size_t wasted; /* How many indexes in a row were made and hardly used. */
} SearchRecord;

/* Aligned so that its size is exactly that of the block that holds it. */
typedef struct __attribute__((aligned(BLOCK_UNIT))) Store {
    Heap *heap;
    Block block;      /* That of the first user, whose header stays there even when it has gone. */
    size_t users;     /* How many. */
    uintptr_t roster; /* The exclusive or of their addresses: with one left, its address. */
    Stretch taken;    /* With several users, what any of them sees. The store owns these items. */

    void (*release)(void *host); /* If it is set, the items are a host's. */
    void *host;
    size_t host_bytes;

    StoreIndex *indexes;
    struct Store *older, *newer; /* The heap's list of stores that have any. */
    SearchRecord record;
    bool is_index_in_use; /* Then none of them is given up to make room. */
} Store;

static inline Stretch value_stretch(const Value *value)
{
    char *start = value->ravel;
    return (Stretch){start, start + ravel_bytes(value->type, value->count)};
}

/* Whether one Cell holds the only array that sees these items. An index may still guard them. */
static inline bool value_is_alone(const Value *value)
{
    if (value->references != 1)
        return false;
    return !value->has_store || (value->store->users == 1 && !value->store->release);
}

/* Whether the header has room for a shape of this rank, before its ravel or its block ends. */
bool value_has_room_for_rank(Value *value, int rank);

/* Copies the items of *place to position `at` of z, or moves them if *place is alone. Either way,
 * *place is then fit only to be released. Only boxing complex items can fail. */
Cell array_pass_on_items(Engine *engine, Cell *place, Value *z, size_t at);

/* The store of an array that is not empty, made now if it had none. NULL if there is no room. */
Store *store_of(Value *value);

/* A new user of b's store, which sees `count` items from the address `start`. Any that lie beyond
 * those taken so far become taken, and the caller must set them. */
Cell store_new_user(Engine *engine, Value *b, char *start, const Shape *shape, size_t count);

/* Takes a dead array off its store, and frees whatever is now unused, but for nested items: the
 * caller releases the Cells in the two runs that come back in `spent`, then calls store_free. */
void store_leave(Value *value, Stretch spent[2]);
void store_free(Value *value);

/* With just two users, it is known what each sees. This gives up what neither does. */
void store_reclaim(const Value *user);

/* The array's index of this kind for these keys, or NULL. */
static inline StoreIndex *value_index(const Value *value, IndexKind kind, const KeyLayout *keys)
{
    StoreIndex *index = value->has_store ? value->store->indexes : NULL;

    while (index && (index->kind != kind || index->keys.stride != keys->stride ||
                     index->keys.column != keys->column || index->keys.width != keys->width))
        index = index->next;
    return index;
}

/* Gives an array one more index, of `bytes` in all, which has taken nothing in. What follows the
 * StoreIndex is zero. NULL if there is no room. */
StoreIndex *value_add_index(Engine *engine, Value *value, IndexKind kind, const KeyLayout *keys,
                            size_t bytes);

void store_drop_index(Store *store, StoreIndex *index);
void store_drop_indexes(Store *store);

/* Tells the indexes that item i is about to be overwritten, and drops any that cannot follow. */
void store_note_write(Value *value, size_t i);

/* Tells the indexes that only these items are still there. */
void store_narrow_indexes(Store *store, Stretch kept);

/* Hands the indexes and the record of searches to a copy whose items from `at` are those of `from`.
 * If it cannot, they stay where they are. */
void store_pass_on_indexes(Value *from, Value *copy, size_t at);

/* Drops every index that is not in use, to make room. False if there was none. */
bool heap_drop_indexes(Heap *heap);
