/* lookup.c: chooses how to search. */
#include "primitive/lookup.h"

#include "primitive/compare.h"

Cell look_up(Engine *engine, Lookup question, const Cell *haystack, const Cell *needles)
{
    View a = cell_view(haystack);
    View b = cell_view(needles);
    Comparison comparison = comparison_within(engine, engine->ct);
    RavelType type =
        question == LOOKUP_POSITIONS ? type_of_integer(a.count + engine->io) : RPT_BOOL;
    OWNED Cell z = array_like(engine, type, &b);
    TRY(z);
    void *out = ravel_to_fill(&z);

    for (size_t j = 0; j < b.count; j++) {
        size_t end = question == LOOKUP_FIRSTS ? j : a.count;
        size_t i = 0;
        while (i < end && ((question == LOOKUP_FIRSTS && !bit_get(out, i)) ||
                           compare_runs(&comparison, &a, i, &b, j, 1)))
            i++;
        ravel_store_integer(out, type, j,
                            question == LOOKUP_POSITIONS
                                ? i + engine->io
                                : (i < end) == (question == LOOKUP_MEMBERS));
        TRY(check_interrupt(engine));
    }
    TRY(comparison.status);
    return array_done(engine, cell_move(&z));
}
