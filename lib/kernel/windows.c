/* windows.c: folding runs of items that are shifted copies of each other. */
#include "kernel/windows.h"

#include "kernel/fold_lanes.h"
#include "kernel/map.h"

enum {
    TOGETHER = 4,         /* Registers of results, so that no step waits for the one before. */
    PREFETCH_AHEAD = 2048 /* Bytes. */
};

#define TEMPLATE "kernel/windows.inc"
#include "kernel/fold_kinds.inc"

const WindowKernels KERNEL_TABLE(window_kernels) = {BY_KIND(fold_runs)};
