/* transpose.c: transposing a matrix by tiles.
 *
 * A tile of items is 16 bytes wide and as tall as a register is long. Each 16-byte lane is loaded
 * from a row of its own, so that only shuffles within lanes are needed, and every store is a whole
 * register. A tile of bits is 64 by 64, one to each 8-byte lane. A matrix too narrow for tiles is
 * woven, or else copied a line at a time. */
#include "kernel/transpose.h"

#include "kernel/bits.h"
#include "kernel/shuffle.h"

enum { LANES = SIMD_BYTES / 16, WORDS = SIMD_BYTES / 8, BAND_BYTES = 256, LARGE_BYTES = 1 << 18 };
enum { FEW_ROWS = 8 }; /* The hardware can follow so many. */

#if defined(SIMD_AVX512)
#define INTERLEAVE(half, bits, a, b) _mm512_unpack##half##_epi##bits((__m512i)a, (__m512i)b)
#elif defined(SIMD_AVX2)
#define INTERLEAVE(half, bits, a, b) _mm256_unpack##half##_epi##bits((__m256i)a, (__m256i)b)
#else
#define PAIRS_64(i, n) i, i + n
#define PAIRS_32(i, n) PAIRS_64(i, n), PAIRS_64(i + 1, n)
#define PAIRS_16(i, n) PAIRS_32(i, n), PAIRS_32(i + 2, n)
#define PAIRS_8(i, n) PAIRS_16(i, n), PAIRS_16(i + 4, n)
#define START_lo(bits) 0
#define START_hi(bits) 64 / bits
#define INTERLEAVE(half, bits, a, b)                                                        \
    __builtin_shufflevector((SIMD_VECTOR(uint##bits##_t))a, (SIMD_VECTOR(uint##bits##_t))b, \
                            PAIRS_##bits(START_##half(bits), 128 / bits))
#endif

/* Takes items from the low, or the high, half of each lane of a and b in turn. */
static INLINE SimdBits interleaved(bool high, size_t size, SimdBits a, SimdBits b)
{
    switch (size) {
    case 1:
        return (SimdBits)(high ? INTERLEAVE(hi, 8, a, b) : INTERLEAVE(lo, 8, a, b));
    case 2:
        return (SimdBits)(high ? INTERLEAVE(hi, 16, a, b) : INTERLEAVE(lo, 16, a, b));
    case 4:
        return (SimdBits)(high ? INTERLEAVE(hi, 32, a, b) : INTERLEAVE(lo, 32, a, b));
    default:
        return (SimdBits)(high ? INTERLEAVE(hi, 64, a, b) : INTERLEAVE(lo, 64, a, b));
    }
}

/* 16 bytes from each of LANES places that are `step` apart. */
static INLINE SimdBits load_lanes(const char *b, ptrdiff_t step)
{
#if defined(SIMD_AVX512)
    __m512i lanes = _mm512_broadcast_i32x4(*(const __m128i_u *)b);
    lanes = _mm512_mask_broadcast_i32x4(lanes, 0x00F0, *(const __m128i_u *)(b + step));
    lanes = _mm512_mask_broadcast_i32x4(lanes, 0x0F00, *(const __m128i_u *)(b + 2 * step));
    return (SimdBits)_mm512_mask_broadcast_i32x4(lanes, 0xF000, *(const __m128i_u *)(b + 3 * step));
#elif defined(SIMD_AVX2)
    return (SimdBits)_mm256_loadu2_m128i((const __m128i_u *)(b + step), (const __m128i_u *)b);
#else
    (void)step;
    return *(const SimdBits *)b;
#endif
}

/* Steps are in bytes. A tile that is not `tall` is square, and uses one lane. Only the first
 * `lines` rows of a lane are loaded, and the first `columns` stored. */
static INLINE void tile(char *z, ptrdiff_t z_step, const char *b, ptrdiff_t b_step, size_t size,
                        bool tall, size_t lines, size_t columns)
{
    const size_t side = 16 / size;
    SimdBits rows[16], next[16];

#pragma GCC unroll 16
    for (size_t i = 0; i < side; i++)
        rows[i] = load_lanes(i < lines ? b + i * b_step : b, tall ? side * b_step : 0);
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctz(side); round++) {
#pragma GCC unroll 8
        for (size_t i = 0; i < side / 2; i++) {
            next[2 * i] = interleaved(false, size, rows[i], rows[i + side / 2]);
            next[2 * i + 1] = interleaved(true, size, rows[i], rows[i + side / 2]);
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < side; i++)
            rows[i] = next[i];
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < side && i < columns; i++) {
        typedef uint64_t Lane __attribute__((vector_size(16), aligned(1), may_alias));
        if (tall)
            *(SimdBits *)(z + i * z_step) = rows[i];
        else
            *(Lane *)(z + i * z_step) = (Lane){rows[i][0], rows[i][1]};
    }
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Goes across a band of rows at a time, which fills a few cache lines of each row of z. Tiles at
 * the edges step back to overlap their neighbours. The hardware cannot follow so many rows at once,
 * so for a large matrix the lines that come next on both sides are asked for. */
static INLINE void tiles(char *z, const char *b, Rows rows, size_t size, bool tall)
{
    const size_t side = 16 / size, height = tall ? side * LANES : side;
    ptrdiff_t z_step = rows.z_step * size, b_step = rows.b_step * size;
    bool is_large = rows.count * rows.width * size > LARGE_BYTES && rows.width > FEW_ROWS;
    size_t band = BAND_BYTES / size;

    for (size_t top = 0; top < rows.count; top += band) {
        size_t bottom = smaller(top + band, rows.count);
        for (size_t left = 0; left < rows.width; left += side) {
            size_t j = smaller(left, rows.width - side);
            for (size_t row = top; row < bottom; row += height) {
                size_t i = smaller(row, rows.count - height);
                for (size_t k = left / side % 4; is_large && k < height; k += 4)
                    __builtin_prefetch(b + (i + k) * b_step + j * size + 64);
                for (size_t k = 0; is_large && k < side; k++)
                    __builtin_prefetch(z + (j + 2 * side + k) * z_step + i * size + 63, 1);
                tile(z + j * z_step + i * size, z_step, b + i * b_step + j * size, b_step, size,
                     tall, side, side);
            }
        }
    }
}

static INLINE void sized_tiles(char *z, const char *b, Rows rows, size_t size)
{
    if (LANES == 1 || rows.count * size >= SIMD_BYTES)
        tiles(z, b, rows, size, true);
    else
        tiles(z, b, rows, size, false);
}

/* For a matrix that is narrower than a tile. Each row is loaded with the start of those after it,
 * which the last few rows do not have. Returns how many rows it did. */
static INLINE size_t overhanging_tiles(char *z, const char *b, Rows rows, size_t size)
{
    const size_t side = 16 / size;
    size_t done = 0;

    for (; done + side * LANES + side <= rows.count; done += side * LANES)
        tile(z + done * size, rows.z_step * size, b + done * rows.b_step * size, rows.b_step * size,
             size, true, side, rows.width);
    return done;
}

/* For a matrix that is lower than a tile. Each row of z is stored with spare items, which the rows
 * after it overwrite. Returns how many columns it did. */
static INLINE size_t low_tiles(char *z, const char *b, Rows rows, size_t size)
{
    const size_t side = 16 / size;
    size_t done = 0;

    for (; done + 2 * side <= rows.width; done += side)
        tile(z + done * rows.count * size, rows.count * size, b + done * size, rows.b_step * size,
             size, false, rows.count, side);
    return done;
}

/* Copies each of the few long lines of a matrix, rows or columns, as rows of one item. The unit of
 * the positions is `size`: bytes, or 0 for bits. */
static void by_lines(void *z, size_t z_at, const void *b, size_t b_at, size_t size, Rows rows)
{
    size_t unit = size ? size : 1, batch = size ? 4096 / size : 32768;
    bool columns = rows.width < rows.count;
    size_t lines = columns ? rows.width : rows.count, length = columns ? rows.count : rows.width;
    size_t z_along = columns ? 1 : rows.z_step, z_across = columns ? rows.z_step : 1;
    size_t b_along = columns ? rows.b_step : 1, b_across = columns ? 1 : rows.b_step;

    for (size_t done = 0; done < length; done += batch) {
        Rows part = {smaller(batch, length - done), unit, z_along * unit, b_along * unit};
        for (size_t line = 0; line < lines; line++) {
            size_t to = z_at + done * z_along + line * z_across;
            size_t from = b_at + done * b_along + line * b_across;
            if (size)
                move_kernels()->copy_rows((char *)z + to * size, (const char *)b + from * size,
                                          &part);
            else
                move_kernels()->copy_bit_rows(z, to, b, from, &part);
        }
    }
}

#ifdef HAS_SHUFFLE
#include "kernel/transpose_weave.inc"
#endif

static void narrow_items(char *z, const char *b, size_t size, Rows rows)
{
    size_t done;

    if (size == 1)
        done = overhanging_tiles(z, b, rows, 1);
    else if (size == 2)
        done = overhanging_tiles(z, b, rows, 2);
    else
        done = overhanging_tiles(z, b, rows, 4);
    rows.count -= done;
    by_lines(z, done, b, done * rows.b_step, size, rows);
}

static void low_items(char *z, const char *b, size_t size, Rows rows)
{
    size_t done = size == 1 ? low_tiles(z, b, rows, 1) : low_tiles(z, b, rows, 2);

    rows.width -= done;
    by_lines(z, done * rows.count, b, done, size, rows);
}

static void items(char *z, const char *b, size_t size, const Rows *rows)
{
    /* Weaving n lines takes n×n shuffles, so for more than a few a tile is faster, even part empty.
     */
    bool are_few = rows->width * rows->width * size <= WINDOW;
    if (size < 8 && rows->width * size < 16 && !are_few && rows->count >= 128 && rows->b_step > 0) {
        narrow_items(z, b, size, *rows);
        return;
    }
    bool is_low = rows->count * size < 16 && rows->count > (WINDOW > 16 ? 8 : 4);
    if (is_low && rows->width >= 128 && (size_t)rows->z_step == rows->count) {
        low_items(z, b, size, *rows);
        return;
    }
#ifdef HAS_SHUFFLE
    Weave weave;
    if (is_weave(rows, WINDOW > 16 && size > 2 ? 6 : 15 / size, &weave)) {
        size_t z_at = 0, b_at = 0;
        Rows rest = unwoven(*rows, weave, weave_items(z, b, size, weave), &z_at, &b_at);
        by_lines(z, z_at, b, b_at, size, rest);
        return;
    }
#endif
    if (smaller(rows->count, rows->width) * size < 16)
        by_lines(z, 0, b, 0, size, *rows);
    else if (size == 1)
        sized_tiles(z, b, *rows, 1);
    else if (size == 2)
        sized_tiles(z, b, *rows, 2);
    else if (size == 4)
        sized_tiles(z, b, *rows, 4);
    else if (size == 8)
        sized_tiles(z, b, *rows, 8);
    else
        sized_tiles(z, b, *rows, 16);
}

/* Swaps the two off-diagonal quarters of every square of twice this side. */
static INLINE void swap_quarters(SimdBits *rows, size_t side)
{
    const uint64_t mask = UINT64_MAX / (((uint64_t)1 << side) + 1);

    for (size_t square = 0; square < 64; square += 2 * side) {
        for (size_t i = square; i < square + side; i++) {
            SimdBits change = (rows[i] >> side ^ rows[i + side]) & mask;
            rows[i] ^= change << side;
            rows[i + side] ^= change;
        }
    }
}

/* A tile of bits: where it starts on either side, and how much of it lies inside the matrix. */
typedef struct {
    size_t z_at, b_at, height, width;
} BitTile;

static void bit_tiles(uint64_t *z, const uint64_t *b, Rows rows, const BitTile *tiles, size_t n)
{
    _Alignas(64) uint64_t words[64][WORDS] = {{0}};

    for (size_t lane = 0; lane < n; lane++) {
        BitTile part = tiles[lane];
        for (size_t i = 0; i < part.height; i++)
            words[i][lane] = bits_load(b, part.b_at + i * rows.b_step, part.width);
    }
#pragma GCC unroll 6
    for (int power = 5; power >= 0; power--)
        swap_quarters((SimdBits *)words, (size_t)1 << power);
    for (size_t lane = 0; lane < n; lane++) {
        BitTile part = tiles[lane];
        for (size_t j = 0; j < part.width; j++)
            bits_store(z, part.z_at + j * rows.z_step, words[j][lane], part.height);
    }
}

static void bits(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, const Rows *all)
{
    Rows rows = *all;
    BitTile batch[WORDS];
    size_t n = 0;

#ifdef HAS_SHUFFLE
    Weave weave;
    if (is_weave(all, 16, &weave))
        rows = unwoven(rows, weave, weave_bits(z, z_at, b, b_at, weave), &z_at, &b_at);
#endif
    if (smaller(rows.count, rows.width) <= 2 || rows.count * rows.width < 64) {
        by_lines(z, z_at, b, b_at, 0, rows);
        return;
    }
    for (size_t top = 0; top < rows.count; top += 512) {
        for (size_t j = 0; j < rows.width; j += 64) {
            for (size_t i = top; i < smaller(top + 512, rows.count); i += 64) {
                batch[n++] = (BitTile){z_at + j * rows.z_step + i, b_at + i * rows.b_step + j,
                                       smaller(64, rows.count - i), smaller(64, rows.width - j)};
                if (n == WORDS)
                    bit_tiles(z, b, rows, batch, n);
                n %= WORDS;
            }
        }
    }
    if (n)
        bit_tiles(z, b, rows, batch, n);
}

#define INTERLEAVE_ITEMS(Item)                         \
    for (size_t i = 0; i < n; i++) {                   \
        ((Item *)z)[2 * i] = ((const Item *)a)[i];     \
        ((Item *)z)[2 * i + 1] = ((const Item *)b)[i]; \
    }

static void interleave(void *restrict z, const void *a, const void *b, size_t size, size_t n)
{
    if (size == 1) {
        INTERLEAVE_ITEMS(uint8_t)
    } else if (size == 2) {
        INTERLEAVE_ITEMS(uint16_t)
    } else if (size == 4) {
        INTERLEAVE_ITEMS(uint32_t)
    } else {
        INTERLEAVE_ITEMS(uint64_t)
    }
}

const TransposeKernels KERNEL_TABLE(transpose_kernels) = {items, bits, interleave};
