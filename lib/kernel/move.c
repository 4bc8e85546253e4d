/* move.c: copying and reversing rows. */
#include "kernel/move.h"

#include "kernel/bits.h"
#include "kernel/simd.h"

static void copy_rows(char *z, const char *b, const Rows *rows)
{
    for (size_t i = 0; i < rows->count; i++, z += rows->z_step, b += rows->b_step)
        memcpy(z, b, rows->width);
}

static void copy_bit_rows(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at,
                          const Rows *rows)
{
    for (size_t i = 0; i < rows->count; i++, z_at += rows->z_step, b_at += rows->b_step)
        for (size_t j = 0; j < rows->width; j++)
            bit_set(z, z_at + j, bit_get(b, b_at + j));
}

static void reverse(char *z, const char *b, size_t size, size_t count, size_t width)
{
    for (size_t at = 0; at < count * width; at += width)
        for (size_t j = 0; j < width; j++)
            memcpy(z + (at + j) * size, b + (at + width - 1 - j) * size, size);
}

static void reverse_bits(uint64_t *z, const uint64_t *b, size_t count, size_t width)
{
    for (size_t at = 0; at < count * width; at += width)
        for (size_t j = 0; j < width; j++)
            bit_set(z, at + j, bit_get(b, at + width - 1 - j));
}

#define COUNT_UP(Item)                      \
    for (size_t i = 0; i < n; i++, first++) \
    ((Item *)z)[i] = (Item)first

static void count_up(void *z, RavelType type, int origin, size_t n)
{
    uint32_t first = origin;

    if (type == RPT_INT8)
        COUNT_UP(int8_t);
    else if (type == RPT_INT16)
        COUNT_UP(int16_t);
    else if (type == RPT_INT32)
        COUNT_UP(int32_t);
    else
        for (size_t i = 0; i < n; i++)
            ((int64_t *)z)[i] = origin + i;
}

const MoveKernels KERNEL_TABLE(move_kernels) = {
    copy_rows, copy_bit_rows, reverse, reverse_bits, count_up,
};
