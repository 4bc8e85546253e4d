/* operators.h: what the operators ask of lifting. Arguments are lent, and `a` is none in a monadic
 * call. A result of none means that the operator's own loop must do the work. */
#pragma once

#include "lift/job.h"

/* The results of f on the items of a and b, as a vector of n. A single item serves for all. */
Cell lifted_each(Engine *engine, const Function *f, const Cell *a, const Cell *b, size_t n);

/* The same for each item of a with each item of b. */
Cell lifted_outer(Engine *engine, const Function *f, const Cell *a, const Cell *b);

/* An argument of f⍤k, and how many of its leading axes are its frame. */
typedef struct {
    const Cell *array;
    int frame_rank;
} Framed;

/* As job_run, for the n cells of a and b. One with no frame is the same for all. */
bool lifted_rank(Engine *engine, const Function *f, Framed a, Framed b, size_t n, Batch *z);

/* Turns the ranks of the arguments, of which *left is -1 in a monadic call, into the ranks of the
 * frames that f⍤ranks loops over. Returns none or an error. */
Cell read_frame_ranks(Engine *engine, const Cell *ranks, int *left, int *right);

/* f/ along an axis, counted from 0, for an f that is no primitive. With a left argument it is of
 * windows. `scope` is that of a Job. */
Cell lifted_fold(Engine *engine, void *scope, const Function *f, int axis, const Cell *a,
                 const Cell *b);
