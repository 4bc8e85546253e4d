/* numeric.h: kernels for encode, decode, roll and matrix division.
 * Each gives the same bits on every instruction set. */
#pragma once

#include "kernel/kernel.h"

typedef struct {
    /* Divides whole numbers by a radix ≥ 1, all below 2*50 in size. The floors of the quotients
     * replace them, and the residues go to `digits`. */
    void (*split_digit)(double *digits, double *numbers, double radix, size_t n);

    /* Bit `shift` of each of n integers, as a byte. */
    void (*pick_bit)(int8_t *z, const int32_t *b, int shift, size_t n);

    /* z = z×scale + b×weight */
    void (*combine)(double *z, double scale, const double *b, double weight, size_t n);

    /* Replaces each bound, from 1 to 2*32 - 1, by origin + random_under(state, bound). */
    void (*draw)(int64_t *bounds, size_t n, int64_t origin, uint64_t *state);

    /* A Householder reflection of the row `top` and the rows of `matrix`, by the vector 1,v. w is
     * room for one row. */
    void (*reflect)(double *top, double *matrix, size_t rows, size_t columns, size_t stride,
                    const double *v, double scale, double *w);
    void (*add_squares)(double *z, const double *b, size_t n); /* z←z+b×b */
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

/* From 0 to bound - 1. Below 2*32 no draw is rejected, which leaves a bias under 2*¯32. */
static inline uint64_t random_under(uint64_t *state, uint64_t bound)
{
    unsigned __int128 scaled;

    do {
        *state = (*state + RANDOM_STEP) & INT64_MAX;
        scaled = (unsigned __int128)random_bits(*state) * bound;
    } while (bound >> 32 && (uint64_t)scaled < -bound % bound);
    return (uint64_t)(scaled >> 64);
}
