/* convert.h: kernels that copy, fill and measure packed ravels, and change their type. */
#pragma once

#include "kernel/kernel.h"

typedef struct {
    int64_t low, high;
} Range;

typedef struct {
    /* [to][from], between unlike numeric types other than BOOL, or unlike character types. Every
     * item must fit. z and b do not overlap. */
    void (*convert[RPT_CELLS][RPT_CELLS])(void *z, const void *b, size_t n);

    /* Between n bits from position `at` and numbers that are 0 or 1. */
    void (*from_bits)(void *z, RavelType to, const uint64_t *b, size_t at, size_t n);
    void (*to_bits)(uint64_t *z, size_t at, const void *b, RavelType from, size_t n);

    /* These keep the bits on either side of the range. The ranges of a copy do not overlap. */
    void (*copy_bits)(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, size_t n);
    void (*fill_bits)(uint64_t *z, size_t at, bool bit, size_t n);
    size_t (*count_ones)(const uint64_t *b, size_t at, size_t n);

    /* n copies of an item of 1, 2, 4, 8 or 16 bytes. */
    void (*fill)(void *z, const void *item, size_t bytes, size_t n);

    /* The least and greatest of n > 0 integers (not BOOL) or code points. */
    Range (*range[RPT_CELLS])(const void *b, size_t n);
} ConvertKernels;

VBMI_KERNEL_FAMILY(ConvertKernels, convert_kernels)
