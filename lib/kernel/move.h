/* move.h: kernels that move items without reading them. z and b never overlap. */
#pragma once

#include "kernel/kernel.h"

/* `count` rows of `width` units, with the distance from each row to the next on either side. */
typedef struct {
    size_t count, width;
    ptrdiff_t z_step, b_step;
} Rows;

typedef struct {
    /* Both keep what lies between the rows of z. The unit is a byte, or a bit. */
    void (*copy_rows)(char *z, const char *b, const Rows *rows);
    void (*copy_bit_rows)(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at,
                          const Rows *rows);

    /* Reverses each of `count` adjacent rows of `width` items of `size` bytes, or of bits. */
    void (*reverse)(char *z, const char *b, size_t size, size_t count, size_t width);
    void (*reverse_bits)(uint64_t *z, const uint64_t *b, size_t count, size_t width);

    /* n integers from `first` up, in any integer type but BOOL. */
    void (*count_up)(void *z, RavelType type, int first, size_t n);
} MoveKernels;

VBMI_KERNEL_FAMILY(MoveKernels, move_kernels)
