/* grade_part.c: a few neighbouring places of a grade, such as the first ten or the middle one.
 *
 * A sample gives two values between which the items for those places should lie. Comparisons pick
 * out the items between them and count those that come before, and only the ones picked out are
 * graded. */
#include <math.h>

#include "scalar/scalar.h"
#include "search/order.h"
#include "structure/box.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/outcome.h"

enum { LEAST_SAMPLE = 32, MOST_SAMPLE = 1024, ITEMS_FOR_EACH_SAMPLE = 16 };

/* The places that are wanted, counted from 0, and those of the sample that should enclose them. A
 * place outside the sample sets no limit. */
typedef struct {
    size_t from, count;
    bool descending;
    size_t sample_size;
    int64_t first, last;
} Places;

/* Where a place of the whole should fall in the sample, with a margin for bad luck on one side. */
static int64_t place_in_sample(size_t place, size_t n, size_t sample_size, int side)
{
    double share = (double)place / (double)n;
    double expected = share * (double)sample_size;
    return (int64_t)floor(expected + side * (3 * sqrt(expected * (1 - share)) + 3));
}

static Cell sorted_sample(Engine *engine, const View *b, const Places *places)
{
    Cell sample = vector_new(engine, b->type, places->sample_size);
    TRY(sample);
    size_t step =
        (b->count / places->sample_size - 1) | 1; /* Odd, to be out of step with most periods. */
    move_rows(ravel_to_fill(&sample), 0, b, 0, (Rows){places->sample_size, 1, 1, step});
    return sort_vector(engine, sample, places->descending);
}

/* Compares every item with one of the sample, exactly, as a grade does. */
static Cell compared(Engine *engine, const Cell *b, bool at_most, const View *sample, size_t place)
{
    double ct = engine->ct;

    engine->ct = 0;
    Cell z = eval_VV(engine, &scalar_functions[at_most ? SCALAR_LESS_EQUAL : SCALAR_GREATER_EQUAL],
                     cell_share(b), view_item(engine, sample, place));
    engine->ct = ct;
    return z;
}

/* The positions of the items within the limits. *before gets how many come before all of them. */
static Cell positions_within(Engine *engine, const Cell *b, const Places *places, size_t *before)
{
    View items = cell_view(b);
    OWNED Cell sorted = sorted_sample(engine, &items, places);
    TRY(sorted);
    View sample = cell_view(&sorted);
    OWNED Cell mask = cell_integer(1);

    *before = 0;
    if (places->first >= 0) {
        mask = compared(engine, b, places->descending, &sample, places->first);
        TRY(mask);
        *before =
            items.count - convert_kernels()->count_ones(cell_view(&mask).ravel, 0, items.count);
    }
    if (places->last < (int64_t)sample.count) {
        Cell early = compared(engine, b, !places->descending, &sample, places->last);
        TRY(early);
        mask = eval_VV(engine, &scalar_functions[SCALAR_AND], cell_move(&mask), early);
        TRY(mask);
    }
    return where(engine, cell_move(&mask));
}

/* The same as grade_between, by way of the whole grade if need be. */
static Cell places_of(Engine *engine, Cell right, size_t from, size_t count, bool descending,
                      bool samples)
{
    OWNED Cell b = right;
    TRY(b);
    Cell z = samples ? grade_between(engine, &b, from, count, descending) : cell_none();
    if (!cell_is_none(&z))
        return z;
    OWNED Cell order = (descending ? grade_down : grade_up)(engine, cell_move(&b));
    TRY(order);
    View all = cell_view(&order);
    return vector_slice(engine, &all, from, count);
}

Cell grade_between(Engine *engine, const Cell *b, size_t from, size_t count, bool descending)
{
    View items = cell_view(b);
    size_t n = items.count;
    size_t size = min_size(n / ITEMS_FOR_EACH_SAMPLE, MOST_SAMPLE);

    if (items.rank != 1 || !type_is_real(items.type) || items.type == RPT_BOOL ||
        size < LEAST_SAMPLE || count == 0 || count > n || from > n - count)
        return cell_none();
    Places places = {from,
                     count,
                     descending,
                     size,
                     place_in_sample(from, n, size, -1),
                     place_in_sample(from + count, n, size, 1)};
    if (places.last - places.first > (int64_t)size / 2)
        return cell_none();

    size_t before;
    OWNED Cell positions = positions_within(engine, b, &places, &before);
    TRY(positions);
    size_t found = cell_view(&positions).count;
    if (before > from || before + found < from + count)
        return cell_none();
    OWNED Cell part = places_of(engine, index_array(engine, b, &positions, 1), from - before, count,
                                descending, found < n / 2);
    TRY(part);
    return index_array(engine, &positions, &part, 1);
}

Cell grade_part(Engine *engine, const Cell *b, int64_t count, bool descending)
{
    size_t size = count < 0 ? -(size_t)count : (size_t)count;
    return grade_between(engine, b, count < 0 ? cell_view(b).count - size : 0, size, descending);
}

Cell grade_at(Engine *engine, const Cell *b, const Cell *places, bool descending)
{
    View wanted = cell_view(places);
    if (!type_is_integer(wanted.type) || wanted.count == 0)
        return cell_none();
    Range range = view_range(&wanted);
    if (range.low < engine->io)
        return cell_none();

    OWNED Cell part =
        grade_between(engine, b, range.low - engine->io, range.high - range.low + 1, descending);
    if (!cell_is_value(&part))
        return cell_move(&part);
    OWNED Cell within = eval_VV(engine, &scalar_functions[SCALAR_SUBTRACT], cell_share(places),
                                cell_integer(range.low - engine->io));
    TRY(within);
    return index_array(engine, &part, &within, 1);
}
