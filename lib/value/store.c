/* store.c: arrays that share a ravel, borrow one, or keep an index of one. */
#include "value/store.h"

static Value *only_user(const Store *store)
{
    return (Value *)store->roster;
}

/* Call this when the reasons for a guard may have changed. */
static void review_guard(Store *store)
{
    if (store->users == 1)
        only_user(store)->is_guarded = store->release || store->indexes;
}

Store *store_of(Value *value)
{
    if (value->has_store)
        return value->store;

    Heap *heap = value->heap;
    Store *store = heap_allocate(heap, sizeof *store).start;
    if (!store)
        return NULL;
    *store = (Store){heap, value_block(value), .users = 1, .roster = (uintptr_t)value};
    value->store = store;
    value->has_store = true;
    return store;
}

/* A header and a shape, with no ravel yet. NULL if there is no room. */
static Value *header_new(Heap *heap, RavelType type, const Shape *shape, size_t count)
{
    Block block = heap_allocate(heap, value_header_bytes(shape->rank));
    Value *value = block.start;

    if (!value)
        return NULL;
    *value = (Value){.references = 1,
                     .heap = heap,
                     .count = count,
                     .type = type,
                     .rank = shape->rank,
                     .block_units = block.bytes / BLOCK_UNIT};
    for (int i = 0; i < shape->rank; i++)
        value->shape[i] = shape->axis[i];
    return value;
}

Cell store_new_user(Engine *engine, Value *b, char *start, const Shape *shape, size_t count)
{
    Store *store = store_of(b);
    Value *z = store ? header_new(store->heap, b->type, shape, count) : NULL;

    if (!z)
        return out_of_memory(engine);
    z->ravel = start;
    z->store = store;
    z->has_store = z->is_guarded = b->is_guarded = true;
    z->searches = b->searches;
    z->end_copies = b->end_copies;

    Stretch seen = value_stretch(z);
    if (store->users == 1)
        store->taken = value_stretch(b);
    if (seen.start < store->taken.start)
        store->taken.start = seen.start;
    if (seen.end > store->taken.end)
        store->taken.end = seen.end;
    store->users++;
    store->roster ^= (uintptr_t)z;
    return (Cell){TAG_ARRAY, (uintptr_t)z};
}

void store_leave(Value *value, Stretch spent[2])
{
    Store *store = value->store;

    spent[0] = spent[1] = (Stretch){NULL, NULL};
    store->users--;
    store->roster ^= (uintptr_t)value;
    if (store->users == 0) {
        spent[0] = value_stretch(value);
    } else if (store->users == 1) {
        Stretch kept = value_stretch(only_user(store));
        spent[0] = (Stretch){store->taken.start, kept.start};
        spent[1] = (Stretch){kept.end, store->taken.end};
        store_narrow_indexes(store, kept);
        review_guard(store);
    }
}

void store_reclaim(const Value *user)
{
    Store *store = user->store;

    if (store->users != 2)
        return;
    Stretch seen = value_stretch(user);
    Stretch other = value_stretch((const Value *)(store->roster ^ (uintptr_t)user));
    if (other.start < seen.start)
        seen.start = other.start;
    if (other.end > seen.end)
        seen.end = other.end;

    Stretch taken = store->taken;
    store->taken = seen;
    store_narrow_indexes(store, seen);
    if (user->type == RPT_CELLS) {
        cells_drop((Cell *)taken.start, (Cell *)seen.start - (Cell *)taken.start);
        cells_drop((Cell *)seen.end, (Cell *)taken.end - (Cell *)seen.end);
    }
}

void store_free(Value *value)
{
    Store *store = value->store;
    Heap *heap = store->heap;

    if (value != store->block.start)
        heap_free(heap, value_block(value));
    if (store->users)
        return;

    Store last = *store;
    store_drop_indexes(store);
    heap_free(heap, store->block);
    heap_free(heap, (Block){store, sizeof *store});
    if (last.release)
        last.release(last.host);
}

/* A host's array that has to be an array of our own: a scalar is never allocated, and an empty
 * array has a prototype in place of its items. */
static Cell copy_of_host(Engine *engine, RavelType type, const Shape *shape, const void *ravel)
{
    if (shape->rank)
        return array_new(engine, type, shape);
    return view_item(engine, &(View){type, 0, 1, shape->axis, ravel}, 0);
}

Cell array_borrowed(Engine *engine, RavelType type, const Shape *shape, const void *ravel,
                    void (*release)(void *host), void *host)
{
    size_t count = shape_count(shape);

    if (shape->rank == 0 || count == 0 || count == SIZE_MAX) {
        Cell z = copy_of_host(engine, type, shape, ravel);
        release(host);
        return z;
    }
    Value *value = header_new(&engine->heap, type, shape, count);
    Store *store = value ? store_of(value) : NULL;
    if (!store) {
        if (value)
            heap_free(&engine->heap, value_block(value));
        release(host);
        return out_of_memory(engine);
    }
    value->ravel = (void *)ravel;
    value->is_guarded = true;
    store->release = release;
    store->host = host;
    store->host_bytes = ravel_bytes(type, count);
    return (Cell){TAG_ARRAY, (uintptr_t)value};
}

static void link_index(Store *store, StoreIndex *index)
{
    if (!store->indexes) {
        store->newer = NULL;
        store->older = store->heap->indexed_stores;
        if (store->older)
            store->older->newer = store;
        store->heap->indexed_stores = store;
    }
    index->next = store->indexes;
    store->indexes = index;
    review_guard(store);
}

static void unlink_index(Store *store, const StoreIndex *index)
{
    StoreIndex **link = &store->indexes;

    while (*link != index)
        link = &(*link)->next;
    *link = index->next;
    store->record.cost = 0;
    if (store->indexes)
        return;
    if (store->older)
        store->older->newer = store->newer;
    if (store->newer)
        store->newer->older = store->older;
    else
        store->heap->indexed_stores = store->older;
    review_guard(store);
}

StoreIndex *value_add_index(Engine *engine, Value *value, IndexKind kind, const KeyLayout *keys,
                            size_t bytes)
{
    StoreIndex *index = store_of(value) ? memory_zeroed(engine, 1, bytes) : NULL;

    if (!index)
        return NULL;
    index->kind = kind;
    index->keys = *keys;
    index->origin = index->indexed.start = index->indexed.end = value->ravel;
    link_index(value->store, index);
    return index;
}

void store_drop_index(Store *store, StoreIndex *index)
{
    unlink_index(store, index);
    memory_free(index->table);
    memory_free(index);
}

void store_drop_indexes(Store *store)
{
    while (store->indexes)
        store_drop_index(store, store->indexes);
}

/* Notes the row of an item of so many bytes, if the item is in a key. False if the list is full. */
static bool follow_write(StoreIndex *index, char *item, ptrdiff_t bytes)
{
    if (item < index->indexed.start || item >= index->indexed.end)
        return true;

    ptrdiff_t stride = (ptrdiff_t)index->keys.stride;
    ptrdiff_t from_origin = ((intptr_t)item - (intptr_t)index->origin) / bytes;
    size_t column = (size_t)((from_origin % stride + stride) % stride);
    if (column < index->keys.column || column >= index->keys.column + index->keys.width)
        return true;

    char *row = item - column * bytes;
    if (index->rewritten_count && index->rewritten[index->rewritten_count - 1] == row)
        return true;
    if (index->rewritten_count == MOST_REWRITTEN)
        return false;
    index->rewritten[index->rewritten_count++] = row;
    return true;
}

void store_note_write(Value *value, size_t i)
{
    ptrdiff_t bytes = (ptrdiff_t)type_bytes(value->type);

    for (StoreIndex *index = value->store->indexes, *next; index; index = next) {
        next = index->next;
        if (!follow_write(index, (char *)value->ravel + i * bytes, bytes))
            store_drop_index(value->store, index);
    }
}

void store_narrow_indexes(Store *store, Stretch kept)
{
    for (StoreIndex *index = store->indexes; index; index = index->next) {
        if (index->indexed.start < kept.start)
            index->indexed.start = kept.start;
        if (index->indexed.end > kept.end)
            index->indexed.end = kept.end;
    }
}

static char *shifted(const char *address, uintptr_t shift)
{
    return (char *)((uintptr_t)address + shift);
}

void store_pass_on_indexes(Value *from, Value *copy, size_t at)
{
    copy->searches = from->searches;
    if (!from->has_store || !(from->store->indexes || from->store->record.cost) || !store_of(copy))
        return;

    Store *old = from->store;
    copy->store->record = old->record;
    if (from->type != copy->type)
        return;

    uintptr_t shift = (uintptr_t)copy->ravel + ravel_bytes(copy->type, at) - (uintptr_t)from->ravel;
    store_narrow_indexes(old, value_stretch(from));
    for (StoreIndex *index = old->indexes, *next; index; index = next) {
        next = index->next;
        if (index->rewritten_count)
            continue;
        unlink_index(old, index);
        index->indexed.start = shifted(index->indexed.start, shift);
        index->indexed.end = shifted(index->indexed.end, shift);
        index->origin = shifted(index->origin, shift);
        link_index(copy->store, index);
    }
}

bool heap_drop_indexes(Heap *heap)
{
    bool dropped = false;
    Store *store = heap->indexed_stores;

    while (store) {
        Store *older = store->older;
        if (!store->is_index_in_use) {
            store_drop_indexes(store);
            dropped = true;
        }
        store = older;
    }
    return dropped;
}
