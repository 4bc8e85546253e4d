/* shuffle.h: putting the bytes of a register in another order, where the instruction set can.
 * Only kernel sources include it. */
#pragma once

#include "kernel/simd.h"

#define INLINE __attribute__((always_inline)) inline

/* The most bytes that one instruction puts in any order. */
#ifdef SIMD_VBMI
enum { WINDOW = 64 };
#else
enum { WINDOW = 16 };
#endif

#if defined(SIMD_AVX512) || defined(SIMD_AVX2)
#define HAS_SHUFFLE 1

typedef uint8_t Window __attribute__((vector_size(WINDOW), aligned(1), may_alias));

static inline Window shuffled(Window bytes, Window order)
{
#ifdef SIMD_VBMI
    return (Window)_mm512_permutexvar_epi8((__m512i)order, (__m512i)bytes);
#else
    return (Window)_mm_shuffle_epi8((__m128i)bytes, (__m128i)order);
#endif
}

/* The order that reverses the items of `size` bytes in a window. */
static INLINE Window backward_order(size_t size)
{
    Window order;
#pragma GCC unroll 64
    for (size_t i = 0; i < WINDOW; i++)
        order[i] = i ^ (WINDOW - size);
    return order;
}

/* The items of a whole register, last first. */
static INLINE SimdBits reversed_items(SimdBits items, size_t size)
{
#if defined(SIMD_VBMI)
    return (SimdBits)shuffled((Window)items, backward_order(size));
#elif defined(SIMD_AVX512)
    __m512i order = _mm512_broadcast_i32x4((__m128i)backward_order(size));
    __m512i within = _mm512_shuffle_epi8((__m512i)items, order);
    return (SimdBits)_mm512_shuffle_i64x2(within, within, 0x1B);
#else
    __m256i order = _mm256_broadcastsi128_si256((__m128i)backward_order(size));
    return (SimdBits)_mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)items, order), 0x4E);
#endif
}

static INLINE SimdBits reversed_bits(SimdBits bits)
{
    bits = reversed_items(bits, 1);
#ifdef SIMD_VBMI
    const __m512i mirror = _mm512_set1_epi64((int64_t)0x8040201008040201);
    return (SimdBits)_mm512_gf2p8affine_epi64_epi8((__m512i)bits, mirror, 0);
#else
    static const uint8_t mirror[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    const uint64_t low = 0x0F0F0F0F0F0F0F0F;
    return simd_shuffle_sixteens(simd_repeat_sixteen(mirror), bits & low) << 4 |
           simd_shuffle_sixteens(simd_repeat_sixteen(mirror), bits >> 4 & low);
#endif
}

#endif
