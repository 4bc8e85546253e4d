/* lift.h: applying functions to batches. Each routine takes its arguments, sets *z, which starts as
 * a valid batch, and returns none; or it declines with an error. */
#pragma once

#include "lift/batch.h"

/* Whether anything but a loop over the cells is known for f. */
bool can_lift(const Function *f, bool dyadic);

/* a f b for every cell; f b if `a` is absent. */
Cell lift_call(Lift *lift, const Function *f, Batch a, Batch b, Batch *z);

/* The same, but boxed arguments are passed on as they are and not grouped by their shapes. */
Cell lift_ungrouped(Lift *lift, const Function *f, Batch a, Batch b, Batch *z);

/* The `lift` of an opaque function whose monadic form is pure and works item by item. */
Cell lift_itemwise(Lift *lift, const Function *f, Batch a, Batch b, Batch *z);

/* These four are lent their batches, which they may settle. */

/* b[i;j;…], where an elided index is absent. */
Cell lift_index(Lift *lift, Batch *b, Batch *indices, int count, Batch *z);

/* The vector of so many items, leftmost first. */
Cell lift_strand(Lift *lift, Batch *items, size_t count, Batch *z);

/* The item at a position, from 0, of vectors that are not boxed. */
Cell lift_item(Lift *lift, Batch *b, size_t position, Batch *z);

/* B[⍋B] or B[⍒B]. It sets *done, unless grading and indexing must do the work. */
Cell lift_sort(Lift *lift, Batch *b, bool descending, Batch *z, bool *done);

/* Cells that are divided into parts, each to be lifted by itself. `order` lists the cells part by
 * part, and part k is positions starts[k] to starts[k+1]-1 of that list. */
typedef struct {
    size_t count;
    int32_t *order; /* From memory_new. `starts` is in the same block. */
    int32_t *starts;
} Parts;

static inline void parts_cleanup(Parts *parts)
{
    memory_free(parts->order);
}
#define PARTS __attribute__((cleanup(parts_cleanup))) Parts

static inline size_t part_size(const Parts *parts, size_t k)
{
    return parts->starts[k + 1] - parts->starts[k];
}

static inline const int32_t *part_cells(const Parts *parts, size_t k)
{
    return parts->order + parts->starts[k];
}

/* Divides n cells among `count` parts, given the part of each. Returns none or WS FULL. */
Cell parts_by_number(Engine *engine, const int32_t *part_of, size_t n, size_t count, Parts *parts);

/* Part 0 gets the cells at which a Boolean array of n items has 0, and part 1 the rest. */
Cell parts_by_mask(Engine *engine, const Cell *mask, Parts *parts);

/* Sets *z to the results for one part, whose cells are those of `lift`. */
typedef Cell PartLifter(Lift *lift, const int32_t *cells, size_t part, void *context, Batch *z);

/* Lifts each part that has cells, and puts the results back in the order of the cells. */
Cell lift_parts(Lift *lift, const Parts *parts, PartLifter *lifter, void *context, Batch *z);
