/* map_loop.h: the loops that carry an operation on one register over whole runs of items.
 *
 * A repeated argument is read from copies of it with a stride of zero, so one loop serves a scalar
 * on either side. The last, partial register goes through the same operation as the others. */
#pragma once

#include "kernel/bits.h"
#include "kernel/map.h"
#include "kernel/map_lanes.h"

#define MAYBE_UNUSED __attribute__((unused))

/* A fault is a lane that an operation cannot do. It sets the top bit of that lane of *faults. */
#define OPERATION(name)                                                                        \
    LANES_INLINE Lanes name(MAYBE_UNUSED Lanes a, Lanes b, MAYBE_UNUSED const MapTerms *terms, \
                            MAYBE_UNUSED Lanes *faults)
typedef Lanes Operation(Lanes a, Lanes b, const MapTerms *terms, Lanes *faults);

/* A relation gives the lanes where it holds. */
#define RELATION(name) \
    LANES_INLINE Truths name(MAYBE_UNUSED Lanes a, Lanes b, MAYBE_UNUSED const MapTerms *terms)
typedef Truths Relation(Lanes a, Lanes b, const MapTerms *terms);

#define MAP_ARGUMENTS z, a, b, n, repeated, terms

/* The same for what is left after `done` items of `bytes`. */
#define MAP_ARGUMENTS_AFTER(done, bytes)                                                        \
    (char *)z + (done) * (bytes),                                                               \
        (const char *)a + (repeated & A_REPEATED ? 0 : (done) * (bytes)),                       \
        (const char *)b + (repeated & B_REPEATED ? 0 : (done) * (bytes)), n - (done), repeated, \
        terms

/* A source whose loops seldom get a short run defines this as false, for less code. */
#ifndef SHORT_RUNS_ARE_COMMON
#define SHORT_RUNS_ARE_COMMON (SIMD_BYTES > 16)
#endif

enum {
    GROUP = 4,             /* Registers that share one test for faults. */
    SHORT_REGISTERS = 32,  /* A longer run repays the setting up of groups. */
    CAUTIOUS_TURNS = 32,   /* Registers that are done singly after a false alarm. */
    PREFETCH_AHEAD = 2048, /* Bytes. */
    CACHE_LINE = 64,
};

/* Sets the top bit of each lane whose magnitude is not below the limit, or that is not a number.
 * As integers, magnitudes are in order; the sum carries into the sign from the limit up. */
LANES_INLINE Lanes reals_reaching(Reals b, double limit)
{
    Lanes gap = ((uint64_t)1 << 63) - (Lanes)reals_repeat(limit);
    return ((Lanes)b + gap) ^ (Lanes)b;
}

/* What faults start as. In lanes of 8 bytes it is a float just below the square of
 * MAP_SAFE_INTEGER, so that subtracting the squares of results sets the sign if any is that large.
 */
LANES_INLINE Lanes no_faults(size_t lane_bytes)
{
    return lane_bytes == sizeof(double)
               ? (Lanes)reals_repeat(0.999 * MAP_SAFE_INTEGER * MAP_SAFE_INTEGER)
               : (Lanes){0};
}

/* That test, which takes one instruction. It raises a false alarm for several results that are
 * nearly as large, and may miss one that is not a number. Nothing else may change these faults. */
LANES_INLINE void fault_if_large(Reals z, Lanes *faults)
{
#ifdef INTRINSIC
    *faults = (Lanes)INTRINSIC(fnmadd_pd)(z, z, (Reals)*faults);
#else
    *faults = (Lanes)((Reals)*faults - z * z);
#endif
}

LANES_INLINE Lanes reals_whole(Reals b)
{
    return (Lanes)(b == REALS_FLOOR(b));
}

/* The lanes in which both floats stand for integers. */
LANES_INLINE Lanes stand_for_integers(Reals a, Reals b, const MapTerms *terms)
{
    Lanes too_large = reals_reaching(a, terms->a_is_wide ? INFINITY : MAP_SAFE_INTEGER) |
                      reals_reaching(b, terms->b_is_wide ? INFINITY : MAP_SAFE_INTEGER);
    return reals_whole(a) & reals_whole(b) & ~too_large;
}

/* Faults the float results that are not finite, and those that are really integers too large to be
 * kept beside floats. */
LANES_INLINE Lanes checked_whole(Reals z, Reals a, Reals b, const MapTerms *terms, Lanes *faults)
{
    /* Past INT64 the definition gives a float too: the same one, if the arguments were exact. */
    double end = terms->a_is_wide || terms->b_is_wide ? INFINITY : 0x1.01p63;
    Lanes is_large = reals_reaching(z, MAP_SAFE_INTEGER) & ~reals_reaching(z, end);

    *faults |= reals_reaching(z, INFINITY) | (is_large & stand_for_integers(a, b, terms));
    return (Lanes)z;
}

/* Faults the float results that reach the limit, which is usually infinity. */
LANES_INLINE Lanes checked(Reals z, const MapTerms *terms, Lanes *faults)
{
    *faults |= reals_reaching(z, terms->limit);
    return (Lanes)z;
}

/* Asks for the lines that a loop will reach soon. That only helps with arrays too large for the
 * second-level cache, and most of all with the result, whose lines the CPU is slow to ask for. */
LANES_INLINE void prefetch_ahead(const void *items, size_t bytes)
{
    for (size_t line = 0; line < bytes; line += CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)items + PREFETCH_AHEAD + line));
}

/* Where the registers of one argument come from. */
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

/* Stores the results of one register of arguments. They are at its start if they are narrower. */
LANES_INLINE void store_results(char *z, Lanes results, size_t z_bytes, size_t bytes)
{
    if (z_bytes == bytes)
        *(Lanes *)z = results;
    else
        memcpy(z, &(Lanes[]){results}, SIMD_BYTES / bytes * z_bytes);
}

/* A complex number takes two lanes of floats. */
LANES_INLINE size_t lane_bytes(size_t bytes)
{
    return bytes == sizeof(Complex) ? sizeof(double) : bytes;
}

/* Does whole groups of registers until one has a fault, and returns how many items that was. */
LANES_INLINE size_t map_groups(Operation *operation, size_t z_bytes, size_t bytes, char *z,
                               Source *a, Source *b, size_t n, const MapTerms *terms)
{
    const size_t step = SIMD_BYTES / bytes;
    size_t i = 0;

    for (; i + GROUP * step <= n; i += GROUP * step) {
        Lanes results[GROUP];
        Lanes faults = no_faults(lane_bytes(bytes));
        if (terms->prefetches) {
            prefetch_ahead(a->next, sizeof results);
            prefetch_ahead(b->next, sizeof results);
            prefetch_ahead(z + i * z_bytes, GROUP * step * z_bytes);
        }
#pragma GCC unroll 4
        for (size_t k = 0; k < GROUP; k++)
            results[k] = operation(*(const Lanes *)(a->next + k * a->stride),
                                   *(const Lanes *)(b->next + k * b->stride), terms, &faults);
        if (__builtin_expect(lanes_signs(faults, lane_bytes(bytes)) != 0, 0))
            break;
#pragma GCC unroll 4
        for (size_t k = 0; k < GROUP; k++)
            store_results(z + (i + k * step) * z_bytes, results[k], z_bytes, bytes);
        a->next += GROUP * a->stride;
        b->next += GROUP * b->stride;
    }
    return i;
}

/* A MapLoop for arguments with items of `bytes`, and results of `z_bytes`, which is no more.
 * `quick` runs first, on groups, and may raise a false alarm; `exact` then takes over for a while.
 * An operation that waits on division or a library gains nothing from groups, and has none. */
LANES_INLINE size_t map(Operation *quick, Operation *exact, size_t z_bytes, size_t bytes,
                        MAP_PARAMETERS)
{
    const size_t step = SIMD_BYTES / bytes;
    const MapTerms held = *terms; /* No store can change a copy, so it stays in registers. */
    _Alignas(SIMD_BYTES) Lanes copies[2];
    Source x = source_of(a, repeated & A_REPEATED, bytes, &copies[0]);
    Source y = source_of(b, repeated & B_REPEATED, bytes, &copies[1]);

#pragma GCC unroll 1
    for (size_t i = 0, turn = 0; i < n; i += step, turn++) {
        if (quick && turn % CAUTIOUS_TURNS == 0 && n - i >= GROUP * step) {
            i += map_groups(quick, z_bytes, bytes, (char *)z + i * z_bytes, &x, &y, n - i, &held);
            if (i == n)
                break;
        }
        size_t rest = n - i;
        char *out = (char *)z + i * z_bytes;
        Lanes faults = {0};
        if (!quick && held.prefetches) {
            prefetch_ahead(x.next, 1);
            prefetch_ahead(y.next, 1);
            prefetch_ahead(out, 1);
        }
        Lanes results =
            exact(source_take(&x, rest * bytes), source_take(&y, rest * bytes), &held, &faults);
        LaneMask faulty = lanes_signs(faults, lane_bytes(bytes));
        if (faulty || rest < step) {
            size_t sound = faulty ? __builtin_ctzll(faulty) * lane_bytes(bytes) / bytes : rest;
            sound = sound < rest ? sound : rest;
            lanes_store_part(out, results, sound * z_bytes);
            return i + sound;
        }
        store_results(out, results, z_bytes, bytes);
    }
    return n;
}

/* The one register of an argument that has no more than that. */
LANES_INLINE Lanes only_register(const void *items, bool repeated, size_t bytes, size_t n)
{
    return repeated ? lanes_repeat(items, bytes) : lanes_load_part(items, n * bytes);
}

/* Does the n items that fit one register, unless one has a fault. Returns how many it did. */
LANES_INLINE size_t map_one(Operation *operation, size_t z_bytes, size_t bytes, MAP_PARAMETERS)
{
    Lanes faults = no_faults(lane_bytes(bytes));
    Lanes results = operation(only_register(a, repeated & A_REPEATED, bytes, n),
                              only_register(b, repeated & B_REPEATED, bytes, n), terms, &faults);

    if (lanes_signs(faults, lane_bytes(bytes)) & low_bits(n * bytes / lane_bytes(bytes)))
        return 0;
    lanes_store_part(z, results, n * z_bytes);
    return n;
}

/* Does a run of a few registers, with little to set up, and returns how many items came before a
 * register with a fault. The last register overlaps the one before it, so that none is partial. It
 * is worked out first, since z may be an argument. */
LANES_INLINE size_t map_few(Operation *operation, size_t z_bytes, size_t bytes, MAP_PARAMETERS)
{
    const size_t step = SIMD_BYTES / bytes;
    const size_t last = n - step;
    Lanes copies[2];
    Source x = source_of(a, repeated & A_REPEATED, bytes, &copies[0]);
    Source y = source_of(b, repeated & B_REPEATED, bytes, &copies[1]);
    Lanes faults = no_faults(lane_bytes(bytes));
    Lanes ending = operation(*(const Lanes *)(x.next + last * (x.stride / step)),
                             *(const Lanes *)(y.next + last * (y.stride / step)), terms, &faults);

#pragma GCC unroll 1
    for (size_t i = 0; i < last; i += step) {
        Lanes results =
            operation(source_take(&x, SIMD_BYTES), source_take(&y, SIMD_BYTES), terms, &faults);
        if (__builtin_expect(lanes_signs(faults, lane_bytes(bytes)) != 0, 0))
            return i;
        store_results((char *)z + i * z_bytes, results, z_bytes, bytes);
    }
    store_results((char *)z + last * z_bytes, ending, z_bytes, bytes);
    return n;
}

/* Does as much of a short run as `operation` can, and leaves the rest to `any_loop`. */
LANES_INLINE size_t map_short(Operation *operation, MapLoop *any_loop, size_t z_bytes, size_t bytes,
                              MAP_PARAMETERS)
{
    const size_t step = SIMD_BYTES / bytes;

    if (!SHORT_RUNS_ARE_COMMON || n == 0 || n > SHORT_REGISTERS * step)
        return any_loop(MAP_ARGUMENTS);
    size_t done = n <= step ? map_one(operation, z_bytes, bytes, MAP_ARGUMENTS)
                            : map_few(operation, z_bytes, bytes, MAP_ARGUMENTS);
    if (__builtin_expect(done == n, 1))
        return n;
    const char *x = (const char *)a + (repeated & A_REPEATED ? 0 : done * bytes);
    const char *y = (const char *)b + (repeated & B_REPEATED ? 0 : done * bytes);
    return done + any_loop((char *)z + done * z_bytes, x, y, n - done, repeated, terms);
}

#ifdef SIMD_AVX512
/* The bits of `bytes` registers' comparisons, joined without leaving the mask registers. */
#define WORD_OF_TRUTHS(next, bytes, word)        \
    if (bytes == 1)                              \
        word = next;                             \
    else if (bytes == 2)                         \
        word = TWO_MASKS(d, next);               \
    else if (bytes == 4)                         \
        word = TWO_MASKS(d, TWO_MASKS(w, next)); \
    else                                         \
        word = TWO_MASKS(d, TWO_MASKS(w, TWO_MASKS(b, next)))
#endif

/* Compares whole words' worth of items. `repeated` is a constant, so that a repeated side stays in
 * a register. */
LANES_INLINE void compare_words(Relation *relation, size_t bytes, MAP_PARAMETERS)
{
    const bool a_is_item = repeated & A_REPEATED;
    const bool b_is_item = repeated & B_REPEATED;
    const Lanes item = repeated ? lanes_repeat(a_is_item ? a : b, bytes) : (Lanes){0};
    const Lanes *x = a;
    const Lanes *y = b;

#define NEXT relation(a_is_item ? item : *x++, b_is_item ? item : *y++, terms)
    for (size_t i = 0; i < n / 64; i++) {
        uint64_t word = 0;
        if (terms->prefetches && !a_is_item)
            prefetch_ahead(x, 64 * bytes);
        if (terms->prefetches && !b_is_item)
            prefetch_ahead(y, 64 * bytes);
#ifdef SIMD_AVX512
        WORD_OF_TRUTHS(NEXT, bytes, word);
#else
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
}

/* Compares a register at a time, for fewer items than make a word, or for two repeated ones. */
LANES_INLINE size_t compare_few(Relation *relation, size_t bytes, MAP_PARAMETERS)
{
    _Alignas(SIMD_BYTES) Lanes copies[2];
    Source x = source_of(a, repeated & A_REPEATED, bytes, &copies[0]);
    Source y = source_of(b, repeated & B_REPEATED, bytes, &copies[1]);

    for (size_t i = 0, part; i < n; i += part) {
        uint64_t word = 0;
        part = n - i < 64 ? n - i : 64;
#pragma GCC unroll 1
        for (size_t k = 0; k < part; k += SIMD_BYTES / bytes) {
            size_t size = (part - k) * bytes;
            word |= mask_of(relation(source_take(&x, size), source_take(&y, size), terms), bytes)
                    << k;
        }
        bits_store(z, i, word ^ -(uint64_t)terms->variant, part);
    }
    return n;
}

/* A MapLoop whose results are bits. */
LANES_INLINE size_t compare(Relation *relation, size_t bytes, MAP_PARAMETERS)
{
    const MapTerms held = *terms;

    if (n < 64 || repeated == (A_REPEATED | B_REPEATED))
        return compare_few(relation, bytes, z, a, b, n, repeated, &held);

    /* The first turn makes the whole words. Any other items are the end of a word that overlaps. */
    const size_t spare = n % 64;
    uint64_t last = 0;
#pragma GCC unroll 1
    for (int turn = 0; turn <= (spare > 0); turn++) {
        size_t skipped = turn ? (n - 64) * bytes : 0;
        size_t count = turn ? 64 : n;
        void *out = turn ? &last : z;
        const char *x = (const char *)a + (repeated & A_REPEATED ? 0 : skipped);
        const char *y = (const char *)b + (repeated & B_REPEATED ? 0 : skipped);
        if (!repeated)
            compare_words(relation, bytes, out, x, y, count, 0, &held);
        else if (repeated == A_REPEATED)
            compare_words(relation, bytes, out, x, y, count, A_REPEATED, &held);
        else
            compare_words(relation, bytes, out, x, y, count, B_REPEATED, &held);
    }
    if (spare)
        bits_store(z, n - spare, last >> (64 - spare), spare);
    return n;
}

/* The same for no more items than fit one register. */
LANES_INLINE size_t compare_one(Relation *relation, size_t bytes, MAP_PARAMETERS)
{
    Truths truths = relation(only_register(a, repeated & A_REPEATED, bytes, n),
                             only_register(b, repeated & B_REPEATED, bytes, n), terms);
    bits_store(z, 0, mask_of(truths, bytes) ^ -(uint64_t)terms->variant, n);
    return n;
}

/* Each of these defines name_loop. */
#define LOOPS(name, quick, first, z_bytes, bytes)                                         \
    __attribute__((noinline)) static size_t PASTE(name, _, any_loop)(MAP_PARAMETERS)      \
    {                                                                                     \
        return map(quick, name, z_bytes, bytes, MAP_ARGUMENTS);                           \
    }                                                                                     \
    static size_t PASTE(name, _, loop)(MAP_PARAMETERS)                                    \
    {                                                                                     \
        return map_short(first, PASTE(name, _, any_loop), z_bytes, bytes, MAP_ARGUMENTS); \
    }
#define SCREENED_LOOP(name, quick, z_bytes, bytes) LOOPS(name, quick, quick, z_bytes, bytes)
#define MAP_LOOP(name, z_bytes, bytes) LOOPS(name, name, name, z_bytes, bytes)
#define LONG_LOOP(name, z_bytes, bytes) LOOPS(name, NULL, name, z_bytes, bytes)
#define COMPARE_LOOP(name, bytes)                                                    \
    __attribute__((noinline)) static size_t PASTE(name, _, any_loop)(MAP_PARAMETERS) \
    {                                                                                \
        return compare(name, bytes, MAP_ARGUMENTS);                                  \
    }                                                                                \
    static size_t PASTE(name, _, loop)(MAP_PARAMETERS)                               \
    {                                                                                \
        if (n - 1 >= SIMD_BYTES / (bytes))                                           \
            return PASTE(name, _, any_loop)(MAP_ARGUMENTS);                          \
        return compare_one(name, bytes, MAP_ARGUMENTS);                              \
    }

/* The same from an expression in the floats x and y. LOOP is MAP_LOOP or LONG_LOOP. */
#define REAL_LOOP(LOOP, name, expression)          \
    OPERATION(name)                                \
    {                                              \
        MAYBE_UNUSED Reals x = (Reals)a;           \
        Reals y = (Reals)b;                        \
        return checked(expression, terms, faults); \
    }                                              \
    LOOP(name, 8, 8)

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

/* Integers below 2*51 pass to and from floats by way of this number: added to it, a whole float
 * leaves the integer in its low bits. */
#define INTEGER_BIAS reals_repeat(0x1.8p52)

LANES_INLINE Reals reals_of_small(Lanes integers)
{
    return (Reals)(integers + (Lanes)INTEGER_BIAS) - INTEGER_BIAS;
}

LANES_INLINE Lanes small_of_reals(Reals wholes)
{
    return (Lanes)(wholes + INTEGER_BIAS) - (Lanes)INTEGER_BIAS;
}

/* Sets the top bit of each lane that is not within 2*50 of zero. */
LANES_INLINE Lanes integers_not_small(Lanes b)
{
    return -((b + ((uint64_t)1 << 50)) >> 51);
}

/* A complex number takes two lanes, with its real part first. */
#define IMAGINARY_LANES lanes_repeat((const uint64_t[]){0, UINT64_MAX}, sizeof(Complex))

LANES_INLINE Reals conjugated(Reals b)
{
    return (Reals)((Lanes)b ^ (IMAGINARY_LANES & (uint64_t)INT64_MIN));
}

LANES_INLINE Reals complex_product(Reals a, Reals b)
{
    return REALS_EVEN_TWICE(a) * b - conjugated(REALS_ODD_TWICE(a) * REALS_SWAP_PAIRS(b));
}

/* Entries in a row of the table of maps. */
#define ENTRY(level, name, z, a, b) [RPT_##level] = {name##_loop, RPT_##z, RPT_##a, RPT_##b}
#define SAME(type, name) ENTRY(type, name, type, type, type)
