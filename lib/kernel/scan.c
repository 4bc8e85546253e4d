/* scan.c: scans by + - × ⌈ and ⌊, along rows and down columns. */
#include "kernel/fold_lanes.h"

/* Marks a loop whose arguments may be the very items that it stores. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

#if defined(SIMD_AVX512)
/* Moves x up by a power of two of bytes, and fills from `fill`, whose items are all alike. */
SPECIALISED SimdBits shift_in(SimdBits items, SimdBits fill, size_t bytes)
{
    __m512i x = (__m512i)items;
    __m512i low = (__m512i)fill;
    __m512i below = _mm512_alignr_epi64(x, low, 6);

    return (SimdBits)(bytes == 1    ? _mm512_alignr_epi8(x, below, 15)
                      : bytes == 2  ? _mm512_alignr_epi8(x, below, 14)
                      : bytes == 4  ? _mm512_alignr_epi32(x, low, 15)
                      : bytes == 8  ? _mm512_alignr_epi64(x, low, 7)
                      : bytes == 16 ? below
                                    : _mm512_alignr_epi64(x, low, 4));
}
#elif defined(SIMD_AVX2)
SPECIALISED SimdBits shift_in(SimdBits items, SimdBits fill, size_t bytes)
{
    __m256i x = (__m256i)items;
    __m256i below = _mm256_inserti128_si256((__m256i)fill, _mm256_castsi256_si128(x), 1);

    return (SimdBits)(bytes == 1   ? _mm256_alignr_epi8(x, below, 15)
                      : bytes == 2 ? _mm256_alignr_epi8(x, below, 14)
                      : bytes == 4 ? _mm256_alignr_epi8(x, below, 12)
                      : bytes == 8 ? _mm256_alignr_epi8(x, below, 8)
                                   : below);
}
#endif

#ifdef NATIVE
/* The last item, of 1, 2, 4 or 8 bytes, in every lane. */
SPECIALISED SimdBits spread_last(SimdBits items, size_t bytes)
{
    const uint64_t picks[] = {0x0707070707070707, 0x0706070607060706, 0x0706050407060504};
#ifdef SIMD_AVX512
    __m512i word = _mm512_permutexvar_epi64(_mm512_set1_epi64(7), (__m512i)items);
#else
    __m256i word = _mm256_permute4x64_epi64((__m256i)items, 0xFF);
#endif
    if (bytes == 8)
        return (SimdBits)word;
    return (SimdBits)NATIVE(shuffle_epi8)(word, (NativeIntegers)((SimdBits){0} + picks[bytes / 2]));
}
#endif

#define TEMPLATE "kernel/scan.inc"
#include "kernel/fold_kinds.inc"

const ScanKernels KERNEL_TABLE(scan_kernels) = {BY_KIND(scan)};
