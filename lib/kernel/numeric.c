/* numeric.c: plain loops that the compiler vectorises. */
#include "kernel/numeric.h"

#include <math.h>

#include "kernel/simd.h"

/* The added half keeps each quotient further from a whole number than rounding can move it. */
static void split_digit(double *restrict digits, double *restrict numbers, double radix, size_t n)
{
    double inverse = 1 / radix;

    for (size_t i = 0; i < n; i++) {
        double quotient = floor((numbers[i] + 0.5) * inverse);
        digits[i] = numbers[i] - quotient * radix;
        numbers[i] = quotient;
    }
}

static void pick_bit(int8_t *restrict z, const int32_t *restrict b, int shift, size_t n)
{
    for (size_t i = 0; i < n; i++)
        z[i] = b[i] >> shift & 1;
}

static void combine(double *restrict z, double scale, const double *restrict b, double weight,
                    size_t n)
{
    for (size_t i = 0; i < n; i++)
        z[i] = z[i] * scale + b[i] * weight;
}

static void draw(int64_t *bounds, size_t n, int64_t origin, uint64_t *state)
{
    uint64_t counter = *state;

    for (size_t i = 0; i < n; i++) {
#if defined(SIMD_AVX512)
        uint64_t bits = random_bits(counter += RANDOM_STEP);
        uint64_t bound = (uint32_t)bounds[i];
        bounds[i] = origin + (((bits >> 32) * bound + ((uint32_t)bits * bound >> 32)) >> 32);
#else
        unsigned __int128 bits = random_bits(counter += RANDOM_STEP);
        bounds[i] = origin + (int64_t)(bits * (uint64_t)bounds[i] >> 64);
#endif
    }
    *state = counter & INT64_MAX;
}

static void reflect(double *restrict top, double *restrict matrix, size_t rows, size_t columns,
                    size_t stride, const double *restrict v, double scale, double *restrict w)
{
    size_t i = 0;

    memcpy(w, top, columns * sizeof *w);
    for (const double *row = matrix; i + 4 <= rows; i += 4, row += 4 * stride)
        for (size_t j = 0; j < columns; j++)
            w[j] += (v[i] * row[j] + v[i + 1] * row[stride + j]) +
                    (v[i + 2] * row[2 * stride + j] + v[i + 3] * row[3 * stride + j]);
    for (; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            w[j] += v[i] * matrix[i * stride + j];
    for (size_t j = 0; j < columns; j++) {
        w[j] *= scale;
        top[j] -= w[j];
    }
    for (i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            matrix[i * stride + j] -= v[i] * w[j];
}

static void add_squares(double *restrict z, const double *b, size_t n)
{
    for (size_t i = 0; i < n; i++)
        z[i] += b[i] * b[i];
}

const NumericKernels KERNEL_TABLE(numeric_kernels) = {split_digit, pick_bit, combine,
                                                      draw,        reflect,  add_squares};
