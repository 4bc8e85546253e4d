/* order.c: ⍋, ⍒ and sorting. A vector may prove to be in order already, or to have a range narrow
 * enough for counting; everything else is sorted by its keys. */
#include "search/order.h"

#include "kernel/mask.h"
#include "kernel/order.h"
#include "kernel/search.h"
#include "kernel/sort.h"
#include "scalar/definition.h"
#include "search/grade_keys.h"
#include "structure/selection.h"
#include "structure/structure.h"

enum { SHORT_VECTOR = 64, MOST_COUNTS = 1 << 16 };

static Cell check_is_real(Engine *engine, const View *b)
{
    for (size_t i = 0; b->type == RPT_COMPLEX && i < b->count; i++)
        if (!is_near_real(((const Complex *)b->ravel)[i]))
            return fail(engine, DOMAIN_ERROR, "complex numbers have no order");
    for (size_t i = 0; b->type == RPT_CELLS && i < b->count; i++) {
        View item = cell_view(view_cells(b) + i);
        if (item.type != RPT_CELLS && item.type != RPT_COMPLEX)
            continue;
        TRY(check_stack(engine));
        TRY(check_interrupt(engine));
        TRY(check_is_real(engine, &item));
    }
    return cell_none();
}

/* Of a vector that is neither BOOL, COMPLEX nor CELLS. A short one is not worth looking at. */
static unsigned trend_of(const View *b)
{
    return b->count < SHORT_VECTOR ? TREND_RISES | TREND_FALLS
                                   : order_kernels()->trend[b->type](b->ravel, b->count, 0);
}

/* Whether the items span at most this many integers, as *range then tells. */
static bool is_narrow(const View *b, size_t most, Range *range)
{
    if (b->type == RPT_FLOAT64 || b->count < SHORT_VECTOR || b->count >= INT32_MAX)
        return false;
    *range = view_range(b);
    return (uint64_t)range->high - range->low < most;
}

/* How often each integer of the range occurs, for memory_free; NULL if there is no room. */
static uint32_t *histogram(Engine *engine, const View *b, Range range)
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

static Cell grade_by_counting(Engine *engine, int32_t *order, const View *b, Range range,
                              bool descending)
{
    size_t last = range.high - range.low;
    _Alignas(64) uint32_t offsets[SEARCH_BLOCK];
    SCRATCH uint32_t *next = histogram(engine, b, range);
    if (!next)
        return out_of_memory(engine);

    for (uint32_t i = 0, start = 0; i <= last; i++) {
        uint32_t *slot = next + (descending ? last - i : i);
        uint32_t count = *slot;
        *slot = start;
        start += count;
    }
    for (size_t at = 0; at < b->count; at += SEARCH_BLOCK) {
        size_t n = min_size(b->count - at, SEARCH_BLOCK);
        search_kernels()->offsets[b->type](offsets, view_at(b, at), n, range);
        order_kernels()->deal(order, next, offsets, n, at + engine->io);
        TRY(check_interrupt(engine));
    }
    return cell_none();
}

static Cell grade_booleans(Engine *engine, int32_t *order, const View *b, bool descending)
{
    size_t n = b->count;
    size_t ones = convert_kernels()->count_ones(b->ravel, 0, n);
    SCRATCH uint64_t *zeros = memory_new(engine, bit_words(n), sizeof *zeros);
    if (!zeros)
        return out_of_memory(engine);

    for (size_t i = 0; i < bit_words(n); i++)
        zeros[i] = ~((const uint64_t *)b->ravel)[i];
    bits_clear_tail(zeros, n);
    mask_kernels()->where(order + (descending ? ones : 0), zeros, engine->io, n, n - ones,
                          sizeof *order);
    mask_kernels()->where(order + (descending ? 0 : n - ones), b->ravel, engine->io, n, ones,
                          sizeof *order);
    return cell_none();
}

static Cell fill_grade(Engine *engine, int32_t *order, const View *b, size_t n, bool descending)
{
    bool is_flat = b->count == n && b->type != RPT_CELLS && b->type != RPT_COMPLEX;
    if (is_flat && b->type == RPT_BOOL)
        return grade_booleans(engine, order, b, descending);

    unsigned trend = n <= 1 || b->count == 0 ? 0
                     : is_flat               ? trend_of(b)
                                             : TREND_RISES | TREND_FALLS;
    unsigned against = descending ? TREND_RISES : TREND_FALLS;
    Range range;
    if (!(trend & against))
        order_kernels()->ramp(order, engine->io, 1, n);
    else if (trend == against)
        order_kernels()->ramp(order, n - 1 + engine->io, -1, n);
    else if (is_flat && is_narrow(b, min_size(n, MOST_COUNTS), &range))
        return grade_by_counting(engine, order, b, range, descending);
    else
        return grade_by_keys(engine, order, b, n, descending);
    return cell_none();
}

static Cell grade(Engine *engine, Cell right, bool descending)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    if (items.rank == 0)
        return fail(engine, DOMAIN_ERROR, "a scalar has no items to put in order");
    size_t n = items.shape[0];
    if (n >= INT32_MAX)
        return fail(engine, WS_FULL, "%zu items are too many to grade", n);
    TRY(check_is_real(engine, &items));

    OWNED Cell z = vector_new(engine, RPT_INT32, n);
    TRY(z);
    TRY(fill_grade(engine, ravel_to_fill(&z), &items, n, descending));
    return n > SHORT_VECTOR ? array_converted(engine, cell_move(&z), type_of_integer(n))
                            : cell_move(&z);
}

Cell grade_up(Engine *engine, Cell b)
{
    return grade(engine, b, false);
}

Cell grade_down(Engine *engine, Cell b)
{
    return grade(engine, b, true);
}

static Cell sort_booleans(Engine *engine, const View *b, bool descending)
{
    size_t ones = convert_kernels()->count_ones(b->ravel, 0, b->count);
    Cell z = array_like(engine, RPT_BOOL, b);
    TRY(z);
    memset(ravel_to_fill(&z), 0, ravel_bytes(RPT_BOOL, b->count));
    convert_kernels()->fill_bits(ravel_to_fill(&z), descending ? 0 : b->count - ones, 1, ones);
    return z;
}

static Cell sort_by_counting(Engine *engine, const View *b, Range range)
{
    SCRATCH uint32_t *counts = histogram(engine, b, range);
    if (!counts)
        return out_of_memory(engine);
    Cell z = array_like(engine, b->type, b);
    TRY(z);
    order_kernels()->repeat(ravel_to_fill(&z), type_bytes(b->type), counts, range.low, b->count);
    return z;
}

/* Items narrower than 32 bits are widened for the while. Floats that are not negative are keys. */
static Cell sort_by_keys(Engine *engine, Cell *b)
{
    View items = cell_view(b);
    size_t n = items.count;
    RavelType type =
        type_wider(items.type, type_is_character(items.type) ? RPT_UNICODE32 : RPT_INT32);
    SCRATCH void *spare = memory_new(engine, n, type_bytes(type));
    if (!spare)
        return out_of_memory(engine);
    OWNED Cell z =
        type == items.type && array_is_unique(b) ? cell_move(b) : vector_new(engine, type, n);
    TRY(z);
    void *keys = ravel_to_fill(&z);

    if (type_bytes(type) == 4) {
        sort_kernels()->sort_32(keys, spare, order_keys(keys, RPT_INT32, &items, 0, n), n,
                                &engine->interrupted);
    } else if (type == RPT_INT64 || convert_kernels()->range[RPT_INT64](items.ravel, n).low >= 0) {
        sort_kernels()->sort_64(keys, spare, items.ravel, n, &engine->interrupted);
    } else {
        sort_kernels()->sort_64(keys, spare, order_keys(keys, RPT_INT64, &items, 0, n), n,
                                &engine->interrupted);
        order_kernels()->real_keys(keys, keys, n);
    }
    TRY(check_interrupt(engine));
    return array_converted(engine, cell_move(&z), items.type);
}

Cell sort_vector(Engine *engine, Cell right, bool descending)
{
    OWNED Cell b = right;
    View items = cell_view(&b);

    if (items.rank != 1 || items.count == 0 || items.type == RPT_CELLS ||
        items.type == RPT_COMPLEX) {
        OWNED Cell order = grade(engine, cell_share(&b), descending);
        TRY(order);
        return index_array(engine, &b, &order, 1);
    }
    if (items.type == RPT_BOOL)
        return sort_booleans(engine, &items, descending);

    unsigned trend = trend_of(&items);
    if (!(trend & (descending ? TREND_RISES : TREND_FALLS)))
        return cell_move(&b);
    if (!(trend & (descending ? TREND_FALLS : TREND_RISES)))
        return reverse(engine, NULL, cell_move(&b));

    Range range;
    Cell z = is_narrow(&items, min_size(items.count, 16 * MOST_COUNTS), &range)
                 ? sort_by_counting(engine, &items, range)
                 : sort_by_keys(engine, &b);
    TRY(z);
    return descending ? reverse(engine, NULL, z) : z;
}
