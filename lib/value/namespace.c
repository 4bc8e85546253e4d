/* namespace.c: a few keys are searched in order, and many through a hash table. A namespace that
 * adds or removes a key first makes the keys its own. */
#include "value/namespace.h"

#include <stdlib.h>

#include "value/argument.h"
#include "value/short_text.h"
#include "value/text.h"

enum {
    FEW_KEYS = 8,
    FIRST_ROOM = 4, /* Values that a new namespace holds in its own block. */
};

Cell namespace_key(Engine *engine, Cell text)
{
    if (cell_is_short_text(&text) || cell_failed(&text))
        return text;

    OWNED Cell b = array_narrowed(engine, as_characters(engine, text));
    if (cell_failed(&b) && cell_error_of(&b) != DOMAIN_ERROR)
        return cell_move(&b);
    if (cell_failed(&b) || cell_view(&b).rank > 1)
        return fail(engine, DOMAIN_ERROR, "a key must be one string");

    View characters = cell_view(&b);
    if (characters.count == 0)
        return text_from_string(engine, "");
    return vector_slice(engine, &characters, 0, characters.count);
}

bool same_key(const Cell *a, const Cell *b)
{
    if (cell_is_short_text(a) || cell_is_short_text(b))
        return cell_identical(a, b);

    View x = cell_view(a);
    View y = cell_view(b);
    return x.type == y.type && x.count == y.count &&
           memcmp(x.ravel, y.ravel, x.count * type_bytes(x.type)) == 0;
}

int compare_keys(const Cell *a, const Cell *b)
{
    View x = cell_view(a);
    View y = cell_view(b);

    for (size_t i = 0; i < x.count && i < y.count; i++)
        if (view_character(&x, i) != view_character(&y, i))
            return view_character(&x, i) < view_character(&y, i) ? -1 : 1;
    return (x.count > y.count) - (x.count < y.count);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

uint64_t hash_key(const Cell *key)
{
    if (cell_is_short_text(key))
        return mix(mix(mix(0, key->head), key->body), 0);

    View text = cell_view(key);
    uint64_t hash = 0;
    for (size_t i = 0; i < text.count; i++)
        hash = mix(hash, view_character(&text, i));
    return hash;
}

/* The slot that holds a key, or the empty one where it belongs. */
static size_t *slot_of(const Keys *keys, const Cell *key)
{
    size_t mask = keys->slot_count - 1;
    size_t at = hash_key(key) & mask;

    while (keys->slots[at] && !same_key(&keys->names[keys->slots[at] - 1], key))
        at = (at + 1) & mask;
    return &keys->slots[at];
}

size_t namespace_find(const Cell *space, const Cell *key)
{
    const Keys *keys = namespace_of(space)->keys;

    if (keys->slots) {
        size_t slot = *slot_of(keys, key);
        return slot ? slot - 1 : NO_MEMBER;
    }
    for (size_t i = 0; i < keys->count; i++)
        if (same_key(&keys->names[i], key))
            return i;
    return NO_MEMBER;
}

Cell fail_no_member(Engine *engine, Error error, const Cell *space, const Cell *key)
{
    enum { LISTED_KEYS = 8 };
    size_t count = namespace_count(space);
    View wanted = cell_view(key);
    SCRATCH char *name = text_range_to_utf8(engine, &wanted, 0, wanted.count, NULL);

    if (!name)
        return out_of_memory(engine);
    record_particulars(engine, "there is no member '%.60s'%s", name, count ? "; there are" : "");
    for (size_t i = 0; i < min_size(count, LISTED_KEYS); i++) {
        View text = cell_view(&namespace_keys(space)[i]);
        SCRATCH char *other = text_range_to_utf8(engine, &text, 0, min_size(text.count, 30), NULL);
        record_particulars(engine, "%s '%s'", engine->particulars, other ? other : "?");
    }
    return fail(engine, error, "%s%s", engine->particulars, count > LISTED_KEYS ? " and more" : "");
}

static void fill_slots(Keys *keys)
{
    memset(keys->slots, 0, keys->slot_count * sizeof *keys->slots);
    for (size_t i = 0; i < keys->count; i++)
        *slot_of(keys, &keys->names[i]) = i + 1;
}

/* Makes room for `count` keys, with the hash table at most half full. False if there is none. */
static bool keys_reserve(Engine *engine, Keys *keys, size_t count)
{
    if (!memory_reserve(engine, &keys->names, max_size(count, FIRST_ROOM), sizeof(Cell)))
        return false;
    if (count <= FEW_KEYS || 2 * count <= keys->slot_count)
        return true;

    size_t slot_count = FEW_KEYS;
    while (slot_count < 2 * count)
        slot_count *= 2;
    size_t *slots = memory_new(engine, slot_count, sizeof *slots);
    if (!slots)
        return false;
    memory_free(keys->slots);
    keys->slots = slots;
    keys->slot_count = slot_count;
    fill_slots(keys);
    return true;
}

/* Adds a new key, for which there is room. */
static void keys_add(Keys *keys, const Cell *key)
{
    keys->names[keys->count++] = cell_share(key);
    if (keys->slots)
        *slot_of(keys, key) = keys->count;
}

/* NULL if there is no room. */
static Keys *keys_new(Engine *engine, const Cell *title)
{
    Keys *keys = memory_new(engine, 1, sizeof *keys);

    if (keys)
        *keys = (Keys){.references = 1, .title = cell_share(title)};
    return keys;
}

static void keys_release(Keys *keys)
{
    if (--keys->references)
        return;
    for (size_t i = 0; i < keys->count; i++)
        cell_release(&keys->names[i]);
    cell_release(&keys->title);
    memory_free(keys->names);
    memory_free(keys->slots);
    memory_free(keys);
}

/* Gives a namespace keys that no other shares. False if there is no room. */
static bool own_keys(Engine *engine, Namespace *fields)
{
    Keys *shared = fields->keys;
    if (shared->references == 1)
        return true;

    Keys *own = keys_new(engine, &shared->title);
    if (!own)
        return false;
    if (!keys_reserve(engine, own, shared->count)) {
        keys_release(own);
        return false;
    }
    for (size_t i = 0; i < shared->count; i++)
        keys_add(own, &shared->names[i]);
    keys_release(shared);
    fields->keys = own;
    return true;
}

/* A namespace with these keys, one more reference to them, and room for so many values. */
static Cell allocate(Engine *engine, Keys *keys, size_t room)
{
    Cell z = value_new(engine, RPT_CELLS, 0, NULL, 1, sizeof(Namespace) / sizeof(Cell) + room);
    TRY(z);
    z.head = TAG_NAMESPACE;

    Namespace *fields = namespace_of(&z);
    Namespace **list = &engine->heap.namespaces;
    *fields = (Namespace){z, keys, fields->room, .next = *list, .link = list};
    if (fields->next)
        fields->next->link = &fields->next;
    *list = fields;
    keys->references++;
    memset(fields->room, 0, room * sizeof(Cell));
    return z;
}

Cell namespace_new(Engine *engine, Cell title)
{
    OWNED Cell text = title;
    TRY(text);
    if (engine->heap.used > engine->heap.collect_at)
        collect_cycles(engine);

    Keys *keys = keys_new(engine, &text);
    if (!keys)
        return out_of_memory(engine);
    Cell z = allocate(engine, keys, FIRST_ROOM);
    keys_release(keys);
    return z;
}

Cell namespace_like(Engine *engine, const Cell *model)
{
    return allocate(engine, namespace_of(model)->keys, namespace_count(model));
}

void namespace_finish(Namespace *fields)
{
    *fields->link = fields->next;
    if (fields->next)
        fields->next->link = fields->link;
    if (fields->values != fields->room)
        memory_free(fields->values);
    keys_release(fields->keys);
}

/* Makes room for one more value. False if there is none. */
static bool values_reserve(Engine *engine, const Cell *space)
{
    Namespace *fields = namespace_of(space);
    size_t count = fields->keys->count;

    if (fields->values != fields->room)
        return memory_reserve(engine, &fields->values, count + 1, sizeof(Cell));
    if (sizeof(Namespace) / sizeof(Cell) + count < value_capacity(cell_value(space)))
        return true;

    Cell *values = memory_new(engine, 2 * count + 1, sizeof(Cell));
    if (values)
        fields->values = memcpy(values, fields->room, count * sizeof(Cell));
    return values != NULL;
}

Cell namespace_set(Engine *engine, const Cell *space, const Cell *key, Cell value)
{
    OWNED Cell b = value;
    TRY(b);
    Namespace *fields = namespace_of(space);
    Cell *place = namespace_member(space, key);

    if (place) {
        cell_replace(place, cell_move(&b));
        return cell_none();
    }
    size_t count = fields->keys->count;
    if (!values_reserve(engine, space) || !own_keys(engine, fields) ||
        !keys_reserve(engine, fields->keys, count + 1))
        return out_of_memory(engine);
    keys_add(fields->keys, key);
    fields->values[count] = cell_move(&b);
    return cell_none();
}

Cell namespace_set_named(Engine *engine, const Cell *space, const char *name, Cell value)
{
    OWNED Cell b = value;
    TRY(b);
    OWNED Cell key = namespace_key(engine, text_from_string(engine, name));
    TRY(key);
    return namespace_set(engine, space, &key, cell_move(&b));
}

/* Takes a position out of the hash table, and moves the later ones down by one. */
static void remove_slot(Keys *keys, size_t position)
{
    size_t mask = keys->slot_count - 1;
    size_t at = slot_of(keys, &keys->names[position]) - keys->slots;

    /* The keys that follow in the same run may have been pushed past it, so they go in afresh. */
    keys->slots[at] = 0;
    for (at = (at + 1) & mask; keys->slots[at]; at = (at + 1) & mask) {
        size_t entry = keys->slots[at];
        keys->slots[at] = 0;
        *slot_of(keys, &keys->names[entry - 1]) = entry;
    }
    if (position + 1 < keys->count)
        for (size_t i = 0; i <= mask; i++)
            keys->slots[i] -= keys->slots[i] > position;
}

Cell namespace_remove(Engine *engine, const Cell *space, size_t position)
{
    Namespace *fields = namespace_of(space);

    if (!own_keys(engine, fields))
        return out_of_memory(engine);

    Keys *keys = fields->keys;
    if (keys->slots)
        remove_slot(keys, position);
    Cell value = fields->values[position];
    Cell key = keys->names[position];
    size_t later = (--keys->count - position) * sizeof(Cell);
    memmove(&keys->names[position], &keys->names[position + 1], later);
    memmove(&fields->values[position], &fields->values[position + 1], later);
    cell_drop(key);
    cell_drop(value);
    return cell_none();
}

static int compare_by_address(const void *a, const void *b)
{
    return compare_keys((const Cell *)*(const size_t *)a, (const Cell *)*(const size_t *)b);
}

size_t *namespace_sorted(Engine *engine, const Cell *space)
{
    Keys *keys = namespace_of(space)->keys;
    size_t *order = memory_new(engine, keys->count + 1, sizeof *order);

    if (!order)
        return NULL;
    /* qsort passes no context, so it sorts the keys' addresses, which then become positions. */
    for (size_t i = 0; i < keys->count; i++)
        order[i] = (size_t)&keys->names[i];
    qsort(order, keys->count, sizeof *order, compare_by_address);
    for (size_t i = 0; i < keys->count; i++)
        order[i] = (size_t)((const Cell *)order[i] - keys->names);
    return order;
}

uint64_t namespace_walk(Engine *engine)
{
    return ++engine->heap.walks;
}
