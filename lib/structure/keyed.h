/* keyed.h: a namespace as GNU APL's associative array, which is indexed by one string at a time
 * and converts to and from a matrix of keys and values. */
#pragma once

#include "value/array.h"

/* space[key] and space[key]←b. INDEX ERROR for a key that is not there to read. */
Cell keyed_get(Engine *engine, const Cell *space, const Cell *key);
Cell keyed_set(Engine *engine, const Cell *space, const Cell *key, const Cell *b);

/* Whether brackets are A[key] or A[;1]; and their value, which for the second is the keys. */
bool is_keyed_index(const Cell *b, const Cell *indices, int count);
Cell keyed_index(Engine *engine, const Cell *space, const Cell *indices, int count);

/* 38 ⎕CR: a record from a matrix, an empty one from a number, or from a string an empty namespace
 * with that title. */
Cell record_from(Engine *engine, const Cell *b);

/* 39 ⎕CR: the matrix of a namespace, and of each that is a member of it. */
Cell record_to_matrix(Engine *engine, const Cell *b);
