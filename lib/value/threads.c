/* threads.c: the pool of workers, which are started when a job first has use for them.
 *
 * Each thread has a share of neighbouring chunks, so that it meets the same items in its own cache
 * from one job to the next. When those are done it takes what is left of the others' shares. The
 * caller is thread 0, so a worker that wakes late, or that could not be started, delays nothing.
 *
 * What does delay a job is a worker that loses its core in the middle of a chunk. So the pool keeps
 * a balance of the time that it has saved and lost, and rests for a while when that is overdrawn.
 *
 * In a virtual machine, Linux often starts or wakes a thread on the core of the one that asked, and
 * takes milliseconds to move it to an idle one. So a worker is barred from the caller's core as it
 * starts and while it sleeps.
 */
#include "value/threads.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>

#include "value/machine.h"

enum {
    CHUNKS_IN_LEAST_WORK = 4,
    STACK_BYTES = 1 << 20,
    MOST_CAUTION = 5,
};

/* In nanoseconds. */
enum {
    SPIN = 200000,      /* How long a thread looks for what it waits for, before it sleeps. */
    LEAST_LOSS = 50000, /* Or the rest after a short job would end before the next operation. */
    MOST_SAVED = 2000000,
    LONGEST_REST = 250000000,
};

/* The chunks that are left of one thread's share. Each has a cache line to itself. */
typedef struct {
    _Alignas(64) atomic_size_t next;
    size_t end;
} Share;

typedef struct {
    const Engine *engine;
    Split split;
    ChunkTask *task;
    void *context;
    atomic_size_t failure; /* The first chunk that is known to have failed. */
} Job;

static struct {
    atomic_bool is_taken; /* By a caller, who alone may change what is not atomic. */
    _Atomic int64_t rest_end;
    int64_t saved;
    int caution; /* A rest is 2 to this power times as long as the loss that led to it. */
    int workers;
    Rehearsal *rehearsal;

    _Alignas(64) atomic_uint jobs; /* How many there have been. */
    atomic_bool is_open;           /* Workers may still join the job. */
    Job job;

    _Alignas(64) atomic_int joined;
    atomic_int caller_cpu; /* At the latest job. */
    atomic_int sleepers;
    atomic_bool caller_sleeps;
    Share shares[MOST_THREADS];
} pool;

static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t job_posted = PTHREAD_COND_INITIALIZER;
static pthread_cond_t all_left = PTHREAD_COND_INITIALIZER;

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static void run_chunk(Job *job, size_t index, int thread)
{
    bool is_interrupted = job->engine && job->engine->interrupted;
    if (!is_interrupted && job->task(job->context, chunk_of(&job->split, index, thread)))
        return;

    size_t first = job->failure;
    while (index < first && !atomic_compare_exchange_weak(&job->failure, &first, index))
        continue;
}

/* Does chunks until none is left to start, and returns how many. */
static size_t take_chunks(int thread)
{
    Job *job = &pool.job;
    size_t taken = 0;

    for (int k = 0; k < job->split.threads; k++) {
        Share *share = &pool.shares[(thread + k) % job->split.threads];
        while (share->next < share->end) {
            size_t index = share->next++;
            if (index >= share->end || index > job->failure)
                break;
            run_chunk(job, index, thread);
            taken++;
        }
    }
    return taken;
}

/* Taking the lock waits out any thread that is between its last look and its sleep. */
static void wake(pthread_cond_t *condition)
{
    pthread_mutex_lock(&sleep_lock);
    pthread_mutex_unlock(&sleep_lock);
    pthread_cond_broadcast(condition);
}

/* A worker that spins gives way to anything else that wants its core. */
static void await_job(unsigned seen, int64_t spin)
{
    for (int64_t end = now() + spin; now() < end; sched_yield())
        if (pool.jobs != seen)
            return;

    int cpu = pool.caller_cpu;
    bool is_barred = set_cpu_allowed(pthread_self(), cpu, false);
    pthread_mutex_lock(&sleep_lock);
    pool.sleepers++;
    while (pool.jobs == seen)
        pthread_cond_wait(&job_posted, &sleep_lock);
    pool.sleepers--;
    pthread_mutex_unlock(&sleep_lock);
    if (is_barred)
        set_cpu_allowed(pthread_self(), cpu, true);
}

static void *work(void *own_share)
{
    int thread = (int)((Share *)own_share - pool.shares);

    for (;;) {
        unsigned seen = pool.jobs;
        /* Joining comes first, since the job stays as it is only while someone has joined. */
        pool.joined++;
        if (pool.is_open && thread < pool.job.split.threads)
            take_chunks(thread);
        if (--pool.joined == 0 && pool.caller_sleeps)
            wake(&all_left);
        await_job(seen, thread < thread_count() ? SPIN : 0);
    }
    return NULL;
}

static void await_workers(void)
{
    for (int64_t end = now() + SPIN; now() < end;)
        if (pool.joined == 0)
            return;
    pthread_mutex_lock(&sleep_lock);
    pool.caller_sleeps = true;
    while (pool.joined)
        pthread_cond_wait(&all_left, &sleep_lock);
    pool.caller_sleeps = false;
    pthread_mutex_unlock(&sleep_lock);
}

/* A forked child has none of the workers, nor any other thread that was using them. */
static void forget_workers(void)
{
    memset(&pool, 0, sizeof pool);
    pthread_mutex_init(&sleep_lock, NULL);
    pthread_cond_init(&job_posted, NULL);
    pthread_cond_init(&all_left, NULL);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, forget_workers);
}

/* Starts as many as it can. They block every signal, which leaves those to the program. */
static void start_workers(int wanted)
{
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all;
    sigset_t before;

    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool.workers < wanted &&
           pthread_create(&thread, &attributes, work, &pool.shares[pool.workers + 1]) == 0) {
        pool.workers++;
        if (set_cpu_allowed(thread, pool.caller_cpu, false))
            set_cpu_allowed(thread, pool.caller_cpu, true);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

static void post_job(const Job *job)
{
    Split split = job->split;

    pool.job = *job;
    for (int k = 0; k < split.threads; k++) {
        atomic_store_explicit(&pool.shares[k].next, split.chunks * k / split.threads,
                              memory_order_relaxed);
        pool.shares[k].end = split.chunks * (k + 1) / split.threads;
    }
    atomic_store_explicit(&pool.caller_cpu, current_cpu(), memory_order_relaxed);
    pool.is_open = true;
    pool.jobs++;
    if (pool.sleepers)
        wake(&job_posted);
    if (pool.workers < split.threads - 1)
        start_workers(split.threads - 1);
}

/* The caller did `taken` chunks in the time `busy`, which tells how long it would have taken over
 * all of them. A plain path is reckoned to be an eighth quicker than that. Tests, whose jobs are
 * too small to gain, would lose their threads by this. */
static void balance_account(size_t taken, int64_t busy, int64_t elapsed)
{
    if (taken == 0 || least_shared_work < USUAL_LEAST_WORK)
        return;

    int64_t alone = busy * (int64_t)pool.job.split.chunks / (int64_t)taken;
    pool.saved += alone - alone / 8 - elapsed;
    if (pool.saved > MOST_SAVED) {
        pool.saved = MOST_SAVED;
        pool.caution -= pool.caution > 0;
    }
    /* One loss may be chance, so rests start short, and grow while the losses go on. */
    if (pool.saved < 0) {
        size_t loss = max_size(-pool.saved, LEAST_LOSS);
        pool.rest_end = now() + (int64_t)min_size(loss << pool.caution, LONGEST_REST);
        pool.saved = 0;
        pool.caution += pool.caution < MOST_CAUTION;
    }
}

static size_t run_alone(Job *job)
{
    for (size_t index = 0; index < job->failure; index++)
        run_chunk(job, index, 0);
    return job->failure;
}

static size_t rehearse(Job *job)
{
    int64_t chunks = (int64_t)job->split.chunks;
    int64_t turns = (chunks - 1) / job->split.threads + 1;
    int64_t start = now();
    size_t failure = run_alone(job);
    int64_t elapsed = now() - start;

    pool.rehearsal->jobs++;
    pool.rehearsal->shared += elapsed;
    pool.rehearsal->critical += elapsed * turns / chunks;
    return failure;
}

static size_t run_together(const Job *job)
{
    int64_t start = now();
    post_job(job);
    int64_t posted = now();
    size_t taken = take_chunks(0);
    int64_t busy = now() - posted;

    pool.is_open = false;
    await_workers();
    balance_account(taken, busy, now() - start);
    return pool.job.failure;
}

size_t share_until_failure(const Engine *engine, Split split, ChunkTask *task, void *context)
{
    Job job = {engine, split, task, context, split.chunks};

    if (split.threads <= 1 || !threads_can_help() || atomic_exchange(&pool.is_taken, true))
        return run_alone(&job);
    size_t failure = pool.rehearsal ? rehearse(&job) : run_together(&job);
    pool.is_taken = false;
    return failure;
}

bool threads_can_help(void)
{
    return thread_count() > 1 && !pool.is_taken && now() >= pool.rest_end;
}

void set_rehearsal(Rehearsal *rehearsal)
{
    pool.rehearsal = rehearsal;
    pool.rest_end = 0;
}

static Split split_into(size_t count, size_t chunks, size_t multiple)
{
    size_t multiples = (count + multiple - 1) / multiple;
    size_t grain = (multiples + chunks - 1) / chunks * multiple;

    chunks = (count + grain - 1) / grain;
    return (Split){count, grain, chunks, chunks > 1 ? (int)min_size(chunks, thread_count()) : 1};
}

/* A power of two, which the usual numbers of cores divide. */
static size_t chunks_for(size_t work)
{
    size_t least = max_size(least_shared_work / CHUNKS_IN_LEAST_WORK, 1);
    size_t chunks = 1;

    while (chunks < MOST_CHUNKS && work / (2 * chunks) >= least)
        chunks *= 2;
    return chunks;
}

Split split_work(size_t count, size_t work, size_t multiple)
{
    return split_into(count, chunks_for(work), multiple);
}

Split split_among_threads(size_t count, size_t work, size_t multiple)
{
    return split_into(count, min_size(chunks_for(work), thread_count()), multiple);
}

typedef struct {
    size_t *counts;
    ChunkCounter *counter;
    void *context;
} Counting;

static bool count_chunk(void *context, Chunk chunk)
{
    const Counting *counting = context;
    counting->counts[chunk.index] = counting->counter(counting->context, chunk);
    return true;
}

void count_chunks(size_t *starts, Split split, size_t work, ChunkCounter *counter, void *context)
{
    /* Once the workers are about to be woken anyway, even a little work is worth sharing. */
    if (work < least_shared_work / CHUNKS_IN_LEAST_WORK)
        split.threads = 1;
    share_out(NULL, split, count_chunk, &(Counting){starts + 1, counter, context});
    starts[0] = 0;
    for (size_t k = 0; k < split.chunks; k++)
        starts[k + 1] += starts[k];
}
