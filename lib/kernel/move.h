/* move.h: kernels that move items without reading them. z and b never overlap. */
#pragma once

#include <string.h>

#include "kernel/kernel.h"

/* memcpy, with no call for the few bytes that most runs have. A few copies of a fixed size cover
 * any length in their range, by overlapping. */
static inline __attribute__((always_inline)) void move_bytes(char *z, const char *b, size_t n)
{
    if (n > 32) {
        memcpy(z, b, n);
    } else if (n >= 16) {
        memcpy(z, b, 16);
        memcpy(z + n - 16, b + n - 16, 16);
    } else if (n >= 4) {
        size_t middle = n / 8 * 4;
        memcpy(z, b, 4);
        memcpy(z + middle, b + middle, 4);
        memcpy(z + n - 4 - middle, b + n - 4 - middle, 4);
        memcpy(z + n - 4, b + n - 4, 4);
    } else if (n) {
        z[0] = b[0];
        z[n / 2] = b[n / 2];
        z[n - 1] = b[n - 1];
    }
}

/* Copies n neighbouring items. */

/* `count` rows of `width` units, with the distance from each row to the next on either side. */
typedef struct {
    size_t count, width;
    ptrdiff_t z_step, b_step;
} Rows;

/* One of many copies of different lengths. */
typedef struct {
    char *z;
    const char *b;
    size_t bytes;
} Copy;

typedef struct {
    /* Both keep what lies between the rows of z. The unit is a byte, or a bit. */
    void (*copy_rows)(char *z, const char *b, const Rows *rows);
    void (*copy_bit_rows)(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at,
                          const Rows *rows);

    void (*copy_each)(const Copy *copies, size_t n);

    /* Rotates n neighbouring columns of a matrix of items of `size` bytes, which has rows of `step`
     * items and fewer than 2*31 in all. offsets[j] is the position of the item that comes to the
     * top of column j; it is used up. */
    void (*rotate_columns)(char *z, const char *b, size_t size, uint32_t *offsets, size_t n,
                           size_t rows, size_t step);

    /* Reverses each of `count` adjacent rows of `width` items of `size` bytes, or of bits. */
    void (*reverse)(char *z, const char *b, size_t size, size_t count, size_t width);
    void (*reverse_bits)(uint64_t *z, const uint64_t *b, size_t count, size_t width);

    /* n integers from `first` up, in any integer type but BOOL. */
    void (*count_up)(void *z, RavelType type, int first, size_t n);
} MoveKernels;

VBMI_KERNEL_FAMILY(MoveKernels, move_kernels)
