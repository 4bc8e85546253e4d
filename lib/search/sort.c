/* sort.c: B[⍋B] and B[⍒B], without the grade. A vector may prove to be in order already, or to have
 * a range narrow enough for counting; any other is left to the quicksort kernels. */
#include "search/grade.h"
#include "search/order.h"
#include "search/shared_sort.h"
#include "structure/selection.h"
#include "structure/structure.h"

enum { MOST_COUNTS = 1 << 20 };

/* Whether the items span few enough integers to count, as *range then tells. */
static bool is_narrow(const View *b, Range *range)
{
    if (b->type == RPT_FLOAT64 || b->count < SHORT_VECTOR || b->count >= INT32_MAX)
        return false;
    *range = view_range(b);
    return (uint64_t)range->high - range->low < min_size(b->count, MOST_COUNTS);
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

/* The kernels sort signed integers of 32 or 64 bits, so narrower items are widened for the while.
 * Floats are turned into keys and back, unless none is negative: then their bits are keys already.
 */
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

    View bits = {RPT_INT64, 1, n, &n, items.ravel};
    if (type_bytes(type) == 4) {
        shared_sort(engine, keys, spare, shared_order_keys(keys, RPT_INT32, &items), n, 4);
    } else if (type == RPT_INT64 || view_range(&bits).low >= 0) {
        shared_sort(engine, keys, spare, items.ravel, n, 8);
    } else {
        shared_sort(engine, keys, spare, shared_order_keys(keys, RPT_INT64, &items), n, 8);
        /* Turning floats into keys is its own inverse. */
        shared_order_keys(keys, RPT_INT64, &(View){RPT_FLOAT64, 1, n, &n, keys});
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
        OWNED Cell order = (descending ? grade_down : grade_up)(engine, cell_share(&b));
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
    Cell z = is_narrow(&items, &range) ? sort_by_counting(engine, &items, range)
                                       : sort_by_keys(engine, &b);
    TRY(z);
    return descending ? reverse(engine, NULL, z) : z;
}
