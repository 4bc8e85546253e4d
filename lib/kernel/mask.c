/* mask.c: compress, where, expand, blend and repeat.
 *
 * Most of a result is made by storing whole registers and advancing by the number of items that
 * count. The last items, where that would overrun, and sparse masks go one set bit at a time. */
#include "kernel/mask.h"

#include "kernel/bits.h"
#include "kernel/convert.h"
#include "kernel/simd.h"

#define INLINE static inline __attribute__((always_inline))

/* Calls a function with the width, its last argument, as a constant. */
#define WITH_WIDTH(bytes, function, ...)     \
    (bytes == 1   ? function(__VA_ARGS__, 1) \
     : bytes == 2 ? function(__VA_ARGS__, 2) \
     : bytes == 4 ? function(__VA_ARGS__, 4) \
     : bytes == 8 ? function(__VA_ARGS__, 8) \
                  : function(__VA_ARGS__, 16))

typedef SIMD_VECTOR(uint8_t) Lanes;

static inline size_t ones_in(uint64_t word)
{
    return __builtin_popcountll(word);
}

/* A register full of copies of one item. */
INLINE Lanes broadcast(const void *item, size_t bytes)
{
    uint64_t halves[2] = {0, 0};
    SimdBits z;

    memcpy(halves, item, bytes);
    if (bytes == 1)
        return (Lanes){0} + (uint8_t)halves[0];
    if (bytes == 2)
        return (Lanes)((SIMD_VECTOR(uint16_t)){0} + (uint16_t)halves[0]);
    if (bytes == 4)
        return (Lanes)((SIMD_VECTOR(uint32_t)){0} + (uint32_t)halves[0]);
    for (size_t i = 0; i < SIMD_BYTES / 8; i++)
        z[i] = halves[bytes == 16 ? i % 2 : 0];
    return (Lanes)z;
}

#include "kernel/mask_word.inc"

/* Writes runs of bits one after another, with no branch. */
typedef struct {
    uint64_t *z, pending;
    size_t at;
} BitWriter;

/* Adds n ≤ 64 bits, with zeros above them. The ravel must not be full yet. */
static inline void write_bits(BitWriter *writer, uint64_t run, size_t n)
{
    size_t used = writer->at % 64;
    uint64_t word = writer->pending | run << used;
    uint64_t full = -((used + n) / 64);

    writer->z[writer->at / 64] = word;
    writer->pending = (word & ~full) | run >> 1 >> (63 - used);
    writer->at += n;
}

static inline void flush_bits(BitWriter *writer)
{
    if (writer->at % 64)
        writer->z[writer->at / 64] = writer->pending;
}

static void compress_bits(uint64_t *z, const uint64_t *mask, const uint64_t *b, size_t ones)
{
    BitWriter writer = {z, 0, 0};

    for (; writer.at < ones; mask++, b++)
        write_bits(&writer, extract_bits(*b, *mask), ones_in(*mask));
    flush_bits(&writer);
}

INLINE void compress_items(char *z, const uint64_t *mask, const char *b, size_t n, size_t ones,
                           size_t bytes)
{
    const char *end = z + ones * bytes;

    if (ones * 8 * SIMD_BYTES > n * bytes)
        for (; (size_t)(end - z) >= 64 * bytes; b += 64 * bytes) {
            uint64_t word = *mask++;
            compress_word(z, word, b, bytes);
            z += ones_in(word) * bytes;
        }
    for (; z < end; b += 64 * bytes)
        for (uint64_t word = *mask++; word; word &= word - 1, z += bytes)
            memcpy(z, b + __builtin_ctzll(word) * bytes, bytes);
}

static void compress(void *z, const uint64_t *mask, const void *b, size_t n, size_t ones,
                     size_t bytes)
{
    if (bytes == 0)
        compress_bits(z, mask, b, ones);
    else
        WITH_WIDTH(bytes, compress_items, z, mask, b, n, ones);
}

INLINE void where_items(char *z, const uint64_t *mask, int64_t origin, size_t n, size_t ones,
                        size_t bytes)
{
    const char *end = z + ones * bytes;
    (void)n;
    for (; z < end; origin += 64)
        for (uint64_t word = *mask++; word; word &= word - 1, z += bytes) {
            int64_t position = origin + __builtin_ctzll(word);
            memcpy(z, &position, bytes < 8 ? bytes : 8);
        }
}

static void where(void *z, const uint64_t *mask, int64_t origin, size_t n, size_t ones,
                  size_t bytes)
{
    WITH_WIDTH(bytes, where_items, z, mask, origin, n, ones);
}

static void expand_bits(uint64_t *z, const uint64_t *mask, const uint64_t *b, size_t n)
{
    for (size_t i = 0, at = 0; i < bit_words(n); i++) {
        size_t taken = ones_in(mask[i]);
        z[i] = taken ? deposit_bits(bits_load(b, at, taken), mask[i]) : 0;
        at += taken;
    }
}

INLINE void expand_items(char *z, const uint64_t *mask, const char *b, size_t n, size_t ones,
                         uint8_t fill, size_t bytes)
{
    const uint64_t item[2] = {fill, 0};
    const Lanes fills = broadcast(item, bytes);

    for (; ones >= 64; n -= 64, z += 64 * bytes) {
        uint64_t word = *mask++;
        expand_word(z, word, b, fills, bytes);
        b += ones_in(word) * bytes;
        ones -= ones_in(word);
    }
    convert_kernels()->fill(z, item, bytes, n);
    for (; ones; z += 64 * bytes)
        for (uint64_t word = *mask++; word; word &= word - 1, b += bytes, ones--)
            memcpy(z + __builtin_ctzll(word) * bytes, b, bytes);
}

static void expand(void *z, const uint64_t *mask, const void *b, size_t n, size_t ones,
                   uint8_t fill, size_t bytes)
{
    if (bytes == 0)
        expand_bits(z, mask, b, n);
    else
        WITH_WIDTH(bytes, expand_items, z, mask, b, n, ones, fill);
}

static void blend_bits(uint64_t *z, const uint64_t *mask, const uint64_t *a, bool single,
                       const uint64_t *b, size_t n)
{
    for (size_t i = 0; i < bit_words(n); i++)
        z[i] = ((single ? -(*a & 1) : a[i]) & mask[i]) | (b[i] & ~mask[i]);
}

INLINE void blend_items(char *z, const uint64_t *mask, const char *a, bool single, const char *b,
                        size_t n, size_t bytes)
{
    const Lanes copies = broadcast(a, bytes);
    const char *from = single ? (const char *)&copies : a;
    const size_t step = single ? 0 : SIMD_BYTES;

    for (size_t w = 0, at = 0; w < n / 64; w++) {
        uint64_t word = mask[w];
#pragma GCC unroll 8
        for (size_t r = 0; r < 64 * bytes / SIMD_BYTES; r++, at += SIMD_BYTES, from += step)
            *(Lanes *)(z + at) =
                blend_register(word, r, *(const Lanes *)from, *(const Lanes *)(b + at), bytes);
    }
    for (size_t i = n / 64 * 64; i < n; i++) {
        const char *sides[] = {b + i * bytes, single ? a : a + i * bytes};
        memmove(z + i * bytes, sides[bit_get(mask, i)], bytes);
    }
}

static void blend(void *z, const uint64_t *mask, const void *a, bool single, const void *b,
                  size_t n, size_t bytes)
{
    if (bytes == 0)
        blend_bits(z, mask, a, single, b, n);
    else
        WITH_WIDTH(bytes, blend_items, z, mask, a, single, b, n);
}

static inline size_t count_at(const Counts *counts, size_t i)
{
    if (!counts->each)
        return counts->most;
    return counts->type == RPT_INT8 ? ((const uint8_t *)counts->each)[i]
                                    : ((const size_t *)counts->each)[i];
}

static void repeat_bits(uint64_t *z, Counts counts, const uint64_t *b)
{
    BitWriter writer = {z, 0, 0};

    for (size_t i = 0; writer.at < counts.total; i++) {
        uint64_t copies = -(uint64_t)bit_get(b, i);
        size_t count = count_at(&counts, i);
        for (; count >= 64 && writer.at + 64 < counts.total; count -= 64)
            write_bits(&writer, copies, 64);
        write_bits(&writer, count == 64 ? copies : copies & (((uint64_t)1 << count) - 1), count);
    }
    flush_bits(&writer);
}

INLINE void repeat_items(char *z, Counts counts, const char *b, size_t bytes)
{
    const char *end = z + counts.total * bytes;

    for (size_t i = 0; z < end; i++) {
        char *next = z + count_at(&counts, i) * bytes;
        if (end - next >= SIMD_BYTES) {
            Lanes copies = broadcast(b + i * bytes, bytes);
            do
                *(Lanes *)z = copies;
            while ((z += SIMD_BYTES) < next);
        }
        for (; z < next; z += bytes)
            memcpy(z, b + i * bytes, bytes);
        z = next;
    }
}

static void repeat(void *z, const Counts *counts, const void *b, size_t bytes)
{
    if (bytes == 0)
        repeat_bits(z, *counts, b);
    else
        WITH_WIDTH(bytes, repeat_items, z, *counts, b);
}

static size_t sum_counts(const int8_t *counts, size_t n)
{
    size_t total = 0;

    for (; n >= 512; n -= 512, counts += 512) {
        uint16_t sum = 0;
        for (size_t i = 0; i < 512; i++)
            sum += (uint8_t)counts[i];
        total += sum;
    }
    for (size_t i = 0; i < n; i++)
        total += counts[i];
    return total;
}

const MaskKernels KERNEL_TABLE(mask_kernels) = {compress, where, expand, blend, repeat, sum_counts};
