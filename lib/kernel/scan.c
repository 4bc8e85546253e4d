/* scan.c: scans by + - × ⌈ and ⌊, along rows and down columns. */
#include "kernel/fold_lanes.h"
#include "kernel/map.h"

enum {
    NARROW_PLANE = 64,     /* Columns. A wider plane is scanned a row at a time. */
    PREFETCH_AHEAD = 2048, /* Bytes. */
    SCAN_GROUP = 4,        /* Registers that share one test for a new extreme. */
};

/* In rows of these lengths, the items past the last whole register are too many to do singly. */
enum { LEAST_SHORT_ROW = 6, MOST_SHORT_ROW = 256 };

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

    if (bytes == 1)
        return (SimdBits)_mm512_alignr_epi8(x, below, 15);
    if (bytes == 2)
        return (SimdBits)_mm512_alignr_epi8(x, below, 14);
    if (bytes == 4)
        return (SimdBits)_mm512_alignr_epi32(x, low, 15);
    if (bytes == 8)
        return (SimdBits)_mm512_alignr_epi64(x, low, 7);
    return (SimdBits)(bytes == 16 ? below : _mm512_alignr_epi64(x, low, 4));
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

enum { SHIFT_SPAN = 64 }; /* The bytes across which shift_in can move an item. */
#elif defined(SIMD_AVX2)
/* The same within each half, since crossing between them is slow. */
SPECIALISED SimdBits shift_in(SimdBits items, SimdBits fill, size_t bytes)
{
    __m256i x = (__m256i)items;
    __m256i below = (__m256i)fill;

    if (bytes == 1)
        return (SimdBits)_mm256_alignr_epi8(x, below, 15);
    if (bytes == 2)
        return (SimdBits)_mm256_alignr_epi8(x, below, 14);
    if (bytes == 4)
        return (SimdBits)_mm256_alignr_epi8(x, below, 12);
    return (SimdBits)_mm256_alignr_epi8(x, below, 8);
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

/* Eight bytes in a row are summed in 16 bits, and only then widened to meet the carry. */
static int32_t sum_bytes(int32_t *z, const int8_t *b, size_t n, int32_t sum)
{
    size_t i = 0;
#ifdef NATIVE
    const __m256i last = _mm256_set1_epi32(7);
    __m256i carry = _mm256_set1_epi32(sum);
    for (; i + 16 <= n; i += 16) {
        __m256i x = _mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)(b + i)));
        x = _mm256_add_epi16(x, _mm256_slli_si256(x, 2));
        x = _mm256_add_epi16(x, _mm256_slli_si256(x, 4));
        x = _mm256_add_epi16(x, _mm256_slli_si256(x, 8));
        __m128i halves[] = {_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1)};
        for (size_t k = 0; k < 2; k++) {
            __m256i wide = _mm256_cvtepi16_epi32(halves[k]);
            _mm256_storeu_si256((void *)(z + i + 8 * k), _mm256_add_epi32(wide, carry));
            carry = _mm256_add_epi32(carry, _mm256_permutevar8x32_epi32(wide, last));
        }
    }
    sum = _mm256_cvtsi256_si32(carry);
#endif
    for (; i < n; i++) {
        sum += b[i];
        z[i] = sum;
    }
    return sum;
}

const ScanKernels KERNEL_TABLE(scan_kernels) = {BY_KIND(scan), sum_bytes};
