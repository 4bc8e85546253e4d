/* product.h: kernels for the inner products of matrices. */
#pragma once

#include "kernel/fold.h"

/* What is made of a pair of items, beyond the FoldOps. The counts of bits need INT64. */
enum { TERM_EQUAL = FOLD_NONE + 1, TERM_BOTH_BITS, TERM_UNLIKE_BITS };

enum { PRODUCT_DEPTH = 256, PRODUCT_WIDTH = 256 }; /* Of the part of b that is packed at a time. */

/* z (rows×columns) is a (rows×depth) f.g b (depth×columns), all of one type, which holds every
 * integer on the way. The scratch has room for a packed part, its width rounded up to 32 items. */
typedef struct {
    void *z;
    const void *a, *b;
    size_t rows, depth, columns;
    void *scratch;
} Product;

/* False if a float result is not finite. */
typedef bool ProductKernel(const Product *product);

typedef struct {
    /* For INT32, INT64 or FLOAT64; NULL if there is no kernel for the pair. */
    ProductKernel *(*find)(RavelType type, FoldOp f, int g);
} ProductKernels;

VBMI_KERNEL_FAMILY(ProductKernels, product_kernels)
