/* convert.c: plain loops that the compiler vectorises, and the one bit-range copy. */
#include "kernel/convert.h"

#include "kernel/bits.h"
#include "kernel/simd.h"

typedef int8_t ItemINT8;
typedef int16_t ItemINT16;
typedef int32_t ItemINT32;
typedef int64_t ItemINT64;
typedef double ItemFLOAT64;
typedef Complex ItemCOMPLEX;
typedef uint8_t ItemUNICODE8;
typedef uint16_t ItemUNICODE16;
typedef uint32_t ItemUNICODE32;

/* clang-format off */
#define BOTH_WAYS(X, a, b) X(a, b) X(b, a)
#define CONVERSIONS(X) \
    BOTH_WAYS(X, INT8, INT16) BOTH_WAYS(X, INT8, INT32) BOTH_WAYS(X, INT8, INT64) \
    BOTH_WAYS(X, INT8, FLOAT64) BOTH_WAYS(X, INT8, COMPLEX) BOTH_WAYS(X, INT16, INT32) \
    BOTH_WAYS(X, INT16, INT64) BOTH_WAYS(X, INT16, FLOAT64) BOTH_WAYS(X, INT16, COMPLEX) \
    BOTH_WAYS(X, INT32, INT64) BOTH_WAYS(X, INT32, FLOAT64) BOTH_WAYS(X, INT32, COMPLEX) \
    BOTH_WAYS(X, INT64, FLOAT64) BOTH_WAYS(X, INT64, COMPLEX) BOTH_WAYS(X, FLOAT64, COMPLEX) \
    BOTH_WAYS(X, UNICODE8, UNICODE16) BOTH_WAYS(X, UNICODE8, UNICODE32) \
    BOTH_WAYS(X, UNICODE16, UNICODE32)
#define ORDERED_TYPES(X) X(INT8) X(INT16) X(INT32) X(INT64) X(UNICODE8) X(UNICODE16) X(UNICODE32)
/* clang-format on */

#define DEFINE_CONVERSION(to, from)                                                  \
    static void to##_from_##from(void *restrict z, const void *restrict b, size_t n) \
    {                                                                                \
        for (size_t i = 0; i < n; i++)                                               \
            ((Item##to *)z)[i] = (Item##to)((const Item##from *)b)[i];               \
    }
CONVERSIONS(DEFINE_CONVERSION)

#define DEFINE_RANGE(type)                                 \
    static Range range_##type(const void *ravel, size_t n) \
    {                                                      \
        const Item##type *b = ravel;                       \
        Item##type low = b[0];                             \
        Item##type high = b[0];                            \
        for (size_t i = 0; i < n; i++) {                   \
            low = b[i] < low ? b[i] : low;                 \
            high = b[i] > high ? b[i] : high;              \
        }                                                  \
        return (Range){low, high};                         \
    }
ORDERED_TYPES(DEFINE_RANGE)

enum { STAGE = 1024 }; /* Bits that pass through bytes at a time. */

static size_t at_most(size_t n, size_t limit)
{
    return n < limit ? n : limit;
}

static void from_bits(void *z, RavelType to, const uint64_t *b, size_t at, size_t n)
{
    _Alignas(64) int8_t bytes[STAGE];
    size_t done = 0;

    if (to == RPT_INT8 && at % 64 == 0) {
#pragma GCC unroll 4
        for (size_t i = 0; i < n / 64; i++)
            simd_bytes_from_word((int8_t *)z + 64 * i, b[at / 64 + i]);
        done = n / 64 * 64;
    }
    for (; to == RPT_INT8 && done + 64 <= n; done += 64)
        simd_bytes_from_word((int8_t *)z + done, bits_load(b, at + done, 64));
    for (; done < n; done += STAGE) {
        size_t part = at_most(n - done, STAGE);
        char *out = (char *)z + done * type_bytes(to);
        for (size_t i = 0; i < part; i += 64)
            simd_bytes_from_word(bytes + i, bits_load(b, at + done + i, at_most(part - i, 64)));
        if (to == RPT_INT8)
            memcpy(out, bytes, part);
        else
            KERNEL_TABLE(convert_kernels).convert[to][RPT_INT8](out, bytes, part);
    }
}

static void to_bits(uint64_t *z, size_t at, const void *b, RavelType from, size_t n)
{
    _Alignas(64) int8_t bytes[STAGE + 64];

    for (size_t done = 0; done < n; done += STAGE) {
        size_t part = at_most(n - done, STAGE);
        const char *in = (const char *)b + done * type_bytes(from);
        if (from == RPT_INT8)
            memcpy(bytes, in, part);
        else
            KERNEL_TABLE(convert_kernels).convert[RPT_INT8][from](bytes, in, part);
        memset(bytes + part, 0, 64);
        for (size_t i = 0; i < part; i += 64)
            bits_store(z, at + done + i, simd_word_from_bytes(bytes + i), at_most(part - i, 64));
    }
}

/* How many of n bits from `at` come before a word boundary. */
static size_t bits_to_boundary(size_t at, size_t n)
{
    return at_most(n, -at % 64);
}

static void copy_bits(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, size_t n)
{
    size_t head = bits_to_boundary(z_at, n);
    size_t words = (n - head) / 64;
    size_t tail = (n - head) % 64;
    uint64_t *restrict out = z + (z_at + head) / 64;
    const uint64_t *in = b + (b_at + head) / 64;
    size_t shift = (b_at + head) % 64;

    if (head)
        bits_store(z, z_at, bits_load(b, b_at, head), head);
    if (shift == 0)
        memcpy(out, in, words * 8);
    else
        for (size_t i = 0; i < words; i++)
            out[i] = in[i] >> shift | in[i + 1] << (64 - shift);
    if (tail)
        bits_store(out, words * 64, bits_load(b, b_at + n - tail, tail), tail);
}

static void fill_bits(uint64_t *z, size_t at, bool bit, size_t n)
{
    size_t head = bits_to_boundary(at, n);
    size_t tail = (n - head) % 64;

    if (head)
        bits_store(z, at, -(uint64_t)bit, head);
    memset(z + (at + head) / 64, -(int)bit, (n - head) / 64 * 8);
    if (tail)
        bits_store(z, at + n - tail, -(uint64_t)bit, tail);
}

#if defined(SIMD_VBMI)
/* The ones in `eights` groups of eight registers. There are four totals, so that no addition waits
 * for the one before. */
static size_t count_in_registers(const SimdBits *b, size_t eights)
{
    __m512i totals[4] = {0};

    for (; eights; eights--, b += 8)
#pragma GCC unroll 8
        for (int k = 0; k < 8; k++)
            totals[k % 4] += (__m512i)simd_count_ones(b[k]);
    return _mm512_reduce_add_epi64(totals[0] + totals[1] + totals[2] + totals[3]);
}
#elif defined(SIMD_AVX512) || defined(SIMD_AVX2)
/* Adds a and b to *sum, each bit position apart, and gives the carries. */
static inline SimdBits add_bits(SimdBits *sum, SimdBits a, SimdBits b)
{
#ifdef SIMD_AVX512
    enum { MAJORITY = 0xE8, PARITY = 0x96 };
    __m512i carries = _mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)*sum, MAJORITY);
    *sum = (SimdBits)_mm512_ternarylogic_epi64((__m512i)*sum, (__m512i)a, (__m512i)b, PARITY);
    return (SimdBits)carries;
#else
    SimdBits odd = a ^ b;
    SimdBits carries = (a & b) | (odd & *sum);
    *sum ^= odd;
    return carries;
#endif
}

/* Adds four registers to a count that is kept in binary, and gives the carries out of the twos. */
static inline SimdBits add_four(SimdBits *ones, SimdBits *twos, const SimdBits *b)
{
    SimdBits first = add_bits(ones, b[0], b[1]);
    return add_bits(twos, first, add_bits(ones, b[2], b[3]));
}

/* The ones in some groups of eight registers. Counting a register is slow, so in Harley and
 * Seal's way the registers are added up, and only the carries into the sixteens are counted. */
static size_t count_in_registers(const SimdBits *b, size_t groups)
{
    SimdBits total = {0}, ones = {0}, twos = {0}, fours = {0}, eights = {0};

    for (; groups >= 2; groups -= 2, b += 16) {
        SimdBits first = add_four(&ones, &twos, b);
        SimdBits low = add_bits(&fours, first, add_four(&ones, &twos, b + 4));
        SimdBits third = add_four(&ones, &twos, b + 8);
        SimdBits high = add_bits(&fours, third, add_four(&ones, &twos, b + 12));
        total += simd_count_ones(add_bits(&eights, low, high));
    }
    total = 2 * total + simd_count_ones(eights);
    if (groups) {
        SimdBits first = add_four(&ones, &twos, b);
        total += simd_count_ones(add_bits(&fours, first, add_four(&ones, &twos, b + 4)));
    }
    total = 2 * total + simd_count_ones(fours);
    total = 2 * total + simd_count_ones(twos);
    total = 2 * total + simd_count_ones(ones);

    size_t sum = 0;
    for (size_t i = 0; i < SIMD_BYTES / 8; i++)
        sum += total[i];
    return sum;
}
#endif

static size_t count_ones(const uint64_t *b, size_t at, size_t n)
{
    size_t head = bits_to_boundary(at, n);
    size_t tail = (n - head) % 64;
    const uint64_t *words = b + (at + head) / 64;
    size_t ones = head ? __builtin_popcountll(bits_load(b, at, head)) : 0;

    size_t i = 0;
#if defined(SIMD_AVX2) || defined(SIMD_AVX512)
    size_t eights = (n - head) / 64 / SIMD_BYTES; /* Eight registers hold SIMD_BYTES words. */
    if (eights >= 2) {
        ones += count_in_registers((const SimdBits *)words, eights);
        i = eights * SIMD_BYTES;
    }
#endif
    for (; i < (n - head) / 64; i++)
        ones += __builtin_popcountll(words[i]);
    return ones + (tail ? __builtin_popcountll(bits_load(b, at + n - tail, tail)) : 0);
}

static inline void fill_items(char *restrict z, const void *item, size_t bytes, size_t n)
{
    char copy[16];
    memcpy(copy, item, bytes);
    for (size_t i = 0; i < n; i++)
        memcpy(z + i * bytes, copy, bytes);
}

static void fill(void *z, const void *item, size_t bytes, size_t n)
{
    if (bytes == 1)
        fill_items(z, item, 1, n);
    else if (bytes == 2)
        fill_items(z, item, 2, n);
    else if (bytes == 4)
        fill_items(z, item, 4, n);
    else if (bytes == 8)
        fill_items(z, item, 8, n);
    else
        fill_items(z, item, 16, n);
}

#define CONVERSION_ENTRY(to, from) [RPT_##to][RPT_##from] = to##_from_##from,
#define RANGE_ENTRY(type) [RPT_##type] = range_##type,

const ConvertKernels KERNEL_TABLE(convert_kernels) = {
    .convert = {CONVERSIONS(CONVERSION_ENTRY)},
    .from_bits = from_bits,
    .to_bits = to_bits,
    .copy_bits = copy_bits,
    .fill_bits = fill_bits,
    .count_ones = count_ones,
    .fill = fill,
    .range = {ORDERED_TYPES(RANGE_ENTRY)},
};
