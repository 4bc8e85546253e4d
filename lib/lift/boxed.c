/* boxed.c: primitives that do so little with each value that gathering the values into frames would
 * cost more than the work. They are applied to the items where they lie. */
#include "lift/step.h"
#include "search/search.h"
#include "structure/box.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/builder.h"
#include "search/compare.h"
#include "value/pieces.h"

/* The values of a batch as items: the one for cell i is items[i×step]. */
typedef struct {
    const Cell *items;
    size_t step;
} Values;

static bool read_values(const Batch *batch, Values *values)
{
    bool boxed = batch->kind == BATCH_BOXED;

    *values = (Values){boxed ? cell_view(&batch->array).ravel : &batch->array, boxed};
    return boxed || batch->kind == BATCH_WHOLE;
}

/* Stores the tallies in a ravel of this type, and returns their bitwise or. */
static ALWAYS_INLINE size_t store_tallies(void *z, RavelType type, const Cell *items, size_t n)
{
    size_t all = 0;

    for (size_t i = 0; i < n; i++) {
        View item = view_in_turn(items, i, n);
        size_t tally = item.rank ? item.shape[0] : 1;
        ravel_store_integer(z, type, i, (int64_t)tally);
        all |= tally;
    }
    return all;
}

static Cell tallies(Engine *engine, const Cell *items, size_t n)
{
    OWNED Cell z = vector_new(engine, RPT_INT8, n);
    TRY(z);

    if (store_tallies(ravel_to_fill(&z), RPT_INT8, items, n) > INT8_MAX) {
        cell_replace(&z, vector_new(engine, RPT_INT64, n));
        TRY(z);
        store_tallies(ravel_to_fill(&z), RPT_INT64, items, n);
    }
    return array_narrowed(engine, cell_move(&z));
}

static bool are_vectors(const Cell *items, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (view_in_turn(items, i, n).rank != 1)
            return false;
    return true;
}

/* The shapes of vectors are their tallies, as vectors of one item. */
static Cell shapes(Engine *engine, const Cell *items, size_t n)
{
    if (!are_vectors(items, n))
        return cell_none();
    Cell column = in_shape(engine, tallies(engine, items, n), &(Shape){2, {n, 1}});
    TRY(column);
    return batch_to_items(engine, (Batch){column, BATCH_FRAMED}, n);
}

/* Copies item `position` of each value for as long as they are vectors of the builder's type, whose
 * items have `size` bytes. Returns the position of the first value that is left. */
static ALWAYS_INLINE size_t copy_alike(RavelBuilder *z, const Cell *items, size_t n,
                                       size_t position, size_t size)
{
    const RavelType type = z->type;
    char *ravel = z->ravel;
    size_t i = z->count;

    for (; i < n; i++) {
        View item = view_in_turn(items, i, n);
        if (item.type != type || item.rank != 1 || position >= item.count)
            break;
        memcpy(ravel + i * size, (const char *)item.ravel + position * size, size);
    }
    z->count = i;
    return i;
}

static size_t copy_packed(RavelBuilder *z, const Cell *items, size_t n, size_t position)
{
    switch (z->capacity < n ? 0 : type_bytes(z->type)) {
    case 1:
        return copy_alike(z, items, n, position, 1);
    case 2:
        return copy_alike(z, items, n, position, 2);
    case 4:
        return copy_alike(z, items, n, position, 4);
    case 8:
        return copy_alike(z, items, n, position, 8);
    default:
        return z->count;
    }
}

/* Item `position` of every value. If `is_pick` they must be vectors that have it; otherwise the
 * position is 0, and an empty value gives its prototype. */
static Cell items_at(Engine *engine, const Cell *items, size_t n, size_t position, bool is_pick)
{
    BUILDER z = builder_exact(engine, RPT_BOOL, n);

    for (size_t i = 0; i < n; i = copy_packed(&z, items, n, position)) {
        View item = view_in_turn(items, i, n);
        if (is_pick && (item.rank != 1 || position >= item.count))
            return declined();
        builder_add(&z,
                    item.count ? view_item(engine, &item, position) : prototype_of(engine, &item));
        TRY(builder_status(&z));
    }
    return builder_finish(&z, NULL);
}

static Cell catenations(Engine *engine, const Function *f, Values a, Values b, size_t n)
{
    OWNED Cell z = vector_new(engine, RPT_CELLS, n);
    TRY(z);
    Cell *results = ravel_to_fill(&z);

    for (size_t i = 0; i < n; i++) {
        i += pieces_paired(engine, results + i, a.items + i * a.step, a.step, b.items + i * b.step,
                           b.step, n - i);
        if (i == n)
            break;
        Cell result = call_dyadic(engine, f, cell_share(&a.items[i * a.step]),
                                  cell_share(&b.items[i * b.step]));
        TRY(result);
        TRY(check_interrupt(engine));
        cell_store(&results[i], result);
    }
    return cell_move(&z);
}

/* count↑b or count↓b. */
static ALWAYS_INLINE Cell cut(Engine *engine, const Function *f, int64_t count, const Cell *b)
{
    View items = cell_view(b);
    size_t size = count < 0 ? -(uint64_t)count : (uint64_t)count;

    if (dyad_of(f) == PRIMITIVE_DROP)
        size = min_size(size, items.count);
    if (items.rank != 1 || size > items.count)
        return call_dyadic(engine, f, cell_integer(count), cell_share(b));
    if (dyad_of(f) == PRIMITIVE_TAKE)
        return piece_of_vector(engine, b, count < 0 ? items.count - size : 0, size);
    return piece_of_vector(engine, b, count < 0 ? 0 : size, items.count - size);
}

/* Whether taking the same count from every value would pad some of the first few. */
static bool pads_some(const View *counts, const Cell *items, size_t n)
{
    int64_t count = view_integer(counts, 0);

    for (size_t i = 0; counts->count == 1 && i < min_size(n, 16); i++) {
        int64_t length = (int64_t)cell_view(&items[i]).count;
        if (count > length || count < -length)
            return true;
    }
    return false;
}

/* Such a take, by way of a matrix. None if the values are better grouped by their lengths. */
static Cell padded_takes(Lift *lift, int64_t count, const Cell *items)
{
    PieceSurvey survey;

    if (count < 0 || !pieces_survey(items, lift->n, &survey) || !can_pad_pieces(&survey, count))
        return cell_none();
    Cell fill = type_is_character(survey.type) ? cell_character(' ') : cell_integer(0);
    Cell rows = pieces_padded(lift->engine, items, lift->n, count, &fill);
    TRY(rows);
    lift->effort->is_uneven = true;
    return batch_to_items(lift->engine, (Batch){rows, BATCH_FRAMED}, lift->n);
}

/* There is one count for each value, or one for all. */
static Cell cuts(Engine *engine, const Function *f, const View *counts, const Cell *items, size_t n)
{
    OWNED Cell z = vector_new(engine, RPT_CELLS, n);
    TRY(z);
    Cell *results = ravel_to_fill(&z);

    for (size_t i = 0; i < n; i++) {
        Cell result = cut(engine, f, view_integer(counts, counts->count > 1 ? i : 0), &items[i]);
        TRY(result);
        cell_store(&results[i], result);
    }
    return cell_move(&z);
}

/* Whether many pieces meet one array of another kind, which a kernel compares more quickly. */
static bool is_matched_by_groups(Values one, Values many)
{
    return one.step == 0 && cell_is_piece(many.items) && cell_view(one.items).type != RPT_CELLS &&
           !cell_is_short_text(one.items) && !are_kindred_pieces(many.items, one.items);
}

static Cell matches(Engine *engine, const Function *f, Values a, Values b, size_t n)
{
    OWNED Cell z = vector_new(engine, RPT_BOOL, n);
    TRY(z);
    Comparison comparison = comparison_within(engine, engine->ct);
    bool negated = dyad_of(f) == PRIMITIVE_MISMATCH;

    for (size_t at = 0; at < n; at += 64) {
        uint64_t word = 0;
        for (size_t i = min_size(at + 64, n); i-- > at;)
            word = 2 * word +
                   (same_items(&comparison, &a.items[i * a.step], &b.items[i * b.step]) != negated);
        ((uint64_t *)ravel_to_fill(&z))[at / 64] = word;
        TRY(comparison.status);
    }
    return cell_move(&z);
}

/* A scalar for each cell is made an item of its own. */
static Cell catenate_items(Lift *lift, const Function *f, const Batch *a, const Batch *b)
{
    const Batch *other = a->kind == BATCH_BOXED ? b : a;
    View scalars = cell_view(&other->array);
    OWNED Cell boxed = cell_none();
    Values x, y;

    read_values(a, &x);
    read_values(b, &y);
    if (other->kind == BATCH_FRAMED) {
        if (scalars.rank != 1 || scalars.type == RPT_CELLS)
            return cell_none();
        boxed = array_converted(lift->engine, cell_share(&other->array), RPT_CELLS);
        TRY(boxed);
        *(other == a ? &x : &y) = (Values){cell_view(&boxed).ravel, 1};
        lift->effort->is_uneven = true;
    }
    return catenations(lift->engine, f, x, y, lift->n);
}

/* Whether each value of a batch is one integer, as a scalar or in a vector. */
static bool is_one_integer(const Batch *batch)
{
    if (batch->kind == BATCH_BOXED)
        return false;
    Shape cell = batch_cell_shape(batch);
    return cell.rank <= 1 && shape_count(&cell) == 1 &&
           type_is_integer(cell_view(&batch->array).type);
}

static Cell apply_monadic(Lift *lift, const Function *f, const Cell *items)
{
    Engine *engine = lift->engine;
    size_t n = lift->n;
    switch (monad_of(f)) {
    case PRIMITIVE_TALLY:
        return tallies(engine, items, n);
    case PRIMITIVE_SHAPE:
        return shapes(engine, items, n);
    case PRIMITIVE_FIRST:
        return items_at(engine, items, n, 0, false);
    default:
        return apply_to_pieces(lift, f, items);
    }
}

Cell apply_to_items(Lift *lift, const Function *f, const Batch *a, const Batch *b)
{
    Engine *engine = lift->engine;
    Values x, y;

    if (a->kind != BATCH_ABSENT && dyad_of(f) == PRIMITIVE_CATENATE)
        return catenate_items(lift, f, a, b);
    if (!read_values(b, &y))
        return cell_none();
    if (a->kind == BATCH_ABSENT)
        return apply_monadic(lift, f, y.items);

    View left = cell_view(&a->array);
    switch (dyad_of(f)) {
    case PRIMITIVE_MATCH:
    case PRIMITIVE_MISMATCH:
        if (!read_values(a, &x) || is_matched_by_groups(x, y) || is_matched_by_groups(y, x))
            return cell_none();
        return matches(engine, f, x, y, lift->n);
    case PRIMITIVE_TAKE:
    case PRIMITIVE_DROP:
        if (!is_one_integer(a))
            return cell_none();
        if (dyad_of(f) == PRIMITIVE_TAKE && pads_some(&left, y.items, lift->n))
            return padded_takes(lift, view_integer(&left, 0), y.items);
        return cuts(engine, f, &left, y.items, lift->n);
    case PRIMITIVE_PICK:
        if (a->kind != BATCH_WHOLE || !is_one_integer(a))
            return cell_none();
        return items_at(engine, y.items, lift->n, (size_t)view_integer(&left, 0) - engine->io,
                        true);
    default:
        return cell_none();
    }
}
