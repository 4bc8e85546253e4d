/* bit_count.inc: counting the ones in each row or column. */

/* Counts n columns, at most 64, of no more rows than a byte can count. */
static void count_short_columns(int8_t *z, const uint64_t *b, size_t at, size_t n, Lines lines)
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

enum { WIDE_COLUMNS = 256, STRIP_WORDS = 256 };

/* The same for up to a strip of columns. Plane p holds bit p of every count, so that adding a row
 * takes a few operations for each word, and only the planes have to be spread into bytes. */
static void count_wide_columns(int8_t *z, const uint64_t *b, size_t at, size_t n, Lines lines)
{
    _Alignas(64) uint64_t planes[7][STRIP_WORDS];
    _Alignas(64) uint64_t carry[STRIP_WORDS];
    const size_t words = bit_words(n);
    size_t used = 0;

    carry[words - 1] = 0;
    for (size_t k = 0; k < lines.length; k++, at += lines.inner) {
        CONVERT.copy_bits(carry, 0, b, at, n);
        for (size_t p = 0; p < used; p++) {
            for (size_t i = 0; i < words; i++) {
                uint64_t both = planes[p][i] & carry[i];
                planes[p][i] ^= carry[i];
                carry[i] = both;
            }
        }
        if ((k + 1) >> used)
            memcpy(planes[used++], carry, words * sizeof *carry);
    }
    for (size_t i = 0; i < words; i++, z += 64, n -= 64) {
        Lanes_INT8 counts[64 / SIMD_BYTES] = {0};
        for (size_t p = used; p-- > 0;) {
            Lanes_INT8 bytes[64 / SIMD_BYTES];
            simd_bytes_from_word((int8_t *)bytes, planes[p][i]);
            for (size_t r = 0; r < 64 / SIMD_BYTES; r++)
                counts[r] += counts[r] + bytes[r];
        }
        for (size_t r = 0; n >= 64 && r < 64 / SIMD_BYTES; r++)
            ((Lanes_INT8 *)z)[r] = counts[r];
        if (n < 64)
            memcpy(z, counts, n);
    }
}

/* Counts n columns, at most 64, of any number of rows. */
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
        for (size_t j = 0, n; j < lines.inner; j += n) {
            n = lines.inner - j < 64 * STRIP_WORDS ? lines.inner - j : 64 * STRIP_WORDS;
            if (n >= WIDE_COLUMNS) {
                count_wide_columns(z + j, b, at + j, n, lines);
            } else {
                n = word_part(n);
                count_short_columns(z + j, b, at + j, n, lines);
            }
        }
    }
}
