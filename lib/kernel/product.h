/* product.h: kernels for the inner products of matrices. */
#pragma once

#include "kernel/fold.h"

/* What is made of a pair of items, beyond the FoldOps. */
enum {
    TERM_EQUAL = FOLD_NONE + 1,
    TERM_BOTH_BITS, /* These two count bits, in INT64. */
    TERM_UNLIKE_BITS,
    TERM_SHORT_PAIRS, /* Each INT32 is two INT16, and the term is the sum of their two products. */
};

enum { PRODUCT_DEPTH = 256, PRODUCT_WIDTH = 256 }; /* Of the part of b that is packed at a time. */

/* z (rows×columns) is a (rows×depth) f.g b (depth×columns), all of one type, which holds every
 * integer on the way. The scratch has room for a packed part, its width rounded up to 32 items. */
typedef struct {
    void *z;
    const void *a, *b;
    size_t rows, depth, columns;
    bool a_is_transposed; /* It is stored as depth×rows. Then z must have several rows and columns.
                           */
    size_t stored_rows;   /* Of a transposed a, of which `rows` may be only some. */
    bool b_is_transposed; /* It is stored as columns×depth, with the same proviso. */
    void *scratch;
} Product;

/* The distance in items from one row of a to the next. */
static inline size_t product_row_step(const Product *product)
{
    return product->a_is_transposed ? 1 : product->depth;
}

/* False if a float result is not finite. */
typedef bool ProductKernel(const Product *product);

typedef struct {
    /* For INT32, INT64 or FLOAT64; NULL if there is no kernel for the pair. */
    ProductKernel *(*find)(RavelType type, FoldOp f, int g);
} ProductKernels;

VBMI_KERNEL_FAMILY(ProductKernels, product_kernels)
