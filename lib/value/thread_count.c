/* thread_count.c: the settings of the pool. Counting the CPUs reads several files, so it waits
 * until a job needs the answer. */
#include <stdlib.h>

#include "value/machine.h"
#include "value/threads.h"

size_t least_shared_work = USUAL_LEAST_WORK;

static atomic_int threads; /* 0 until it is known. */

int thread_count(void)
{
    if (threads == 0)
        threads = (int)min_size(available_cpus(), MOST_THREADS);
    return threads;
}

void set_thread_count(int count)
{
    threads = count;
}

int read_thread_count(const char *text)
{
    char *end = NULL;
    long count = strtol(text, &end, 10);

    return *end == '\0' && count >= 1 && count <= MOST_THREADS ? (int)count : 0;
}

__attribute__((constructor)) static void read_environment(void)
{
    const char *count = getenv("APL_THREADS");
    const char *least = getenv("APL_SHARE_FROM");

    if (count)
        set_thread_count(read_thread_count(count));
    if (least && strtol(least, NULL, 10) > 0)
        least_shared_work = strtoul(least, NULL, 10);
}
