/* job.h: lifting a function on all the cells of an operator, a slab of them at a time, so that the
 * batches on the way stay in the cache. */
#pragma once

#include "lift/lift.h"

enum { FEWEST_LIFTED = 8 }; /* With fewer cells than this, the plain loop is as quick. */

/* Sets *a and *b to the arguments for so many units from `first`. Returns none or an error. */
typedef Cell SlabMaker(Lift *lift, const void *context, size_t first, size_t count, Batch *a,
                       Batch *b);

/* The cells come in units that no slab divides, such as the rows of an outer product. */
typedef struct {
    const Function *f;
    SlabMaker *make;
    const void *context;
    size_t units, cells_in_unit;
    bool wants_frame; /* Results of one shape are to be framed, and not made into items. */
    void *scope;      /* That of the lift within which the job runs, or NULL. */
} Job;

/* Sets *z to the results: framed, or a boxed vector, which may be simple. False if the plain loop
 * must do the work. */
bool job_run(Engine *engine, const Job *job, Batch *z);
