/* numeric.c: plain loops that the compiler vectorises. */
#include "kernel/numeric.h"

#include <math.h>

#include "kernel/bits.h"
#include "kernel/map_lanes.h"

/* Multiplying by the inverse is faster than dividing, but may land just under a whole number. The
 * added half keeps each quotient further from a whole number than rounding can move it. */
static void split_digit(double *restrict digits, double *restrict numbers, double radix, size_t n)
{
    double inverse = 1 / radix;

    for (size_t i = 0; i < n; i++) {
        double quotient = floor((numbers[i] + 0.5) * inverse);
        digits[i] = numbers[i] - quotient * radix;
        numbers[i] = quotient;
    }
}

static void carry(double *restrict numbers, const double *restrict digits, double radix, size_t n)
{
    for (size_t i = 0; i < n; i++)
        numbers[i] = rint((numbers[i] - digits[i]) / radix) + 0.0;
}

static void bit_plane(uint64_t *restrict z, const int32_t *b, int shift, size_t n)
{
    typedef SIMD_VECTOR(uint32_t) Integers;

    for (size_t at = 0; at < n; at += 64) {
        uint64_t word = 0;
#pragma GCC unroll 16
        for (size_t i = 0; i < 64; i += SIMD_BYTES / sizeof *b) {
            Integers as_signs = *(const Integers *)(b + at + i) << (31 - shift);
            word |= lanes_signs((Lanes)as_signs, sizeof *b) << i;
        }
        z[at / 64] = word;
    }
}

#define DEFINE_HORNER(type, Item)                                                                  \
    static void shift_in_digits_##type(void *restrict sums, const void *radix, const void *digits, \
                                       size_t n)                                                   \
    {                                                                                              \
        Item *z = sums;                                                                            \
        for (size_t i = 0; i < n; i++)                                                             \
            z[i] = z[i] * *(const Item *)radix + ((const Item *)digits)[i];                        \
    }                                                                                              \
    static void shift_by_radices_##type(void *restrict sums, const void *radices,                  \
                                        const void *digit, size_t n)                               \
    {                                                                                              \
        Item *z = sums;                                                                            \
        for (size_t i = 0; i < n; i++)                                                             \
            z[i] = z[i] * ((const Item *)radices)[i] + *(const Item *)digit;                       \
    }
DEFINE_HORNER(INT16, int16_t)
DEFINE_HORNER(INT32, int32_t)
DEFINE_HORNER(INT64, int64_t)
DEFINE_HORNER(FLOAT64, double)

static void shift_in_bits(int32_t *sums, int32_t radix, const uint64_t *digits, size_t at, size_t n)
{
    typedef SIMD_VECTOR(uint32_t) Integers;

    for (size_t done = 0; done < n; done += 64) {
        uint64_t word = bits_load(digits, at + done, n - done < 64 ? n - done : 64);
#pragma GCC unroll 16
        for (size_t i = 0; i < 64; i += SIMD_BYTES / sizeof *sums) {
            Integers *z = (Integers *)(sums + done + i);
            *z = *z * (uint32_t)radix +
                 (Integers)lanes_keep(word >> i, (Lanes)((Integers){0} + 1), sizeof *sums);
        }
    }
}

/* Without their signs, the bits of floats are ordered as their sizes are, with NaN above all. */
static double largest(const double *b, size_t n)
{
    int64_t most = 0;
    double size;

    for (size_t i = 0; i < n; i++) {
        int64_t bits = ((const int64_t *)b)[i] & INT64_MAX;
        most = bits > most ? bits : most;
    }
    memcpy(&size, &most, sizeof size);
    return size;
}

/* The high word of bits × bound, for a bound below 2*32. */
static inline uint64_t scaled_down(uint64_t bits, uint64_t bound)
{
#ifdef SIMD_AVX512 /* Products of halves can be made a register at a time. */
    bound = (uint32_t)bound;
    return ((bits >> 32) * bound + ((uint32_t)bits * bound >> 32)) >> 32;
#else
    return (unsigned __int128)bits * bound >> 64;
#endif
}

static void draw(int64_t *bounds, size_t n, int64_t origin, uint64_t *state)
{
    uint64_t counter = *state;

    for (size_t i = 0; i < n; i++) {
        counter += RANDOM_STEP;
        bounds[i] = origin + scaled_down(random_bits(counter), bounds[i]);
    }
    *state = counter & INT64_MAX;
}

#define BY_TYPE(f)                                                 \
    {                                                              \
        [RPT_INT16] = f##_INT16, f##_INT32, f##_INT64, f##_FLOAT64 \
    }

const NumericKernels KERNEL_TABLE(numeric_kernels) = {
    split_digit,   carry,   bit_plane, BY_TYPE(shift_in_digits), BY_TYPE(shift_by_radices),
    shift_in_bits, largest, draw,
};
