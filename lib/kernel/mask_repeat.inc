/* mask_repeat.inc: repeating items and bits by counts. Most loops store more copies than are
 * wanted, which the next item overwrites, and leave the last items to a loop that is exact. */

static inline size_t count_at(const Counts *counts, size_t i)
{
    if (!counts->each)
        return counts->most;
    return counts->type == RPT_INT8 ? ((const uint8_t *)counts->each)[i]
                                    : ((const size_t *)counts->each)[i];
}

/* For one count up to 8, where whole bytes of b make whole bytes of z. `starts` has a bit for the
 * start of each run in a word. Returns how many words of b it did. */
static size_t repeat_bits_by_bytes(char *z, Counts counts, const char *b, uint64_t starts)
{
    const size_t step = 8 / counts.most; /* Bytes of b. */
    const size_t words = counts.n < 128 ? 0 : counts.n / 64 - 1;
    const uint64_t run = low_bits(counts.most);

#pragma GCC unroll 4
    for (size_t i = 0; i < words * 8; i += step, z += step * counts.most) {
        uint64_t word;
        memcpy(&word, b + i, sizeof word);
        word = deposit_bits(word, starts) * run;
        memcpy(z, &word, sizeof word);
    }
    return words;
}

/* The same for a count from 9 to 63. One byte of b makes `count` bytes of z, each of which has some
 * copies of one bit, and then copies of the next. */
static size_t repeat_bits_by_registers(char *z, Counts counts, const uint8_t *b)
{
    typedef SIMD_VECTOR(uint8_t) Bytes;
    const size_t count = counts.most;
    const size_t words = counts.n < 512 ? 0 : counts.n / 64 - 1;
    uint8_t first[64] = {0}, second[64] = {0}, early[64] = {0};

    for (size_t k = 0, bit = 0; words && k < count; k++) {
        bit += 8 * k >= (bit + 1) * count;
        size_t left = (bit + 1) * count - 8 * k;
        first[k] = (uint8_t)(1 << bit);
        second[k] = (uint8_t)(2 << bit);
        early[k] = (uint8_t)low_bits(left < 8 ? left : 8);
    }
    for (size_t i = 0; i < words * 8; i++, z += count) {
        Bytes bits = (Bytes){0} + b[i];
        for (size_t k = 0; k < count; k += SIMD_BYTES)
            *(Lanes *)(z + k) =
                ~LANES_CHOOSE(*(Bytes *)(early + k), (bits & *(Bytes *)(first + k)) == 0,
                              (bits & *(Bytes *)(second + k)) == 0);
    }
    return words;
}

/* For one count from 2 to 63. In each word of z, every bit of b is put at the start of its run and
 * at the start of the next. The difference of those two fills the runs. */
static void repeat_bits_evenly(uint64_t *z, Counts counts, const uint64_t *b)
{
    const size_t count = counts.most;
    uint64_t starts = 0;

    for (size_t at = 0; at < 64; at += count)
        starts |= (uint64_t)1 << at;
    size_t done = count <= 8 ? repeat_bits_by_bytes((char *)z, counts, (const char *)b, starts)
                             : repeat_bits_by_registers((char *)z, counts, (const uint8_t *)b);
    z += done * count;
    /* The word begins with the last `left` copies of bit i. */
    for (size_t i = done * 64, left = count; i < counts.n; z++) {
        uint64_t bits = bits_load(b, i, counts.n - i < 64 ? counts.n - i : 64);
        uint64_t later_starts = starts << left;
        *z = deposit_bits(bits, later_starts) - deposit_bits(bits, later_starts | 1);
        bool ends_a_run = left <= 64 % count;
        i += 64 / count + ends_a_run;
        left += (ends_a_run ? count : 0) - 64 % count;
    }
}

static void repeat_bits(uint64_t *z, Counts counts, const uint64_t *b)
{
    BitWriter writer = {z, 0, 0};

    for (size_t i = 0; writer.at < counts.total; i++) {
        uint64_t copies = -(uint64_t)bit_get(b, i);
        size_t count = count_at(&counts, i);
        for (; count >= 64; count -= 64)
            write_bits(&writer, copies, 64);
        if (writer.at < counts.total)
            write_bits(&writer, copies & (((uint64_t)1 << count) - 1), count);
    }
    flush_bits(&writer);
}

/* Stores `span` bytes of copies for every item, which is enough for any count. Returns how many
 * items it did before the end of z came near. */
LANES_INLINE size_t repeat_short(char **z, const char *end, const uint8_t *counts, const char *b,
                                 size_t span, size_t bytes)
{
    size_t i = 0;

    while ((size_t)(end - *z) > 4 * span)
        for (int k = 0; k < 4; k++, i++) {
            Lanes copies = lanes_repeat(b + i * bytes, bytes);
            size_t count = counts[i];
            memcpy(*z, &copies, span);
            *z += count * bytes;
        }
    return i;
}

LANES_INLINE void repeat_items(char *z, Counts counts, const char *b, size_t bytes)
{
    const char *end = z + counts.total * bytes;
    size_t longest = counts.most * bytes;
    size_t i = 0;

    if (!counts.each && counts.n >= 32 && (longest <= SIMD_BYTES || counts.most == 2)) {
        /* Each item is a table of one, from which the same item is gathered again and again. */
        static const int8_t zeros[SIMD_BYTES];
        Indices copies = {zeros, RPT_INT8, counts.most, 0, 1};
        i = gather_kernels()->gather_columns(z, b, counts.n, &copies, bytes);
        z += i * longest;
    } else if (!counts.each && longest <= 16) {
        for (; end - z >= 16; i++, z += longest) {
            Lanes copies = lanes_repeat(b + i * bytes, bytes);
            memcpy(z, &copies, 16);
        }
    } else if (counts.each && counts.type == RPT_INT8 && longest <= SIMD_BYTES) {
        if (longest <= 16)
            i = repeat_short(&z, end, counts.each, b, 16, bytes);
        else if (longest <= SIMD_BYTES / 2)
            i = repeat_short(&z, end, counts.each, b, SIMD_BYTES / 2, bytes);
        else
            i = repeat_short(&z, end, counts.each, b, sizeof(Lanes), bytes);
    }
    /* Two registers for every item make the number of turns predictable for more counts. */
    for (; z < end; i++) {
        char *next = z + count_at(&counts, i) * bytes;
        Lanes copies = lanes_repeat(b + i * bytes, bytes);
        if (end - next >= 2 * SIMD_BYTES)
            do {
                ((Lanes *)z)[0] = ((Lanes *)z)[1] = copies;
                z += 2 * SIMD_BYTES;
            } while (z < next);
        for (; z < next && end - z >= 16; z += 16)
            memcpy(z, &copies, 16);
        for (; z < next; z += bytes)
            memcpy(z, &copies, bytes);
        z = next;
    }
}

static void repeat(void *z, const Counts *counts, const void *b, size_t bytes)
{
    if (bytes == 0 && !counts->each && counts->most > 1 && counts->most < 64)
        repeat_bits_evenly(z, *counts, b);
    else if (bytes == 0)
        repeat_bits(z, *counts, b);
    else
        WITH_WIDTH(bytes, repeat_items, z, *counts, b);
}

/* So few counts fit a sum of 16 bits, which takes many to a register. */
static size_t sum_counts(const int8_t *counts, size_t n)
{
    size_t total = 0;

    for (; n >= 512; n -= 512, counts += 512) {
        uint16_t sum = 0;
        for (size_t i = 0; i < 512; i++)
            sum += (uint8_t)counts[i];
        total += sum;
    }
    for (size_t i = 0; i < n; i++)
        total += counts[i];
    return total;
}
