/* grade_part.c: the first or the last few of a grade.
 *
 * A sample gives a value that a few more items than are wanted should reach. One comparison picks
 * those items out, and only they are graded. Every other item comes after all of them, so the start
 * of their grade is the start of the whole. */
#include <math.h>

#include "scalar/scalar.h"
#include "search/order.h"
#include "structure/box.h"
#include "structure/selection.h"
#include "structure/structure.h"

enum { LEAST_SAMPLE = 32, MOST_SAMPLE = 1024, ITEMS_FOR_EACH_SAMPLE = 16 };

/* The item at `rank` in an even sample of `size` items, counting from the least or the greatest. */
static Cell sampled_item(Engine *engine, const View *b, size_t size, size_t rank, bool greatest)
{
    Cell sample = vector_new(engine, b->type, size);
    TRY(sample);
    size_t step = (b->count / size - 1) | 1; /* Odd, to keep out of step with most periods. */
    move_rows(ravel_to_fill(&sample), 0, b, 0, (Rows){size, 1, 1, step});
    OWNED Cell sorted = sort_vector(engine, sample, false);
    TRY(sorted);
    View items = cell_view(&sorted);
    return view_item(engine, &items, greatest ? size - 1 - rank : rank);
}

/* The positions of the items that are as small as a limit, or as great. */
static Cell positions_within(Engine *engine, const Cell *b, Cell limit, bool greatest)
{
    TRY(limit);
    Cell mask =
        eval_VV(engine, &scalar_functions[greatest ? SCALAR_GREATER_EQUAL : SCALAR_LESS_EQUAL],
                cell_share(b), limit);
    TRY(mask);
    return where(engine, mask);
}

Cell grade_part(Engine *engine, const Cell *b, int64_t count, bool descending)
{
    View items = cell_view(b);
    size_t size = min_size(items.count / ITEMS_FOR_EACH_SAMPLE, MOST_SAMPLE);
    bool greatest = descending == (count > 0);
    double wanted = fabs((double)count);

    if (items.rank != 1 || !type_is_real(items.type) || items.type == RPT_BOOL ||
        size < LEAST_SAMPLE || count == 0)
        return cell_none();
    /* So many of the sample should be among those wanted; the rest is a margin for bad luck. */
    double expected = wanted * (double)size / (double)items.count;
    double rank = expected + 3 * sqrt(expected) + 2;
    if (rank > (double)size / 3)
        return cell_none();

    OWNED Cell positions = positions_within(
        engine, b, sampled_item(engine, &items, size, (size_t)rank, greatest), greatest);
    TRY(positions);
    if ((double)cell_view(&positions).count < wanted)
        return cell_none();
    Cell chosen = index_array(engine, b, &positions, 1);
    TRY(chosen);
    Cell order = (descending ? grade_down : grade_up)(engine, chosen);
    TRY(order);
    OWNED Cell part = take(engine, NULL, cell_integer(count), order);
    TRY(part);
    return index_array(engine, &positions, &part, 1);
}
