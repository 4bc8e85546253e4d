/* sort.inc: each split moves the keys from one buffer to the other, and the network that sorts a
 * short run writes it to its final place. */
#include "kernel/sort_lanes.inc"

/* Orders each register i and register i^flip, lane by lane. A *row* is one register of keys. */
INLINE void TYPED(exchange)(KEYS *v, int rows, int flip)
{
#pragma GCC unroll 16
    for (int i = 0; i < rows; i++) {
        if (i < (i ^ flip)) {
            KEYS least = TYPED(least)(v[i], v[i ^ flip]);
            v[i ^ flip] = TYPED(most)(v[i], v[i ^ flip]);
            v[i] = least;
        }
    }
}

/* Finishes a bitonic merge down the columns, in groups of `size` rows. */
INLINE void TYPED(merge_rows)(KEYS *v, int rows, int size)
{
#pragma GCC unroll 16
    for (int step = 3; step >= 0; step--)
        if (1 << step < size)
            TYPED(exchange)(v, rows, 1 << step);
}

/* A bitonic sort. Keys are numbered down the columns, so that most steps need no shuffle, and are
 * transposed at the end. */
INLINE void TYPED(network)(KEYS *v, int rows)
{
#pragma GCC unroll 16
    for (int step = 0; step < 4; step++) {
        if (1 << step < rows) {
            TYPED(exchange)(v, rows, (2 << step) - 1);
            TYPED(merge_rows)(v, rows, 1 << step);
        }
    }
#if SIMD_BYTES > 16
    KEYS other[16];
    for (int bit = 1; bit < LANES; bit *= 2) {
#pragma GCC unroll 16
        for (int i = 0; i < (rows + 1) / 2; i++) {
            KEYS x = v[i], y = v[rows - 1 - i];
            v[i] = TYPED(settle)(x, TYPED(across)(y, 2 * bit - 1), bit);
            v[rows - 1 - i] = TYPED(settle)(y, TYPED(across)(x, 2 * bit - 1), bit);
        }
        for (int lower = bit / 2; lower; lower /= 2)
#pragma GCC unroll 16
            for (int i = 0; i < rows; i++)
                v[i] = TYPED(settle)(v[i], TYPED(across)(v[i], lower), lower);
        TYPED(merge_rows)(v, rows, rows);
    }
    for (int size = 1; size < rows; size *= 2) {
#pragma GCC unroll 16
        for (int i = 0; i < rows; i++)
            other[i] = TYPED(zip)(v[i / 2], v[i / 2 + rows / 2], i % 2);
#pragma GCC unroll 16
        for (int i = 0; i < rows; i++)
            v[i] = other[i];
    }
#endif
}

/* Sorts as many keys as fit `rows` registers, and, if that is over two, do not fit half of them. */
INLINE void TYPED(sort_rows)(INT *z, const INT *b, size_t n, int rows)
{
    KEYS v[16], sorted[16];
#pragma GCC unroll 16
    for (int i = 0; i < rows; i++)
        v[i] = i < rows / 2 && rows > 2 ? ((const KEYS *)b)[i]
                                        : TYPED(load_part)(b + i * LANES, n - i * LANES);
    TYPED(network)(v, rows);
#pragma GCC unroll 16
    for (int i = 0; i < rows; i++)
        sorted[i] = v[i];
    memcpy(z, sorted, n * sizeof(INT));
}

static void TYPED(sort_short)(INT *z, const INT *b, size_t n)
{
    if (n > 8 * LANES)
        TYPED(sort_rows)(z, b, n, 16);
    else if (n > 4 * LANES)
        TYPED(sort_rows)(z, b, n, 8);
    else if (n > 2 * LANES)
        TYPED(sort_rows)(z, b, n, 4);
    else
        TYPED(sort_rows)(z, b, n, 2);
}

INLINE KEYS TYPED(median)(KEYS x, KEYS y, KEYS z)
{
    return TYPED(most)(TYPED(least)(x, y), TYPED(least)(TYPED(most)(x, y), z));
}

/* The median of a register of medians of nine. */
INLINE INT TYPED(choose_pivot)(const INT *b, size_t n)
{
    size_t step = (n - LANES) / 8;
    KEYS thirds[3];
    INT sample[LANES];
#pragma GCC unroll 16
    for (int i = 0; i < 3; i++) {
        const INT *at = b + 3 * i * step;
        thirds[i] = TYPED(median)(*(const KEYS *)at, *(const KEYS *)(at + step),
                                  *(const KEYS *)(at + 2 * step));
    }
    KEYS medians = TYPED(median)(thirds[0], thirds[1], thirds[2]);
    TYPED(network)(&medians, 1);
    memcpy(sample, &medians, sizeof sample);
    return sample[LANES / 2];
}

/* Copies the keys below the pivot to the front of z, and counts them; the rest go to the back.
 * Each register is stored whole at both ends of the gap. The odd lanes go first, so that the gap
 * is a whole number of registers and closes exactly. */
INLINE size_t TYPED(partition)(INT *restrict z, const INT *b, size_t n, INT pivot)
{
    size_t i = n % LANES;
    KEYS x = *(const KEYS *)b;
    size_t front = TYPED(split)(&x, pivot, i) - (LANES - i);

    *(KEYS *)z = *(KEYS *)(z + n - LANES) = x;
#pragma GCC unroll 2
    for (; i < n; i += LANES) {
        x = *(const KEYS *)(b + i);
        size_t low = TYPED(split)(&x, pivot, LANES);
        *(KEYS *)(z + front) = x;
        *(KEYS *)(z + front + (n - i - LANES)) = x;
        front += low;
    }
    return front;
}

static void TYPED(sort_between)(INT *z, INT *spare, const INT *b, size_t n, INT low, INT high,
                                int chances, const Stop *stop);

/* Even steps from `low` to `high`; keys beyond those go with the first step or the last. */
INLINE void TYPED(bin_numbers)(uint32_t *restrict bins, const INT *b, size_t n, INT low, INT high,
                               int shift)
{
    for (size_t i = 0; i < n; i++) {
        INT key = b[i] < low ? low : b[i];
        bins[i] = ((UINT)(key > high ? high : key) - (UINT)low) >> shift;
    }
}

/* Does the work of many splits in two passes, by dealing the keys into bins. False, with nothing
 * done, if a sample shows that they would crowd into a few. */
__attribute__((noinline)) static bool TYPED(sort_by_bins)(INT *z, INT *spare, const INT *b,
                                                          size_t n, int chances, const Stop *stop)
{
    INT sample[SAMPLE], room[SAMPLE];
    /* The steps are uneven, so that keys which repeat with some period do not fool the sample. */
    for (size_t i = 0; i < SAMPLE; i++)
        sample[i] = b[i * (n / SAMPLE) + i * i % 61];
    TYPED(sort_between)(sample, room, sample, SAMPLE, LEAST, GREATEST, 8, stop);
    INT low = sample[1], high = sample[SAMPLE - 2];
    UINT span = (UINT)high - (UINT)low;
    for (size_t i = SAMPLE / 16; i < SAMPLE; i++)
        if ((UINT)sample[i] - (UINT)sample[i - SAMPLE / 16] <= span / 1024)
            return false;

    int shift = 0;
    while (span >> shift >= MOST_BINS || span >> shift > n / BIN_KEYS)
        shift++;
    size_t count = (span >> shift) + 1;
    uint32_t ends[MOST_BINS + 1], bins[BLOCK];
    memset(ends, 0, (count + 1) * sizeof *ends);
    for (size_t at = 0; at < n && !*stop; at += BLOCK) {
        size_t part = n - at < BLOCK ? n - at : BLOCK;
        TYPED(bin_numbers)(bins, b + at, part, low, high, shift);
#pragma GCC unroll 4
        for (size_t i = 0; i < part; i++)
            ends[bins[i] + 1ul]++;
    }
    for (size_t i = 1; i < count; i++)
        ends[i] += ends[i - 1];

    INT *to = b == z ? spare : z;
    for (size_t at = 0; at < n && !*stop; at += BLOCK) {
        size_t part = n - at < BLOCK ? n - at : BLOCK;
        TYPED(bin_numbers)(bins, b + at, part, low, high, shift);
#pragma GCC unroll 4
        for (size_t i = 0; i < part; i++) {
            INT *slot = to + ends[bins[i]]++;
            *slot = b[at + i];
            __builtin_prefetch(slot + 64 / sizeof(INT), 1);
        }
    }
    for (size_t i = 0; i < count && !*stop; i++) {
        size_t at = i ? ends[i - 1] : 0;
        size_t size = ends[i] - at;
        TYPED(sort_between)(z + at, spare + at, to + at, size, LEAST, GREATEST, chances, stop);
    }
    return true;
}

/* Sorts keys that lie from `low` to `high`. Sampled pivots can be bad again and again, so each uses
 * up one of the `chances`. After that the pivot is the middle of the range, which bounds the depth.
 */
static void TYPED(sort_between)(INT *z, INT *spare, const INT *b, size_t n, INT low, INT high,
                                int chances, const Stop *stop)
{
    while (n > 8 * LANES && low < high) {
        if (*stop)
            return;
        if (n >= BINS_FROM && n <= UINT32_MAX && chances > 0 &&
            TYPED(sort_by_bins)(z, spare, b, n, chances / 2, stop))
            return;
#if BITS == 64
        if (n <= PROXIES && chances > 0 && sort_by_proxies(z, spare, b, n))
            return;
#endif
        if (n <= 16 * LANES)
            break;
        INT pivot = chances-- > 0 ? TYPED(choose_pivot)(b, n) : (low >> 1) + (high >> 1) + 1;
        if (pivot == low) /* No key would be below it. */
            pivot++;
        INT *to = b == z ? spare : z;
        size_t front = TYPED(partition)(to, b, n, pivot);

        TYPED(sort_between)(z, spare, to, front, low, pivot - 1, chances, stop);
        z += front;
        spare += front;
        b = to + front;
        n -= front;
        low = pivot;
    }
    if (low < high && n)
        TYPED(sort_short)(z, b, n);
    else if (z != b)
        memcpy(z, b, n * sizeof(INT));
}

static void TYPED(sort)(INT *z, INT *spare, const INT *b, size_t n, const Stop *stop)
{
    int chances = 2 * (64 - __builtin_clzll(n | 1));

    TYPED(sort_between)(z, spare, b, n, LEAST, GREATEST, chances, stop);
}
