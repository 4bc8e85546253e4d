/* find.c: A⍷B, where a pattern begins.
 *
 * Every position at which the pattern fits is a candidate. A block of them is thinned by one item
 * of the pattern after another, until so few are left that it is faster to check each in full. */
#include "kernel/search.h"
#include "search/compare.h"
#include "search/search.h"

enum { BLOCK = 4096, SPARSE = 256 /* Positions for each candidate. */ };

/* The length of the pattern along an axis of b, taking missing leading axes to be 1. */
static size_t extent(const View *a, const View *b, int axis)
{
    int own = axis - (b->rank - a->rank);
    return own < 0 ? 1 : a->shape[own];
}

/* Where row `row` of the pattern lies in b, relative to the pattern's first item. */
static size_t row_offset(const View *a, const View *b, size_t row)
{
    size_t offset = 0;
    size_t stride = view_columns(b);
    for (int axis = b->rank - 2; row; stride *= b->shape[axis--]) {
        offset += row % extent(a, b, axis) * stride;
        row /= extent(a, b, axis);
    }
    return offset;
}

/* Whether the pattern, begun in this row of b, stays within every axis but the last. */
static bool fits_from_row(const View *a, const View *b, size_t row)
{
    for (int axis = b->rank - 2; axis >= b->rank - a->rank; row /= b->shape[axis--])
        if (row % b->shape[axis] + extent(a, b, axis) > b->shape[axis])
            return false;
    return true;
}

/* Sets the bits of the positions at which the pattern fits, and clears the rest. */
static void mark_room(uint64_t *z, const View *a, const View *b)
{
    size_t columns = view_columns(b);
    size_t width = view_columns(a);

    memset(z, 0, ravel_bytes(RPT_BOOL, b->count));
    if (b->count == 0 || a->rank > b->rank || width > columns)
        return;
    for (size_t row = 0; row < b->count / columns; row++)
        if (fits_from_row(a, b, row))
            convert_kernels()->fill_bits(z, row * columns, 1,
                                         min_size(columns - width + 1, columns));
}

/* Thins n candidates from `at`, and returns how many items of the pattern that took. */
static size_t thin_out(Engine *engine, uint64_t *starts, const View *a, const View *b, size_t at,
                       size_t n)
{
    size_t width = view_columns(a);
    size_t left = SIZE_MAX;
    size_t i = 0;

    for (; i < a->count && left > n / SPARSE; i++) {
        size_t from = at + i % width + (i < width ? 0 : row_offset(a, b, i / width));
        if (from >= b->count)
            break;
        left = search_kernels()->keep_same[b->type](starts + at / 64, view_at(b, from),
                                                    min_size(n, b->count - from), view_at(a, i),
                                                    engine->ct);
    }
    return i;
}

static bool begins_at(Comparison *comparison, const View *a, const View *b, size_t start)
{
    size_t width = view_columns(a);
    for (size_t row = 0; row * width < a->count; row++)
        if (compare_runs(comparison, a, row * width, b, start + row_offset(a, b, row), width))
            return false;
    return true;
}

static Cell keep_beginnings(Engine *engine, uint64_t *starts, const View *a, const View *b)
{
    Comparison comparison = comparison_within(engine, engine->ct);
    bool has_kernel = comparing_type(a->type, b->type) != RPT_CELLS;

    for (size_t at = 0; at < b->count; at += BLOCK) {
        size_t n = min_size(b->count - at, BLOCK);
        TRY(check_interrupt(engine));
        if (has_kernel && thin_out(engine, starts, a, b, at, n) == a->count)
            continue;
        for (size_t word = at / 64; word < bit_words(at + n); word++)
            for (uint64_t bits = starts[word]; bits; bits &= bits - 1)
                if (!begins_at(&comparison, a, b, 64 * word + __builtin_ctzll(bits)))
                    starts[word] ^= bits & -bits;
    }
    return comparison.status;
}

Cell find(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    OWNED Cell wide_a = cell_none();
    OWNED Cell wide_b = cell_none();
    View pattern = cell_view(&a);
    View text = cell_view(&b);
    OWNED Cell z = array_like(engine, RPT_BOOL, &text);
    TRY(z);

    RavelType type = comparing_type(pattern.type, text.type);
    if (type != RPT_CELLS) {
        TRY(view_converted(engine, &pattern, type, &wide_a));
        TRY(view_converted(engine, &text, type, &wide_b));
    }
    mark_room(ravel_to_fill(&z), &pattern, &text);
    if (pattern.rank <= text.rank)
        TRY(keep_beginnings(engine, ravel_to_fill(&z), &pattern, &text));
    return array_done(engine, cell_move(&z));
}
