/* machine.h: what the machine has, or what its control groups allow if that is less. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* In bytes. */
size_t available_memory(void);

/* At least 1, and no more than the calling thread's affinity allows. Part of a CPU counts as one.
 */
size_t available_cpus(void);

/* The CPU that the calling thread is on; -1 if the system does not tell. */
int current_cpu(void);

/* Adds a CPU to those that a thread may run on, or takes it away. False if nothing has changed, as
 * when the thread has no other. */
bool set_cpu_allowed(pthread_t thread, int cpu, bool is_allowed);

/* The limits of the process's control groups alone, or SIZE_MAX. /proc and /sys are looked for
 * under `root`, which is "" except in tests. */
size_t group_memory_limit(const char *root);
size_t group_cpu_limit(const char *root);
