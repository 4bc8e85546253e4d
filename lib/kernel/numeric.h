/* numeric.h: kernels for encode, decode and roll.
 * Each gives the same bits on every instruction set. */
#pragma once

#include "kernel/kernel.h"

/* `count` rows of a ravel, which start at position `at` and are `step` items apart. */
typedef struct {
    const void *ravel;
    size_t at, step, count;
} DigitRows;

typedef struct {
    /* Divides whole numbers by a radix ≥ 1, all below 2*50 in size. The floors of the quotients
     * replace them, and the residues go to `digits`. */
    void (*split_digit)(double *digits, double *numbers, double radix, size_t n);

    /* Takes digits off numbers: numbers←⌊0.5+(numbers-digits)÷radix, with ties going to even. */
    void (*carry)(double *numbers, const double *digits, double radix, size_t n);

    /* Each of the 8 bits from `shift` up of n integers, as a row of bits. The rows are `step` words
     * apart. b has room for n rounded up to whole words of bits. */
    void (*bit_planes)(uint64_t *z, size_t step, const int32_t *b, int shift, size_t n);

    /* One step of Horner's rule for n numbers, sums←digits+sums×radices, in INT16, INT32, INT64 or
     * FLOAT64. The numbers share either their radix or their digit. No integer may overflow. */
    void (*shift_in_digits[RPT_COMPLEX])(void *sums, const void *radix, const void *digits,
                                         size_t n);
    void (*shift_by_radices[RPT_COMPLEX])(void *sums, const void *radices, const void *digit,
                                          size_t n);

    /* weights+.×rows, for BOOL to INT32. The sums wrap, and have room for n rounded up to 64. */
    void (*weigh[RPT_INT64])(int32_t *sums, const int32_t *weights, const DigitRows *rows,
                             size_t n);

    /* The greatest magnitude, or 0 if n is 0. It is not finite if any of the floats is not. */
    double (*largest)(const double *b, size_t n);

    /* Replaces each bound, from 1 to 2*32 - 1, by origin + random_under(state, bound). */
    void (*draw)(int64_t *bounds, size_t n, int64_t origin, uint64_t *state);
} NumericKernels;

KERNEL_FAMILY(NumericKernels, numeric_kernels)

/* The generator is SplitMix64 on a counter of 63 bits, so that ⎕RL is never negative. */
#define RANDOM_STEP UINT64_C(0x1E3779B97F4A7C15)

static inline uint64_t random_bits(uint64_t counter)
{
    uint64_t z = counter & INT64_MAX;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

/* A number from 0 to bound - 1: the high word of 64 random bits times the bound. That favours some
 * results very slightly, so a large bound rejects the draws that cause it. Below 2*32 the bias is
 * under 2*¯32, and none is rejected. */
static inline uint64_t random_under(uint64_t *state, uint64_t bound)
{
    unsigned __int128 scaled;

    do {
        *state = (*state + RANDOM_STEP) & INT64_MAX;
        scaled = (unsigned __int128)random_bits(*state) * bound;
    } while (bound >> 32 && (uint64_t)scaled < -bound % bound);
    return (uint64_t)(scaled >> 64);
}
