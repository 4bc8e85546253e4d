/* machine.h: what the machine has, or what its control groups allow if that is less. */
#pragma once

#include <stddef.h>

/* In bytes. */
size_t available_memory(void);

/* At least 1, and no more than the calling thread's affinity allows. Part of a CPU counts as one.
 */
size_t available_cpus(void);
