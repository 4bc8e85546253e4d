/* find.c: A⍷B, where a pattern begins. */
#include "primitive/compare.h"
#include "primitive/search.h"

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

Cell find(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View pattern = cell_view(&a);
    View text = cell_view(&b);
    OWNED Cell z = array_like(engine, RPT_BOOL, &text);
    TRY(z);
    uint64_t *starts = ravel_to_fill(&z);
    Comparison comparison = comparison_within(engine, engine->ct);
    size_t width = view_columns(&pattern);

    mark_room(starts, &pattern, &text);
    for (size_t i = 0; i < text.count; i++)
        for (size_t at = 0; at < pattern.count && bit_get(starts, i); at += width)
            if (compare_runs(&comparison, &pattern, at, &text,
                             i + row_offset(&pattern, &text, at / width), width))
                bit_set(starts, i, 0);
    TRY(comparison.status);
    return array_done(engine, cell_move(&z));
}
