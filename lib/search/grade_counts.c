/* grade_counts.c: grading a vector with no comparisons. Once it is known how often each value
 * occurs, every position can be dealt straight to its place. A wider range is dealt twice: by the
 * low half of each value's bits, then by the high half. */
#include "kernel/mask.h"
#include "kernel/search.h"
#include "search/grade.h"
#include "search/offsets.h"

enum {
    MOST_COUNTS = 1 << 13, /* Dealing to more places than this at once misses the cache. */
    DIGIT_BITS = 11,
    MOST_DEALT_TWICE = 1 << 20, /* A position and a digit share 32 bits. */
};

uint32_t *histogram(Engine *engine, const View *b, Range range)
{
    uint32_t *counts = memory_zeroed(engine, range.high - range.low + 1, sizeof *counts);
    _Alignas(64) uint32_t offsets[SEARCH_BLOCK];

    for (size_t at = 0; counts && at < b->count; at += SEARCH_BLOCK) {
        size_t n = min_size(b->count - at, SEARCH_BLOCK);
        search_kernels()->offsets[b->type](offsets, view_at(b, at), n, range);
        order_kernels()->tally(counts, offsets, n);
    }
    return counts;
}

Cell grade_booleans(const Grade *grade)
{
    Engine *engine = grade->engine;
    const View *b = &grade->b;
    size_t n = b->count;
    size_t ones = convert_kernels()->count_ones(b->ravel, 0, n);
    SCRATCH uint64_t *zeros = memory_new(engine, bit_words(n), sizeof *zeros);
    if (!zeros)
        return out_of_memory(engine);

    for (size_t i = 0; i < bit_words(n); i++)
        zeros[i] = ~((const uint64_t *)b->ravel)[i];
    bits_clear_tail(zeros, n);
    mask_kernels()->where(grade->order + (grade->descending ? ones : 0), zeros, engine->io, n,
                          n - ones, sizeof(int32_t));
    mask_kernels()->where(grade->order + (grade->descending ? 0 : n - ones), b->ravel, engine->io,
                          n, ones, sizeof(int32_t));
    return cell_none();
}

/* Replaces counts by the place at which each value's run starts. */
static void counts_to_starts(uint32_t *counts, size_t n, bool descending)
{
    uint32_t start = 0;

    for (size_t i = 0; i < n; i++) {
        uint32_t *slot = counts + (descending ? n - 1 - i : i);
        uint32_t count = *slot;
        *slot = start;
        start += count;
    }
}

static Cell deal_once(const Grade *grade, Range range)
{
    Engine *engine = grade->engine;
    _Alignas(64) uint32_t offsets[SEARCH_BLOCK];
    SCRATCH uint32_t *next = histogram(engine, &grade->b, range);
    if (!next)
        return out_of_memory(engine);

    counts_to_starts(next, range.high - range.low + 1, grade->descending);
    for (size_t at = 0; at < grade->rows; at += SEARCH_BLOCK) {
        size_t n = block_offsets(offsets, &grade->b, at, range);
        order_kernels()->deal(grade->order, next, offsets, n, at + engine->io);
        TRY(check_interrupt(engine));
    }
    return cell_none();
}

/* For offsets of two digits, each of `bits`. */
static Cell deal_twice(const Grade *grade, Range range, int bits)
{
    const OrderKernels *kernels = order_kernels();
    Engine *engine = grade->engine;
    size_t values = (size_t)1 << bits;
    _Alignas(64) uint32_t offsets[SEARCH_BLOCK];
    uint32_t low[1 << DIGIT_BITS], high[1 << DIGIT_BITS];
    SCRATCH uint32_t *halfway = memory_new(engine, grade->rows, sizeof *halfway);
    if (!halfway)
        return out_of_memory(engine);

    memset(low, 0, values * sizeof *low);
    memset(high, 0, values * sizeof *high);
    for (size_t at = 0; at < grade->rows; at += SEARCH_BLOCK)
        kernels->tally_digits(low, high, offsets, block_offsets(offsets, &grade->b, at, range),
                              bits);
    counts_to_starts(low, values, grade->descending);
    counts_to_starts(high, values, grade->descending);
    for (size_t at = 0; at < grade->rows; at += SEARCH_BLOCK)
        kernels->deal_low(halfway, low, offsets, block_offsets(offsets, &grade->b, at, range),
                          at + engine->io, bits);
    kernels->deal_high(grade->order, high, halfway, grade->rows, bits);
    return cell_none();
}

/* The grade of a permutation is its inverse, which needs no counts. There are as many values in the
 * range as items, so if one is there twice another is missing, and leaves a hole in the grade. */
static Cell invert(const Grade *grade, Range range, bool *done)
{
    Engine *engine = grade->engine;
    size_t rows = grade->rows;
    _Alignas(64) uint32_t offsets[SEARCH_BLOCK];

    memset(grade->order, -1, rows * sizeof *grade->order);
    for (size_t at = 0; at < rows; at += SEARCH_BLOCK) {
        size_t n = block_offsets(offsets, &grade->b, at, range);
        for (size_t i = 0; grade->descending && i < n; i++)
            offsets[i] = rows - 1 - offsets[i];
        search_kernels()->write_positions((uint32_t *)grade->order, offsets, n, at + engine->io);
        TRY(check_interrupt(engine));
    }
    *done = convert_kernels()->range[RPT_INT32](grade->order, rows).low >= 0;
    return cell_none();
}

Cell grade_by_counting(const Grade *grade, bool *done)
{
    size_t rows = grade->rows;
    Range range = view_range(&grade->b);
    uint64_t span = (uint64_t)range.high - range.low;
    int bits = (64 - __builtin_clzll(span | 1) + 1) / 2;

    *done = false;
    if (span == rows - 1)
        TRY(invert(grade, range, done));
    if (*done)
        return cell_none();

    *done = true;
    if (span < min_size(rows, rows < MOST_DEALT_TWICE ? MOST_COUNTS : 8 * MOST_COUNTS))
        return deal_once(grade, range);
    if (bits <= DIGIT_BITS && rows < MOST_DEALT_TWICE && 2 * rows >> bits > 0)
        return deal_twice(grade, range, bits);
    *done = false;
    return cell_none();
}
