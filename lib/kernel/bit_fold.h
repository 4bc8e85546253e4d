/* bit_fold.h: kernels that reduce and scan bits.
 *
 * A Boolean function is given by its truth table, whose bit 2a+b is a f b. Its left argument thus
 * picks a BitMap to apply to its right one, and a run of left arguments picks their composition. */
#pragma once

#include "kernel/fold.h"

/* A function of one bit: bit t is its value for t. */
typedef enum { MAP_ZERO, MAP_NOT, MAP_SAME, MAP_ONE } BitMap;

enum { TRUTH_NONE = 0, TRUTH_UNEQUAL = 6, TRUTH_AND = 8, TRUTH_EQUAL = 9, TRUTH_OR = 14 };

/* Whether a reduction depends only on how many of the bits are ones. */
static inline bool truth_is_symmetric(int truth)
{
    return truth == TRUTH_AND || truth == TRUTH_OR || truth == TRUTH_EQUAL ||
           truth == TRUTH_UNEQUAL;
}

static inline BitMap map_composed(BitMap outer, BitMap inner)
{
    return (BitMap)((outer >> (inner & 1) & 1) | (outer >> (inner >> 1) & 1) << 1);
}

typedef struct {
    /* What n bits from position `at` do to the bit that follows them. */
    BitMap (*map_of_run)(int truth, const uint64_t *b, size_t at, size_t n);

    void (*reduce)(int truth, uint64_t *z, const uint64_t *b, Lines lines);
    void (*scan)(int truth, uint64_t *z, const uint64_t *b, Lines lines);

    /* The ones in each line, whose length is at most INT32_MAX. */
    void (*count)(int32_t *z, const uint64_t *b, Lines lines);
    /* The same for a length of at most INT8_MAX. */
    void (*count_short)(int8_t *z, const uint64_t *b, Lines lines);
} BitFoldKernels;

VBMI_KERNEL_FAMILY(BitFoldKernels, bit_fold_kernels)
