/* memory_limit.h: how much memory a workspace may take. */
#pragma once

#include <stddef.h>

/* Most of what the machine has, or of what its control groups allow if that is less. */
size_t default_memory_limit(void);

/* The bytes that 500M, 2GB, 64k or 50% stands for; 0 if it is none of these. */
size_t read_memory_size(const char *text);
