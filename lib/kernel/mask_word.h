/* mask_word.h: what one word of a mask does to 64 items, on each instruction set.
 * Each function may read and write all 64 places. `bytes` is a constant wherever they are used. */
#pragma once

#include "kernel/bits.h"
#include "kernel/map_lanes.h"

#define ones_in(word) ((size_t)__builtin_popcountll(word))

#ifdef INTRINSIC
#define HAS_SHUFFLES true
#define extract_bits _pext_u64
#define deposit_bits _pdep_u64
#else
#define HAS_SHUFFLES false
#define compress_word(...) (void)0
#define where_word(z, word, at, usual, bytes) (void)usual

static inline uint64_t extract_bits(uint64_t bits, uint64_t mask)
{
    uint64_t z = 0;
    for (int i = 0; mask; mask &= mask - 1, i++)
        z |= (uint64_t)((bits & mask & -mask) != 0) << i;
    return z;
}

static inline uint64_t deposit_bits(uint64_t bits, uint64_t mask)
{
    uint64_t z = 0;
    for (; mask; mask &= mask - 1, bits >>= 1)
        z |= mask & -mask & -(bits & 1);
    return z;
}
#endif

#if defined(SIMD_AVX512)

/* The mask bits for register r. A 16-byte item is two lanes of 8. */
LANES_INLINE uint64_t lane_mask(uint64_t word, size_t r, size_t bytes)
{
    uint64_t bits = word >> r * (64 / bytes) & low_bits(64 / bytes);
    return bytes == 16 ? deposit_bits(bits, 0x55) * 3 : bits;
}

/* Calls the intrinsic for lanes of this width. */
#define BY_LANES(bytes, name, ...)                   \
    ({                                               \
        __m512i chosen;                              \
        if (bytes == 1)                              \
            chosen = _mm512_##name##8(__VA_ARGS__);  \
        else if (bytes == 2)                         \
            chosen = _mm512_##name##16(__VA_ARGS__); \
        else if (bytes == 4)                         \
            chosen = _mm512_##name##32(__VA_ARGS__); \
        else                                         \
            chosen = _mm512_##name##64(__VA_ARGS__); \
        chosen;                                      \
    })

LANES_INLINE Lanes blend_register(uint64_t word, size_t r, Lanes a, Lanes b, size_t bytes)
{
    return (Lanes)BY_LANES(bytes, mask_blend_epi, lane_mask(word, r, bytes), (__m512i)b,
                           (__m512i)a);
}

#ifdef SIMD_VBMI

/* These merge into the source: the zeroing forms wait for their destination on Zen 4. */
LANES_INLINE void compress_word(char *z, uint64_t word, const char *b, size_t bytes)
{
    for (size_t r = 0; r < bytes; r++) {
        uint64_t lanes = lane_mask(word, r, bytes);
        __m512i items = _mm512_loadu_si512(b + 64 * r);
        _mm512_storeu_si512(z, BY_LANES(bytes, mask_compress_epi, items, lanes, items));
        z += ones_in(lanes) * (bytes < 8 ? bytes : 8);
    }
}

LANES_INLINE void expand_word(char *z, uint64_t word, const char *b, Lanes fill, size_t bytes)
{
    for (size_t r = 0; r < bytes; r++) {
        uint64_t lanes = lane_mask(word, r, bytes);
        __m512i items = _mm512_loadu_si512(b);
        _mm512_storeu_si512(z + 64 * r,
                            BY_LANES(bytes, mask_expand_epi, (__m512i)fill, lanes, items));
        b += ones_in(lanes) * (bytes < 8 ? bytes : 8);
    }
}

/* Stores at least `usual` bytes, so that the number of turns seldom varies. */
LANES_INLINE void where_word(char *z, uint64_t word, int64_t at, size_t usual, size_t bytes)
{
    const Lanes eighths = {0, 1, 2, 3, 4, 5, 6, 7};
    const __m512i all = (__m512i)(eighths * 0x0808080808080808 + 0x0706050403020100);
    const uint64_t low_bytes = UINT64_MAX / low_bits(bytes);
    __m512i found = _mm512_mask_compress_epi8(all, word, all);
    __m512i next = _mm512_maskz_expand_epi8(low_bytes, all);
    __m512i base = (__m512i)lanes_repeat(&at, bytes < 8 ? bytes : 8);

    for (size_t r = 0; r < bytes && (64 * r < usual || 64 * r < ones_in(word) * bytes); r++) {
        __m512i wide = _mm512_maskz_permutexvar_epi8(low_bytes, next, found);
        _mm512_storeu_si512(z + 64 * r, BY_LANES(bytes, add_epi, wide, base));
        next = _mm512_add_epi8(next, _mm512_set1_epi8((char)(64 / bytes)));
    }
}

#else

/* Only lanes of 4 and 8 bytes can be compressed or expanded, so narrower items are widened to 4
 * bytes on the way in and narrowed on the way out. */
LANES_INLINE __m512i load_widened(const char *b, size_t bytes)
{
    if (bytes == 1)
        return _mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)b));
    if (bytes == 2)
        return _mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)b));
    return _mm512_loadu_si512(b);
}

LANES_INLINE void store_narrowed(char *z, __m512i items, size_t bytes)
{
    if (bytes == 1)
        _mm_storeu_si128((void *)z, _mm512_cvtepi32_epi8(items));
    else if (bytes == 2)
        _mm256_storeu_si256((void *)z, _mm512_cvtepi32_epi16(items));
    else
        _mm512_storeu_si512(z, items);
}

LANES_INLINE __m512i compress_lanes(uint64_t lanes, __m512i items, size_t width)
{
    return width == 4 ? _mm512_mask_compress_epi32(items, lanes, items)
                      : _mm512_mask_compress_epi64(items, lanes, items);
}

LANES_INLINE void compress_word(char *z, uint64_t word, const char *b, size_t bytes)
{
    const size_t width = bytes < 4 ? 4 : bytes;

    for (size_t r = 0; r < width; r++) {
        uint64_t lanes = lane_mask(word, r, width);
        __m512i items = load_widened(b + r * 64 / width * bytes, bytes);
        store_narrowed(z, compress_lanes(lanes, items, width), bytes);
        z += ones_in(lanes) * (bytes < 8 ? bytes : 8);
    }
}

LANES_INLINE void expand_word(char *z, uint64_t word, const char *b, Lanes fill, size_t bytes)
{
    const size_t width = bytes < 4 ? 4 : bytes;

    for (size_t r = 0; r < width; r++) {
        uint64_t lanes = lane_mask(word, r, width);
        __m512i items = load_widened(b, bytes);
        items = width == 4 ? _mm512_mask_expand_epi32((__m512i)fill, lanes, items)
                           : _mm512_mask_expand_epi64((__m512i)fill, lanes, items);
        store_narrowed(z + r * 64 / width * bytes, items, bytes);
        b += ones_in(lanes) * (bytes < 8 ? bytes : 8);
    }
}

LANES_INLINE void where_word(char *z, uint64_t word, int64_t at, size_t usual, size_t bytes)
{
    typedef SIMD_VECTOR(int32_t) Words;
    const size_t width = bytes <= 4 ? 4 : 8;
    Words narrow = (Words){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + (int32_t)at;
    Longs wide = (Longs){0, 1, 2, 3, 4, 5, 6, 7} + at;

    (void)usual;
    for (size_t r = 0; r < width; r++, narrow += 16, wide += 8) {
        uint64_t lanes = lane_mask(word, r, width);
        __m512i places = width == 4 ? (__m512i)narrow : (__m512i)wide;
        store_narrowed(z, compress_lanes(lanes, places, width), bytes);
        z += ones_in(lanes) * bytes;
    }
}

#endif

#elif defined(SIMD_AVX2)

/* For each byte of a mask, the positions of its ones, a byte each. */
#define PLACE(m, i) ((uint64_t)((m) >> i & 1) * i << 8 * __builtin_popcount((m) & ((1 << i) - 1)))
#define ONES_1(m) \
    PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7)
#define ONES_4(m) ONES_1(m), ONES_1(m + 1), ONES_1(m + 2), ONES_1(m + 3)
#define ONES_16(m) ONES_4(m), ONES_4(m + 4), ONES_4(m + 8), ONES_4(m + 12)
#define ONES_64(m) ONES_16(m), ONES_16(m + 16), ONES_16(m + 32), ONES_16(m + 48)
static const uint64_t ones_of_byte[256] = {ONES_64(0), ONES_64(64), ONES_64(128), ONES_64(192)};

/* Compresses 8 items, or 4 of 8 bytes, which move as pairs of halves. */
LANES_INLINE void compress_register(char *z, size_t bits, const char *b, size_t bytes)
{
    __m128i order = _mm_loadl_epi64((const __m128i *)&ones_of_byte[bits]);

    if (bytes == 2 || bytes == 8) {
        order = _mm_add_epi8(order, order);
        order = _mm_unpacklo_epi8(order, order | _mm_set1_epi8(1));
    }
    if (bytes == 1)
        _mm_storel_epi64((__m128i *)z, _mm_shuffle_epi8(_mm_loadl_epi64((const void *)b), order));
    else if (bytes == 2)
        _mm_storeu_si128((__m128i *)z, _mm_shuffle_epi8(_mm_loadu_si128((const void *)b), order));
    else
        *(Lanes *)z = (Lanes)_mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)b),
                                                         _mm256_cvtepu8_epi32(order));
}

LANES_INLINE void compress_word(char *z, uint64_t word, const char *b, size_t bytes)
{
    const size_t step = bytes == 8 ? 4 : 8;

    if (step == 8) /* A byte of the mask is quicker to load than to cut out. */
        __asm__("" : "+m"(word));
#pragma GCC unroll 16
    for (size_t i = 0; bytes <= 8 && i < 64; i += step) {
        size_t bits = step == 8 ? ((const uint8_t *)&word)[i / 8] : word >> i & low_bits(step);
        compress_register(z, bits, b + i * bytes, bytes);
        z += ones_in(bits) * bytes;
    }
#pragma GCC unroll 8
    for (size_t i = 0; bytes == 16 && i < 64; i++, word >>= 1) {
        memcpy(z, b + i * bytes, bytes);
        z += word % 2 * bytes;
    }
}

LANES_INLINE void where_word(char *z, uint64_t word, int64_t at, size_t usual, size_t bytes)
{
    __m256i base = _mm256_set1_epi32((int32_t)at);

    (void)usual;
    for (int i = 0; bytes <= 4 && i < 64; i += 8) {
        uint8_t bits = (uint8_t)(word >> i);
        __m128i found = _mm_loadl_epi64((const __m128i *)&ones_of_byte[bits]);
        if (bytes == 4)
            *(Lanes *)z = (Lanes)_mm256_add_epi32(_mm256_cvtepu8_epi32(found), base);
        else if (bytes == 2)
            _mm_storeu_si128((__m128i *)z,
                             _mm_add_epi16(_mm_cvtepu8_epi16(found), _mm_set1_epi16(at + i)));
        else
            _mm_storel_epi64((__m128i *)z, _mm_add_epi8(found, _mm_set1_epi8(at + i)));
        base = _mm256_add_epi32(base, _mm256_set1_epi32(8));
        z += ones_in(bits) * bytes;
    }
    for (; bytes > 4 && word; word &= word - 1, z += bytes)
        *(int64_t *)z = at + __builtin_ctzll(word);
}

#endif
#ifndef SIMD_AVX512

LANES_INLINE void expand_word(char *z, uint64_t word, const char *b, Lanes fill, size_t bytes)
{
    for (size_t i = 0; i < 64 * bytes; i += sizeof fill)
        *(Lanes *)(z + i) = fill;
    for (; word; word &= word - 1, b += bytes)
        memcpy(z + __builtin_ctzll(word) * bytes, b, bytes);
}

LANES_INLINE Lanes blend_register(uint64_t word, size_t r, Lanes a, Lanes b, size_t bytes)
{
    return b ^ lanes_keep(word >> r * (SIMD_BYTES / bytes), a ^ b, bytes);
}

#endif
