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

/* The 8 bits are first packed into bytes, since a register of those gives the most signs at once.
 */
static void bit_planes(uint64_t *restrict z, size_t step, const int32_t *b, int shift, size_t n)
{
    for (size_t at = 0; at < n; at += 64) {
        _Alignas(64) uint8_t bytes[64];
        for (size_t i = 0; i < 64; i++)
            bytes[i] = (uint8_t)(b[at + i] >> shift);
#pragma GCC unroll 8
        for (int bit = 0; bit < 8; bit++) {
            uint64_t word = 0;
            for (size_t i = 0; i < 64; i += SIMD_BYTES)
                word |= lanes_signs(*(const Lanes *)(bytes + i) << (7 - bit), 1) << i;
            z[bit * step + at / 64] = word;
        }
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

typedef SIMD_VECTOR(uint32_t) Sums;
enum { SUM_LANES = SIMD_BYTES / sizeof(int32_t), SUM_REGISTERS = 64 / SUM_LANES };

/* These keep 64 sums in registers while they go down the rows. */
static void weigh_bits(int32_t *sums, const int32_t *weights, const DigitRows *given, size_t n)
{
    const DigitRows rows = *given;

    for (size_t done = 0; done < n; done += 64) {
        size_t part = n - done < 64 ? n - done : 64;
        Sums totals[SUM_REGISTERS] = {0};
        for (size_t k = 0; k < rows.count; k++) {
            uint64_t word = bits_load(rows.ravel, rows.at + k * rows.step + done, part);
            Lanes weight = lanes_repeat(&weights[k], sizeof *weights);
#pragma GCC unroll 16
            for (size_t r = 0; r < SUM_REGISTERS; r++)
                totals[r] += (Sums)lanes_keep(word >> r * SUM_LANES, weight, sizeof *sums);
        }
#pragma GCC unroll 16
        for (size_t r = 0; r < SUM_REGISTERS; r++)
            ((Sums *)(sums + done))[r] = totals[r];
    }
}

/* A register's worth of integers of `bytes`, each widened to 4. */
LANES_INLINE Sums load_digits(const char *b, size_t bytes)
{
    if (bytes == 4)
        return *(const Sums *)b;
#if defined(SIMD_AVX512)
    return (Sums)(bytes == 1 ? _mm512_cvtepi8_epi32(_mm_loadu_si128((const void *)b))
                             : _mm512_cvtepi16_epi32(_mm256_loadu_si256((const void *)b)));
#elif defined(SIMD_AVX2)
    return (Sums)(bytes == 1 ? _mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)b))
                             : _mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)b)));
#else
    Sums z;
    for (size_t i = 0; i < SUM_LANES; i++)
        z[i] = bytes == 1 ? ((const int8_t *)b)[i] : ((const int16_t *)b)[i];
    return z;
#endif
}

/* The last few sums of a row are made from a copy, so that nothing past its end is read. */
LANES_INLINE void weigh(int32_t *sums, const int32_t *weights, DigitRows rows, size_t n,
                        size_t bytes)
{
    char last[64 * sizeof(int32_t)] = {0};

    for (size_t done = 0; done < n; done += 64) {
        Sums totals[SUM_REGISTERS] = {0};
        for (size_t k = 0; k < rows.count; k++) {
            const char *digits =
                (const char *)rows.ravel + (rows.at + k * rows.step + done) * bytes;
            if (__builtin_expect(n - done < 64, 0))
                digits = memcpy(last, digits, (n - done) * bytes);
#pragma GCC unroll 16
            for (size_t r = 0; r < SUM_REGISTERS; r++)
                totals[r] +=
                    load_digits(digits + r * SUM_LANES * bytes, bytes) * (uint32_t)weights[k];
        }
#pragma GCC unroll 16
        for (size_t r = 0; r < SUM_REGISTERS; r++)
            ((Sums *)(sums + done))[r] = totals[r];
    }
}

#define DEFINE_WEIGH(bits)                                                                 \
    static void weigh_##bits(int32_t *sums, const int32_t *weights, const DigitRows *rows, \
                             size_t n)                                                     \
    {                                                                                      \
        weigh(sums, weights, *rows, n, (bits) / 8);                                        \
    }
DEFINE_WEIGH(8)
DEFINE_WEIGH(16)
DEFINE_WEIGH(32)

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
    split_digit,
    carry,
    bit_planes,
    BY_TYPE(shift_in_digits),
    BY_TYPE(shift_by_radices),
    {weigh_bits, weigh_8, weigh_16, weigh_32},
    largest,
    draw,
};
