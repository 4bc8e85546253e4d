/* shared_chain.c: runs one pass of a pipeline on several threads. Each chunk gets a copy of the
 * pipeline, with its thread's own buffers, so the original is only read. */
#include "scalar/pipeline.h"

enum { CACHE_LINE = 64 };

size_t pipeline_work(const Pipeline *pipeline, size_t n)
{
    size_t work = 0;

    for (const Term *term = pipeline->terms; term < pipeline->terms + pipeline->count; term++) {
        size_t bytes = ravel_bytes(term->items.type, n);
        if (term->function) /* Its buffer is in the nearest cache. */
            work += bytes / 4 + n * arithmetic_work(term->function, &term->b->items);
        else if (term->items.count > 1)
            work += bytes;
    }
    return work;
}

static const char *buffers_start(const Pipeline *pipeline)
{
    return pipeline->buffers - (uintptr_t)pipeline->buffers % CACHE_LINE;
}

/* From buffers_start to the end of the last buffer in use, in whole cache lines. */
static size_t buffer_bytes(const Pipeline *pipeline)
{
    size_t bytes = 0;

    for (const Term *term = pipeline->terms; term < pipeline->terms + pipeline->count; term++)
        if (term->function)
            bytes = max_size(bytes, (const char *)term->items.ravel - buffers_start(pipeline) +
                                        ravel_bytes(term->items.type, pipeline->block));
    return (bytes / CACHE_LINE + 1) * CACHE_LINE;
}

/* The copy owns nothing, and must not be released. */
static void copy_pipeline(Pipeline *copy, const Pipeline *pipeline, char *buffers)
{
    memcpy(copy, pipeline, offsetof(Pipeline, terms) + pipeline->count * sizeof(Term));
    for (Term *term = copy->terms; term < copy->terms + copy->count; term++) {
        if (!term->function)
            continue;
        if (term->a)
            term->a = copy->terms + (term->a - pipeline->terms);
        term->b = copy->terms + (term->b - pipeline->terms);
        term->items.ravel = buffers + ((const char *)term->items.ravel - buffers_start(pipeline));
    }
    pipeline_plan_series(copy);
}

typedef struct {
    const Pipeline *pipeline;
    PipelineTask *task;
    void *context;
    char *buffers;
    size_t bytes; /* Of each thread's buffers. */
} Sharing;

static bool run_on_copy(void *context, Chunk chunk)
{
    const Sharing *sharing = context;
    Pipeline copy;

    copy_pipeline(&copy, sharing->pipeline, sharing->buffers + chunk.thread * sharing->bytes);
    return sharing->task(&copy, sharing->context, chunk);
}

static bool run_in_order(Pipeline *pipeline, Split split, PipelineTask *task, void *context)
{
    for (size_t k = 0; k < split.chunks; k++)
        if (!task(pipeline, context, chunk_of(&split, k, 0)))
            return false;
    return true;
}

bool pipeline_share(Pipeline *pipeline, Split split, PipelineTask *task, void *context)
{
    if (split.threads == 1)
        return run_in_order(pipeline, split, task, context);

    size_t bytes = buffer_bytes(pipeline);
    SCRATCH char *room = memory_new(pipeline->engine, split.threads + 1, bytes);
    if (!room)
        return run_in_order(pipeline, split, task, context);

    Sharing sharing = {pipeline, task, context, room + -(uintptr_t)room % CACHE_LINE, bytes};
    size_t failure = share_until_failure(pipeline->engine, split, run_on_copy, &sharing);
    /* Only a copy has learnt which hook to widen, so the original must fail in the same way. */
    if (failure < split.chunks && !pipeline->engine->interrupted)
        task(pipeline, context, chunk_of(&split, failure, 0));
    return failure == split.chunks;
}

static bool fill_chunk(Pipeline *pipeline, void *z, Chunk chunk)
{
    char *start = (char *)z + ravel_bytes(pipeline->result.type, chunk.at);
    return pipeline_fill(pipeline, start, chunk.at, chunk.n);
}

bool pipeline_fill_all(Pipeline *pipeline, void *z)
{
    size_t n = pipeline->result.count;
    size_t work = pipeline_work(pipeline, n) + ravel_bytes(pipeline->result.type, n);

    if (!is_worth_threads(work))
        return pipeline_fill(pipeline, z, 0, n);
    return pipeline_share(pipeline, split_work(n, work, CHUNK_ITEMS), fill_chunk, z);
}
