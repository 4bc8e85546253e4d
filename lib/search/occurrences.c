/* occurrences.c: items from a narrow range are counted in a table with a slot for each value. Any
 * others are first replaced by their positions in A, which do lie in a narrow range. */
#include "search/occurrences.h"

#include "search/grade.h"
#include "search/search.h"

static bool are_exactly_comparable(const View *a, const View *b)
{
    if (b->type == RPT_BOOL || b->count == 0 || b->count > INT32_MAX || a->count > INT32_MAX)
        return false;
    if (type_is_character(a->type))
        return type_is_character(b->type);
    return type_is_integer(a->type) && type_is_integer(b->type);
}

static Cell count_in_range(Engine *engine, const View *a, const View *b, Range range)
{
    SCRATCH uint32_t *counts = histogram(engine, b, range);
    if (!counts)
        return out_of_memory(engine);
    Cell z = vector_new(engine, RPT_INT32, a->count);
    TRY(z);
    uint32_t *results = ravel_to_fill(&z);

    for (size_t i = 0; i < a->count; i++) {
        int64_t item = view_integer(a, i);
        results[i] = item >= range.low && item <= range.high ? counts[item - range.low] : 0;
    }
    return z;
}

Cell count_occurrences(Engine *engine, const Cell *a, const Cell *b)
{
    View wanted = cell_view(a);
    View items = cell_view(b);

    if (!are_exactly_comparable(&wanted, &items))
        return cell_none();
    Range range = view_range(&items);
    if ((uint64_t)range.high - range.low <= items.count + wanted.count)
        return count_in_range(engine, &wanted, &items, range);

    OWNED Cell places = index_of(engine, cell_share(a), cell_share(b));
    TRY(places);
    OWNED Cell own_places = index_of(engine, cell_share(a), cell_share(a));
    TRY(own_places);
    return count_occurrences(engine, &own_places, &places);
}
