/* interval.c: A⍸B, how many of the ascending boundaries A each item of B has reached. */
#include "primitive/compare.h"
#include "primitive/order.h"

static Cell check_boundaries(Comparison *comparison, const View *a)
{
    Engine *engine = comparison->engine;

    if (a->rank > 1)
        return fail(engine, RANK_ERROR, "the boundaries have shape %s, but must be a vector",
                    describe_shape(a).text);
    if (a->count == 0)
        return fail(engine, LENGTH_ERROR, "there are no boundaries");
    for (size_t i = 1; i < a->count; i++)
        if (compare_runs(comparison, a, i - 1, a, i, 1) >= 0) {
            TRY(comparison->status);
            return fail(engine, DOMAIN_ERROR, "boundary %zu is not above the one before it",
                        i + engine->io);
        }
    return cell_none();
}

static size_t boundaries_reached(Comparison *comparison, const View *a, const View *b, size_t j)
{
    size_t low = 0;
    for (size_t high = a->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare_runs(comparison, a, middle, b, j, 1) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Cell interval_index(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View bounds = cell_view(&a);
    View items = cell_view(&b);
    Comparison comparison = comparison_within(engine, engine->ct);
    TRY(check_boundaries(&comparison, &bounds));

    RavelType type = type_of_range(-1, bounds.count);
    OWNED Cell z = array_like(engine, type, &items);
    TRY(z);
    for (size_t j = 0; j < items.count; j++) {
        int64_t reached = boundaries_reached(&comparison, &bounds, &items, j);
        ravel_store_integer(ravel_to_fill(&z), type, j, reached + engine->io - 1);
    }
    TRY(comparison.status);
    return array_done(engine, cell_move(&z));
}
