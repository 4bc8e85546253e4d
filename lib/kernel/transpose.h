/* transpose.h: kernels that turn the rows of b into the columns of z. The unit of Rows is an item,
 * and z_step is the distance between the rows of z, of which there are `width`. */
#pragma once

#include "kernel/move.h"

typedef struct {
    void (*items)(char *z, const char *b, size_t size, const Rows *rows);
    void (*bits)(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, const Rows *rows);

    /* n items of `size` bytes from a and from b, by turns. The size is 1, 2, 4 or 8. */
    void (*interleave)(void *z, const void *a, const void *b, size_t size, size_t n);
} TransposeKernels;

VBMI_KERNEL_FAMILY(TransposeKernels, transpose_kernels)
