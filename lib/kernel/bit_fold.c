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

/* mask/x: the bits of x that the mask picks, moved together at the low end. */
static inline uint64_t extract_bits(uint64_t x, uint64_t mask)
{
#ifdef NATIVE
    return _pext_u64(x, mask);
#else
    uint64_t z = 0;
    for (int i = 0; mask; mask &= mask - 1, i++)
        z |= (x >> __builtin_ctzll(mask) & 1) << i;
    return z;
#endif
}

/* Scans all the rows that fit a word at once; a reduction keeps the last bit of each. It serves
 * every rule but those that both decide and negate. */
SPECIALISED void fold_short_rows(Rule rule, uint64_t *z, const uint64_t *b, Lines lines,
                                 bool scanning)
{
    size_t rows = 64 / lines.length;
    size_t width = rows * lines.length;
    size_t count = lines.outer * lines.length;
    uint64_t row = low_bits(lines.length);
    uint64_t starts = low_bits(width) / row; /* A 1 at the first bit of each row. */
    uint64_t ends = starts << (lines.length - 1);
    uint64_t negated = (rule.negated & row) * starts;
    uint64_t pending = 0; /* The word of z that is being filled. */
    size_t made = 0;

    for (size_t at = 0; at < count; at += width) {
        uint64_t x = bits_load(b, at, count - at < width ? count - at : width);
        if (rule.by_parity) {
            x = running_parity(x);
            x ^= (x << 1 & starts) * row ^ negated;
        } else { /* Subtracting 1 from a row changes it as far as its first decisive bit. */
            uint64_t hits = (x ^ ((uint64_t)rule.decisive - 1)) | ends;
            x = select_bits(hits ^ (hits - starts), x, -(uint64_t)rule.verdict);
        }
        x = scanning ? x & low_bits(width) : extract_bits(x, ends);
        size_t shift = made % 64;
        pending |= x << shift;
        z[made / 64] = pending;
        made += scanning ? width : rows;
        pending = made % 64 <= shift ? x >> 1 >> (63 - shift) : pending;
    }
    if (made / 64 < bit_words(scanning ? count : lines.outer))
        z[made / 64] = pending;
}

/* The same for a rule that only decides, on whole words, which rows may straddle. Subtracting 1
 * from a row changes it as far as its first decisive bit, and a borrow takes that into the next
 * word. The places where rows start repeat after `length` words at most. */
SPECIALISED void fold_decided_rows(Rule rule, uint64_t *z, const uint64_t *b, Lines lines,
                                   bool scanning)
{
    const size_t count = lines.outer * lines.length;
    const size_t words = bit_words(count);
    const size_t period = lines.length >> __builtin_ctzll(lines.length | 64);
    uint64_t starts[DECIDED_ROW + 1];
    uint64_t pending = 0;
    size_t made = 0;
    uint64_t borrow = 0;

    memset(starts, 0, (period + 1) * sizeof *starts);
    for (size_t at = 0; at <= 64 * period; at += lines.length)
        starts[at / 64] |= (uint64_t)1 << at % 64;
    for (size_t i = 0, phase = 0; i < words; i++, phase = phase + 1 == period ? 0 : phase + 1) {
        uint64_t ends = starts[phase] >> 1 | starts[phase + 1] << 63;
        uint64_t hits = (b[i] ^ ((uint64_t)rule.decisive - 1)) | ends;
        uint64_t taken = starts[phase] | borrow;
        uint64_t x = select_bits(hits ^ (hits - taken), b[i], -(uint64_t)rule.verdict);
        borrow = hits < taken;
        if (scanning) {
            z[i] = x;
        } else if (made < lines.outer) {
            size_t shift = made % 64;
            x = extract_bits(x, ends);
            pending |= x << shift;
            z[made / 64] = pending;
            made += __builtin_popcountll(ends);
            pending = select_bits(-(uint64_t)(made % 64 < shift), x >> 1 >> (63 - shift), pending);
        }
    }
    if (!scanning && made / 64 < bit_words(lines.outer))
        z[made / 64] = pending;
}

/* A word's decisive bits, and the last bit of each row, given where rows start in it and the next.
 */
static inline uint64_t hits_of(uint64_t decisive, const uint64_t *starts)
{
    return decisive | starts[0] >> 1 | starts[1] << 63;
}

/* The same scan for rows of up to 64 bits. Then a row starts in every word, so the borrow out of a
 * word does not depend on the borrow into it, and the compiler can do several words at once. */
static void scan_narrow_rows(Rule rule, uint64_t *restrict z, const uint64_t *b, Lines lines)
{
    enum { SPAN = 192 };
    const size_t words = bit_words(lines.outer * lines.length);
    const size_t period = lines.length >> __builtin_ctzll(lines.length);
    const size_t span = SPAN / period * period;
    const uint64_t flip = (uint64_t)rule.decisive - 1;
    const uint64_t verdict = -(uint64_t)rule.verdict;
    uint64_t starts[SPAN + 3] = {0};

    for (size_t at = 0; at < 64 * period; at += lines.length)
        starts[at / 64] |= (uint64_t)1 << at % 64;
    for (size_t k = period; k < span + 3 && k < words + 3; k++)
        starts[k] = starts[k - period];

    uint64_t first_hits = hits_of(b[0] ^ flip, starts);
    z[0] = select_bits(first_hits ^ (first_hits - starts[0]), b[0], verdict);
    for (size_t i = 1; i < words; i += span) {
        size_t n = words - i < span ? words - i : span;
        for (size_t k = 0; k < n; k++) {
            uint64_t before = hits_of(b[i + k - 1] ^ flip, starts + k);
            uint64_t borrow = (~before & (before - starts[k])) >> 63;
            uint64_t hits = hits_of(b[i + k] ^ flip, starts + k + 1);
            z[i + k] = select_bits(hits ^ (hits - (starts[k + 1] | borrow)), b[i + k], verdict);
        }
    }
}

static inline bool has_decided_rows(Rule rule, Lines lines)
{
    return lines.length > 1 && lines.length <= DECIDED_ROW && lines.outer >= 128 &&
           !rule.by_parity && !rule.negated;
}

static inline bool has_short_rows(Rule rule, Lines lines)
{
    return lines.length <= 64 && lines.outer >= 8 && (rule.by_parity || !rule.negated);
}

/* ∨/ or ∧/ of as many rows at a time as one unaligned load holds. Adding all ones to the bits of a
 * row but its last carries into that one unless they were all 0. So many loads make a whole number
 * of bytes of results. Returns how many rows it did. */
SPECIALISED size_t carry_rows(int truth, uint64_t *z, const uint64_t *b, Lines lines, size_t rows,
                              size_t loads)
{
    const size_t width = rows * lines.length;
    const uint64_t ends = low_bits(width) / low_bits(lines.length) << (lines.length - 1);
    const uint64_t others = low_bits(width) & ~ends;
    const uint64_t flip = truth == TRUTH_AND ? UINT64_MAX : 0;
    size_t first = 0;

    /* The margin keeps the last load within b, and the last store within z. */
    for (const char *bytes = (const char *)b; first + 128 <= lines.outer; first += loads * rows) {
        uint64_t results = 0;
#pragma GCC unroll 8
        for (size_t k = 0; k < loads; k++) {
            uint64_t x = word_from(bytes, k * width) ^ flip;
            results |= extract_bits(((x & others) + others) | x, ends) << k * rows;
        }
        results ^= flip;
        memcpy((char *)z + first / 8, &results, sizeof results);
        bytes += loads * width / 8;
    }
    return first;
}

static size_t reduce_by_carry(int truth, uint64_t *z, const uint64_t *b, Lines lines)
{
#ifdef NATIVE
    const size_t rows = lines.length > 1 ? 56 / lines.length : 0;
#else
    const size_t rows = 0; /* There is no quick way to extract bits. */
#endif

    if (rows == 0 || (truth != TRUTH_OR && truth != TRUTH_AND))
        return 0;
    return rows >= 8 ? carry_rows(truth, z, b, lines, rows / 8 * 8, 1)
                     : carry_rows(truth, z, b, lines, rows, 8);
}

static void reduce(int truth, uint64_t *z, const uint64_t *b, Lines lines)
{
    Rule rule = rule_of(truth);
    size_t last = lines.length - 1;

    /* Every 64 rows start on a word of both arrays, so the rest can be reduced from there. */
    size_t done = lines.inner == 1 ? reduce_by_carry(truth, z, b, lines) / 64 : 0;

    z += done;
    b += done * lines.length;
    lines.outer -= done * 64;
    if (lines.inner > 1)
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
    for (; i + WORDS <= n; i += WORDS) {
        SimdBits x = *(const SimdBits *)(b + i);
        for (int shift = 1; shift < 64; shift *= 2)
            x ^= x << shift;
        uint64_t words = _mm256_movemask_pd((__m256d)x);
        words ^= words << 1;
        words ^= words << 2;
        SimdBits flips = (((SimdBits){0} + (words << 1 ^ carry)) >> (SimdBits){0, 1, 2, 3}) & 1;
        *(SimdBits *)(z + i) = x ^ -flips ^ negated;
        carry ^= -(words >> 3 & 1);
    }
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

    if (lines.inner > 1)
        fold_columns(truth, z, b, lines, true);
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

/* Counts n columns, at most 64, of no more rows than a byte can count. */
static inline void count_short_columns(int8_t *z, const uint64_t *b, size_t at, size_t n,
                                       Lines lines)
{
    Lanes_INT8 counts[64 / SIMD_BYTES] = {0};

    for (size_t k = 0; k < lines.length; k++, at += lines.inner) {
        Lanes_INT8 bytes[64 / SIMD_BYTES];
        simd_bytes_from_word((int8_t *)bytes, bits_load(b, at, n));
        for (size_t r = 0; r < 64 / SIMD_BYTES; r++)
            counts[r] += bytes[r];
    }
    memcpy(z, counts, n);
}

/* The same for any number of rows. */
static void count_columns(int32_t *z, const uint64_t *b, size_t at, size_t n, Lines lines)
{
    int32_t counts[64] = {0};
    int8_t partial[64] = {0};

    for (size_t k = 0; k < lines.length; k += INT8_MAX) {
        size_t rows = lines.length - k < INT8_MAX ? lines.length - k : INT8_MAX;
        count_short_columns(partial, b, at + k * lines.inner, n, (Lines){1, rows, lines.inner});
        for (size_t j = 0; j < 64; j++)
            counts[j] += partial[j];
    }
    memcpy(z, counts, n * sizeof *z);
}

/* Counts rows of up to 25 bits, each of which lies within four bytes. A shuffle gives each row a
 * lane, and a mask clears its neighbours. Eight rows take whole bytes, so one shuffle and one mask
 * serve every eight. Returns how many of the rows it did. */
static size_t count_narrow_rows(int8_t *z, const uint64_t *b, size_t rows, size_t length)
{
    size_t first = 0;
#ifdef NATIVE
    const size_t half = 4 * length / 8;     /* The byte in which the fifth row starts. */
    const size_t margin = 128 / length + 1; /* Rows that a load may reach into. */
    const __m256i ones =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i low = _mm256_set1_epi8(0x0F);
    const char *bytes = (const char *)b;
    uint32_t __attribute__((vector_size(32))) order, mask;

    if (length > 25)
        return 0;
    for (size_t r = 0; r < 8; r++) {
        order[r] = 0x03020100 + 0x01010101 * (uint32_t)(r * length / 8 - r / 4 * half);
        mask[r] = (uint32_t)low_bits(length) << r * length % 8;
    }
    for (; first + 32 + margin <= rows; first += 32) {
        __m256i counts[4];
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++, bytes += length) {
            __m256i x = _mm256_loadu2_m128i((const void *)(bytes + half), (const void *)bytes);
            x = _mm256_shuffle_epi8(x, (__m256i)order) & (__m256i)mask;
            x = _mm256_add_epi8(_mm256_shuffle_epi8(ones, x & low),
                                _mm256_shuffle_epi8(ones, _mm256_srli_epi16(x, 4) & low));
            counts[k] = _mm256_maddubs_epi16(x, _mm256_set1_epi8(1));
        }
        __m256i front =
            _mm256_maddubs_epi16(_mm256_packus_epi16(counts[0], counts[1]), _mm256_set1_epi8(1));
        __m256i back =
            _mm256_maddubs_epi16(_mm256_packus_epi16(counts[2], counts[3]), _mm256_set1_epi8(1));
        /* Packing works within halves, and so leaves the fours of rows out of order. */
        _mm256_storeu_si256((void *)(z + first),
                            _mm256_permutevar8x32_epi32(_mm256_packus_epi16(front, back),
                                                        _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
    }
#else
    (void)z;
    (void)b;
    (void)rows;
    (void)length;
#endif
    return first;
}

/* Rows start anywhere in a word, and joining two words is slow. But a word that is loaded from the
 * byte where a row starts has at least 56 of its bits, so rows are counted 56 bits at a time. */
SPECIALISED void count_rows(void *z, RavelType type, const uint64_t *b, size_t rows, size_t length)
{
    enum { SURE_BITS = 56, LONG_ROW = 8 * SURE_BITS };
    const size_t before_last = (length - 1) / SURE_BITS * SURE_BITS;
    const uint64_t last_bits = low_bits(length - before_last);
    /* The last rows, from which a word would pass the end. */
    const size_t unsafe = 64 / length + 1;
    const size_t quick = length <= LONG_ROW && rows > unsafe ? rows - unsafe : 0;
    size_t i = type == RPT_INT8 ? count_narrow_rows(z, b, rows, length) : 0;

    for (size_t at = i * length; i < rows; i++, at += length) {
        size_t ones = 0;
        if (i < quick) {
            for (size_t k = 0; k < before_last; k += SURE_BITS) {
                ones += __builtin_popcountll(word_from(b, at + k) & low_bits(SURE_BITS));
                __asm__(""); /* Vectorising so few words costs more than it saves. */
            }
            ones += __builtin_popcountll(word_from(b, at + before_last) & last_bits);
        } else {
            ones = ones_in(b, at, length);
        }
        if (type == RPT_INT8)
            ((int8_t *)z)[i] = (int8_t)ones;
        else
            ((int32_t *)z)[i] = (int32_t)ones;
    }
}

static void count(int32_t *z, const uint64_t *b, Lines lines)
{
    if (lines.inner == 1)
        count_rows(z, RPT_INT32, b, lines.outer, lines.length);
    for (size_t i = 0; lines.inner > 1 && i < lines.outer; i++, z += lines.inner)
        for (size_t j = 0; j < lines.inner; j += 64)
            count_columns(z + j, b, i * lines.length * lines.inner + j, word_part(lines.inner - j),
                          lines);
}

static void count_short(int8_t *z, const uint64_t *b, Lines lines)
{
    if (lines.inner == 1)
        count_rows(z, RPT_INT8, b, lines.outer, lines.length);
    for (size_t i = 0; lines.inner > 1 && i < lines.outer; i++, z += lines.inner) {
        size_t at = i * lines.length * lines.inner;
        size_t j = 0;
        for (; j + 64 <= lines.inner; j += 64)
            count_short_columns(z + j, b, at + j, 64, lines);
        if (j < lines.inner)
            count_short_columns(z + j, b, at + j, lines.inner - j, lines);
    }
}

const BitFoldKernels KERNEL_TABLE(bit_fold_kernels) = {map_of_run, reduce, scan, count,
                                                       count_short};
