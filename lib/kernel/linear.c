/* linear.c: an update keeps a tile of z in registers while it goes through a and b. They are read
 * where they lie: the blocks of a factorisation are too small to repay packing. */
#include "kernel/linear.h"

#include "kernel/map_lanes.h"

enum { TILE_REGISTERS = 3, TILE_COLUMNS = 4, DOT_LANES = 32, LONG_VECTOR = 64 };

LANES_INLINE Reals less_product(Reals z, Reals a, Reals b)
{
#ifdef INTRINSIC
    return INTRINSIC(fnmadd_pd)(a, b, z);
#else
    return z - a * b;
#endif
}

/* The tile from row i and column j. Its size, in registers and in columns, is a constant. */
LANES_INLINE void update_tile(Update u, size_t i, size_t j, int registers, int columns)
{
    Reals tile[TILE_COLUMNS][TILE_REGISTERS];
    double *z = u.z + j * u.stride + i;
    const double *a = u.a + i;
    const double *b = u.b + j * u.stride;

    for (int c = 0; c < columns; c++)
        for (int r = 0; r < registers; r++)
            tile[c][r] = ((const Reals *)(z + c * u.stride))[r];
    for (size_t k = 0; k < u.depth; k++, a += u.stride)
        for (int c = 0; c < columns; c++) {
            Reals factor = b[c * u.stride + k] - (Reals){0};
            for (int r = 0; r < registers; r++)
                tile[c][r] = less_product(tile[c][r], ((const Reals *)a)[r], factor);
        }
    for (int c = 0; c < columns; c++)
        for (int r = 0; r < registers; r++)
            ((Reals *)(z + c * u.stride))[r] = tile[c][r];
}

LANES_INLINE void update_columns(Update u, size_t j, int columns)
{
    size_t i = 0;

    for (; i + TILE_REGISTERS * REAL_LANES <= u.rows; i += TILE_REGISTERS * REAL_LANES)
        update_tile(u, i, j, TILE_REGISTERS, columns);
    if (u.rows - i == 2 * REAL_LANES)
        update_tile(u, i, j, 2, columns);
    else if (i < u.rows)
        update_tile(u, i, j, 1, columns);
}

static void subtract_product(const Update *update)
{
    size_t j = 0;

    for (; j + TILE_COLUMNS <= update->columns; j += TILE_COLUMNS)
        update_columns(*update, j, TILE_COLUMNS);
    for (; j < update->columns; j++)
        update_columns(*update, j, 1);
}

LANES_INLINE void solve_triangle(double *restrict z, size_t columns, const double *square,
                                 size_t stride, bool upper)
{
    for (; columns > 0; columns--, z += stride) {
#pragma GCC unroll 8
        for (int step = 0; step < LINEAR_UNIT; step++) {
            int i = upper ? LINEAR_UNIT - 1 - step : step;
            double rest = z[i];
#pragma GCC unroll 8
            for (int earlier = 0; earlier < step; earlier++) {
                int k = upper ? LINEAR_UNIT - 1 - earlier : earlier;
                rest -= square[k * stride + i] * z[k];
            }
            z[i] = upper ? rest / square[i * stride + i] : rest;
        }
    }
}

static void solve_lower(double *z, size_t columns, const double *square, size_t stride)
{
    solve_triangle(z, columns, square, stride, false);
}

static void solve_upper(double *z, size_t columns, const double *square, size_t stride)
{
    solve_triangle(z, columns, square, stride, true);
}

/* Adds the second half of DOT_LANES numbers to the first, until one is left. */
LANES_INLINE double sum_by_halves(Reals *sums)
{
    for (int half = DOT_LANES / REAL_LANES / 2; half > 0; half /= 2)
        for (int r = 0; r < half; r++)
            sums[r] += sums[r + half];
    for (int half = REAL_LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            sums[0][lane] += sums[0][lane + half];
    return sums[0][0];
}

/* Every instruction set keeps the same number of partial sums, so that all round alike. */
static double dot(double start, const double *a, const double *b, size_t n)
{
    size_t i = 0;

    if (n >= 2 * DOT_LANES) {
        Reals sums[DOT_LANES / REAL_LANES] = {0};
        for (; i + DOT_LANES <= n; i += DOT_LANES)
            for (int r = 0; r < DOT_LANES / REAL_LANES; r++)
                sums[r] += ((const Reals *)(a + i))[r] * ((const Reals *)(b + i))[r];
        start += sum_by_halves(sums);
    }
    for (; i + 4 <= n; i += 4)
        start += (a[i] * b[i] + a[i + 1] * b[i + 1]) + (a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3]);
    for (; i < n; i++)
        start += a[i] * b[i];
    return start;
}

static void subtract_multiple(double *restrict z, const double *restrict b, double scale, size_t n)
{
    for (size_t i = 0; i < n; i++)
        z[i] -= b[i] * scale;
}

static void multiply(double *z, double scale, size_t n)
{
    for (size_t i = 0; i < n; i++)
        z[i] *= scale;
}

/* Multiplying by the inverse is several times as fast, but rounds twice. In a small system that
 * could spoil a result that the user knows to be whole. */
static void divide(double *z, double divisor, size_t n)
{
    if (n >= LONG_VECTOR && isnormal(1 / divisor)) {
        multiply(z, 1 / divisor, n);
        return;
    }
    for (size_t i = 0; i < n; i++)
        z[i] /= divisor;
}

const LinearKernels KERNEL_TABLE(linear_kernels) = {
    subtract_product, solve_lower, solve_upper, dot, subtract_multiple, multiply, divide,
};
