/* short_rows.c: ordering and reducing short rows, and multiplying small matrices. */
#include "kernel/short_rows.h"

#include <float.h>
#include <math.h>

#include "kernel/fold_lanes.h"

typedef Lanes_INT32 Counts_INT32;
typedef Lanes_INT64 Counts_INT64;
typedef Lanes_INT64 Counts_FLOAT64;

#define KIND INT32
#include "kernel/short_rows.inc"
#undef KIND
#define KIND INT64
#include "kernel/short_rows.inc"
#undef KIND
#define KIND FLOAT64
#include "kernel/short_rows.inc"
#undef KIND

/* Defines a routine for `width` neighbouring items of one row of a product, held in one vector. */
#define DEFINE_STRIP(width)                                                                    \
    SPECIALISED void multiply_strip_##width(double *z, const double *a, const double *b,       \
                                            size_t depth, size_t columns)                      \
    {                                                                                          \
        typedef double Strip __attribute__((vector_size(8 * (width)), aligned(8), may_alias)); \
        Strip sums = {0};                                                                      \
        for (size_t k = depth; k-- > 0;)                                                       \
            sums += a[k] * *(const Strip *)(b + k * columns);                                  \
        *(Strip *)z = sums;                                                                    \
    }
DEFINE_STRIP(1)
DEFINE_STRIP(2)
DEFINE_STRIP(4)
DEFINE_STRIP(8)

typedef void Strip(double *z, const double *a, const double *b, size_t depth, size_t columns);

/* `depth` is that of the sizes, and is a constant where it is small, so that its loop unrolls. */
SPECIALISED void multiply_rows(double *z, const double *a, const double *b, SmallProducts sizes,
                               size_t depth, Strip *strip, size_t width)
{
    const size_t columns = sizes.columns;

    for (size_t i = 0; i < sizes.count; i++, b += depth * columns) {
        for (size_t row = 0; row < sizes.rows; row++, a += depth, z += columns) {
            /* The last strip overlaps the one before, so that all have the same width. */
            for (size_t j = 0; j + width < columns; j += width)
                strip(z + j, a, b + j, depth, columns);
            strip(z + columns - width, a, b + columns - width, depth, columns);
        }
    }
}

SPECIALISED void multiply_columns(double *z, const double *a, const double *b,
                                  const SmallProducts *sizes, Strip *strip, size_t width)
{
    if (sizes->depth == 2)
        multiply_rows(z, a, b, *sizes, 2, strip, width);
    else if (sizes->depth == 3)
        multiply_rows(z, a, b, *sizes, 3, strip, width);
    else if (sizes->depth == 4)
        multiply_rows(z, a, b, *sizes, 4, strip, width);
    else
        multiply_rows(z, a, b, *sizes, sizes->depth, strip, width);
}

static bool multiply(double *z, const double *a, const double *b, const SmallProducts *sizes)
{
    size_t count = sizes->count * sizes->rows * sizes->columns;
    int64_t too_large = 0;

    if (sizes->columns >= 8)
        multiply_columns(z, a, b, sizes, multiply_strip_8, 8);
    else if (sizes->columns >= 4)
        multiply_columns(z, a, b, sizes, multiply_strip_4, 4);
    else if (sizes->columns >= 2)
        multiply_columns(z, a, b, sizes, multiply_strip_2, 2);
    else
        multiply_columns(z, a, b, sizes, multiply_strip_1, 1);
    for (size_t i = 0; i < count; i++)
        too_large |= !(fabs(z[i]) < 0x1p53);
    return !too_large;
}

#include "kernel/short_folds.inc"

const ShortRowKernels KERNEL_TABLE(short_row_kernels) = {
    {[RPT_INT32] = order_INT32, [RPT_INT64] = order_INT64, [RPT_FLOAT64] = order_FLOAT64},
    multiply,
    fold_rows,
};
