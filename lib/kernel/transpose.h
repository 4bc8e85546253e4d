/* transpose.h: kernels that turn the rows of b into the columns of z. The unit of Rows is an item,
 * and z_step is the distance between the rows of z, of which there are `width`. */
#pragma once

#include "kernel/move.h"

typedef struct {
    void (*items)(char *z, const char *b, size_t size, const Rows *rows);
    void (*bits)(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, const Rows *rows);
} TransposeKernels;

VBMI_KERNEL_FAMILY(TransposeKernels, transpose_kernels)
