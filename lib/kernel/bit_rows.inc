/* bit_rows.inc: reducing and scanning many short rows of bits, a word or more at a time. */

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

enum { MOST_SPAN = 192 };

/* Marks the bits where rows of up to 64 start, in a whole number of their periods and in three
 * words more, or as many as the rows have. Returns the words in those periods. */
static size_t mark_starts(uint64_t starts[MOST_SPAN + 3], Lines lines)
{
    const size_t words = bit_words(lines.outer * lines.length);
    const size_t period = lines.length >> __builtin_ctzll(lines.length);
    const size_t span = MOST_SPAN / period * period;

    memset(starts, 0, period * sizeof *starts);
    for (size_t at = 0; at < 64 * period; at += lines.length)
        starts[at / 64] |= (uint64_t)1 << at % 64;
    for (size_t k = period; k < span + 3 && k < words + 3; k++)
        starts[k] = starts[k - period];
    return span;
}

/* The scan of fold_decided_rows, for rows of up to 64 bits. Then a row starts in every word, so the
 * borrow out of a word does not depend on the borrow into it, and the compiler can do several words
 * at once. */
static void scan_narrow_rows(Rule rule, uint64_t *restrict z, const uint64_t *b, Lines lines)
{
    const size_t words = bit_words(lines.outer * lines.length);
    const uint64_t flip = (uint64_t)rule.decisive - 1;
    const uint64_t verdict = -(uint64_t)rule.verdict;
    uint64_t starts[MOST_SPAN + 3];
    const size_t span = mark_starts(starts, lines);
    const uint64_t first_hits = hits_of(b[0] ^ flip, starts);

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

/* The same for ≠, and for =, which is ≠ between complements. Each word is scanned by shifts that
 * stop at the starts of rows. Its bits before the first start then take in the word before. */
static void scan_narrow_parities(Rule rule, uint64_t *restrict z, const uint64_t *b, Lines lines)
{
    const size_t words = bit_words(lines.outer * lines.length);
    const uint64_t flip = rule.negated ? UINT64_MAX : 0;
    uint64_t starts[MOST_SPAN + 3];
    uint64_t scanned[MOST_SPAN + 1] = {0}; /* From the word before the span. */
    const size_t span = mark_starts(starts, lines);

    for (size_t i = 0; i < words; i += span) {
        size_t n = words - i < span ? words - i : span;
        for (size_t k = 0; k < n; k++) {
            uint64_t x = b[i + k] ^ flip;
            uint64_t within = ~starts[k];
#pragma GCC unroll 6
            for (int step = 0; step < 6; step++) {
                x ^= x << (1 << step) & within;
                within &= within << (1 << step);
            }
            scanned[k + 1] = x;
        }
        for (size_t k = 0; k < n; k++)
            z[i + k] = scanned[k + 1] ^ flip ^ (-(scanned[k] >> 63) & (starts[k] - 1) & ~starts[k]);
        scanned[0] = scanned[n];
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
