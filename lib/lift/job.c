/* job.c: how large a batch will be is not known beforehand: {+/⍵×V}¨ makes a vector for each
 * scalar. So a few cells are lifted first, only to measure the effort, and that sets the size of a
 * slab. */
#include "lift/job.h"

#include "lift/step.h"
#include "value/builder.h"

enum {
    SLAB_BITS = 8 * 192 * 1024, /* Of the widest batch. */
    COSTLY_SLABS = 8, /* So many make one, if costly, so that threads can share its primitives. */
    WIDE_CELL_BITS = 8 * 32768, /* A cell this wide has work enough for a call of its own. */
    UNEVEN_SLAB = 4096,         /* Cells, where they are regrouped: enough to fill many groups. */
    PROBE = 16,                 /* Cells. */
    UNPROBED = 4 * PROBE,       /* So few cells are lifted at once. */
};

/* The results so far, as the ravel of a frame or as items. */
typedef struct {
    RavelBuilder items;
    bool is_frame;
    Shape cell;
} Results;

static void results_cleanup(Results *results)
{
    builder_release(&results->items);
}

/* A function of one integer is best worked out once for each integer, unless it is all scalar. */
static bool is_worth_remembering(const Effort *effort)
{
    return effort->is_uneven || effort->widest > 4 * 64;
}

static Cell lift_slab(Lift *lift, const Job *job, size_t first, size_t count, Batch *z)
{
    BATCH a = batch_absent();
    BATCH b = batch_absent();
    bool done = false;

    *lift = (Lift){lift->engine, count * job->cells_in_unit, lift->effort, job->scope};
    TRY(job->make(lift, job->context, first, count, &a, &b));
    if (is_worth_remembering(lift->effort) && !batch_varies(&a))
        TRY(lift_by_value(lift, job->f, &a, &b, &b, z, &done));
    if (!done)
        TRY(lift_call(lift, job->f, batch_move(&a), batch_move(&b), z));
    return batch_settle(lift, z);
}

/* Whether the result is nearly all that the function makes. Then nothing else has to stay in the
 * cache, and slabs would only add the copying of their results. */
static bool makes_little_else(const Effort *effort, size_t result_bits)
{
    return result_bits && effort->made <= result_bits + result_bits / 4;
}

/* The cells in a slab, or 0 if lifting does not pay. A single rule has no batches on the way. */
static size_t slab_cells(const Job *job, const Effort *effort, size_t result_bits)
{
    if (effort->is_uneven)
        return effort->is_paired ? 4 * UNEVEN_SLAB : UNEVEN_SLAB;
    if (!job->f->defined && !is_composition(job->f) && !is_derived_by(job->f, OPERATOR_RANK))
        return INT32_MAX;
    if (effort->widest > WIDE_CELL_BITS)
        return 0;
    if (makes_little_else(effort, result_bits))
        return INT32_MAX;
    return SLAB_BITS / max_size(effort->widest, 8) * (effort->is_costly ? COSTLY_SLABS : 1);
}

/* The results of a slab in the form that the first slab has settled. */
static Cell in_form(Engine *engine, const Results *results, Batch slab, size_t n)
{
    if (!results->is_frame)
        return batch_to_items(engine, slab, n);
    Shape cell = batch_cell_shape(&slab);
    if (slab.kind == BATCH_BOXED || !shapes_match(&cell, &results->cell))
        return discard_arguments(cell_none(), slab.array, declined());
    return batch_to_frame(engine, slab, n);
}

static void choose_form(Results *results, const Job *job, const Batch *first_slab)
{
    size_t cells = job->units * job->cells_in_unit;

    results->cell = batch_cell_shape(first_slab);
    results->is_frame =
        job->wants_frame && first_slab->kind != BATCH_BOXED && shape_count(&results->cell) > 0;
    if (!results->is_frame)
        results->cell.rank = 0;
    Shape shape = shape_framed(cells, &results->cell);
    results->items.announced = shape_count(&shape);
}

/* Nested items that have no other holder are moved, which spares two visits to each. */
static Cell add_results(RavelBuilder *builder, Cell array)
{
    OWNED Cell part = array;
    TRY(part);
    View items = cell_view(&part);

    if (items.type != RPT_CELLS || !array_is_unique(&part)) {
        builder_add_range(builder, &items, 0, items.count);
    } else if (builder_reserve(builder, RPT_CELLS, items.count)) {
        memcpy(builder_claim(builder, items.count), items.ravel, items.count * sizeof(Cell));
        memset(ravel_to_fill(&part), 0, items.count * sizeof(Cell));
    }
    return builder_status(builder);
}

/* The slabs are of one size, so that none is too short for the kernels that the others get. */
static Cell lift_slabs(Lift *lift, const Job *job, size_t slabs, Batch *z)
{
    Engine *engine = lift->engine;
    __attribute__((cleanup(results_cleanup))) Results results = {builder_growing(engine, RPT_BOOL)};

    for (size_t k = 0, first = 0; k < slabs; k++) {
        size_t count = (job->units - first) / (slabs - k);
        BATCH slab = batch_absent();
        TRY(lift_slab(lift, job, first, count, &slab));
        if (k == 0)
            choose_form(&results, job, &slab);
        z->kind = results.is_frame ? BATCH_FRAMED : BATCH_BOXED;
        Cell part = in_form(engine, &results, batch_move(&slab), lift->n);
        if (slabs == 1)
            return part;
        TRY(add_results(&results.items, part));
        first += count;
    }
    Shape shape = shape_framed(job->units * job->cells_in_unit, &results.cell);
    return builder_finish(&results.items, &shape);
}

static Cell run(Engine *engine, const Job *job, Batch *z)
{
    Effort effort = {0};
    Lift lift = {engine, .effort = &effort};
    size_t probe = (PROBE + job->cells_in_unit - 1) / job->cells_in_unit;
    size_t cells = job->units * job->cells_in_unit;
    size_t result_bits = 0;

    if (job->cells_in_unit > INT32_MAX)
        return declined();
    if (cells > UNPROBED && job->units > probe) {
        BATCH sample = batch_absent();
        TRY(lift_slab(&lift, job, 0, probe, &sample));
        result_bits = batch_bits(&sample);
    }
    size_t most = slab_cells(job, &effort, result_bits);
    if (most == 0)
        return declined();
    size_t units = max_size(most / job->cells_in_unit, 1);
    return lift_slabs(&lift, job, (job->units + units - 1) / units, z);
}

bool job_run(Engine *engine, const Job *job, Batch *z)
{
    Cell results = run(engine, job, z);

    z->array = cell_failed(&results) ? cell_none() : results;
    return !cell_failed(&results);
}
