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

/* B[i;j;…] */
Cell index_array(Engine *engine, const Cell *b, const Cell *indices, int count);

/* place[i;j;…]←b, in place when the array has one owner. */
Cell index_assign(Engine *engine, Cell *place, const Cell *indices, int count, const Cell *b);

/* (path⊃place)←b, in place at every level that has one owner. */
Cell pick_assign(Engine *engine, Cell *place, const Cell *path, const Cell *b);

/* (mask/place)←mask/source, or (mask/place)←source for a scalar source, in one pass. The mask is
 * BOOL, and it, the place and an array source are vectors of one non-zero length. */
Cell mask_assign(Engine *engine, Cell *place, const Cell *mask, const Cell *source);

/* The type that `target` needs to take in the items of b. It is not widened for nothing. */
RavelType type_for_update(const View *target, const View *b);

/* The INDEX ERROR for an index, as it was written, that an axis does not have. */
Cell fail_index(Engine *engine, int64_t index, size_t length);
