/* gather.h: kernels that read or write rows at given indices.
 * A row is any number of bytes, or of bits; cells are copied as plain bytes. */
#pragma once

#include "kernel/kernel.h"

/* `count` indices into `length` rows, of which the first has the index `origin`. */
typedef struct {
    const void *items;
    RavelType type; /* INT8, INT16, INT32 or INT64. */
    size_t count;
    int64_t origin;
    size_t length;
} Indices;

typedef struct {
    /* Row i of z becomes row indices[i] of b. False, with z partly set, if one is out of range. */
    bool (*gather)(void *z, const void *b, const Indices *indices, size_t bytes);

    /* The same for bits. It may clear the rest of the last word that it writes. */
    bool (*gather_bits)(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at,
                        const Indices *indices, size_t bits);

    /* Gathers by the same valid indices from each of `tables` adjacent tables, and returns their
     * number. */
    size_t (*gather_columns)(void *z, const void *b, size_t tables, const Indices *indices,
                             size_t bytes);

    /* Row indices[i] of z becomes row i of b, or row 0 if `single`. All must be in range. */
    void (*scatter)(void *z, const void *b, bool single, const Indices *indices, size_t bytes);
    void (*scatter_bits)(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, bool single,
                         const Indices *indices, size_t bits);
} GatherKernels;

VBMI_KERNEL_FAMILY(GatherKernels, gather_kernels)

/* The row that index i names, counted from 0. */
static inline __attribute__((always_inline)) size_t index_at(const Indices *indices, size_t i)
{
    int64_t index;

    if (indices->type == RPT_INT8)
        index = ((const int8_t *)indices->items)[i];
    else if (indices->type == RPT_INT16)
        index = ((const int16_t *)indices->items)[i];
    else if (indices->type == RPT_INT32)
        index = ((const int32_t *)indices->items)[i];
    else
        index = ((const int64_t *)indices->items)[i];
    return (size_t)index - indices->origin;
}
