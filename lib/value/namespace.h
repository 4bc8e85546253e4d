/* namespace.h: a simple scalar that holds arrays under text keys, in the order of their arrival.
 *
 * A namespace is a reference: a change to a member shows through every Cell that refers to it. One
 * with no title is a record, GNU APL's structured variable, which is displayed and matched by its
 * members. One with a title is Dyalog's: it is displayed as that title and matches only itself.
 *
 * cell_view sees a namespace as a scalar of type CELLS whose one item is the namespace again. So
 * code that descends into items must stop at cell_is_simple_scalar. */
#pragma once

#include "value/array.h"

#define NO_MEMBER SIZE_MAX

/* The keys, which namespaces of one layout share. The fields are private to lib/value. */
typedef struct {
    size_t references;
    size_t count;
    Cell title;
    Cell *names;
    size_t *slots; /* With many keys, a hash table of their positions plus one; else NULL. */
    size_t slot_count;
} Keys;

/* It stands where a Value has its ravel. The fields are private to lib/value. */
typedef struct Namespace {
    Cell self; /* Not counted. */
    Keys *keys;
    Cell *values; /* `room`, until the namespace outgrows that; then from memory_new. */
    struct Namespace *next, **link; /* The heap's list of all, and what points at this one there. */
    uint64_t walk;                  /* The walk that wrote the note. */
    uintptr_t note;
    Cell room[];
} Namespace;

/* An empty namespace. It takes the title, a character vector, or none for a record. */
Cell namespace_new(Engine *engine, Cell title);

/* One with the title and keys of the model, which it shares. Every value is 0. */
Cell namespace_like(Engine *engine, const Cell *model);

/* A character scalar or vector in the one form that keys have; DOMAIN ERROR for any other array.
 * Errors pass through. The routines below take keys only in this form. */
Cell namespace_key(Engine *engine, Cell text);

static inline Namespace *namespace_of(const Cell *space)
{
    return value_ravel(cell_value(space));
}

static inline const Cell *namespace_title(const Cell *space)
{
    return &namespace_of(space)->keys->title;
}

static inline bool cell_is_record(const Cell *cell)
{
    return cell_is_namespace(cell) && cell_is_none(namespace_title(cell));
}

static inline size_t namespace_count(const Cell *space)
{
    return namespace_of(space)->keys->count;
}

/* The keys, and the places of their values. Both are valid until a member is added or removed. */
static inline const Cell *namespace_keys(const Cell *space)
{
    return namespace_of(space)->keys->names;
}

static inline Cell *namespace_values(const Cell *space)
{
    return namespace_of(space)->values;
}

bool same_key(const Cell *a, const Cell *b);
uint64_t hash_key(const Cell *key);

/* The position of a key, or NO_MEMBER. */
size_t namespace_find(const Cell *space, const Cell *key);

/* The place of a key's value, or NULL. */
static inline Cell *namespace_member(const Cell *space, const Cell *key)
{
    size_t position = namespace_find(space, key);
    return position == NO_MEMBER ? NULL : &namespace_values(space)[position];
}

/* The error for a key that a namespace lacks, which lists the keys that it has. */
Cell fail_no_member(Engine *engine, Error error, const Cell *space, const Cell *key);

/* Replaces a member, or adds it at the end. The value may be an error. Returns none or an error. */
Cell namespace_set(Engine *engine, const Cell *space, const Cell *key, Cell value);

/* The same, for a key in UTF-8. */
Cell namespace_set_named(Engine *engine, const Cell *space, const char *name, Cell value);

Cell namespace_remove(Engine *engine, const Cell *space, size_t position);

/* The positions of the members in the order of their keys' code points, for memory_free; NULL if
 * there is no room. */
size_t *namespace_sorted(Engine *engine, const Cell *space);

/* A negative number, zero or a positive one, in that order. */
int compare_keys(const Cell *a, const Cell *b);

/* Namespaces can hold each other in a ring, so a walk over them has to know which it has met. It
 * takes a number from namespace_walk, and then has one word of its own in each namespace, which
 * starts at 0. A later walk spoils the notes of an earlier one. */
uint64_t namespace_walk(Engine *engine);

static inline uintptr_t *namespace_note(const Cell *space, uint64_t walk)
{
    Namespace *fields = namespace_of(space);

    if (fields->walk != walk) {
        fields->walk = walk;
        fields->note = 0;
    }
    return &fields->note;
}

/* False if no array can hold a namespace, which saves looking for one. */
static inline bool namespaces_exist(const Engine *engine)
{
    return engine->heap.namespaces != NULL;
}

/* Frees the namespaces that only hold each other. namespace_new does so whenever the memory in use
 * has doubled. It is no walk, and spoils no note. */
void collect_cycles(Engine *engine);

/* For lib/value: whether a Value is a namespace's, and the freeing of all of a dead one but its
 * block, once its values have been released. */
static inline bool value_is_namespace(const Value *value)
{
    return value->type == RPT_CELLS && cell_value(value_ravel(value)) == value &&
           cell_is_namespace(value_ravel(value));
}

void namespace_finish(Namespace *fields);
