/* sort.h: a quicksort of signed keys that splits a register at a time and ends in a network. */
#pragma once

#include <signal.h>

#include "kernel/kernel.h"

typedef volatile sig_atomic_t Stop;

typedef struct {
    /* z gets the n keys of b in ascending order. `spare` has room for n more, and b may be either.
     * Once *stop is set they return soon, and z is of no use. */
    void (*sort_32)(int32_t *z, int32_t *spare, const int32_t *b, size_t n, const Stop *stop);
    void (*sort_64)(int64_t *z, int64_t *spare, const int64_t *b, size_t n, const Stop *stop);
} SortKernels;

KERNEL_FAMILY(SortKernels, sort_kernels)
