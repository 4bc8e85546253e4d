/* lookup_sorted.c: tolerant search among floats that are too close together to hash.
 * With the needles in order, those that an item matches are a run. Each item of the haystack in
 * turn claims what is left of its run, skipping the needles that are already claimed. */
#include "kernel/search.h"
#include "kernel/tolerance.h"
#include "search/lookup.h"
#include "search/order.h"

/* skip[i] leads towards the first unclaimed needle from i on. */
static size_t next_unclaimed(uint32_t *skip, size_t i)
{
    while (skip[i] != i) {
        skip[i] = skip[skip[i]]; /* Shortens the way for next time. */
        i = skip[i];
    }
    return i;
}

/* The first of n ascending floats that is not tolerantly below the item. */
static size_t start_of_run(const double *sorted, size_t n, double item, double ct)
{
    size_t low = 0;
    while (low < n) {
        size_t middle = (low + n) / 2;
        if (sorted[middle] < item && !within_tolerance(sorted[middle], item, ct))
            low = middle + 1;
        else
            n = middle;
    }
    return low;
}

Cell search_by_sorting(const Search *search)
{
    Engine *engine = search->engine;
    size_t n = search->needles.count;
    OWNED Cell needles = vector_slice(engine, &search->needles, 0, n);
    TRY(needles);
    OWNED Cell grade = grade_up(engine, cell_move(&needles));
    TRY(grade);
    View order = cell_view(&grade);
    SCRATCH double *sorted = memory_new(engine, n, sizeof *sorted);
    SCRATCH uint32_t *skip = memory_new(engine, 2 * n + 1, sizeof *skip);
    if (!sorted || !skip)
        return out_of_memory(engine);

    uint32_t *positions = skip + n + 1;
    for (size_t i = 0; i < n; i++) {
        sorted[i] = view_real(&search->needles, view_integer(&order, i) - engine->io);
        positions[i] = search->haystack.count;
        skip[i] = i;
    }
    skip[n] = n;
    for (size_t at = 0; at < search->haystack.count; at++) {
        if (search->question == LOOKUP_FIRSTS && positions[at] < at)
            continue;
        double item = view_real(&search->haystack, at);
        size_t i = next_unclaimed(skip, start_of_run(sorted, n, item, engine->ct));
        for (; i < n && within_tolerance(sorted[i], item, engine->ct);
             i = next_unclaimed(skip, i)) {
            positions[view_integer(&order, i) - engine->io] = at;
            skip[i] = i + 1;
        }
        TRY(check_interrupt(engine));
    }
    for (size_t at = 0; at < n; at += SEARCH_BLOCK)
        search_answer(search, at, positions + at, min_size(n - at, SEARCH_BLOCK));
    return cell_none();
}
