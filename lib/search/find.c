/* find.c: A⍷B, where a pattern begins.
 *
 * Every position at which the pattern fits is a candidate. A kernel thins a block of them by each
 * row of the pattern, or by the start of a wide row; any that are left in doubt are checked in
 * full. That takes quadratic time if a wide pattern matches, or nearly matches, all over the place.
 * So the checks are counted, and when they grow too costly the method of Knuth, Morris and Pratt
 * takes over. */
#include "kernel/search.h"
#include "search/compare.h"
#include "search/lookup.h"
#include "search/search.h"
#include "structure/structure.h"

enum { BLOCK = 16384, WIDE = 64 };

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

    for (int axis = b->rank - 2; row; axis--) {
        offset += row % extent(a, b, axis) * stride;
        row /= extent(a, b, axis);
        stride *= b->shape[axis];
    }
    return offset;
}

static bool fits(const View *a, const View *b)
{
    bool has_room = b->count > 0 && a->rank <= b->rank;

    for (int axis = 0; has_room && axis < b->rank; axis++)
        has_room = extent(a, b, axis) <= b->shape[axis];
    return has_room;
}

/* How many places there are along an axis for a pattern that fits. */
static size_t places_along(const View *a, const View *b, int axis)
{
    return b->shape[axis] + 1 - max_size(extent(a, b, axis), 1);
}

/* Sets the bits of the positions at which the pattern fits: those of one row, which is then copied
 * along each axis in turn. */
static void mark_room(uint64_t *z, const View *a, const View *b)
{
    size_t cell = view_columns(b);

    convert_kernels()->fill_bits(z, 0, 1, b->rank ? places_along(a, b, b->rank - 1) : 1);
    for (int axis = b->rank - 2; axis >= 0; axis--) {
        size_t wanted = places_along(a, b, axis) * cell;
        for (size_t done = cell; done < wanted; done *= 2)
            convert_kernels()->copy_bits(z, done, z, 0, min_size(done, wanted - done));
        cell *= b->shape[axis];
    }
}

/* Thins n candidates from `at`. True if it leaves none in doubt. */
static bool thin_out(Engine *engine, uint64_t *starts, const View *a, const View *b, size_t at,
                     size_t n)
{
    size_t width = view_columns(a);

    for (size_t row = 0; row * width < a->count; row++) {
        size_t from = at + row_offset(a, b, row);
        if (from + width > b->count ||
            !search_kernels()->keep_beginnings[b->type](
                starts + at / 64, view_at(b, from), min_size(n, b->count - from - width + 1),
                view_at(a, row * width), min_size(width, WIDE), engine->ct))
            return true;
    }
    return width <= WIDE;
}

static bool begins_at(Comparison *comparison, const View *a, const View *b, size_t start)
{
    size_t width = view_columns(a);

    if (a->type == RPT_CELLS && b->type == RPT_CELLS &&
        !same_items(comparison, view_cells(a), view_cells(b) + start))
        return false;
    for (size_t row = 0; row * width < a->count; row++)
        if (compare_runs(comparison, a, row * width, b, start + row_offset(a, b, row), width))
            return false;
    return true;
}

/* Clears the candidates at which the pattern does not begin. It leaves the job unfinished, and
 * clears *finished, rather than check more than `allowed` of them in full. */
static Cell check_candidates(Engine *engine, uint64_t *starts, const View *a, const View *b,
                             size_t allowed, bool *finished)
{
    Comparison comparison = comparison_within(engine, engine->ct);
    bool has_kernel = comparing_type(a->type, b->type) != RPT_CELLS;

    *finished = false;
    for (size_t at = 0; at < b->count; at += BLOCK) {
        size_t n = min_size(b->count - at, BLOCK);
        TRY(check_interrupt(engine));
        if (has_kernel && thin_out(engine, starts, a, b, at, n))
            continue;
        for (size_t word = at / 64; word < bit_words(at + n); word++)
            for (uint64_t bits = starts[word]; bits; bits &= bits - 1) {
                if (allowed-- == 0)
                    return comparison.status;
                if (!begins_at(&comparison, a, b, 64 * word + __builtin_ctzll(bits)))
                    starts[word] ^= bits & -bits;
                TRY(check_interrupt(engine));
            }
    }
    *finished = true;
    return comparison.status;
}

/* After `matched` items of a row of the pattern, how many are matched once `item` has come. If the
 * item does not go on with the match, a shorter one may: borders[i] is the longest start of the
 * row, short of all i+1 items, that is also an end of those items. */
static inline size_t advance(const View *row, const size_t *borders, size_t matched, int64_t item)
{
    while (matched == row->count || (matched > 0 && view_integer(row, matched) != item))
        matched = borders[matched - 1];
    return matched + (view_integer(row, matched) == item);
}

/* Clears the candidates at which the pattern does not begin, in one pass over b for each row of the
 * pattern. Both hold integers or characters, and not as bits. */
static Cell check_in_one_pass(Engine *engine, uint64_t *starts, const View *a, const View *b)
{
    size_t width = view_columns(a);
    SCRATCH size_t *borders = memory_new(engine, width, sizeof *borders);
    if (!borders)
        return out_of_memory(engine);

    for (size_t r = 0; r * width < a->count; r++) {
        View row = {a->type, 1, width, &width, view_at(a, r * width)};
        size_t offset = row_offset(a, b, r);
        borders[0] = 0;
        for (size_t i = 1; i < width; i++)
            borders[i] = advance(&row, borders, borders[i - 1], view_integer(&row, i));
        for (size_t i = 0, matched = 0; offset + i < b->count; i++) {
            matched = advance(&row, borders, matched, view_integer(b, offset + i));
            if (i + 1 >= width && matched < width)
                bit_set(starts, i + 1 - width, 0);
            TRY(check_interrupt(engine));
        }
    }
    return cell_none();
}

/* Where each item of b is among the different items of a pattern; none if one is in two places, as
 * it may be within ⎕CT. Two items then match just when these numbers are equal. */
static Cell numbered(Engine *engine, const Cell *different, const Cell *b)
{
    OWNED Cell backwards = reverse(engine, NULL, cell_share(different));
    TRY(backwards);
    OWNED Cell firsts = look_up(engine, LOOKUP_POSITIONS, different, b);
    TRY(firsts);
    OWNED Cell lasts = look_up(engine, LOOKUP_POSITIONS, &backwards, b);
    TRY(lasts);
    View first = cell_view(&firsts);
    View last = cell_view(&lasts);
    int64_t n = (int64_t)cell_view(different).count;

    for (size_t i = 0; i < first.count; i++) {
        int64_t at = view_integer(&first, i) - engine->io;
        if (at < n && at != n - 1 - (view_integer(&last, i) - engine->io))
            return cell_none();
    }
    return cell_move(&firsts);
}

/* The same for arrays of any types, where their items can be numbered. */
static Cell check_by_numbers(Engine *engine, uint64_t *starts, const Cell *a, const Cell *b,
                             bool *finished)
{
    OWNED Cell items = ravel(engine, NULL, cell_share(a));
    TRY(items);
    double ct = engine->ct;
    engine->ct = 0;
    OWNED Cell different = unique(engine, cell_move(&items));
    OWNED Cell pattern = cell_failed(&different) ? different : numbered(engine, &different, a);
    engine->ct = ct;
    TRY(pattern);
    OWNED Cell text = numbered(engine, &different, b);
    TRY(text);

    *finished = !cell_is_none(&pattern) && !cell_is_none(&text);
    if (!*finished)
        return cell_none();
    View left = cell_view(&pattern);
    View right = cell_view(&text);
    return check_in_one_pass(engine, starts, &left, &right);
}

/* For a pattern that fits and has items. */
static NOINLINE Cell keep_beginnings(Engine *engine, uint64_t *starts, const Cell *a, const Cell *b)
{
    OWNED Cell wide_a = cell_none();
    OWNED Cell wide_b = cell_none();
    View pattern = cell_view(a);
    View text = cell_view(b);
    RavelType type = comparing_type(pattern.type, text.type);
    size_t width = view_columns(&pattern);
    bool finished;

    if (type != RPT_CELLS) {
        TRY(view_converted(engine, &pattern, type, &wide_a));
        TRY(view_converted(engine, &text, type, &wide_b));
    }
    size_t allowed = width > WIDE ? 16 * text.count / width : SIZE_MAX;
    TRY(check_candidates(engine, starts, &pattern, &text, allowed, &finished));
    if (!finished && (type_is_integer(type) || type_is_character(type)))
        return check_in_one_pass(engine, starts, &pattern, &text);
    if (!finished)
        TRY(check_by_numbers(engine, starts, a, b, &finished));
    return finished ? cell_none()
                    : check_candidates(engine, starts, &pattern, &text, SIZE_MAX, &finished);
}

/* For a pattern that is not empty, in a vector of up to 64 items of the same type. */
static uint64_t beginnings_in_word(Engine *engine, View a, View b)
{
    if (a.count > b.count)
        return 0;
    size_t places = b.count - a.count + 1;
    uint64_t starts = low_bits(places);
    search_kernels()->keep_beginnings[b.type](&starts, b.ravel, places, a.ravel, a.count,
                                              engine->ct);
    return starts;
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

    if (text.rank == 1 && text.count <= 64 && pattern.rank <= 1 && pattern.count > 0 &&
        pattern.type == text.type && text.type != RPT_CELLS &&
        comparing_type(text.type, text.type) == text.type) {
        *starts = beginnings_in_word(engine, pattern, text);
        return cell_move(&z);
    }
    memset(starts, 0, ravel_bytes(RPT_BOOL, text.count));
    if (fits(&pattern, &text)) {
        mark_room(starts, &pattern, &text);
        if (pattern.count)
            TRY(keep_beginnings(engine, starts, &a, &b));
    }
    return array_done(engine, cell_move(&z));
}
