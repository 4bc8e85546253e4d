/* sort_lanes.inc: what the quicksort does to one register of keys. The portable one has one lane.
 *
 *   least, most   lane by lane
 *   across        lane i takes lane i^flip
 *   settle        `most` in the lanes whose number has the bit set, else `least`
 *   zip           interleaves the low halves of x and y, or the high ones
 *   load_part     the first n lanes, for any n, with the greatest key in the rest
 *   split         moves to the front the lanes below the pivot, followed by those from `valid` on,
 *                 and counts them */
#define KEYS TYPED(Keys)
#define LANES ((ptrdiff_t)(sizeof(KEYS) / sizeof(INT)))
#define GREATEST ((INT)((UINT)-1 >> 1))
#define LEAST (-GREATEST - 1)

#if defined(SIMD_AVX512)

#define OP(name) PASTE(_mm512_, name, PASTE_EPI(BITS))
#define PASTE_EPI(bits) PASTE(_epi, bits, )
typedef __m512i_u KEYS;

INLINE KEYS TYPED(numbers)(void)
{
    __m128i bytes = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return OP(cvtepu8)(bytes);
}

INLINE KEYS TYPED(least)(KEYS x, KEYS y)
{
    return OP(min)(x, y);
}

INLINE KEYS TYPED(most)(KEYS x, KEYS y)
{
    return OP(max)(x, y);
}

INLINE KEYS TYPED(across)(KEYS x, int flip)
{
    return OP(permutexvar)(TYPED(numbers)() ^ OP(set1)(flip), x);
}

INLINE KEYS TYPED(settle)(KEYS x, KEYS y, int bit)
{
    return OP(mask_max)(OP(min)(x, y), 0xFFFF / ((1 << bit) + 1) << bit, x, y);
}

INLINE KEYS TYPED(zip)(KEYS x, KEYS y, bool high)
{
    KEYS i = TYPED(numbers)();
    KEYS from = OP(srli)(i, 1) | (OP(slli)(i, BITS == 32 ? 4 : 3) & OP(set1)(LANES));
    return OP(permutex2var)(x, from | OP(set1)(high * LANES / 2), y);
}

INLINE KEYS TYPED(load_part)(const INT *b, ptrdiff_t n)
{
    ptrdiff_t lanes = n < LANES ? n : LANES;
    return OP(mask_loadu)(OP(set1)(GREATEST), _bzhi_u32(-1, lanes < 0 ? 0 : lanes), b);
}

INLINE size_t TYPED(split)(KEYS *x, INT pivot, size_t valid)
{
    unsigned low = PASTE(_mm512_cmplt_epi, BITS, _mask)(*x, OP(set1)(pivot));
    low |= (1u << LANES) - (1u << valid);
    if (BITS == 32)
        *x = OP(mask_compress)(TYPED(across)(OP(mask_compress)(*x, ~low, *x), LANES - 1), low, *x);
    else
        *x = OP(permutexvar)(OP(cvtepu8)(_mm_loadl_epi64((const void *)&splits[low])), *x);
    return __builtin_popcount(low);
}

#elif defined(SIMD_AVX2)

typedef SIMD_VECTOR(INT) KEYS;
#define WORD_NUMBERS _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)
#define LANE_NUMBERS ((KEYS)(BITS == 32 ? WORD_NUMBERS : _mm256_setr_epi64x(0, 1, 2, 3)))

INLINE KEYS TYPED(choose)(KEYS mask, KEYS x, KEYS y)
{
    return (KEYS)_mm256_blendv_ps((__m256)y, (__m256)x, (__m256)mask);
}

INLINE KEYS TYPED(least)(KEYS x, KEYS y)
{
    return (KEYS)(BITS == 32 ? _mm256_min_epi32((__m256i)x, (__m256i)y)
                             : (__m256i)(x ^ ((x ^ y) & (x > y))));
}

INLINE KEYS TYPED(most)(KEYS x, KEYS y)
{
    return (KEYS)(BITS == 32 ? _mm256_max_epi32((__m256i)x, (__m256i)y)
                             : (__m256i)(y ^ ((x ^ y) & (x > y))));
}

INLINE KEYS TYPED(across)(KEYS x, int flip)
{
    __m256i words = WORD_NUMBERS ^ _mm256_set1_epi32(flip * BITS / 32);
    if (flip < LANES / 2)
        return (KEYS)_mm256_permutevar_ps((__m256)x, words);
    return (KEYS)_mm256_permutevar8x32_epi32((__m256i)x, words);
}

INLINE KEYS TYPED(settle)(KEYS x, KEYS y, int bit)
{
    return TYPED(choose)((x > y) ^ ((LANE_NUMBERS & bit) != 0), y, x);
}

INLINE KEYS TYPED(zip)(KEYS x, KEYS y, bool high)
{
    __m256i first = PASTE(_mm256_unpacklo_epi, BITS, )((__m256i)x, (__m256i)y);
    __m256i second = PASTE(_mm256_unpackhi_epi, BITS, )((__m256i)x, (__m256i)y);
    return (KEYS)(high ? _mm256_permute2x128_si256(first, second, 0x31)
                       : _mm256_permute2x128_si256(first, second, 0x20));
}

INLINE KEYS TYPED(load_part)(const INT *b, ptrdiff_t n)
{
    KEYS valid = LANE_NUMBERS < (INT)n;
    return (KEYS)_mm256_maskload_epi32((const int *)b, (__m256i)valid) | (~valid & GREATEST);
}

INLINE size_t TYPED(split)(KEYS *x, INT pivot, size_t valid)
{
    unsigned low = _mm256_movemask_ps((__m256)(*x < pivot)) | (256 - (1u << valid * BITS / 32));
    __m256i words = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&splits[low]));
    *x = (KEYS)_mm256_permutevar8x32_epi32((__m256i)*x, words);
    return __builtin_popcount(low) / (BITS / 32u);
}

#else

typedef INT KEYS;

INLINE KEYS TYPED(least)(KEYS x, KEYS y)
{
    return x < y ? x : y;
}

INLINE KEYS TYPED(most)(KEYS x, KEYS y)
{
    return x < y ? y : x;
}

INLINE KEYS TYPED(load_part)(const INT *b, ptrdiff_t n)
{
    return n > 0 ? *b : GREATEST;
}

INLINE size_t TYPED(split)(KEYS *x, INT pivot, size_t valid)
{
    return *x < pivot || !valid;
}

#endif
