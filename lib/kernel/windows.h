/* windows.h: the kernel of moving sums and extremes. */
#pragma once

#include "kernel/fold.h"

typedef struct {
    /* z[j] is f/ of item j of each of the runs, from the right, for + ⌈ or ⌊ and j below n. All are
     * of one type, which holds every integer on the way, and z overlaps no run. False if a float
     * sum is not below `limit` in size. */
    bool (*fold_runs[RPT_COMPLEX])(FoldOp op, void *z, const void *const *runs, size_t run_count,
                                   size_t n, double limit);
} WindowKernels;

KERNEL_FAMILY(WindowKernels, window_kernels)
