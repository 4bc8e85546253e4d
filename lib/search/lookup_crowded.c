/* lookup_crowded.c: tolerant search among items of any kind, whose numbers lie too close together
 * to hash.
 *
 * The haystack is put in exact order and seen as a binary tree: each run has its middle item for a
 * root. A needle may match items that are not neighbours in that order, so the search goes down
 * both sides. It skips a run if the first and last items show that nothing between them can match,
 * or if no position in the run is earlier than the best match so far. */
#include "search/grade.h"
#include "search/item_hash.h"
#include "search/lookup.h"

#define NOWHERE UINT32_MAX

/* One for each place in the order. The last two fields cover the run whose middle it is. */
typedef struct {
    bool is_entered; /* When firsts are wanted, only those found so far may be matched. */
    bool has_floats;
    uint32_t earliest; /* Of the positions that are entered. */
} Branch;

typedef struct {
    Comparison comparison;
    const Cell *items;
    const int32_t *order; /* Counted from 0. */
    Branch *branches;
} SortedTree;

/* What one part of the first and last items of a run tells about a needle. */
typedef enum {
    RULED_OUT,
    POSSIBLE,
    UNDECIDED, /* The whole run is the same in this part, so the next part has a say. */
} Verdict;

/* The order of two values with their numbers and their items left out, which tolerance cannot
 * upset. */
static int compare_outlines(Comparison *comparison, const Cell *a, const Cell *b)
{
    View left = cell_view(a);
    View right = cell_view(b);

    if (cell_is_number(a) && cell_is_number(b))
        return 0;
    if (!cell_is_simple_scalar(a) && !cell_is_simple_scalar(b) && same_shape(&left, &right))
        return 0;
    return compare_items(comparison, a, b);
}

static long double real_part(const Cell *number)
{
    return cell_is_integer(number) ? (long double)cell_integer_of(number)
                                   : creal(cell_complex_of(number));
}

static Verdict judge_part(long double part, long double margin, long double low, long double high)
{
    if (part + margin < low || part - margin > high)
        return RULED_OUT;
    return low == high ? UNDECIDED : POSSIBLE;
}

/* Two integers match only if they are equal. Anything else is compared as floats, within ⎕CT. */
static Verdict judge_number(double ct, const Cell *needle, const Cell *first, const Cell *last,
                            bool has_floats)
{
    Complex number = cell_complex_of(needle);
    long double size = (long double)fabs(creal(number)) + fabs(cimag(number));
    long double margin = has_floats || !cell_is_integer(needle) ? size * (1.001 * ct + 0x1p-51) : 0;
    Verdict verdict = judge_part(real_part(needle), margin, real_part(first), real_part(last));

    if (verdict != UNDECIDED)
        return verdict;
    return judge_part(cimag(number), margin, cimag(cell_complex_of(first)),
                      cimag(cell_complex_of(last)));
}

static Verdict judge(Comparison *comparison, const Cell *needle, const Cell *first,
                     const Cell *last, bool has_floats)
{
    int from_first = compare_outlines(comparison, needle, first);
    int from_last = compare_outlines(comparison, needle, last);

    if (from_first < 0 || from_last > 0)
        return RULED_OUT;
    if (from_first != 0 || from_last != 0)
        return POSSIBLE;
    if (cell_is_number(needle))
        return judge_number(comparison->ct, needle, first, last, has_floats);
    if (cell_is_character(needle))
        return UNDECIDED;
    if (!comparison_may_go_on(comparison))
        return RULED_OUT;

    View views[] = {cell_view(needle), cell_view(first), cell_view(last)};
    if (views[0].count == 0)
        return compare_items(comparison, first, last) == 0 ? UNDECIDED : POSSIBLE;
    Verdict verdict = UNDECIDED;
    for (size_t i = 0; i < views[0].count && verdict == UNDECIDED; i++) {
        OWNED Cell own = view_item(comparison->engine, &views[0], i);
        OWNED Cell low = view_item(comparison->engine, &views[1], i);
        OWNED Cell high = view_item(comparison->engine, &views[2], i);
        if (cell_failed(&own) || cell_failed(&low) || cell_failed(&high))
            return POSSIBLE;
        verdict = judge(comparison, &own, &low, &high, has_floats);
    }
    return verdict;
}

static uint32_t earliest_in(const SortedTree *tree, size_t start, size_t end)
{
    return start < end ? tree->branches[(start + end) / 2].earliest : NOWHERE;
}

/* The earliest position of a match in the run start..end-1, or `best` if that is earlier. */
static uint32_t first_match(SortedTree *tree, const Cell *needle, size_t start, size_t end,
                            uint32_t best)
{
    size_t middle = (start + end) / 2;

    if (earliest_in(tree, start, end) >= best ||
        judge(&tree->comparison, needle, tree->items + tree->order[start],
              tree->items + tree->order[end - 1], tree->branches[middle].has_floats) == RULED_OUT)
        return best;
    uint32_t position = tree->order[middle];
    if (position < best && tree->branches[middle].is_entered &&
        same_items(&tree->comparison, tree->items + position, needle))
        best = position;
    if (earliest_in(tree, start, middle) < earliest_in(tree, middle + 1, end))
        return first_match(tree, needle, middle + 1, end,
                           first_match(tree, needle, start, middle, best));
    return first_match(tree, needle, start, middle,
                       first_match(tree, needle, middle + 1, end, best));
}

/* Notes a fact about one place, in every run that holds it. */
static void note(SortedTree *tree, size_t count, size_t place, bool has_floats, uint32_t entered)
{
    tree->branches[place].is_entered |= entered != NOWHERE;
    for (size_t start = 0, end = count;;) {
        size_t middle = (start + end) / 2;
        tree->branches[middle].has_floats |= has_floats;
        tree->branches[middle].earliest = min_size(tree->branches[middle].earliest, entered);
        if (place == middle)
            return;
        if (place < middle)
            end = middle;
        else
            start = middle + 1;
    }
}

static Cell answer_needles(const Search *search, SortedTree *tree, const int32_t *places)
{
    size_t n = search->haystack.count;
    uint32_t positions[SEARCH_BLOCK];

    for (size_t at = 0; at < search->needles.count; at += SEARCH_BLOCK) {
        size_t part = min_size(search->needles.count - at, SEARCH_BLOCK);
        for (size_t i = 0; i < part; i++) {
            positions[i] = first_match(tree, view_cells(&search->needles) + at + i, 0, n, n);
            if (search->question == LOOKUP_FIRSTS && positions[i] == n) {
                positions[i] = at + i;
                note(tree, n, places[at + i], false, at + i);
            }
            TRY(tree->comparison.status);
            TRY(check_interrupt(search->engine));
        }
        search_answer(search, at, positions, part);
    }
    return cell_none();
}

Cell search_crowded(const Search *search)
{
    Engine *engine = search->engine;
    size_t n = search->haystack.count;
    SCRATCH int32_t *order = memory_new(engine, n, 2 * sizeof *order);
    SCRATCH Branch *branches = memory_new(engine, n, sizeof *branches);
    if (!order || !branches)
        return out_of_memory(engine);
    int32_t *places = order + n;
    SortedTree tree = {comparison_within(engine, engine->ct), view_cells(&search->haystack), order,
                       branches};

    TRY(fill_grade(&(Grade){engine, search->haystack, n, false, order}));
    for (size_t place = 0; place < n; place++) {
        order[place] -= engine->io;
        places[order[place]] = place;
        branches[place] = (Branch){.earliest = NOWHERE};
    }
    for (size_t place = 0; place < n; place++) {
        ItemHasher exact = {comparison_within(engine, 0)};
        hash_item(&exact, tree.items + order[place]);
        TRY(exact.comparison.status);
        TRY(check_interrupt(engine));
        note(&tree, n, place, exact.met_float,
             search->question == LOOKUP_FIRSTS ? NOWHERE : (uint32_t)order[place]);
    }
    return answer_needles(search, &tree, places);
}
