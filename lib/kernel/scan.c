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

/* The last item, of 1, 2, 4 or 8 bytes, in every lane. */
SPECIALISED SimdBits spread_last(SimdBits items, size_t bytes)
{
    const uint64_t picks[] = {0x0707070707070707, 0x0706070607060706, 0x0706050407060504};
    __m512i word = _mm512_permutexvar_epi64(_mm512_set1_epi64(7), (__m512i)items);

    if (bytes == 8)
        return (SimdBits)word;
    return (SimdBits)_mm512_shuffle_epi8(word, (__m512i)((SimdBits){0} + picks[bytes / 2]));
}

enum { SHIFT_SPAN = 64 };
#elif defined(SIMD_AVX2)
/* The same within each half, since crossing between them is slow. */
SPECIALISED SimdBits shift_in(SimdBits items, SimdBits fill, size_t bytes)
{
    __m256i x = (__m256i)items;
    __m256i below = (__m256i)fill;

    return (SimdBits)(bytes == 1   ? _mm256_alignr_epi8(x, below, 15)
                      : bytes == 2 ? _mm256_alignr_epi8(x, below, 14)
                      : bytes == 4 ? _mm256_alignr_epi8(x, below, 12)
                                   : _mm256_alignr_epi8(x, below, 8));
}

SPECIALISED SimdBits spread_last(SimdBits items, size_t bytes)
{
    const uint64_t picks[] = {0x0F0F0F0F0F0F0F0F, 0x0F0E0F0E0F0E0F0E, 0x0F0E0D0C0F0E0D0C, 0,
                              0x0F0E0D0C0B0A0908};
    return (SimdBits)_mm256_shuffle_epi8((__m256i)items,
                                         (__m256i)((SimdBits){0} + picks[bytes / 2]));
}

enum { SHIFT_SPAN = 16 };
#endif

#define TEMPLATE "kernel/scan.inc"
#include "kernel/fold_kinds.inc"

const ScanKernels KERNEL_TABLE(scan_kernels) = {BY_KIND(scan)};
