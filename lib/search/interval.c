/* interval.c: A⍸B, how many of the ascending boundaries A each item of B has reached.
 *
 * A few items are placed by binary search. For many, both sides become integer keys that compare
 * exactly, and a table by the leading bits of a key leaves only a step or two of the search.
 * Boundaries that are used again and again remember that they were found to ascend. */
#include <float.h>

#include "kernel/order.h"
#include "kernel/tolerance.h"
#include "search/cells.h"
#include "search/dictionary.h"
#include "search/grade.h"
#include "search/kept_index.h"
#include "search/order.h"

enum { BLOCK = 512, FEW_ITEMS = 8, FEW_BOUNDARY_BYTES = 96, MOST_PARTS = 1 << 20 };

/* compare_runs or compare_by_dictionary. */
typedef int Ordering(Comparison *comparison, const View *a, size_t a_at, const View *b, size_t b_at,
                     size_t n);

static bool has_keys(RavelType type)
{
    return type != RPT_CELLS && type != RPT_COMPLEX;
}

/* In a dictionary's order there may be no boundaries, and they may repeat. */
static Cell check_boundaries(Comparison *comparison, Ordering *ordering, const View *a)
{
    Engine *engine = comparison->engine;
    bool may_repeat = ordering == compare_by_dictionary;
    unsigned faults = may_repeat ? TREND_FALLS : TREND_FALLS | TREND_TIES;

    if (a->count == 0)
        return may_repeat ? cell_none() : fail(engine, LENGTH_ERROR, "there are no boundaries");
    if (a->type != RPT_BOOL && has_keys(a->type) &&
        !(order_kernels()->trend[a->type](a->ravel, a->count, comparison->ct) & faults))
        return cell_none();
    for (size_t i = 1; i < a->count; i++) {
        int order = ordering(comparison, a, i - 1, a, i, 1);
        TRY(comparison->status);
        if (order > 0 || (order == 0 && !may_repeat))
            return fail(engine, DOMAIN_ERROR, "boundary %zu is not above the one before it",
                        i + engine->io);
    }
    return cell_none();
}

/* The items that it has taken in ascend, by this ordering and tolerance. */
typedef struct {
    StoreIndex kept;
    Ordering *ordering;
    double ct;
} KnownOrder;

static bool ascends(Comparison *comparison, Ordering *ordering, RavelType type, Stretch stretch)
{
    size_t count = (size_t)(stretch.end - stretch.start) / type_bytes(type);
    View items = {type, 1, count, &count, stretch.start};
    Cell outcome = count > 1 ? check_boundaries(comparison, ordering, &items) : cell_none();

    return !cell_failed(&outcome);
}

/* Whether the array ascends, judging by what is known and by the items that have been added at its
 * ends since. False also if that is not enough to tell. */
static bool still_ascends(Comparison *comparison, Ordering *ordering, const Value *value,
                          const KnownOrder *known)
{
    Stretch all = value_stretch(value);
    Stretch checked = known->kept.indexed;
    size_t bytes = type_bytes(value->type);

    if (known->ordering != ordering || known->ct != comparison->ct || known->kept.rewritten_count ||
        checked.start >= checked.end || checked.start >= all.end || checked.end <= all.start)
        return false;
    Stretch front = {all.start, checked.start + bytes};
    Stretch back = {checked.end - bytes, all.end};
    return (all.start >= checked.start || ascends(comparison, ordering, value->type, front)) &&
           (all.end <= checked.end || ascends(comparison, ordering, value->type, back));
}

/* check_boundaries for a large vector that may well be searched again. */
static Cell check_kept_boundaries(Comparison *comparison, Ordering *ordering, const Cell *a)
{
    Value *value = cell_value(a);
    View bounds = cell_view(a);
    KnownOrder *known = (KnownOrder *)value_index(value, INDEX_OF_ORDER, &every_item);

    if (!known || !still_ascends(comparison, ordering, value, known))
        TRY(check_boundaries(comparison, ordering, &bounds));
    if (!is_searched_again(value))
        return cell_none();

    /* Comparing may have taken memory from the indexes, so this one is looked for afresh. */
    StoreIndex *kept = value_index(value, INDEX_OF_ORDER, &every_item);
    if (!kept)
        kept =
            value_add_index(comparison->engine, value, INDEX_OF_ORDER, &every_item, sizeof *known);
    known = (KnownOrder *)kept;
    if (known) {
        known->kept.indexed = value_stretch(value);
        known->kept.rewritten_count = 0;
        known->ordering = ordering;
        known->ct = comparison->ct;
    }
    return cell_none();
}

static size_t boundaries_reached(Comparison *comparison, Ordering *ordering, const View *a,
                                 const View *b, size_t j)
{
    size_t low = 0;
    for (size_t high = a->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (ordering(comparison, a, middle, b, j, 1) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double real_of_key(int64_t key)
{
    double real;
    memcpy(&real, &(int64_t){key_of_real(key)}, sizeof real);
    return real;
}

/* The key of the least float that has tolerantly reached the boundary. */
static int64_t key_of_threshold(double boundary, double ct)
{
    double guess = boundary > 0 ? boundary * (1 - ct) : fmax(boundary / (1 - ct), -DBL_MAX);
    int64_t key;
    memcpy(&key, &guess, sizeof key);
    key = key_of_real(key);
    while (within_tolerance(real_of_key(key - 1), boundary, ct))
        key--;
    while (!within_tolerance(real_of_key(key), boundary, ct))
        key++;
    return key;
}

/* Cuts the range of the keys into at most `parts` equal ones, and notes how many keys precede each.
 * The first key is often far below the rest, as that of 0 is among floats, so the range starts at
 * the second. */
static void make_guide(Boundaries *bounds, uint32_t *guide, size_t parts, const View *keys)
{
    uint64_t low = view_integer(keys, 1);
    uint64_t span = view_integer(keys, bounds->count - 1) - low;
    uint32_t fullest = 0;

    while (span >> bounds->shift >= parts)
        bounds->shift++;
    memset(guide, 0, parts * sizeof *guide);
    guide[0] = 1;
    for (size_t i = 1; i < bounds->count; i++)
        guide[(view_integer(keys, i) - low) >> bounds->shift]++;
    for (uint32_t i = 0, before = 0; i < parts; i++) {
        uint32_t count = guide[i];
        fullest = count > fullest ? count : fullest;
        guide[i] = before;
        before += count;
    }
    bounds->guide = guide;
    bounds->low = (int64_t)low;
    bounds->steps = 32 - __builtin_clz(fullest);
}

/* Both sides are real, or both are text. */
static Cell place_by_keys(Engine *engine, void *z, RavelType z_type, const View *a, const View *b,
                          double ct)
{
    RavelType wider = type_wider(a->type, b->type);
    RavelType type = type_bytes(wider) == 8 ? RPT_INT64 : RPT_INT32;
    size_t parts = min_size(min_size(max_size(16 * a->count, 2048), b->count), MOST_PARTS);
    size_t room = 3 * a->count + 4;
    SCRATCH char *keys = memory_new(engine, room, type_bytes(type));
    SCRATCH uint32_t *guide = memory_new(engine, parts, sizeof *guide);
    if (!keys || !guide)
        return out_of_memory(engine);

    for (size_t i = 0; i < a->count; i++)
        ravel_store_integer(keys, type, i,
                            wider == RPT_FLOAT64 ? key_of_threshold(view_real(a, i), ct)
                                                 : view_integer(a, i));
    Boundaries bounds = {keys, a->count, .steps = 2};
    if (a->count * type_bytes(type) > FEW_BOUNDARY_BYTES)
        make_guide(&bounds, guide, parts, &(View){type, 1, a->count, NULL, keys});
    ravel_fill(keys, type, a->count,
               (Cell[]){cell_integer(type == RPT_INT64 ? INT64_MAX : INT32_MAX)},
               (size_t)1 << bounds.steps);

    for (size_t at = 0; at < b->count; at += BLOCK) {
        _Alignas(64) int64_t block[BLOCK];
        _Alignas(64) int32_t reached[BLOCK];
        size_t n = min_size(b->count - at, BLOCK);
        const void *items = block;
        if (wider == RPT_FLOAT64 && b->type != wider) {
            ravel_copy(engine, block, wider, 0, b, at, n);
            order_kernels()->real_keys(block, block, n);
        } else {
            items = order_keys(block, type, b, at, n);
        }
        if (type == RPT_INT64)
            order_kernels()->reached_64(reached, &bounds, items, n, engine->io - 1);
        else
            order_kernels()->reached_32(reached, &bounds, items, n, engine->io - 1);
        ravel_copy(engine, z, z_type, at, &(View){RPT_INT32, 1, n, &n, reached}, 0, n);
        TRY(check_interrupt(engine));
    }
    return cell_none();
}

static bool are_narrow(const View *a, const View *b)
{
    return type_is_integer(a->type) && (b->type == RPT_INT8 || b->type == RPT_INT16) &&
           b->count > FEW_ITEMS && a->count * type_bytes(b->type) <= FEW_BOUNDARY_BYTES / 2;
}

/* So many narrow items fit a register that it is quickest to compare them with every boundary. */
static void place_narrow(int8_t *z, const View *a, const View *b, int origin)
{
    const int64_t most = b->type == RPT_INT8 ? INT8_MAX : INT16_MAX;
    int16_t boundaries[FEW_BOUNDARY_BYTES];
    size_t count = 0;

    for (; count < a->count && view_integer(a, count) <= most; count++) {
        int64_t boundary = view_integer(a, count);
        boundaries[count] = (int16_t)(boundary < -most ? -most - 1 : boundary);
    }
    for (size_t at = 0; at < b->count; at += 8 * BLOCK)
        order_kernels()->reached_narrow(z + at, boundaries, count, view_at(b, at),
                                        type_bytes(b->type), min_size(b->count - at, 8 * BLOCK),
                                        (int8_t)origin);
}

static Cell find_intervals(Engine *engine, Ordering *ordering, double ct, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;

    TRY(cells_as_items(engine, &a, &b));
    View bounds = cell_view(&a);
    View items = cell_view(&b);
    Comparison comparison = comparison_within(engine, ct);
    if (is_worth_an_index(bounds.type, bounds.count, items.count))
        TRY(check_kept_boundaries(&comparison, ordering, &a));
    else
        TRY(check_boundaries(&comparison, ordering, &bounds));

    RavelType type = type_of_range(-1, bounds.count);
    OWNED Cell z = array_like(engine, type, &items);
    TRY(z);
    if (are_narrow(&bounds, &items)) {
        place_narrow(ravel_to_fill(&z), &bounds, &items, engine->io - 1);
        return cell_move(&z);
    }
    if (bounds.count && items.count > FEW_ITEMS + bounds.count / 32 &&
        bounds.count < INT32_MAX / 4 && has_keys(bounds.type) && has_keys(items.type) &&
        type_is_character(bounds.type) == type_is_character(items.type)) {
        TRY(place_by_keys(engine, ravel_to_fill(&z), type, &bounds, &items, ct));
        return cell_move(&z);
    }
    for (size_t j = 0; j < items.count; j++) {
        int64_t reached = boundaries_reached(&comparison, ordering, &bounds, &items, j);
        ravel_store_integer(ravel_to_fill(&z), type, j, reached + engine->io - 1);
        TRY(comparison.status);
        TRY(check_interrupt(engine));
    }
    return array_done(engine, cell_move(&z));
}

Cell interval_index(Engine *engine, Cell a, Cell b)
{
    return find_intervals(engine, compare_runs, engine->ct, a, b);
}

Cell dictionary_interval_index(Engine *engine, Cell a, Cell b)
{
    return find_intervals(engine, compare_by_dictionary, 0, a, b);
}
