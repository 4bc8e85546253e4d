/* short_rows.h: kernels for many short rows or small matrices. A register holds one position of
 * several rows, so that no branch depends on the items and no row has a loop of its own. */
#pragma once

#include "kernel/fold.h"

enum {
    SHORT_ROW = 96,      /* The most items in a row. */
    SMALL_PRODUCT = 8192 /* The most terms in one product. */
};

typedef enum {
    ROWS_SORTED, /* The items in order. */
    ROWS_GRADED, /* Their positions in that order, as INT8. Equal items keep their order. */
    ROWS_FIRSTS, /* An INT8 of 1 for each item that has no equal before it, else 0. */
} RowOutcome;

typedef struct {
    RowOutcome outcome;
    bool descending;
    int origin; /* Of positions. */
    size_t rows, width;
} RowOrder;

/* `count` products of a rows×depth matrix and a depth×columns one. */
typedef struct {
    size_t count, rows, depth, columns;
} SmallProducts;

typedef struct {
    /* For INT32, INT64 and FLOAT64. z and b do not overlap. */
    void (*order[RPT_COMPLEX])(void *z, const void *b, const RowOrder *order);

    /* +.× from the right, as it is defined. False if a result is as large as 2*53. */
    bool (*multiply)(double *z, const double *a, const double *b, const SmallProducts *sizes);

    /* Reduces the first rows of b, with results of fold_type, and returns how many that was. It
     * has + for integers up to INT32, and ⌈ and ⌊ for those and floats. */
    size_t (*fold)(FoldOp op, void *z, const void *b, RavelType type, size_t rows, size_t width);
} ShortRowKernels;

KERNEL_FAMILY(ShortRowKernels, short_row_kernels)
