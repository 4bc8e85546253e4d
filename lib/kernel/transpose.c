/* transpose.c: transposing a matrix. */
#include "kernel/transpose.h"

#include "kernel/bits.h"
#include "kernel/simd.h"

static void items(char *z, const char *b, size_t size, const Rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        for (size_t j = 0; j < rows->width; j++)
            memcpy(z + (j * rows->z_step + i) * size, b + (i * rows->b_step + j) * size, size);
}

static void bits(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, const Rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        for (size_t j = 0; j < rows->width; j++)
            bit_set(z, z_at + j * rows->z_step + i, bit_get(b, b_at + i * rows->b_step + j));
}

const TransposeKernels KERNEL_TABLE(transpose_kernels) = {items, bits};
