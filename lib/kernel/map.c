/* map.c: the loops that carry an operation on one register over whole runs, and the table of them.
 *
 * A repeated argument is read from a register's worth of copies with a stride of zero, so one loop
 * serves a scalar on either side. The last, partial register goes through the same operation. */
#include "kernel/map.h"

#include "kernel/bits.h"
#include "kernel/fold.h"
#include "kernel/map_lanes.h"

/* An operation marks the lanes that it cannot do. A relation gives the lanes where it holds. */
#define OPERATION(name)                                                    \
    LANES_INLINE Lanes name(__attribute__((unused)) Lanes a, Lanes b,      \
                            __attribute__((unused)) const MapTerms *terms, \
                            __attribute__((unused)) LaneMask *faults)
#define RELATION(name)                                                 \
    LANES_INLINE Truths name(__attribute__((unused)) Lanes a, Lanes b, \
                             __attribute__((unused)) const MapTerms *terms)
typedef Lanes Operation(Lanes a, Lanes b, const MapTerms *terms, LaneMask *faults);
typedef Truths Relation(Lanes a, Lanes b, const MapTerms *terms);

#define MAP_ARGUMENTS z, a, b, n, repeated, terms

typedef struct {
    const char *next;
    size_t stride;
} Source;

LANES_INLINE Source source_of(const void *items, bool repeated, size_t bytes, Lanes *copies)
{
    if (!repeated)
        return (Source){items, SIMD_BYTES};
    *copies = lanes_repeat(items, bytes);
    return (Source){(const char *)copies, 0};
}

/* The next `size` bytes: a register, or less at the end. */
LANES_INLINE Lanes source_take(Source *source, size_t size)
{
    const char *at = source->next;
    source->next += source->stride;
    return size >= SIMD_BYTES || !source->stride ? *(const Lanes *)at : lanes_load_part(at, size);
}

/* Arguments have items of `bytes`, and results of `z_bytes`, which is no more. */
LANES_INLINE size_t map(Operation *operation, size_t z_bytes, size_t bytes, MAP_PARAMETERS)
{
    const size_t step = SIMD_BYTES / bytes;
    const MapTerms held = *terms; /* No store can change a copy, so it stays in registers. */
    _Alignas(SIMD_BYTES) Lanes copies[2];
    Source x = source_of(a, repeated & A_REPEATED, bytes, &copies[0]);
    Source y = source_of(b, repeated & B_REPEATED, bytes, &copies[1]);
    LaneMask faults = 0;
    Lanes result = {0};
    size_t i = 0;

#pragma GCC unroll 2
    for (; i + step <= n; i += step) {
        result =
            operation(source_take(&x, SIMD_BYTES), source_take(&y, SIMD_BYTES), &held, &faults);
        if (__builtin_expect(faults != 0, 0))
            break;
        if (z_bytes == bytes)
            *(Lanes *)((char *)z + i * bytes) = result;
        else
            memcpy((char *)z + i * z_bytes, &(Lanes[]){result}, step * z_bytes);
    }
    if (i == n)
        return n;
    size_t rest = n - i;
    if (!faults)
        result =
            operation(source_take(&x, rest * bytes), source_take(&y, rest * bytes), &held, &faults);
    size_t sound = faults ? (size_t)__builtin_ctzll(faults) >> (bytes == sizeof(Complex)) : rest;
    rest = sound < rest ? sound : rest;
    lanes_store_part((char *)z + i * z_bytes, result, rest * z_bytes);
    return i + rest;
}

/* Compares whole words' worth of items. `repeated` is a constant, so that side stays in a register.
 */
LANES_INLINE size_t compare_words(Relation *relation, size_t bytes, MAP_PARAMETERS)
{
    const Lanes item = repeated ? lanes_repeat(repeated & A_REPEATED ? a : b, bytes) : (Lanes){0};
    const Lanes *x = a;
    const Lanes *y = b;

#define NEXT relation(repeated &A_REPEATED ? item : *x++, repeated &B_REPEATED ? item : *y++, terms)
    for (size_t i = 0; i < n / 64; i++) {
#ifdef SIMD_AVX512
        uint64_t word = bytes == 1   ? NEXT
                        : bytes == 2 ? TWO_MASKS(d, NEXT)
                        : bytes == 4 ? TWO_MASKS(d, TWO_MASKS(w, NEXT))
                                     : TWO_MASKS(d, TWO_MASKS(w, TWO_MASKS(b, NEXT)));
#else
        uint64_t word = 0;
#pragma GCC unroll 2
        for (size_t k = 0; k < 64; k += SIMD_BYTES) {
            Truths truths[8];
#pragma GCC unroll 8
            for (size_t j = 0; j < bytes; j++) {
                truths[j] = NEXT;
#ifdef SIMD_AVX2
                __asm__ volatile("" : "+x"(truths[j])); /* Or GCC puts the work off, and spills. */
#endif
            }
            word |= mask_of_several(truths, bytes) << k;
        }
#endif
        ((uint64_t *)z)[i] = word ^ -(uint64_t)terms->variant;
    }
    return n / 64 * 64;
}

LANES_INLINE size_t compare(Relation *relation, size_t bytes, MAP_PARAMETERS)
{
    const size_t step = SIMD_BYTES / bytes;
    const MapTerms held = *terms;
    size_t i = 0;

    if (!repeated)
        i = compare_words(relation, bytes, z, a, b, n, 0, &held);
    else if (repeated == A_REPEATED)
        i = compare_words(relation, bytes, z, a, b, n, A_REPEATED, &held);
    else if (repeated == B_REPEATED)
        i = compare_words(relation, bytes, z, a, b, n, B_REPEATED, &held);

    _Alignas(SIMD_BYTES) Lanes copies[2];
    Source x = source_of(a, repeated & A_REPEATED, bytes, &copies[0]);
    Source y = source_of(b, repeated & B_REPEATED, bytes, &copies[1]);
    x.next += x.stride ? i * bytes : 0;
    y.next += y.stride ? i * bytes : 0;
    for (size_t part; i < n; i += part) {
        uint64_t word = 0;
        part = n - i < 64 ? n - i : 64;
#pragma GCC unroll 1
        for (size_t k = 0; k < part; k += step) {
            size_t size = (part - k) * bytes;
            word |= mask_of(relation(source_take(&x, size), source_take(&y, size), &held), bytes)
                    << k;
        }
        bits_store(z, i, word ^ -(uint64_t)held.variant, part);
    }
    return n;
}

/* Each defines name_loop. */
#define MAP_LOOP(name, z_bytes, bytes)                   \
    static size_t PASTE(name, _, loop)(MAP_PARAMETERS)   \
    {                                                    \
        return map(name, z_bytes, bytes, MAP_ARGUMENTS); \
    }
#define COMPARE_LOOP(name, bytes)                      \
    static size_t PASTE(name, _, loop)(MAP_PARAMETERS) \
    {                                                  \
        return compare(name, bytes, MAP_ARGUMENTS);    \
    }

/* For work that vectors do not help: `bool name(Item a, Item b, Result *z)` does one item. */
#define ITEM_LOOP(name, Result, Item)                          \
    static size_t name##_loop(MAP_PARAMETERS)                  \
    {                                                          \
        const Item *x = a;                                     \
        const Item *y = b;                                     \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < n; i++) \
        {                                                      \
            Result result;                                     \
            if (!name(*x, *y, &result))                        \
                return i;                                      \
            ((Result *)z)[i] = result;                         \
            x += !(repeated & A_REPEATED);                     \
            y += !(repeated & B_REPEATED);                     \
        }                                                      \
        (void)terms;                                           \
        return n;                                              \
    }

#include "kernel/map_boolean.inc"
#include "kernel/map_real.inc"

#define BITS 8
#include "kernel/map_integer.inc"
#define BITS 16
#include "kernel/map_integer.inc"
#define BITS 32
#include "kernel/map_integer.inc"
#define BITS 64
#include "kernel/map_integer.inc"

#include "kernel/map_complex.inc"
#include "kernel/map_division.inc"
#include "kernel/map_elementary.inc"
#include "kernel/map_series.inc"

/* clang-format off */
#define ENTRY(level, name, z, a, b) [RPT_##level] = {name##_loop, RPT_##z, RPT_##a, RPT_##b}
#define SAME(type, name) ENTRY(type, name, type, type, type)
#define TEST(type, name) ENTRY(type, name, BOOL, type, type)
#define ROUNDED(type, name) ENTRY(type, name, type, FLOAT64, FLOAT64)
#define INTEGERS(KIND, name) \
    KIND(INT8, name##_8), KIND(INT16, name##_16), KIND(INT32, name##_32), KIND(INT64, name##_64)
#define CHARACTERS(name) \
    TEST(UNICODE8, name##_8), TEST(UNICODE16, name##_16), TEST(UNICODE32, name##_32)
#define REALS(KIND, name) INTEGERS(KIND, name), KIND(FLOAT64, name##_real)
#define NUMBERS(name) REALS(SAME, name), SAME(COMPLEX, name##_complex)

const MapKernels KERNEL_TABLE(map_kernels) = {{[RPT_INT32] = series_32, [RPT_FLOAT64] = series_real},
                                              series_sum, {
    [MAP_ADD] = {NUMBERS(add)},
    [MAP_SUBTRACT] = {NUMBERS(subtract)},
    [MAP_MULTIPLY] = {NUMBERS(multiply)},
    [MAP_MASK] = {ENTRY(INT32, mask_32, INT32, BOOL, INT32),
                  ENTRY(INT64, mask_64, INT64, BOOL, INT64),
                  ENTRY(FLOAT64, mask_64, FLOAT64, BOOL, FLOAT64)},
    [MAP_DIVIDE] = {SAME(FLOAT64, divide_real), SAME(COMPLEX, divide_complex)},
    [MAP_RATIO] = {ROUNDED(INT32, exact_ratio_32), ROUNDED(INT64, exact_ratio_64),
                   SAME(FLOAT64, ratio)},
    [MAP_FLOOR_QUOTIENT] = {ROUNDED(INT32, floor_quotient_32), ROUNDED(INT64, floor_quotient_64)},
    [MAP_SHARES] = {SAME(INT32, shares_32)},
    [MAP_RESIDUE] = {ROUNDED(INT32, residue_32), SAME(INT64, residue_64),
                     SAME(FLOAT64, residue_real)},
    [MAP_LEFTOVER] = {SAME(INT16, leftover_16), SAME(INT32, leftover_32), SAME(INT64, residue_64)},
    [MAP_MAXIMUM] = {REALS(SAME, maximum)},
    [MAP_MINIMUM] = {REALS(SAME, minimum)},
    [MAP_MAGNITUDE] = {REALS(SAME, magnitude),
                       ENTRY(COMPLEX, magnitude_complex, FLOAT64, COMPLEX, COMPLEX)},
    [MAP_SIGN] = {INTEGERS(SAME, sign), ENTRY(FLOAT64, sign_real, INT8, FLOAT64, FLOAT64)},
    [MAP_FLOOR] = {INTEGERS(ROUNDED, floor)},
    [MAP_CEILING] = {INTEGERS(ROUNDED, ceiling)},
    [MAP_BITWISE] = {INTEGERS(SAME, bitwise)},
    [MAP_LOGIC] = {SAME(BOOL, boolean), INTEGERS(SAME, logic)},
    [MAP_EQUAL] = {REALS(TEST, equal), CHARACTERS(equal)},
    [MAP_LESS] = {REALS(TEST, less), CHARACTERS(below)},
    [MAP_OUTSIDE] = {INTEGERS(TEST, outside), TEST(FLOAT64, outside_64)},
    [MAP_POWER] = {SAME(INT64, integer_power), SAME(FLOAT64, power_real)},
    [MAP_WHOLE_POWER] = {SAME(FLOAT64, whole_power)},
    [MAP_ROOT] = {SAME(FLOAT64, root)},
    [MAP_ELEMENTARY] = {SAME(FLOAT64, elementary)},
    [MAP_LOGARITHM] = {SAME(FLOAT64, logarithm)},
    [MAP_CONJUGATE] = {SAME(COMPLEX, conjugate)},
    [MAP_PART] = {ENTRY(COMPLEX, part, FLOAT64, COMPLEX, COMPLEX)},
}};
/* clang-format on */
