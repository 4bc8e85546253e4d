/* mask.h: kernels that move items under the control of a Boolean mask or of counts.
 *
 * Items are `bytes` wide, as type_bytes gives it: 0 for bits, else 1, 2, 4, 8 or 16. Cells are
 * copied as plain bytes. A mask has n bits, `ones` of them set, and zeros in the rest of its last
 * word. A result of bits starts at bit 0 of z. Only blend may work in place. */
#pragma once

#include "kernel/kernel.h"

/* How often each of n items is repeated: `most` times if `each` is NULL. */
typedef struct {
    const void *each;
    RavelType type; /* INT8 or INT64. */
    size_t n, most, total;
} Counts;

typedef struct {
    /* The `ones` items of b that the mask selects. */
    void (*compress)(void *z, const uint64_t *mask, const void *b, size_t n, size_t ones,
                     size_t bytes);

    /* The positions of the ones, counted from `origin`, as INT8, INT16, INT32 or INT64. */
    void (*where)(void *z, const uint64_t *mask, int64_t origin, size_t n, size_t ones,
                  size_t bytes);

    /* n items: the next of b for each one, and for each zero an item whose low byte is `fill`. */
    void (*expand)(void *z, const uint64_t *mask, const void *b, size_t n, size_t ones,
                   uint8_t fill, size_t bytes);

    /* Item i of a where the mask is set, else of b. If `single`, a has one item that serves for
     * all. z may be b. */
    void (*blend)(void *z, const uint64_t *mask, const void *a, bool single, const void *b,
                  size_t n, size_t bytes);

    void (*repeat)(void *z, const Counts *counts, const void *b, size_t bytes);
    size_t (*sum_counts)(const int8_t *counts, size_t n);
} MaskKernels;

VBMI_KERNEL_FAMILY(MaskKernels, mask_kernels)
