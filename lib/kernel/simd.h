/* simd.h: what differs between instruction sets. Only kernel sources include it.
 * The build defines SIMD_AVX2 or SIMD_AVX512, or neither for the portable set. For the VBMI set it
 * defines SIMD_VBMI as well as SIMD_AVX512. */
#pragma once

#include <string.h>

#include "kernel/kernel.h"

#if defined(SIMD_VBMI)
#include <immintrin.h>
#define SIMD_BYTES 64
#define KERNEL_TABLE(name) name##_vbmi
#elif defined(SIMD_AVX512)
#include <immintrin.h>
#define SIMD_BYTES 64
#define KERNEL_TABLE(name) name##_avx512
#elif defined(SIMD_AVX2)
#include <immintrin.h>
#define SIMD_BYTES 32
#define KERNEL_TABLE(name) name##_avx2
#else
#define SIMD_BYTES 16
#define KERNEL_TABLE(name) name##_portable
#endif

#define PASTE_TOKENS(a, b, c) a##b##c
#define PASTE(a, b, c) PASTE_TOKENS(a, b, c)

/* For a template that is included once for each BITS of 8, 16, 32 and 64. */
#define INT PASTE(int, BITS, _t)
#define UINT PASTE(uint, BITS, _t)
#define TYPED(name) PASTE(name, _, BITS)

/* One register of items. It may be loaded from, or stored to, any address. */
#define SIMD_VECTOR(Item) Item __attribute__((vector_size(SIMD_BYTES), aligned(1), may_alias))

typedef SIMD_VECTOR(uint64_t) SimdBits;

/* Whether any bit is set. */
static inline bool simd_any(SimdBits bits)
{
#if defined(SIMD_AVX512)
    return _mm512_test_epi64_mask((__m512i)bits, (__m512i)bits) != 0;
#elif defined(SIMD_AVX2)
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    return (bits[0] | bits[1]) != 0;
#endif
}

#if defined(SIMD_AVX512) || defined(SIMD_AVX2)
/* Each byte of `order` picks a byte from the same 16 of `bytes`, or zero if its top bit is set. */
static inline SimdBits simd_shuffle_sixteens(SimdBits bytes, SimdBits order)
{
#ifdef SIMD_AVX512
    return (SimdBits)_mm512_shuffle_epi8((__m512i)bytes, (__m512i)order);
#else
    return (SimdBits)_mm256_shuffle_epi8((__m256i)bytes, (__m256i)order);
#endif
}

/* The same 16 bytes all along a register. */
static inline SimdBits simd_repeat_sixteen(const void *bytes)
{
#ifdef SIMD_AVX512
    return (SimdBits)_mm512_broadcast_i32x4(_mm_loadu_si128(bytes));
#else
    return (SimdBits)_mm256_broadcastsi128_si256(_mm_loadu_si128(bytes));
#endif
}
#endif

/* The number of ones in each word. Without an instruction for it, each half byte is looked up. */
static inline SimdBits simd_count_ones(SimdBits bits)
{
#if defined(SIMD_VBMI)
    return (SimdBits)_mm512_popcnt_epi64((__m512i)bits);
#elif defined(SIMD_AVX512) || defined(SIMD_AVX2)
    static const uint8_t ones[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const uint64_t low = 0x0F0F0F0F0F0F0F0F;
    SimdBits by_byte = simd_shuffle_sixteens(simd_repeat_sixteen(ones), bits & low) +
                       simd_shuffle_sixteens(simd_repeat_sixteen(ones), bits >> 4 & low);
#ifdef SIMD_AVX512
    return (SimdBits)_mm512_sad_epu8((__m512i)by_byte, _mm512_setzero_si512());
#else
    return (SimdBits)_mm256_sad_epu8((__m256i)by_byte, _mm256_setzero_si256());
#endif
#else
    return (SimdBits){__builtin_popcountll(bits[0]), __builtin_popcountll(bits[1])};
#endif
}

/* Spreads the bits of a word over 64 bytes, each 0 or 1. */
static inline void simd_bytes_from_word(int8_t *z, uint64_t word)
{
#if defined(SIMD_AVX512)
    _mm512_storeu_si512(z, _mm512_maskz_set1_epi8(word, 1));
#elif defined(SIMD_AVX2)
    /* Byte k of the word is copied to eight places, each of which keeps a bit of its own. */
    const __m256i spread =
        _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
    const __m256i bit = _mm256_set1_epi64x((int64_t)0x8040201008040201);
    for (int i = 0; i < 64; i += 32) {
        __m256i bytes = _mm256_shuffle_epi8(_mm256_set1_epi32((int)(word >> i)), spread) & bit;
        _mm256_storeu_si256((__m256i *)(z + i), _mm256_min_epu8(bytes, _mm256_set1_epi8(1)));
    }
#else
    for (int i = 0; i < 64; i += 8) {
        /* Each byte keeps a bit of its own, which the sum carries to the top of that byte. */
        uint64_t bytes = (word >> i & 0xFF) * 0x0101010101010101 & 0x8040201008040201;
        bytes = (bytes + 0x7F7F7F7F7F7F7F7F) >> 7 & 0x0101010101010101;
        memcpy(z + i, &bytes, sizeof bytes);
    }
#endif
}

/* Gathers 64 bytes, each 0 or 1, into a word. */
static inline uint64_t simd_word_from_bytes(const int8_t *b)
{
#if defined(SIMD_AVX512)
    __m512i bytes = _mm512_loadu_si512(b);
    return _mm512_test_epi8_mask(bytes, bytes);
#elif defined(SIMD_AVX2)
    const __m256i *halves = (const __m256i *)b;
    uint32_t low = _mm256_movemask_epi8(_mm256_slli_epi16(_mm256_loadu_si256(halves), 7));
    uint32_t high = _mm256_movemask_epi8(_mm256_slli_epi16(_mm256_loadu_si256(halves + 1), 7));
    return (uint64_t)high << 32 | low;
#else
    uint64_t word = 0;
    for (int i = 0; i < 64; i += 8) {
        uint64_t bytes;
        memcpy(&bytes, b + i, sizeof bytes);
        /* The product lines the eight bits up in its top byte. */
        word |= bytes * 0x0102040810204080 >> 56 << i;
    }
    return word;
#endif
}
