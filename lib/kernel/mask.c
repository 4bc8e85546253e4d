/* mask.c: compress, where, expand and blend.
 *
 * Most of a result is made by storing whole registers and advancing by the number of items that
 * count. The last items, where that would overrun, and sparse masks go one set bit at a time. */
#include "kernel/mask.h"

#include "kernel/bits.h"
#include "kernel/convert.h"
#include "kernel/gather.h"
#include "kernel/map_loop.h"
#include "kernel/bit_writer.h"
#include "kernel/mask_word.h"

/* Calls a function with the width, its last argument, as a constant. */
#define WITH_WIDTH(bytes, function, ...) \
    do {                                 \
        if (bytes == 1)                  \
            function(__VA_ARGS__, 1);    \
        else if (bytes == 2)             \
            function(__VA_ARGS__, 2);    \
        else if (bytes == 4)             \
            function(__VA_ARGS__, 4);    \
        else if (bytes == 8)             \
            function(__VA_ARGS__, 8);    \
        else                             \
            function(__VA_ARGS__, 16);   \
    } while (0)

enum {
    UNCACHED_BYTES = 1 << 19
}; /* Items and results of this size outgrow the second-level cache. */

static void compress_bits(uint64_t *z, const uint64_t *mask, const uint64_t *b, size_t ones)
{
    BitWriter writer = {z, 0, 0};

    for (; writer.at < ones; mask++, b++)
        write_bits(&writer, extract_bits(*b, *mask), ones_in(*mask));
    flush_bits(&writer);
}

/* Stores item i of b, or if there is no b, i itself. */
LANES_INLINE void choose_item(char *z, const char *b, size_t i, size_t bytes)
{
    memcpy(z, b ? b + i * bytes : (const char *)&i, b || bytes < 8 ? bytes : 8);
}

/* Compress, or where if b is NULL. The first bit of the mask is for item `at`. */
LANES_INLINE void choose_items(char *z, const uint64_t *mask, const char *b, size_t at, size_t n,
                               size_t ones, size_t bytes)
{
    const char *end = z + ones * bytes;
    /* Shuffling costs the same for every word, so it pays only if enough of the bits are ones. */
    bool dense = HAS_SHUFFLES && ones * SIMD_BYTES * 2 > n * (b ? bytes : 1);
    /* A few more bytes than the average word gives. */
    size_t usual = ones < 64 ? 0 : (ones * 64 / n + 8) * bytes;
    bool prefetches = map_prefetches && dense && b && n * bytes >= UNCACHED_BYTES;

    /* A word may store all its 64 items, and two more, whatever its bits. */
    for (; ones > n / 512 && (size_t)(end - z) >= 66 * bytes; at += 64) {
        uint64_t word = *mask++;
        char *next = z + ones_in(word) * bytes;
        if (prefetches) {
            prefetch_ahead(b + at * bytes, 64 * bytes);
            prefetch_ahead(z, (size_t)(next - z));
        }
        if (b && word == UINT64_MAX) /* It is predictable where it is not rare. */
            memcpy(z, b + at * bytes, 64 * bytes);
        else if (dense && b)
            compress_word(z, word, b + at * bytes, bytes);
        else if (dense)
            where_word(z, word, at, usual, bytes);
        else
            do /* Three at a time, wanted or not, so that the number of turns is predictable. */
                for (int i = 0; i < 3; i++, word &= word - 1, z += bytes)
                    choose_item(z, b, at + __builtin_ctzll(word | (uint64_t)1 << 63), bytes);
            while (word);
        z = next;
    }
    for (; z < end; at += 64)
        for (uint64_t word = *mask++; word; word &= word - 1, z += bytes)
            choose_item(z, b, at + __builtin_ctzll(word), bytes);
}

__attribute__((nonnull)) static void compress(void *z, const uint64_t *mask, const void *b,
                                              size_t n, size_t ones, size_t bytes)
{
    if (bytes == 0)
        compress_bits(z, mask, b, ones);
    else
        WITH_WIDTH(bytes, choose_items, z, mask, b, 0, n, ones);
}

static void where(void *z, const uint64_t *mask, int64_t origin, size_t n, size_t ones,
                  size_t bytes)
{
    WITH_WIDTH(bytes, choose_items, z, mask, NULL, origin, n, ones);
}

static void expand_bits(uint64_t *z, const uint64_t *mask, const uint64_t *b, size_t n)
{
    for (size_t i = 0, at = 0; i < bit_words(n); i++) {
        size_t taken = ones_in(mask[i]);
        z[i] = taken ? deposit_bits(bits_load(b, at, taken), mask[i]) : 0;
        at += taken;
    }
}

LANES_INLINE void expand_items(char *z, const uint64_t *mask, const char *b, size_t n, size_t ones,
                               uint8_t fill, size_t bytes)
{
    const uint64_t item[2] = {fill, 0};
    const Lanes fills = lanes_repeat(item, bytes);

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

LANES_INLINE void blend_items(char *z, const uint64_t *mask, const char *a, bool single,
                              const char *b, size_t n, size_t bytes)
{
    const Lanes copies = lanes_repeat(a, bytes);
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

#include "kernel/mask_repeat.inc"

const MaskKernels KERNEL_TABLE(mask_kernels) = {compress, where, expand, blend, repeat, sum_counts};
