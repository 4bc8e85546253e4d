/* threads.h: sharing a large job among the cores.
 *
 * A job is a range of items, cut into chunks, and a task that does one chunk. A task may run on any
 * thread, beside any other chunk. So it allocates nothing, raises no error, counts no references,
 * and writes only what belongs to its chunk or its thread. The caller does the rest afterwards.
 *
 * A shared path must give the very bits that the plain one does. It is then free to be taken or
 * not, for reasons that change from moment to moment:
 *
 *     if (is_worth_threads(work))
 *         share_out(engine, split_work(n, work, CHUNK_ITEMS), task, &context);
 *     else
 *         kernel(z, b, n);
 *
 * Work is counted in bytes read and written. A job that is bound by something else gives the bytes
 * that could be moved in the same time, which is about 16 in a nanosecond.
 *
 * The threads belong to the process, as the cores do. One job has them at a time, and any other
 * that comes meanwhile, from a second interpreter or from a task, is done by its caller alone. */
#pragma once

#include <stdatomic.h>

#include "value/engine.h"

enum {
    MOST_THREADS = 256,
    MOST_CHUNKS = 256,
    CHUNK_ITEMS = 512, /* Chunks of a multiple of these share no cache line, even of bits. */
    USUAL_LEAST_WORK = 1 << 20,
};

/* How many threads a job may have, the caller included. Unless it is set, here or by APL_THREADS,
 * it is the number of CPUs that the process may use. Setting 0 goes back to that. */
int thread_count(void);
void set_thread_count(int count);

/* The count that a text gives, if it is a number from 1 to MOST_THREADS; else 0. */
int read_thread_count(const char *text);

/* A smaller job is not shared. Tests lower it, as does APL_SHARE_FROM, to have small arrays cut. */
extern size_t least_shared_work;

/* Whether there are other threads, and they are likely to help just now. */
bool threads_can_help(void);

static inline bool is_worth_threads(size_t work)
{
    return UNLIKELY(work >= least_shared_work) && threads_can_help();
}

/* `count` items in so many chunks. All but the last have `grain` items. */
typedef struct {
    size_t count, grain, chunks;
    int threads; /* At most this many take part. */
} Split;

/* Cuts count > 0 items, which take this much work in all, at multiples of `multiple`. The chunks
 * depend on the arguments alone. */
Split split_work(size_t count, size_t work, size_t multiple);

/* The same if the work is worth sharing, and otherwise a single chunk. */
static inline Split split_if_worthwhile(size_t count, size_t work, size_t multiple)
{
    return is_worth_threads(work) ? split_work(count, work, multiple) : (Split){count, count, 1, 1};
}

/* As split_work, with one chunk for each thread, for tasks that are costly to set up. */
Split split_among_threads(size_t count, size_t work, size_t multiple);

typedef struct {
    size_t index, at, n;
    int thread; /* Below the split's `threads`. No two chunks with one number run at once. */
} Chunk;

static inline Chunk chunk_of(const Split *split, size_t index, int thread)
{
    size_t at = index * split->grain;
    return (Chunk){index, at, min_size(split->grain, split->count - at), thread};
}

/* False if the chunk has failed. */
typedef bool ChunkTask(void *context, Chunk chunk);

/* Runs the task on the chunks, and returns the index of the first that failed, or their number.
 * All before that one are done, and any after it may be. Once the engine is interrupted every chunk
 * fails; with no engine, none is held back. */
size_t share_until_failure(const Engine *engine, Split split, ChunkTask *task, void *context);

/* The same, telling only whether all are done. */
static inline bool share_out(const Engine *engine, Split split, ChunkTask *task, void *context)
{
    return share_until_failure(engine, split, task, context) == split.chunks;
}

/* For results whose place depends on those before. Sets starts[k] to the sum of the counts of the
 * chunks before chunk k, for k up to the number of chunks. Counting takes this much work in all. */
typedef size_t ChunkCounter(void *context, Chunk chunk);
void count_chunks(size_t *starts, Split split, size_t work, ChunkCounter *counter, void *context);

/* For benchmarks. While there is a rehearsal, jobs are cut up for all the threads, but the caller
 * does every chunk and times them. That works for more threads than the machine has cores. */
typedef struct {
    size_t jobs;
    int64_t shared;   /* Nanoseconds in those jobs. */
    int64_t critical; /* The part of that which would fall to the busiest thread. */
} Rehearsal;

/* NULL ends it. */
void set_rehearsal(Rehearsal *rehearsal);
