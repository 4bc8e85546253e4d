/* selected_rows.h: moving the items that an index for each axis selects, out of an array or into
 * it. */
#pragma once

#include "kernel/gather.h"
#include "value/array.h"

enum { SHORT_INDEX = 24 }; /* An index this short does not pay for a kernel call of its own. */

/* The checked indices for every axis of an array, and the shape of what they select. */
typedef struct {
    int rank;                /* Of the indices read so far. */
    int last;                /* The last axis with an index; -1 if all are elided. */
    Cell held[MAX_RANK];     /* The indices as integers. */
    Indices index[MAX_RANK]; /* `items` is NULL for an elided one. */
    Shape shape;
} Selection;

/* Copies the selected items to `other` or, if `assigning`, from it; then if `single`, it has one
 * row that serves for all. The selection is not empty, and has at least one index. Returns none or
 * INTERRUPT, which never stops an assignment. */
Cell transfer_selection(Engine *engine, const Selection *selection, const View *array,
                        const void *other, bool assigning, bool single);
