/* mask.c: compress, where, expand, blend and repeat.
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

static inline size_t count_at(const Counts *counts, size_t i)
{
    if (!counts->each)
        return counts->most;
    return counts->type == RPT_INT8 ? ((const uint8_t *)counts->each)[i]
                                    : ((const size_t *)counts->each)[i];
}

/* For one count up to 8, where whole bytes of b make whole bytes of z. `starts` has a bit for the
 * start of each run in a word. Returns how many words of b it did. */
static size_t repeat_bits_by_bytes(char *z, Counts counts, const char *b, uint64_t starts)
{
    const size_t step = 8 / counts.most; /* Bytes of b. */
    const size_t words = counts.n < 128 ? 0 : counts.n / 64 - 1;
    const uint64_t run = low_bits(counts.most);

#pragma GCC unroll 4
    for (size_t i = 0; i < words * 8; i += step, z += step * counts.most) {
        uint64_t word;
        memcpy(&word, b + i, sizeof word);
        word = deposit_bits(word, starts) * run;
        memcpy(z, &word, sizeof word);
    }
    return words;
}

/* The same for a count from 9 to 63. One byte of b makes `count` bytes of z, each of which has some
 * copies of one bit, and then copies of the next. */
static size_t repeat_bits_by_registers(char *z, Counts counts, const uint8_t *b)
{
    typedef SIMD_VECTOR(uint8_t) Bytes;
    const size_t count = counts.most;
    const size_t words = counts.n < 512 ? 0 : counts.n / 64 - 1;
    uint8_t first[64] = {0}, second[64] = {0}, early[64] = {0};

    for (size_t k = 0, bit = 0; words && k < count; k++) {
        bit += 8 * k >= (bit + 1) * count;
        size_t left = (bit + 1) * count - 8 * k;
        first[k] = (uint8_t)(1 << bit);
        second[k] = (uint8_t)(2 << bit);
        early[k] = (uint8_t)low_bits(left < 8 ? left : 8);
    }
    for (size_t i = 0; i < words * 8; i++, z += count) {
        Bytes bits = (Bytes){0} + b[i];
        for (size_t k = 0; k < count; k += SIMD_BYTES)
            *(Lanes *)(z + k) =
                ~LANES_CHOOSE(*(Bytes *)(early + k), (bits & *(Bytes *)(first + k)) == 0,
                              (bits & *(Bytes *)(second + k)) == 0);
    }
    return words;
}

/* For one count from 2 to 63. In each word of z, every bit of b is put at the start of its run and
 * at the start of the next. The difference of those two fills the runs. */
static void repeat_bits_evenly(uint64_t *z, Counts counts, const uint64_t *b)
{
    const size_t count = counts.most;
    uint64_t starts = 0;

    for (size_t at = 0; at < 64; at += count)
        starts |= (uint64_t)1 << at;
    size_t done = count <= 8 ? repeat_bits_by_bytes((char *)z, counts, (const char *)b, starts)
                             : repeat_bits_by_registers((char *)z, counts, (const uint8_t *)b);
    z += done * count;
    /* The word begins with the last `left` copies of bit i. */
    for (size_t i = done * 64, left = count; i < counts.n; z++) {
        uint64_t bits = bits_load(b, i, counts.n - i < 64 ? counts.n - i : 64);
        uint64_t later_starts = starts << left;
        *z = deposit_bits(bits, later_starts) - deposit_bits(bits, later_starts | 1);
        bool ends_a_run = left <= 64 % count;
        i += 64 / count + ends_a_run;
        left += (ends_a_run ? count : 0) - 64 % count;
    }
}

static void repeat_bits(uint64_t *z, Counts counts, const uint64_t *b)
{
    BitWriter writer = {z, 0, 0};

    for (size_t i = 0; writer.at < counts.total; i++) {
        uint64_t copies = -(uint64_t)bit_get(b, i);
        size_t count = count_at(&counts, i);
        for (; count >= 64; count -= 64)
            write_bits(&writer, copies, 64);
        if (writer.at < counts.total)
            write_bits(&writer, copies & (((uint64_t)1 << count) - 1), count);
    }
    flush_bits(&writer);
}

/* Stores `span` bytes of copies for every item, which is enough for any count. Returns how many
 * items it did before the end of z came near. */
LANES_INLINE size_t repeat_short(char **z, const char *end, const uint8_t *counts, const char *b,
                                 size_t span, size_t bytes)
{
    size_t i = 0;

    while ((size_t)(end - *z) > 4 * span)
        for (int k = 0; k < 4; k++, i++) {
            Lanes copies = lanes_repeat(b + i * bytes, bytes);
            size_t count = counts[i];
            memcpy(*z, &copies, span);
            *z += count * bytes;
        }
    return i;
}

LANES_INLINE void repeat_items(char *z, Counts counts, const char *b, size_t bytes)
{
    const char *end = z + counts.total * bytes;
    size_t longest = counts.most * bytes;
    size_t i = 0;

    if (!counts.each && counts.n >= 32 && (longest <= SIMD_BYTES || counts.most == 2)) {
        /* Each item is a table of one, from which the same item is gathered again and again. */
        static const int8_t zeros[SIMD_BYTES];
        Indices copies = {zeros, RPT_INT8, counts.most, 0, 1};
        i = gather_kernels()->gather_columns(z, b, counts.n, &copies, bytes);
        z += i * longest;
    } else if (!counts.each && longest <= 16) {
        for (; end - z >= 16; i++, z += longest) {
            Lanes copies = lanes_repeat(b + i * bytes, bytes);
            memcpy(z, &copies, 16);
        }
    } else if (counts.each && counts.type == RPT_INT8 && longest <= SIMD_BYTES) {
        if (longest <= 16)
            i = repeat_short(&z, end, counts.each, b, 16, bytes);
        else if (longest <= SIMD_BYTES / 2)
            i = repeat_short(&z, end, counts.each, b, SIMD_BYTES / 2, bytes);
        else
            i = repeat_short(&z, end, counts.each, b, sizeof(Lanes), bytes);
    }
    /* Two registers for every item make the number of turns predictable for more counts. */
    for (; z < end; i++) {
        char *next = z + count_at(&counts, i) * bytes;
        Lanes copies = lanes_repeat(b + i * bytes, bytes);
        if (end - next >= 2 * SIMD_BYTES)
            do {
                ((Lanes *)z)[0] = ((Lanes *)z)[1] = copies;
                z += 2 * SIMD_BYTES;
            } while (z < next);
        for (; z < next && end - z >= 16; z += 16)
            memcpy(z, &copies, 16);
        for (; z < next; z += bytes)
            memcpy(z, &copies, bytes);
        z = next;
    }
}

static void repeat(void *z, const Counts *counts, const void *b, size_t bytes)
{
    if (bytes == 0 && !counts->each && counts->most > 1 && counts->most < 64)
        repeat_bits_evenly(z, *counts, b);
    else if (bytes == 0)
        repeat_bits(z, *counts, b);
    else
        WITH_WIDTH(bytes, repeat_items, z, *counts, b);
}

/* So few counts fit a sum of 16 bits, which takes many to a register. */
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
