/* map_lanes.h: the operations on one register that C's vector types lack, for each instruction set.
 * A `bytes` is the size of one lane, and a constant. */
#pragma once

#include <math.h>

#include "kernel/simd.h"

#define LANES_INLINE static inline __attribute__((always_inline))

typedef SimdBits Lanes;
typedef SIMD_VECTOR(double) Reals;
typedef SIMD_VECTOR(float) Singles;
typedef SIMD_VECTOR(int64_t) Longs;
typedef uint64_t LaneMask; /* One bit for each lane. */

enum { REAL_LANES = SIMD_BYTES / sizeof(double) };

#if defined(SIMD_AVX512)
#define INTRINSIC(name) _mm512_##name
typedef __m512i Register;
#elif defined(SIMD_AVX2)
#define INTRINSIC(name) _mm256_##name
typedef __m256i Register;
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

/* An item of up to 16 bytes, all along a register. */
LANES_INLINE Lanes lanes_repeat(const void *item, size_t bytes)
{
    if (bytes == 1)
        return (Lanes)((SIMD_VECTOR(uint8_t)){0} + *(const uint8_t *)item);
    if (bytes == 2)
        return (Lanes)((SIMD_VECTOR(uint16_t)){0} + *(const uint16_t *)item);
    if (bytes == 4)
        return (Lanes)((SIMD_VECTOR(uint32_t)){0} + *(const uint32_t *)item);
    Lanes z = (Lanes){0} + *(const uint64_t *)item;
    for (int i = 1; bytes == 16 && i < REAL_LANES; i += 2)
        z[i] = ((const uint64_t *)item)[1];
    return z;
}

LANES_INLINE Reals reals_repeat(double real)
{
    return (Reals)lanes_repeat(&real, sizeof real);
}

/* The top bit of each lane. */
LANES_INLINE LaneMask lanes_signs(Lanes b, size_t bytes)
{
#if defined(SIMD_AVX512)
    if (bytes == 1)
        return _mm512_movepi8_mask((Register)b);
    if (bytes == 2)
        return _mm512_movepi16_mask((Register)b);
    return bytes == 4 ? _mm512_movepi32_mask((Register)b) : _mm512_movepi64_mask((Register)b);
#elif defined(SIMD_AVX2)
    if (bytes == 1)
        return (uint32_t)_mm256_movemask_epi8((Register)b);
    if (bytes == 2) /* No instruction reads these, but packing them to bytes keeps their signs. */
        return _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128((Register)b),
                                                 _mm256_extracti128_si256((Register)b, 1)));
    return (uint32_t)(bytes == 4 ? _mm256_movemask_ps((__m256)b) : _mm256_movemask_pd((__m256d)b));
#elif defined(__SSE2__)
    if (bytes == 1)
        return _mm_movemask_epi8((__m128i)b);
    if (bytes == 2)
        return _mm_movemask_epi8(_mm_packs_epi16((__m128i)b, _mm_setzero_si128()));
    return bytes == 4 ? _mm_movemask_ps((__m128)b) : _mm_movemask_pd((__m128d)b);
#else
    LaneMask mask = 0;
    for (size_t i = 0; i < SIMD_BYTES / bytes; i++)
        mask |= (LaneMask)(((SIMD_VECTOR(uint8_t))b)[i * bytes + bytes - 1] >> 7) << i;
    return mask;
#endif
}

/* Where `a relation b` holds, in the form that the CPU's comparisons give, and as a LaneMask.
 * AVX-512 names the lane type and the relation as its intrinsics do. */
#ifdef SIMD_AVX512
typedef LaneMask Truths;
#define LANES_TRUTHS(a, relation, b, kind, predicate) \
    ((LaneMask)PASTE(_mm512_cmp_, kind, _mask)((Register)(a), (Register)(b), predicate))
#define REALS_TRUTHS(a, relation, b, predicate) ((LaneMask)_mm512_cmp_pd_mask(a, b, predicate))

/* GCC 12 may spill a comparison's narrow mask and load it back wide, with stray high bits (its bug
 * 117159). The empty statement stops it from assuming that they are zero. */
LANES_INLINE LaneMask mask_of(Truths truths, size_t bytes)
{
    __asm__("" : "+r"(truths));
    return truths & UINT64_MAX >> (64 - SIMD_BYTES / bytes);
}

/* Evaluates `half` twice, and joins the masks. `size` is the b, w or d of their width. */
#define TWO_MASKS(size, half)            \
    ({                                   \
        LaneMask low = half;             \
        _mm512_kunpack##size(half, low); \
    })
#else
typedef Lanes Truths;
#define LANES_TRUTHS(a, relation, b, kind, predicate) ((Lanes)((a)relation(b)))
#define REALS_TRUTHS(a, relation, b, predicate) ((Lanes)((a)relation(b)))
#define mask_of lanes_signs
#endif
#define LANES_WHERE(a, relation, b, kind, predicate) \
    mask_of(LANES_TRUTHS(a, relation, b, kind, predicate), sizeof(a)[0])
#define REALS_WHERE(a, relation, b, predicate) mask_of(REALS_TRUTHS(a, relation, b, predicate), 8)

/* The mask of `bytes` registers in a row, which it may overwrite. Moving signs out of a register is
 * slow, so AVX2 packs them all into one first. Packing works within halves, which leaves the lanes
 * out of order until the permutations after it. */
LANES_INLINE LaneMask mask_of_several(Truths *truths, size_t bytes)
{
#ifdef SIMD_AVX2
    Register *x = (Register *)truths;
    for (size_t n = bytes / 2; n > 1; n /= 2)
        for (size_t i = 0; i < n; i++)
            x[i] = _mm256_packs_epi32(x[2 * i], x[2 * i + 1]);
    Register z = bytes == 1 ? x[0] : _mm256_packs_epi16(x[0], x[1]);
    if (bytes == 4)
        z = _mm256_permutevar8x32_epi32(z, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    else if (bytes > 1)
        z = _mm256_permute4x64_epi64(z, 0xD8);
    if (bytes == 8)
        z = _mm256_shuffle_epi8(z, (Register)(Lanes){0x0B0A030209080100, 0x0F0E07060D0C0504,
                                                     0x0B0A030209080100, 0x0F0E07060D0C0504});
    return lanes_signs((Lanes)z, 1);
#else
    LaneMask mask = 0;
    for (size_t i = 0; i < bytes; i++)
        mask |= mask_of(truths[i], bytes) << i * (SIMD_BYTES / bytes);
    return mask;
#endif
}

/* Lane by lane, `yes` where the condition is all ones and `no` where it is all zeros. */
#define LANES_CHOOSE(condition, yes, no) \
    (((Lanes)(condition) & (Lanes)(yes)) | (~(Lanes)(condition) & (Lanes)(no)))

/* The first `size` bytes of a register, from 0 to all, touching no others. */
LANES_INLINE Lanes lanes_load_part(const char *b, size_t size)
{
#if defined(SIMD_AVX512)
    return (Lanes)_mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, size), b);
#elif defined(SIMD_AVX2)
    /* Loads can be masked only by fours of bytes, so up to three more are read singly. */
    const SIMD_VECTOR(int32_t) index = {0, 1, 2, 3, 4, 5, 6, 7};
    int32_t whole = (int32_t)(size / 4);
    int32_t rest = 0;
    for (size_t i = size; i % 4; i--)
        rest = rest << 8 | (uint8_t)b[i - 1];
    return (Lanes)_mm256_maskload_epi32((const int *)b, (Register)(index < whole)) |
           (Lanes)((index == whole) & rest);
#else
    Lanes z = {0};
    memcpy(&z, b, size);
    return z;
#endif
}

/* Stores the first `size` bytes of a register, touching no others. */
LANES_INLINE void lanes_store_part(char *z, Lanes b, size_t size)
{
#if defined(SIMD_AVX512)
    _mm512_mask_storeu_epi8(z, _bzhi_u64(UINT64_MAX, size), (Register)b);
#else
    size_t at = 0;
    for (size_t piece = SIMD_BYTES; piece; piece /= 2) {
        if (size & piece)
            memcpy(z + at, (char *)&b + at, piece);
        at += size & piece;
    }
#endif
}

/* The lanes whose bit is set, and zeros. With AVX-512 they are of no more than 8 bytes. */
LANES_INLINE Lanes lanes_keep(LaneMask mask, Lanes b, size_t bytes)
{
#ifdef SIMD_AVX512
    if (bytes == 1)
        return (Lanes)_mm512_maskz_mov_epi8(mask, (Register)b);
    if (bytes == 2)
        return (Lanes)_mm512_maskz_mov_epi16(mask, (Register)b);
    return (Lanes)(bytes == 4 ? _mm512_maskz_mov_epi32(mask, (Register)b)
                              : _mm512_maskz_mov_epi64(mask, (Register)b));
#else
    /* Each lane tests its own bit in a copy of the mask, or if it is a byte, of an eighth of it. */
    if (bytes == 1) {
        const Lanes bit = (Lanes){0} + 0x8040201008040201;
#ifdef SIMD_AVX2
        Lanes copies = simd_shuffle_sixteens((Lanes)_mm256_set1_epi32((int)mask),
                                             (Lanes){0, 1, 2, 3} * 0x0101010101010101);
#else
        Lanes copies = (Lanes){mask & 0xFF, mask >> 8 & 0xFF} * 0x0101010101010101;
#endif
        return b & (Lanes)((SIMD_VECTOR(uint8_t))(copies & bit) == (SIMD_VECTOR(uint8_t))bit);
    }
    if (bytes == 2) {
        SIMD_VECTOR(uint16_t) bit;
#pragma GCC unroll 16
        for (size_t i = 0; i < SIMD_BYTES / 2; i++)
            bit[i] = 1 << i;
        return b & (Lanes)((bit & (uint16_t)mask) == bit);
    }
    SIMD_VECTOR(uint32_t) bit;
    for (size_t i = 0; i < SIMD_BYTES / 4; i++)
        bit[i] = 1 << i * 4 / bytes;
    return b & (Lanes)((bit & (uint32_t)mask) == bit);
#endif
}

/* The products of the low halves of 8-byte lanes. */
LANES_INLINE Lanes lanes_multiply_halves(Lanes a, Lanes b)
{
#ifdef INTRINSIC
    return (Lanes)INTRINSIC(mul_epu32)((Register)a, (Register)b);
#else
    return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}

/* The high halves of the products of unsigned 2-byte lanes. */
LANES_INLINE Lanes lanes_multiply_high(Lanes a, Lanes b)
{
#ifdef INTRINSIC
    return (Lanes)INTRINSIC(mulhi_epu16)((Register)a, (Register)b);
#else
    typedef SIMD_VECTOR(uint32_t) Pairs;
    Pairs even = ((Pairs)a & UINT16_MAX) * ((Pairs)b & UINT16_MAX);
    return (Lanes)(even >> 16 | (((Pairs)a >> 16) * ((Pairs)b >> 16) & 0xFFFF0000));
#endif
}

LANES_INLINE Reals reals_magnitude(Reals b)
{
    return (Reals)((Lanes)b & INT64_MAX);
}

#ifdef INTRINSIC
#define REALS_MAXIMUM(a, b) INTRINSIC(max_pd)(a, b)
#define REALS_MINIMUM(a, b) INTRINSIC(min_pd)(a, b)
#define REALS_FLOOR(b) INTRINSIC(floor_pd)(b)
#define REALS_CEILING(b) INTRINSIC(ceil_pd)(b)
#define REALS_ROOT(b) INTRINSIC(sqrt_pd)(b)
#define REALS_SWAP_PAIRS(b) INTRINSIC(permute_pd)(b, 0x55 >> (8 - REAL_LANES))
#define REALS_EVEN_TWICE(b) ((Reals)INTRINSIC(movedup_pd)(b))
#define REALS_ODD_TWICE(b) ((Reals)INTRINSIC(permute_pd)(b, 0xFF >> (8 - REAL_LANES)))
#else
#define REALS_MAXIMUM(a, b) ((Reals)LANES_CHOOSE((a) > (b), a, b))
#define REALS_MINIMUM(a, b) ((Reals)LANES_CHOOSE((a) < (b), a, b))
#define REALS_FLOOR(b) ((Reals){floor((b)[0]), floor((b)[1])})
#define REALS_CEILING(b) ((Reals){ceil((b)[0]), ceil((b)[1])})
#define REALS_ROOT(b) ((Reals){sqrt((b)[0]), sqrt((b)[1])})
#define REALS_SWAP_PAIRS(b) ((Reals){(b)[1], (b)[0]})
#define REALS_EVEN_TWICE(b) ((Reals){(b)[0], (b)[0]})
#define REALS_ODD_TWICE(b) ((Reals){(b)[1], (b)[1]})
#endif

LANES_INLINE Reals reals_larger_magnitude(Reals a, Reals b)
{
#ifdef SIMD_AVX512
    enum { LARGER_MAGNITUDE_WITHOUT_SIGN = 0xB };
    return _mm512_range_pd(a, b, LARGER_MAGNITUDE_WITHOUT_SIGN);
#else
    return REALS_MAXIMUM(reals_magnitude(a), reals_magnitude(b));
#endif
}

/* Whole numbers as integers of `bytes`, side by side at the start of the register. */
LANES_INLINE Lanes reals_to_integers(Reals b, size_t bytes)
{
    if (bytes == 8)
        return (Lanes) __builtin_convertvector(b, Longs);
#if defined(SIMD_AVX512)
    __m256i z = _mm512_cvttpd_epi32(b);
    if (bytes == 4)
        return (Lanes)_mm512_castsi256_si512(z);
    return (Lanes)_mm512_castsi128_si512(bytes == 2 ? _mm256_cvtepi32_epi16(z)
                                                    : _mm256_cvtepi32_epi8(z));
#elif defined(SIMD_AVX2)
    __m128i z = _mm256_cvttpd_epi32(b);
    z = bytes < 4 ? _mm_packs_epi32(z, z) : z;
    return (Lanes)_mm256_castsi128_si256(bytes < 2 ? _mm_packs_epi16(z, z) : z);
#else
    Lanes z = (Lanes)(b + 0x1.8p52); /* The sum has the integer in its low bits. */
    return (Lanes){(z[0] & UINT64_MAX >> (64 - 8 * bytes)) | z[1] << 8 * bytes};
#endif
}
