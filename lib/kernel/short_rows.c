/* short_rows.c: ordering short rows, and multiplying small matrices. */
#include "kernel/short_rows.h"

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

/* `width` neighbouring items of one row of a product. With a constant width the sums stay in
 * registers. */
SPECIALISED void multiply_strip(double *z, const double *a, const double *b, size_t depth,
                                size_t columns, size_t width)
{
    double sums[8] = {0};

    for (size_t k = depth; k-- > 0;)
        for (size_t j = 0; j < width; j++)
            sums[j] += a[k] * b[k * columns + j];
    memcpy(z, sums, width * sizeof *z);
}

SPECIALISED void multiply_columns(double *z, const double *a, const double *b,
                                  const SmallProducts *sizes, size_t width)
{
    const size_t depth = sizes->depth;
    const size_t columns = sizes->columns;

    for (size_t i = 0; i < sizes->count; i++, b += depth * columns) {
        for (size_t row = 0; row < sizes->rows; row++, a += depth, z += columns) {
            /* The last strip overlaps the one before, so that all have the same width. */
            for (size_t j = 0; j + width < columns; j += width)
                multiply_strip(z + j, a, b + j, depth, columns, width);
            multiply_strip(z + columns - width, a, b + columns - width, depth, columns, width);
        }
    }
}

static bool multiply(double *z, const double *a, const double *b, const SmallProducts *sizes)
{
    size_t count = sizes->count * sizes->rows * sizes->columns;
    int64_t too_large = 0;

    if (sizes->columns >= 8)
        multiply_columns(z, a, b, sizes, 8);
    else if (sizes->columns >= 4)
        multiply_columns(z, a, b, sizes, 4);
    else if (sizes->columns >= 2)
        multiply_columns(z, a, b, sizes, 2);
    else
        multiply_columns(z, a, b, sizes, 1);
    for (size_t i = 0; i < count; i++)
        too_large |= !(fabs(z[i]) < 0x1p53);
    return !too_large;
}

const ShortRowKernels KERNEL_TABLE(short_row_kernels) = {
    {[RPT_INT32] = order_INT32, [RPT_INT64] = order_INT64, [RPT_FLOAT64] = order_FLOAT64},
    multiply,
};
