/* pipeline.h: a chain made ready to run, with a hook and a buffer for each of its functions.
 *
 * All the blocks of one pass are in the same types, as the plain path's temporaries would be. If a
 * block does not fit them, a hook is widened and the pass starts again:
 *
 *     while (cell_is_none(&z) && pipeline_begin_pass(&pipeline))
 *         z = ...pipeline_block...;
 */
#pragma once

#include "scalar/chain.h"
#include "scalar/hook.h"
#include "value/threads.h"

/* A leaf, a constant worked out from leaves, or a function of earlier terms. */
typedef struct Term {
    const ScalarFunction *function; /* NULL if `items` is there already. */
    const struct Term *a, *b;
    View items; /* A function's ravel is the buffer for its latest block. */
    Cell constant;
    Hook hook;
    const SeriesStep *series; /* If set, one kernel gives the result of `series_end` from here. */
    struct Term *series_end;
} Term;

typedef struct {
    Engine *engine;
    View result;      /* Without a ravel. The type is that of the current pass. */
    size_t block;     /* The most items in one block: a multiple of 64. */
    bool viable;      /* Another pass may succeed. */
    bool uses_series; /* Until one fails, which it would go on doing if the floats are all large. */
    bool ends_in_series;
    double *sums; /* While pipeline_sum runs. */
    char *buffers;
    int count;
    Term terms[CHAIN_STEPS];
    SeriesStep series[CHAIN_STEPS * 2]; /* At most three steps for each dyadic function. */
} Pipeline;

/* Needs no cleaning up but pipeline_release, even if the chain is not viable. */
void pipeline_init(Pipeline *pipeline, Engine *engine, const Chain *chain);
void pipeline_release(Pipeline *pipeline);
#define PIPELINE __attribute__((cleanup(pipeline_release))) Pipeline

/* False if the plain path must take over. */
bool pipeline_begin_pass(Pipeline *pipeline);

/* Items at..at+n-1 of the result, valid until the next call; NULL if the pass has failed. */
const void *pipeline_block(Pipeline *pipeline, size_t at, size_t n);

/* Adds the first of n floats from `at` to the lanes of a FloatSum, as many as need not be stored on
 * the way. Returns that count, or SIZE_MAX if the pass has failed. */
size_t pipeline_sum(Pipeline *pipeline, double *sums, size_t at, size_t n);

/* Stores any n items from `at` in z. False if the pass has failed. */
bool pipeline_fill(Pipeline *pipeline, void *z, size_t at, size_t n);

/* Finds the runs of terms that a series kernel can take over. */
void pipeline_plan_series(Pipeline *pipeline);

/* shared_chain.c */

/* The work of making n items, apart from storing them. */
size_t pipeline_work(const Pipeline *pipeline, size_t n);

/* Runs a task for each chunk of the pass, with a pipeline that no other thread is using. False if
 * one fails, and then the pipeline is as the first to fail left it. */
typedef bool PipelineTask(Pipeline *pipeline, void *context, Chunk chunk);
bool pipeline_share(Pipeline *pipeline, Split split, PipelineTask *task, void *context);

/* pipeline_fill for every item, on several threads if that pays. */
bool pipeline_fill_all(Pipeline *pipeline, void *z);
