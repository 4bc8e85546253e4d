/* cell.c: counting references in bulk, and freeing values without recursion. */
#include "value/cell.h"

#include "value/namespace.h"
#include "value/store.h"

enum {
    BATCH = 256,
    FEW_CELLS = 8, /* So few are quicker to take one by one than to list. */
    MANY_REPEATS = 4,
    FETCH_AHEAD = 16, /* Items. Each lies apart in memory, and freeing one waits for its header. */
};

/* Lists the Values that n ≤ BATCH cells refer to. Every body is stored, but only a counted one
 * advances the cursor, so a mix of short and long strings costs no mispredicted branch. */
static size_t list_counted(Value **values, const Cell *cells, size_t n)
{
    uint64_t heads = 0;
    size_t listed = 0;

    if (n && cells[0].head & TAG_ARRAY)
        heads = TAG_ARRAY;
    else
        for (size_t i = 0; i < n; i++)
            heads |= cells[i].head;
    if (!(heads & TAG_ARRAY))
        return 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        values[listed] = cell_value(&cells[i]);
        listed += (uint8_t)cells[i].head / TAG_ARRAY;
    }
    return listed;
}

/* How many of n > 0 cells, after the first, refer to the same Value as it does, as the pieces of a
 * pack do. Counting them one by one would wait each time for the count before. */
static ALWAYS_INLINE size_t count_repeats(const Cell *cells, size_t n)
{
    size_t i = 0;

    while (i < n && cells[i].body == cells[0].body && cells[i].head & TAG_ARRAY)
        i++;
    return i ? i - 1 : 0;
}

/* How many of n cells to list next. After many repeats more are likely, so it is only the last. */
static ALWAYS_INLINE size_t next_batch(size_t repeats, size_t n)
{
    if (repeats >= MANY_REPEATS)
        return 1;
    return n < BATCH ? n : BATCH;
}

void cells_share(const Cell *cells, size_t n)
{
    Value *values[BATCH];

    if (n <= FEW_CELLS) {
        for (size_t i = 0; i < n; i++)
            cell_share(&cells[i]);
        return;
    }
    for (size_t done = 0, batch; done < n; done += batch) {
        size_t repeats = count_repeats(cells + done, n - done);
        if (repeats)
            cell_value(&cells[done])->references += repeats;
        done += repeats;
        batch = next_batch(repeats, n - done);
        size_t listed = list_counted(values, cells + done, batch);
        for (size_t i = 0; i < listed; i++)
            values[i]->references++;
    }
}

static NOINLINE void free_packed_user(Value *value)
{
    Stretch spent[2];
    store_leave(value, spent);
    store_free(value);
}

/* Frees an array that has no items to release. */
static void value_free(Value *value)
{
    if (UNLIKELY(value->has_store))
        free_packed_user(value);
    else
        heap_free(value->heap, value_block(value));
}

/* Drops a reference. A nested value that dies joins the list `dead`, linked through spent counts.
 */
static ALWAYS_INLINE Value *drop_one_onto(Value *dead, Value *value)
{
    if (--value->references)
        return dead;
    if (value->type != RPT_CELLS) {
        value_free(value);
        return dead;
    }
    value->references = (uintptr_t)dead;
    return value;
}

static NOINLINE Value *drop_many_onto(Value *dead, const Cell *cells, size_t n)
{
    Value *values[BATCH];

    for (size_t done = 0, batch; done < n; done += batch) {
        size_t repeats = count_repeats(cells + done, n - done);
        if (repeats)
            cell_value(&cells[done])->references -= repeats;
        done += repeats;
        batch = next_batch(repeats, n - done);
        size_t listed = list_counted(values, cells + done, batch);
        for (size_t i = 0; i < listed; i++) {
            if (i + FETCH_AHEAD < listed)
                __builtin_prefetch(values[i + FETCH_AHEAD], 1);
            dead = drop_one_onto(dead, values[i]);
        }
    }
    return dead;
}

static inline Value *drop_onto(Value *dead, const Cell *cells, size_t n)
{
    if (n > FEW_CELLS)
        return drop_many_onto(dead, cells, n);
    for (size_t i = 0; i < n; i++)
        if (cells[i].head & TAG_ARRAY)
            dead = drop_one_onto(dead, cell_value(&cells[i]));
    return dead;
}

/* Frees a nested array that is on a store, dropping the items that no other user sees. */
static Value *drop_user_onto(Value *dead, Value *value)
{
    Stretch spent[2];

    store_leave(value, spent);
    for (int i = 0; i < 2; i++)
        dead =
            drop_onto(dead, (Cell *)spent[i].start, (Cell *)spent[i].end - (Cell *)spent[i].start);
    store_free(value);
    return dead;
}

static Value *drop_namespace_onto(Value *dead, Value *value)
{
    Namespace *fields = value_ravel(value);

    dead = drop_onto(dead, fields->values, fields->keys->count);
    namespace_finish(fields);
    value_free(value);
    return dead;
}

static NOINLINE void destroy_nested(Value *dead)
{
    while (dead) {
        Value *value = dead;
        Value *rest = (Value *)value->references;
        if (UNLIKELY(value->has_store)) {
            dead = drop_user_onto(rest, value);
            continue;
        }
        if (UNLIKELY(value_is_namespace(value))) {
            dead = drop_namespace_onto(rest, value);
            continue;
        }
        dead = drop_onto(rest, value_ravel(value), value->count ? value->count : 1);
        value_free(value);
    }
}

void cells_drop(const Cell *cells, size_t n)
{
    Value *dead = drop_onto(NULL, cells, n);

    if (dead)
        destroy_nested(dead);
}

void value_destroy(Value *value)
{
    if (value->type == RPT_CELLS)
        destroy_nested(value);
    else
        value_free(value);
}
