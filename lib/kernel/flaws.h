/* flaws.h: a kernel that looks for the floats that no array may hold, in data from outside. */
#pragma once

#include "kernel/kernel.h"

/* Bits, of which a set may hold either or both. */
enum { FLAW_NOT_FINITE = 1, FLAW_NEGATIVE_ZERO = 2 };

typedef struct {
    unsigned (*of_floats)(const double *b, size_t n);
} FlawKernels;

KERNEL_FAMILY(FlawKernels, flaw_kernels)
