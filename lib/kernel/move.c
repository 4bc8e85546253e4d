/* move.c: copying and reversing rows. Rows shorter than a register go several at a time, through a
 * byte shuffle or, for bits, through extract and deposit. Longer ones go a register at a time, the
 * last register overlapping the one before, so that no row has a ragged tail. */
#include "kernel/move.h"

#include "kernel/bits.h"
#include "kernel/convert.h"
#include "kernel/map_loop.h"
#include "kernel/shuffle.h"

enum { UNCACHED_ROW = 1 << 19 }; /* Bytes. With its copy, it outgrows the second-level cache. */

#ifdef HAS_SHUFFLE

/* Copies rows while a whole window is left on both sides, and returns how many. Within each row the
 * order of its pieces of `size` bytes is reversed, so a size of the whole width changes nothing. */
static size_t shuffle_rows(char *z, const char *b, const Rows *rows, size_t size)
{
    size_t z_step = rows->z_step, b_step = rows->b_step, width = rows->width;
    size_t widest = z_step > b_step ? z_step : b_step;
    Window order = {0}, wanted = {0};

    /* A plain copy takes only a move or two for each row, so it needs more rows to a window. */
    if (rows->count < 2 * WINDOW || rows->b_step <= 0 ||
        widest > (size == width ? WINDOW / 4 : WINDOW))
        return 0;
    size_t batch = WINDOW / widest;
    for (size_t row = 0; row < batch; row++) {
        for (size_t piece = 0; piece < width; piece += size) {
            for (size_t i = 0; i < size; i++) {
                order[row * z_step + piece + i] = row * b_step + width - size - piece + i;
                wanted[row * z_step + piece + i] = UINT8_MAX;
            }
        }
    }

    size_t done = 0;
    size_t narrowest = z_step < b_step ? z_step : b_step;
    size_t margin = batch + WINDOW / narrowest + 1; /* Rows that a window may reach into. */
    if (z_step == width) {
        /* Nothing lies between the rows, so the next window covers what this one spills. */
        const size_t last = rows->count > margin ? rows->count - margin : 0;
#pragma GCC unroll 4
        for (; done < last; done += batch, z += batch * z_step, b += batch * b_step)
            *(Window *)z = shuffled(*(const Window *)b, order);
        return done;
    }
    for (Window old = *(Window *)z; done + margin < rows->count; done += batch) {
        Window fresh = (shuffled(*(const Window *)b, order) & wanted) | (old & ~wanted);
        /* Windows overlap: loading the next before this store avoids waiting for it. */
        old = *(Window *)(z + batch * z_step);
        *(Window *)z = fresh;
        z += batch * z_step;
        b += batch * b_step;
    }
    return done;
}

/* The same as shuffle_rows, for rows of bits that lie at least two to a word. */
static size_t deposit_rows(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, Rows rows)
{
    size_t widest = rows.z_step > rows.b_step ? rows.z_step : rows.b_step;
    uint64_t from = 0, to = 0;
    size_t done = 0;

    if (rows.count < 128 || rows.b_step <= 0 || widest > 32)
        return 0;
    size_t batch = 64 / widest;
    for (size_t row = 0; row < batch; row++) {
        from |= low_bits(rows.width) << row * rows.b_step;
        to |= low_bits(rows.width) << row * rows.z_step;
    }
    for (; done + 64 < rows.count; done += batch) {
        uint64_t run = _pdep_u64(_pext_u64(bits_load(b, b_at, 64), from), to);
        size_t shift = z_at % 64;
        uint64_t *word = z + z_at / 64;
        word[0] = (word[0] & ~(to << shift)) | run << shift;
        /* With no shift nothing spills over, and the next word may not be there to rewrite. */
        word += shift > 0;
        *word = (*word & ~(to >> 1 >> (63 - shift))) | run >> 1 >> (63 - shift);
        z_at += batch * rows.z_step;
        b_at += batch * rows.b_step;
    }
    return done;
}

#else
#define shuffle_rows(z, b, rows, size) 0
#define deposit_rows(z, z_at, b, b_at, rows) 0
#endif

/* Rows of `piece` bytes, or if `twice`, of up to double that. */
static INLINE void copy_short_rows(char *z, const char *b, Rows rows, size_t piece, bool twice)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < rows.count; i++, z += rows.z_step, b += rows.b_step) {
        memcpy(z, b, piece);
        if (twice)
            memcpy(z + rows.width - piece, b + rows.width - piece, piece);
    }
}

static INLINE void copy_sized_rows(char *z, const char *b, Rows rows, size_t piece)
{
    if (rows.width == piece)
        copy_short_rows(z, b, rows, piece, false);
    else
        copy_short_rows(z, b, rows, piece, true);
}

/* At least a register, with stores that do not straddle cache lines. */
static INLINE void copy_long_row(char *z, const char *b, size_t bytes)
{
    size_t last = bytes - SIMD_BYTES;

    *(SimdBits *)z = *(const SimdBits *)b;
    for (size_t i = SIMD_BYTES - (uintptr_t)z % SIMD_BYTES; i < last; i += SIMD_BYTES) {
        SimdBits part = *(const SimdBits *)(b + i);
        __asm__("" ::: "memory"); /* Or the loop becomes a call of memcpy. */
        *(SimdBits *)(z + i) = part;
    }
    *(SimdBits *)(z + last) = *(const SimdBits *)(b + last);
}

static void copy_rows(char *z, const char *b, const Rows *all)
{
    Rows rows = *all;
    size_t done = shuffle_rows(z, b, all, rows.width);

    z += done * rows.z_step;
    b += done * rows.b_step;
    rows.count -= done;
    if (rows.width >= SIMD_BYTES)
        for (size_t i = 0; i < rows.count; i++, z += rows.z_step, b += rows.b_step)
            copy_long_row(z, b, rows.width);
    else if (rows.width >= 32)
        copy_sized_rows(z, b, rows, 32);
    else if (rows.width >= 16)
        copy_sized_rows(z, b, rows, 16);
    else if (rows.width >= 8)
        copy_sized_rows(z, b, rows, 8);
    else if (rows.width >= 4)
        copy_sized_rows(z, b, rows, 4);
    else if (rows.width >= 2)
        copy_sized_rows(z, b, rows, 2);
    else
        copy_short_rows(z, b, rows, 1, false);
}

/* A choice among ways by the length would often be mispredicted. AVX-512 can mask bytes instead. */
static void copy_each(const Copy *copies, size_t n)
{
    for (const Copy *next = copies; next < copies + n; next++) {
        Copy copy = *next;
#ifdef SIMD_AVX512
        if (copy.bytes <= 2 * SIMD_BYTES) {
            size_t first = copy.bytes < SIMD_BYTES ? copy.bytes : SIMD_BYTES;
            lanes_store_part(copy.z, lanes_load_part(copy.b, first), first);
            if (copy.bytes > first)
                *(Lanes *)(copy.z + copy.bytes - first) =
                    *(const Lanes *)(copy.b + copy.bytes - first);
            continue;
        }
#endif
        move_bytes(copy.z, copy.b, copy.bytes);
    }
}

static INLINE void rotate_sized_columns(char *restrict z, const char *b, size_t size,
                                        uint32_t *restrict offsets, size_t n, size_t rows,
                                        uint32_t step)
{
    const uint32_t count = rows * step;

    for (size_t i = 0; i < rows; i++, z += step * size) {
#pragma GCC unroll 4
        for (size_t j = 0; j < n; j++)
            memcpy(z + j * size, b + offsets[j] * size, size);
        for (size_t j = 0; j < n; j++)
            offsets[j] += offsets[j] + step < count ? step : step - count;
    }
}

static void rotate_columns(char *z, const char *b, size_t size, uint32_t *offsets, size_t n,
                           size_t rows, size_t step)
{
    if (size == 1)
        rotate_sized_columns(z, b, 1, offsets, n, rows, step);
    else if (size == 2)
        rotate_sized_columns(z, b, 2, offsets, n, rows, step);
    else if (size == 4)
        rotate_sized_columns(z, b, 4, offsets, n, rows, step);
    else if (size == 8)
        rotate_sized_columns(z, b, 8, offsets, n, rows, step);
    else
        rotate_sized_columns(z, b, 16, offsets, n, rows, step);
}

/* Makes a run of the bits of one column. */
static void copy_bit_column(uint64_t *z, size_t z_at, const uint8_t *b, size_t b_at, Rows rows)
{
    for (size_t done = 0; done < rows.count; done += 64) {
        size_t n = rows.count - done < 64 ? rows.count - done : 64;
        size_t at = b_at + (done + n) * rows.b_step;
        uint64_t word = 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < n; i++) {
            at -= rows.b_step;
            word = 2 * word + (b[at / 8] >> at % 8 & 1);
        }
        bits_store(z, z_at + done, word, n);
    }
}

static void copy_bit_rows(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, const Rows *all)
{
    Rows rows = *all;

    if (rows.width == 1 && rows.z_step == 1 && rows.b_step > 12) {
        copy_bit_column(z, z_at, (const uint8_t *)b, b_at, rows);
        return;
    }
    for (size_t i = deposit_rows(z, z_at, b, b_at, rows); i < rows.count; i++) {
        size_t to = z_at + i * rows.z_step, from = b_at + i * rows.b_step;
        if (rows.width > 192) {
            convert_kernels()->copy_bits(z, to, b, from, rows.width);
            continue;
        }
        size_t left = rows.width;
        for (; left > 64; left -= 64, to += 64, from += 64)
            bits_store(z, to, bits_load(b, from, 64), 64);
        bits_store(z, to, bits_load(b, from, left), left);
    }
}

static INLINE void reverse_row(char *restrict z, const char *b, size_t size, size_t bytes)
{
#ifdef HAS_SHUFFLE
    if (bytes >= WINDOW) {
        size_t i = 0;
        if (bytes >= 8 * SIMD_BYTES) { /* So that no later store straddles two cache lines. */
            *(SimdBits *)z = reversed_items(*(const SimdBits *)(b + bytes - SIMD_BYTES), size);
            i = -(uintptr_t)z % SIMD_BYTES / size * size;
        }
        size_t far = map_prefetches && bytes >= UNCACHED_ROW ? bytes - PREFETCH_AHEAD : 0;
        for (; i + SIMD_BYTES <= bytes; i += SIMD_BYTES) {
            if (i < far) {
                prefetch_ahead(z + i, 1);
                __builtin_prefetch(b + far - i);
            }
            *(SimdBits *)(z + i) =
                reversed_items(*(const SimdBits *)(b + bytes - SIMD_BYTES - i), size);
        }
        for (; i + WINDOW < bytes; i += WINDOW)
            *(Window *)(z + i) =
                shuffled(*(const Window *)(b + bytes - WINDOW - i), backward_order(size));
        *(Window *)(z + bytes - WINDOW) = shuffled(*(const Window *)b, backward_order(size));
        return;
    }
#endif
    for (size_t i = 0; i < bytes; i += size)
        memcpy(z + i, b + bytes - size - i, size);
}

static INLINE void reverse_sized(char *z, const char *b, size_t size, size_t count, size_t width)
{
#ifdef HAS_SHUFFLE
    const size_t bytes = width * size;
    if (bytes >= WINDOW && bytes <= 2 * WINDOW) { /* Two windows that overlap, with no loop. */
        const size_t last = bytes - WINDOW;
        for (; count; count--, z += bytes, b += bytes) {
            *(Window *)z = shuffled(*(const Window *)(b + last), backward_order(size));
            *(Window *)(z + last) = shuffled(*(const Window *)b, backward_order(size));
        }
        return;
    }
#endif
    for (size_t at = 0; at < count * width * size; at += width * size)
        reverse_row(z + at, b + at, size, width * size);
}

static void reverse(char *z, const char *b, size_t size, size_t count, size_t width)
{
    size_t bytes = size * width;
    size_t done = shuffle_rows(z, b, (&(Rows){count, bytes, bytes, bytes}), size);

    z += done * bytes;
    b += done * bytes;
    if (size == 1)
        reverse_sized(z, b, 1, count - done, width);
    else if (size == 2)
        reverse_sized(z, b, 2, count - done, width);
    else if (size == 4)
        reverse_sized(z, b, 4, count - done, width);
    else if (size == 8)
        reverse_sized(z, b, 8, count - done, width);
    else
        reverse_sized(z, b, 16, count - done, width);
}

static inline uint64_t reversed_word(uint64_t word)
{
    word = __builtin_bswap64(word);
    word = (word & 0x0F0F0F0F0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0F);
    word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
    return (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
}

/* The n bits that end before position `end`, last first. */
static inline uint64_t bits_backward(const uint64_t *b, size_t end, size_t n)
{
    return reversed_word(bits_load(b, end - n, n)) >> (64 - n);
}

/* Reverses n words' worth of bits, from bit `shift` of b. It reads b[n]. */
static INLINE void reverse_words(uint64_t *restrict z, const uint64_t *b, size_t shift, size_t n)
{
#ifdef HAS_SHUFFLE
    const size_t step = SIMD_BYTES / 8;
    if (n >= step) {
        for (size_t done = 0; done < n; done += step) {
            size_t i = done + step < n ? done : n - step;
            const uint64_t *in = b + n - step - i;
            *(SimdBits *)(z + i) = reversed_bits(*(const SimdBits *)in >> shift |
                                                 *(const SimdBits *)(in + 1) << 1 << (63 - shift));
        }
        return;
    }
#endif
    for (size_t i = 0; i < n; i++)
        z[i] = reversed_word(b[n - 1 - i] >> shift | b[n - i] << 1 << (63 - shift));
}

/* Reverses one row of more than a word. */
static void reverse_bit_row(uint64_t *restrict z, const uint64_t *b, size_t at, size_t width)
{
    size_t head = 64 - at % 64;
    size_t words = (width - head) / 64, tail = (width - head) % 64;
    size_t shift = (at + tail) % 64;
    const uint64_t *in = b + (at + tail) / 64;
    uint64_t *out = z + at / 64 + 1;

    bits_store(z, at, bits_backward(b, at + width, head), head);
    reverse_words(out, in, shift, words); /* The head keeps in[words] inside the row. */
    if (tail)
        bits_store(out, words * 64, bits_backward(b, at + tail, tail), tail);
}

/* Reverses the rows in a word together. Each step exchanges the halves of every piece, and those
 * are the pieces of the next; an odd piece keeps its middle bit. Returns how many rows it did. */
static size_t reverse_narrow_rows(uint64_t *z, const uint64_t *b, size_t count, size_t width)
{
    enum { MOST_STEPS = 5 };
    size_t batch = 64 / width, bits = batch * width, done = 0;
    uint64_t starts = low_bits(bits) / low_bits(width); /* The first bit of every piece. */
    uint64_t lower[MOST_STEPS];
    size_t distance[MOST_STEPS];
    size_t steps = 0;

    for (size_t piece = width; piece > 1; piece /= 2, steps++) {
        lower[steps] = starts * low_bits(piece / 2);
        distance[steps] = piece - piece / 2;
        starts |= starts << distance[steps];
    }
    for (; done + batch <= count; done += batch) {
        uint64_t rows = bits_load(b, done * width, bits);
        for (size_t i = 0; i < steps; i++) {
            uint64_t change = (rows ^ rows >> distance[i]) & lower[i];
            rows ^= change | change << distance[i];
        }
        bits_store(z, done * width, rows, bits);
    }
    return done;
}

static void reverse_bits(uint64_t *z, const uint64_t *b, size_t count, size_t width)
{
    size_t done = width <= 21 && count >= 8 ? reverse_narrow_rows(z, b, count, width) : 0;

    for (size_t at = done * width; at < count * width; at += width) {
        if (width > 64)
            reverse_bit_row(z, b, at, width);
        else
            bits_store(z, at, bits_backward(b, at + width, width), width);
    }
}

#define COUNT_UP(Item)                 \
    do {                               \
        Item next = first;             \
        for (size_t i = 0; i < n; i++) \
            ((Item *)z)[i] = next++;   \
    } while (0)

static void count_up(void *z, RavelType type, int first, size_t n)
{
    if (type == RPT_INT8)
        COUNT_UP(uint8_t);
    else if (type == RPT_INT16)
        COUNT_UP(uint16_t);
    else if (type == RPT_INT32)
        COUNT_UP(uint32_t);
    else
        COUNT_UP(uint64_t);
}

const MoveKernels KERNEL_TABLE(move_kernels) = {
    copy_rows, copy_bit_rows, copy_each, rotate_columns, reverse, reverse_bits, count_up,
};
