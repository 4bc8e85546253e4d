/* fold_lanes.h: the operations that the fold, scan and product kernels share, for each kind of
 * item. Their templates are included with KIND defined, and name things through OF. */
#pragma once

#include "kernel/fold.h"
#include "kernel/simd.h"

#define SPECIALISED static inline __attribute__((always_inline))
#define OF(name) PASTE(name, _, KIND)
#define Item OF(Item)
#define Lanes OF(Lanes)
#define LANES (SIMD_BYTES / sizeof(Item))
#define IS_FLOAT ((Item)0.5 != 0)

/* a op b for single items of any kind. The op is a constant, so only one case is compiled. */
#define COMBINE(op, a, b)                     \
    ({                                        \
        __typeof__((a) + (b)) combined;       \
        if ((op) == FOLD_ADD)                 \
            combined = (a) + (b);             \
        else if ((op) == FOLD_SUBTRACT)       \
            combined = (a) - (b);             \
        else if ((op) == FOLD_MULTIPLY)       \
            combined = (a) * (b);             \
        else if ((op) == FOLD_MAXIMUM)        \
            combined = (a) > (b) ? (a) : (b); \
        else                                  \
            combined = (a) < (b) ? (a) : (b); \
        combined;                             \
    })

/* Two ways to take the extremes of two registers: by a mask, or with one instruction. */
#define BY_SELECTION(name, native, op, a, b) \
    (((SimdBits)(a op b) & (SimdBits)a) | (~(SimdBits)(a op b) & (SimdBits)b))
#define BY_INSTRUCTION(name, native, op, a, b) NATIVE(name)((native)a, (native)b)

#if defined(SIMD_AVX512)
#define NATIVE(name) _mm512_##name
typedef __m512i NativeIntegers;
typedef __m512d NativeFloats;
#elif defined(SIMD_AVX2)
#define NATIVE(name) _mm256_##name
typedef __m256i NativeIntegers;
typedef __m256d NativeFloats;
#else
#undef BY_INSTRUCTION
#define BY_INSTRUCTION BY_SELECTION
#endif

/* Declares a kind's Item, the type of its Sum, its register of Lanes, and COMBINE for registers.
 * Those are added in the `wrapping` type, since lanes whose results are dropped may overflow. */
#define DEFINE_KIND(kind, item, wrapping, sum, extreme, suffix, native)                 \
    typedef item Item_##kind;                                                           \
    typedef sum Sum_##kind;                                                             \
    typedef SIMD_VECTOR(item) Lanes_##kind;                                             \
    SPECIALISED Lanes_##kind combine_##kind(FoldOp op, Lanes_##kind a, Lanes_##kind b)  \
    {                                                                                   \
        if (op == FOLD_MAXIMUM)                                                         \
            return (Lanes_##kind)extreme(max_##suffix, native, >, a, b);                \
        if (op == FOLD_MINIMUM)                                                         \
            return (Lanes_##kind)extreme(min_##suffix, native, <, a, b);                \
        if (op == FOLD_ADD)                                                             \
            return (Lanes_##kind)((SIMD_VECTOR(wrapping))a + (SIMD_VECTOR(wrapping))b); \
        return op == FOLD_SUBTRACT ? a - b : a * b;                                     \
    }

DEFINE_KIND(INT8, int8_t, uint8_t, int32_t, BY_INSTRUCTION, epi8, NativeIntegers)
DEFINE_KIND(INT16, int16_t, uint16_t, int32_t, BY_INSTRUCTION, epi16, NativeIntegers)
DEFINE_KIND(INT32, int32_t, uint32_t, int64_t, BY_INSTRUCTION, epi32, NativeIntegers)
#ifdef SIMD_AVX512
DEFINE_KIND(INT64, int64_t, uint64_t, uint64_t, BY_INSTRUCTION, epi64, NativeIntegers)
#else
DEFINE_KIND(INT64, int64_t, uint64_t, uint64_t, BY_SELECTION, epi64, NativeIntegers)
#endif
DEFINE_KIND(FLOAT64, double, double, double, BY_INSTRUCTION, pd, NativeFloats)

#define SPLAT(item) ((Item)(item) - (Lanes){0})
#define LANES_AT(items) (*(Lanes *)(items))

/* Lanes 0 2 4… or 1 3 5… of a and then of b. They are 4 or 8 bytes wide. */
SPECIALISED SimdBits every_other(SimdBits a, SimdBits b, size_t bytes, int odd)
{
#if defined(SIMD_AVX512)
    if (bytes == 8)
        return (SimdBits)_mm512_permutex2var_epi64(
            (__m512i)a, (__m512i)((Lanes_INT64){0, 2, 4, 6, 8, 10, 12, 14} + odd), (__m512i)b);
    Lanes_INT32 even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return (SimdBits)_mm512_permutex2var_epi32((__m512i)a, (__m512i)(even + odd), (__m512i)b);
#elif defined(SIMD_AVX2)
    __m256 x = (__m256)a;
    __m256 y = (__m256)b;
    __m256 halves;

    if (bytes == 8)
        halves = odd ? _mm256_shuffle_ps(x, y, 0xEE) : _mm256_shuffle_ps(x, y, 0x44);
    else
        halves = odd ? _mm256_shuffle_ps(x, y, 0xDD) : _mm256_shuffle_ps(x, y, 0x88);
    return (SimdBits)_mm256_permute4x64_pd((__m256d)halves, 0xD8);
#else
    Lanes_INT32 x = (Lanes_INT32)a;
    Lanes_INT32 y = (Lanes_INT32)b;

    if (bytes == 8)
        return (SimdBits){a[odd], b[odd]};
    return (SimdBits)(Lanes_INT32){x[odd], x[2 + odd], y[odd], y[2 + odd]};
#endif
}

/* A table of a template's functions, indexed by RavelType. Bits have kernels of their own. */
#define BY_KIND(name)                                                               \
    {                                                                               \
        NULL, name##_INT8, name##_INT16, name##_INT32, name##_INT64, name##_FLOAT64 \
    }

/* A word whose top bit is set unless the number is finite: only an exponent of all ones carries
 * that far. */
static inline uint64_t overflow_sign(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return ((bits & 0x7FF0000000000000) + 0x0010000000000000) & 0x8000000000000000;
}
