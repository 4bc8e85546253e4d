/* bit_fold.c: reductions and scans of bits by any Boolean function, in linear time.
 *
 * For = and ≠ only the parity matters. For every other function one value of the left argument is
 * decisive: its first occurrence settles the result, up to a negation for each bit before it. */
#include "kernel/bit_fold.h"

#include "kernel/bits.h"
#include "kernel/convert.h"
#include "kernel/fold_lanes.h"

#define ODD_BITS 0xAAAAAAAAAAAAAAAA
#define CONVERT KERNEL_TABLE(convert_kernels)

enum {
    WORDS = SIMD_BYTES / 8,
    DECIDED_ROW = 512, /* A longer row is quicker to search for its decisive bit. */
};

/* How a function folds. In ∧/ the decisive bit is 0, and its verdict is 0. In ⍲/ the verdict is 1,
 * and each 1 that comes before the first 0 negates it. */
typedef struct {
    bool by_parity;
    bool decisive, verdict;
    uint64_t negated; /* The positions that come after an odd number of negations. */
} Rule;

/* A truth table's low two bits are the map that a left 0 picks; its high two are a left 1's. */
static inline Rule rule_of(int truth)
{
    if (truth == TRUTH_EQUAL || truth == TRUTH_UNEQUAL)
        return (Rule){true, .negated = truth == TRUTH_EQUAL ? ODD_BITS : 0};
    bool decisive = truth >> 2 == MAP_ZERO || truth >> 2 == MAP_ONE;
    bool negates = (truth >> 2 * !decisive & 3) == MAP_NOT;
    bool verdict = truth >> 2 * decisive & 1;
    return (Rule){false, decisive, verdict, negates ? ODD_BITS : 0};
}

/* How many of n bits the next word takes. */
static inline size_t word_part(size_t n)
{
    return n < 64 ? n : 64;
}

/* At least 57 bits from position `at`. It reads eight bytes from the one that holds that bit. */
static inline uint64_t word_from(const void *b, size_t at)
{
    uint64_t word;
    memcpy(&word, (const char *)b + at / 8, sizeof word);
    return word >> at % 8;
}

static inline size_t ones_in(const uint64_t *b, size_t at, size_t n)
{
    return n > 64 ? CONVERT.count_ones(b, at, n)
                  : (size_t)__builtin_popcountll(bits_load(b, at, n));
}

/* How many of n > 0 bits come before the first that equals `bit`. */
static inline size_t find_bit(const uint64_t *b, size_t at, size_t n, bool bit)
{
    uint64_t flip = (uint64_t)bit - 1;
    uint64_t hits = (bits_load(b, at, word_part(n)) ^ flip) & low_bits(word_part(n));
    size_t word = at / 64 + 1;
    size_t end = bit_words(at + n);

    if (hits || n <= 64)
        return hits ? (size_t)__builtin_ctzll(hits) : n;
    while (word + WORDS <= end && !simd_any(*(const SimdBits *)(b + word) ^ flip))
        word += WORDS;
    while (word < end && b[word] == flip)
        word++;
    size_t found = word < end ? word * 64 + __builtin_ctzll(b[word] ^ flip) - at : n;
    return found < n ? found : n;
}

/* MAP_ONE or MAP_ZERO: the bit in both of a map's places. */
static inline BitMap map_constant(bool bit)
{
    return (BitMap)(3 * bit);
}

/* Both of a map's values are flipped without a branch, which could not be predicted. */
static inline BitMap map_negated_if(bool negates, BitMap map)
{
    return (BitMap)(map ^ map_constant(negates));
}

/* What n > 0 bits from position `at` do to the bit that follows them. */
static inline BitMap map_by_rule(Rule rule, const uint64_t *b, size_t at, size_t n)
{
    if (rule.by_parity)
        return (ones_in(b, at, n) ^ rule.negated >> n % 2) & 1 ? MAP_NOT : MAP_SAME;
    size_t before = find_bit(b, at, n, rule.decisive);
    BitMap map = before < n ? map_constant(rule.verdict) : MAP_SAME;
    return map_negated_if(rule.negated >> before % 2 & 1, map);
}

static BitMap map_of_run(int truth, const uint64_t *b, size_t at, size_t n)
{
    return n ? map_by_rule(rule_of(truth), b, at, n) : MAP_SAME;
}

/* The bits of `ones` where the mask is 1, and of `zeros` elsewhere. */
static inline uint64_t select_bits(uint64_t mask, uint64_t ones, uint64_t zeros)
{
    return zeros ^ (mask & (ones ^ zeros));
}

/* Goes down 64 columns at a time, keeping for each the map that the rows so far make. */
SPECIALISED void fold_columns(int truth, uint64_t *z, const uint64_t *b, Lines lines, bool scanning)
{
    uint64_t table[4];

    for (int k = 0; k < 4; k++)
        table[k] = -(uint64_t)(truth >> k & 1);
    for (size_t i = 0; i < lines.outer; i++)
        for (size_t j = 0; j < lines.inner; j += 64) {
            size_t n = word_part(lines.inner - j);
            size_t at = i * lines.length * lines.inner + j;
            uint64_t of_zero = 0, of_one = UINT64_MAX, result = 0;
            for (size_t k = 0; k < lines.length; k++, at += lines.inner) {
                uint64_t x = bits_load(b, at, n);
                uint64_t differs = of_zero ^ of_one;
                result = of_zero ^ (x & differs);
                if (scanning)
                    bits_store(z, at, result, n);
                else if (!(differs & low_bits(n)))
                    break;
                of_one = of_zero ^ (differs & select_bits(x, table[3], table[1]));
                of_zero ^= differs & select_bits(x, table[2], table[0]);
            }
            if (!scanning)
                bits_store(z, i * lines.inner + j, result, n);
        }
}

/* z←z f b on n words, for a symmetric f. */
static void combine_words(int truth, uint64_t *restrict z, const uint64_t *b, size_t n)
{
    for (size_t i = 0; truth == TRUTH_AND && i < n; i++)
        z[i] &= b[i];
    for (size_t i = 0; truth == TRUTH_OR && i < n; i++)
        z[i] |= b[i];
    for (size_t i = 0; truth == TRUTH_UNEQUAL && i < n; i++)
        z[i] ^= b[i];
    for (size_t i = 0; truth == TRUTH_EQUAL && i < n; i++)
        z[i] ^= ~b[i];
}

/* Whether no later row can change any of n results. */
static bool are_decided(int truth, const uint64_t *results, size_t n)
{
    Rule rule = rule_of(truth);
    return !rule.by_parity && find_bit(results, 0, n, !rule.verdict) == n;
}

/* The same as fold_columns for a symmetric f, whose results so far are all that need be kept. So
 * a wide strip of columns goes down at a time. */
static void fold_wide_columns(int truth, uint64_t *z, const uint64_t *b, Lines lines, bool scanning)
{
    enum { STRIP = 64 * 512 };
    _Alignas(64) uint64_t results[STRIP / 64] = {0};
    _Alignas(64) uint64_t aligned[STRIP / 64] = {0};

    for (size_t i = 0; i < lines.outer; i++) {
        for (size_t j = 0; j < lines.inner; j += STRIP) {
            size_t n = lines.inner - j < STRIP ? lines.inner - j : STRIP;
            size_t at = i * lines.length * lines.inner + j;
            for (size_t k = 0; k < lines.length; k++, at += lines.inner) {
                if (k == 0 || at % 64)
                    CONVERT.copy_bits(k ? aligned : results, 0, b, at, n);
                if (k)
                    combine_words(truth, results, at % 64 ? aligned : b + at / 64, bit_words(n));
                if (scanning)
                    CONVERT.copy_bits(z, at, results, 0, n);
                if (k % 8 < 7 || !are_decided(truth, results, n))
                    continue;
                if (scanning && n == lines.inner)
                    CONVERT.fill_bits(z, at, truth == TRUTH_OR, (lines.length - k) * n);
                if (!scanning || n == lines.inner)
                    break;
            }
            if (!scanning)
                CONVERT.copy_bits(z, i * lines.inner + j, results, 0, n);
        }
    }
}

/* The scan of one plane for a symmetric f, where a row is a word or a few. Each word of results
 * comes from the items there and the results one row back, wherever the rows start. */
static void scan_plane_by_words(int truth, uint64_t *z, const uint64_t *b, Lines lines)
{
    const size_t width = lines.inner;
    const uint64_t flip = truth == TRUTH_EQUAL ? UINT64_MAX : 0;

    memcpy(z, b, bit_words(width) * sizeof *z);
    for (size_t i = width / 64; i < bit_words(lines.length * width); i++) {
        bool is_first = i == width / 64; /* It may begin with the end of the first row. */
        uint64_t above = is_first ? z[0] << width % 64 : bits_load(z, 64 * i - width, 64);
        uint64_t results = b[i] ^ above ^ flip;
        if (truth == TRUTH_AND || truth == TRUTH_OR)
            results = truth == TRUTH_AND ? b[i] & above : b[i] | above;
        z[i] = is_first ? select_bits(UINT64_MAX << width % 64, results, b[i]) : results;
    }
}

static inline bool has_wide_columns(int truth, Lines lines)
{
    return lines.inner >= 4 * 64 && truth_is_symmetric(truth);
}

/* ≠\ of a word, from its low bit. That is its product, without carries, with a word of ones. */
static inline uint64_t running_parity(uint64_t x)
{
#ifdef NATIVE
    return _mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128(x), _mm_set1_epi8(-1), 0));
#else
    for (int shift = 1; shift < 64; shift *= 2)
        x ^= x << shift;
    return x;
#endif
}

#include "kernel/bit_rows.inc"

static void reduce(int truth, uint64_t *z, const uint64_t *b, Lines lines)
{
    Rule rule = rule_of(truth);
    size_t last = lines.length - 1;

    /* Every 64 rows start on a word of both arrays, so the rest can be reduced from there. */
    size_t done = lines.inner == 1 ? reduce_by_carry(truth, z, b, lines) / 64 : 0;

    z += done;
    b += done * lines.length;
    lines.outer -= done * 64;
    if (has_wide_columns(truth, lines))
        fold_wide_columns(truth, z, b, lines, false);
    else if (lines.inner > 1)
        fold_columns(truth, z, b, lines, false);
    else if (has_decided_rows(rule, lines))
        fold_decided_rows(rule, z, b, lines, false);
    else if (has_short_rows(rule, lines))
        fold_short_rows(rule, z, b, lines, false);
    else
        for (uint64_t i = 0, word = 0; i < lines.outer; i++) {
            size_t at = i * lines.length;
            uint64_t bit = map_by_rule(rule, b, at, last) >> bit_get(b, at + last) & 1;
            word = (i % 64 ? word : 0) | bit << i % 64;
            z[i / 64] = word;
        }
}

/* Scans n whole words. The carry, in and out, is the parity so far in every bit. */
static uint64_t parity_of_words(uint64_t *z, const uint64_t *b, size_t n, uint64_t carry,
                                uint64_t negated)
{
    size_t i = 0;
#ifdef SIMD_VBMI
    /* One affine map scans each byte; the bytes' own parities are then scanned as a word. */
    const __m512i triangle = _mm512_set1_epi64(0x0103070F1F3F7FFF);
    for (; i + WORDS <= n; i += WORDS) {
        __m512i x = _mm512_gf2p8affine_epi64_epi8(_mm512_loadu_si512(b + i), triangle, 0);
        uint64_t bytes = running_parity(_mm512_movepi8_mask(x));
        *(SimdBits *)(z + i) = (SimdBits)(x ^ _mm512_movm_epi8(bytes << 1 ^ carry)) ^ negated;
        carry ^= -(bytes >> 63);
    }
#elif defined(SIMD_AVX512)
    /* Multiplying would scan one word at a time; shifts scan eight. */
    for (; i + WORDS <= n; i += WORDS) {
        SimdBits x = *(const SimdBits *)(b + i);
        for (int shift = 1; shift < 64; shift *= 2)
            x ^= x << shift;
        uint64_t words = running_parity(_mm512_movepi64_mask((__m512i)x));
        *(SimdBits *)(z + i) = x ^ (SimdBits)_mm512_movm_epi64(words << 1 ^ carry) ^ negated;
        carry ^= -(words >> 63);
    }
#elif defined(SIMD_AVX2)
    /* The high half of the product holds the parity of the bits after each, so with the low half it
     * makes that of the whole word. Thus the carry never leaves the vector registers. */
    const __m128i ones = _mm_set1_epi8(-1);
    __m128i flips = _mm_cvtsi64_si128((int64_t)(carry ^ negated));
#pragma GCC unroll 4
    for (; i < n; i++) {
        __m128i product = _mm_clmulepi64_si128(_mm_loadl_epi64((const void *)(b + i)), ones, 0);
        __m128i scanned = product ^ flips;
        _mm_storel_epi64((void *)(z + i), scanned);
        flips = scanned ^ _mm_unpackhi_epi64(product, product);
    }
    carry = (uint64_t)_mm_cvtsi128_si64(flips) ^ negated;
#endif
    for (; i < n; i++) {
        uint64_t x = running_parity(b[i]);
        z[i] = x ^ carry ^ negated;
        carry ^= -(x >> 63);
    }
    return carry;
}

/* Scans one row for = or ≠: by whole words where it is aligned, and by parts of one at its ends. */
static inline void scan_parity(Rule rule, uint64_t *z, const uint64_t *b, size_t at, size_t n)
{
    uint64_t carry = 0;

    for (size_t i = 0, part; i < n; i += part) {
        uint64_t negated = rule.negated >> i % 2;
        size_t word = (at + i) / 64;
        if ((at + i) % 64 == 0 && n - i >= 64) {
            part = (n - i) / 64 * 64;
            carry = parity_of_words(z + word, b + word, part / 64, carry, negated);
            continue;
        }
        part = n - i > 64 ? -(at + i) % 64 : n - i;
        uint64_t x = running_parity(bits_load(b, at + i, part));
        bits_store(z, at + i, x ^ carry ^ negated, part);
        carry ^= -(x >> 63);
    }
}

/* Scans one row for any other function. Up to the first decisive bit the results are the items, but
 * for negations; after it they are all the verdict. */
static inline void scan_decided(Rule rule, uint64_t *z, const uint64_t *b, size_t at, size_t n)
{
    size_t before = find_bit(b, at, n, rule.decisive);
    bool verdict = rule.verdict ^ (rule.negated >> before % 2 & 1);
    size_t i = 0;

    if (before >= 256 && !rule.negated) {
        i = before / 64 * 64;
        CONVERT.fill_bits(z, at, !rule.decisive, i);
    }
    for (; i < n && i <= before; i += 64) {
        uint64_t open = before - i < 64 ? low_bits(before - i + 1) : UINT64_MAX;
        uint64_t x = bits_load(b, at + i, word_part(n - i)) ^ rule.negated;
        bits_store(z, at + i, select_bits(open, x, -(uint64_t)verdict), word_part(n - i));
    }
    if (i < n)
        CONVERT.fill_bits(z, at + i, verdict, n - i);
}

static void scan(int truth, uint64_t *z, const uint64_t *b, Lines lines)
{
    Rule rule = rule_of(truth);

    if (lines.outer == 1 && lines.inner >= 64 && lines.inner < 16 * 64 && truth_is_symmetric(truth))
        scan_plane_by_words(truth, z, b, lines);
    else if (has_wide_columns(truth, lines))
        fold_wide_columns(truth, z, b, lines, true);
    else if (lines.inner > 1)
        fold_columns(truth, z, b, lines, true);
    else if (rule.by_parity && lines.length <= 64 && lines.outer >= 128)
        scan_narrow_parities(rule, z, b, lines);
    else if (has_decided_rows(rule, lines) && lines.length <= 64)
        scan_narrow_rows(rule, z, b, lines);
    else if (has_decided_rows(rule, lines))
        fold_decided_rows(rule, z, b, lines, true);
    else if (has_short_rows(rule, lines))
        fold_short_rows(rule, z, b, lines, true);
    else if (rule.by_parity)
        for (size_t i = 0; i < lines.outer; i++)
            scan_parity(rule, z, b, i * lines.length, lines.length);
    else
        for (size_t i = 0; i < lines.outer; i++)
            scan_decided(rule, z, b, i * lines.length, lines.length);
}

#include "kernel/bit_count.inc"

const BitFoldKernels KERNEL_TABLE(bit_fold_kernels) = {map_of_run, reduce, scan, count,
                                                       count_short};
