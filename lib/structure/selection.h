/* selection.h: functions that choose items by position or by mask, and their assignments.
 * A NULL axis means that none was written. An elided index is none.
 * An assignment returns none or an error, and after an error the place is unchanged. */
#pragma once

#include "value/array.h"

Cell replicate(Engine *engine, const Cell *axis, Cell a, Cell b);       /* A/B */
Cell replicate_first(Engine *engine, const Cell *axis, Cell a, Cell b); /* A⌿B */
Cell expand(Engine *engine, const Cell *axis, Cell a, Cell b);          /* A\B */
Cell expand_first(Engine *engine, const Cell *axis, Cell a, Cell b);    /* A⍀B */
Cell where(Engine *engine, Cell b);                                     /* ⍸B */
Cell squad(Engine *engine, const Cell *axis, Cell a, Cell b);           /* A⌷B */
Cell pick(Engine *engine, Cell a, Cell b);                              /* A⊃B */

/* Dyalog's ⍸B. Its items, and its prototype, are vectors of coordinates unless B is a vector. */
Cell where_coordinates(Engine *engine, Cell b);

/* B[i;j;…]. A lone nested index chooses or reaches. */
Cell index_array(Engine *engine, const Cell *b, const Cell *indices, int count);

/* place[i;j;…]←b, in place when the array has one owner. */
Cell index_assign(Engine *engine, Cell *place, const Cell *indices, int count, const Cell *b);

/* (,B)[positions] and (,place)[positions]←b, with no copy of the ravel. The place is no scalar. */
Cell index_ravel(Engine *engine, const View *b, const Cell *positions);
Cell assign_in_ravel(Engine *engine, Cell *place, const Cell *positions, const Cell *b);

/* B[indices] and place[indices]←b, for indices that are nested or empty. */
Cell index_chosen(Engine *engine, const Cell *b, const Cell *indices);
Cell assign_chosen(Engine *engine, Cell *place, const Cell *indices, const Cell *b);

/* The position in b's ravel, from 0, of the item at these coordinates: one for each axis. */
Cell locate_item(Engine *engine, const Cell *coordinates, const View *b, size_t *position);

/* (path⊃place)←b, in place at every level that has one owner. */
Cell pick_assign(Engine *engine, Cell *place, const Cell *path, const Cell *b);

/* (mask/place)←mask/source, or (mask/place)←source for a scalar source, in one pass. The mask is
 * BOOL, and it, the place and an array source are vectors of one non-zero length. */
Cell mask_assign(Engine *engine, Cell *place, const Cell *mask, const Cell *source);

/* The type that `target` needs to take in the items of b. It is not widened for nothing. */
RavelType type_for_update(const View *target, const View *b);

/* The INDEX ERROR for an index, as it was written, that an axis does not have. */
Cell fail_index(Engine *engine, int64_t index, size_t length);
