/* replicate.c: replicate, expand and where.
 *
 * The kernels work on vectors. For other ranks a mask is stretched over the whole ravel, or the
 * counts are turned into indices. Negative counts are a replicate followed by an expand. */
#include "kernel/mask.h"
#include "structure/box.h"
#include "structure/coordinates.h"
#include "structure/selection.h"
#include "structure/shared_moves.h"
#include "structure/structure.h"
#include "value/argument.h"

static size_t ones_of(const View *mask)
{
    return convert_kernels()->count_ones(mask->ravel, 0, mask->count);
}

/* An array like b with another length for one axis. It is finished if it is empty. */
static ALWAYS_INLINE Cell resized(Engine *engine, const View *b, int axis, size_t length)
{
    if (b->rank == 1 && length > 0)
        return vector_new(engine, b->type, length);
    Shape shape = shape_of(b);
    shape.axis[axis] = length;
    return shape_count(&shape) ? array_new(engine, b->type, &shape) : empty_like(engine, &shape, b);
}

/* Whether there is nothing to fill in: z is an error, or empty. */
static bool has_no_items(const Cell *z)
{
    return cell_failed(z) || cell_view(z).count == 0;
}

/* Turns the mask for one axis into a mask for all n > 0 items of the array: each bit is repeated
 * for the `inner` items below it, and the whole for every position along the axes above. */
static Cell stretched(Engine *engine, const Cell *mask, size_t inner, size_t n)
{
    View bits = cell_view(mask);
    if (bits.count == n)
        return cell_share(mask);

    Cell z = vector_new(engine, RPT_BOOL, n);
    TRY(z);
    uint64_t *words = ravel_to_fill(&z);
    Counts counts = {NULL, RPT_INT64, bits.count, inner, bits.count * inner};
    mask_kernels()->repeat(words, &counts, bits.ravel, 0);
    for (size_t done = counts.total; done < n; done *= 2)
        convert_kernels()->copy_bits(words, done, words, 0, min_size(done, n - done));
    return array_done(engine, z);
}

/* The positions of the ones, of which there are this many, counted from ⎕IO. */
static Cell where_ones(Engine *engine, const View *mask, size_t ones)
{
    RavelType type = type_wider(RPT_INT8, type_of_integer((int64_t)mask->count + engine->io - 1));
    Cell z = vector_new(engine, type, ones);
    TRY(z);
    shared_where(ravel_to_fill(&z), mask->ravel, engine->io, mask->count, ones, type_bytes(type));
    return z;
}

/* b[;positions;], with the positions on this axis. */
static Cell index_along(Engine *engine, const Cell *b, int axis, Cell positions)
{
    OWNED Cell index = positions;
    TRY(index);
    Cell indices[MAX_RANK];
    int rank = cell_view(b).rank;

    for (int k = 0; k < rank; k++)
        indices[k] = k == axis ? index : cell_none();
    return index_array(engine, b, indices, rank);
}

/* Whether a is a mask for b, a packed vector, as it mostly is. */
static ALWAYS_INLINE bool is_mask_for_vector(const Cell *a, const Cell *b)
{
    View bits = cell_view(a);
    View items = cell_view(b);
    return bits.type == RPT_BOOL && bits.rank == 1 && items.rank == 1 && items.type != RPT_CELLS &&
           bits.count == items.count && bits.count > 0;
}

/* compress for such arguments, with less to decide. */
static Cell compress_vector(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View bits = cell_view(&a);
    View items = cell_view(&b);
    size_t ones = ones_of(&bits);

    if (ones == bits.count)
        return cell_move(&b);
    if (ones == 0)
        return empty_like(engine, &(Shape){1, {0}}, &items);
    Cell z = vector_new(engine, items.type, ones);
    TRY(z);
    shared_compress(ravel_to_fill(&z), bits.ravel, items.ravel, items.count, ones,
                    type_bytes(items.type));
    return array_done(engine, z);
}

static Cell compress(Engine *engine, const Cell *mask, const Cell *b, int axis)
{
    View bits = cell_view(mask);
    View items = cell_view(b);
    size_t ones = ones_of(&bits);

    if (ones == bits.count)
        return cell_share(b);
    /* Whole rows, or a few columns, move faster by their indices. */
    if (items.count != bits.count && (axis < items.rank - 1 || ones < bits.count / 16))
        return index_along(engine, b, axis, where_ones(engine, &bits, ones));

    OWNED Cell z = resized(engine, &items, axis, ones);
    if (has_no_items(&z))
        return cell_move(&z);
    OWNED Cell whole = stretched(engine, mask, 1, items.count);
    TRY(whole);
    shared_compress(ravel_to_fill(&z), cell_view(&whole).ravel, items.ravel, items.count,
                    cell_view(&z).count, type_bytes(items.type));
    return moved_done(engine, cell_move(&z));
}

/* Gives each gap of an expanded nested array the type of the first item in its line of b. */
static Cell fill_gaps(Engine *engine, Cell *z, const View *mask, const View *b, int axis)
{
    View result = cell_view(z);
    size_t inner = view_product(&result, axis + 1, result.rank);
    size_t outer = view_product(&result, 0, axis);

    for (size_t line = 0; line < outer * inner; line++) {
        TRY(check_interrupt(engine));
        size_t block = line / inner * inner;
        Cell *cells = (Cell *)ravel_to_fill(z) + block * mask->count + line % inner;
        OWNED Cell fill =
            b->count ? type_of_item(engine, &view_cells(b)[block * b->shape[axis] + line % inner])
                     : prototype_of(engine, b);
        TRY(fill);
        for (size_t i = 0; i < mask->count; i++)
            if (!bit_get(mask->ravel, i))
                cells[i * inner] = cell_share(&fill);
    }
    return cell_none();
}

/* Expands what was chosen from b, and may have been narrowed since. The fill items come from b. */
static Cell spread(Engine *engine, const Cell *mask, Cell chosen, const View *b, int axis)
{
    OWNED Cell kept = has_no_items(&chosen) ? chosen : array_converted(engine, chosen, b->type);
    TRY(kept);
    View items = cell_view(&kept);
    View bits = cell_view(mask);
    OWNED Cell z = resized(engine, b, axis, bits.count);
    if (has_no_items(&z))
        return cell_move(&z);

    size_t n = cell_view(&z).count;
    OWNED Cell whole = stretched(engine, mask, view_product(b, axis + 1, b->rank), n);
    TRY(whole);
    mask_kernels_for(n)->expand(ravel_to_fill(&z), cell_view(&whole).ravel, items.ravel, n,
                                items.count, type_is_character(b->type) ? ' ' : 0,
                                type_bytes(b->type));
    if (b->type == RPT_CELLS) {
        cells_share(ravel_to_fill(&z), n);
        TRY(fill_gaps(engine, &z, &bits, b, axis));
    }
    return array_done(engine, cell_move(&z));
}

/* Repeats the cells along an axis. The kernel does so only if there is a count for every item;
 * otherwise it repeats their positions, which then index b. */
static Cell repeat(Engine *engine, const Counts *counts, const Cell *b, int axis)
{
    View items = cell_view(b);
    OWNED Cell z = resized(engine, &items, axis, counts->total);
    if (has_no_items(&z))
        return cell_move(&z);

    Counts all = *counts;
    if (!counts->each && view_product(&items, axis + 1, items.rank) == 1) {
        all.n = items.count;
        all.total = cell_view(&z).count;
    }
    if (all.n == items.count) {
        shared_repeat(ravel_to_fill(&z), &all, items.ravel, type_bytes(items.type));
        return moved_done(engine, cell_move(&z));
    }
    cell_release(&z);
    OWNED Cell positions = interval(engine, cell_integer((int64_t)counts->n));
    TRY(positions);
    return index_along(engine, b, axis, repeat(engine, counts, &positions, 0));
}

static Cell fail_too_long(Engine *engine)
{
    return fail(engine, WS_FULL, "an axis is too long to count");
}

static Cell repeat_each(Engine *engine, size_t times, const Cell *b, int axis)
{
    Counts counts = {NULL, RPT_INT64, cell_view(b).shape[axis], times, 0};

    if (times == 1)
        return cell_share(b);
    if (__builtin_mul_overflow(counts.n, times, &counts.total))
        return fail_too_long(engine);
    return repeat(engine, &counts, b, axis);
}

static Cell fail_length(Engine *engine, size_t wanted, size_t length)
{
    return fail(engine, LENGTH_ERROR, "left asks for %zu items, right has %zu along the axis",
                wanted, length);
}

/* Replicates by integers from 0 to `most`, of which there are not exactly one. */
static Cell replicate_plainly(Engine *engine, Cell left, size_t most, const Cell *b, int axis)
{
    /* The kernels take counts as bits, as bytes or in full. */
    RavelType type = most <= INT8_MAX ? type_of_integer((int64_t)most) : RPT_INT64;
    OWNED Cell a = array_converted(engine, left, type);
    TRY(a);
    View each = cell_view(&a);
    size_t length = cell_view(b).shape[axis];
    Counts counts = {each.ravel, type, each.count, most, 0};

    if (length != each.count && length != 1)
        return fail_length(engine, each.count, length);
    if (type == RPT_BOOL && length == each.count)
        return compress(engine, &a, b, axis);
    if (type == RPT_BOOL)
        counts.total = ones_of(&each);
    else if (type == RPT_INT8)
        counts.total = mask_kernels()->sum_counts(each.ravel, each.count);
    else
        for (size_t i = 0; i < each.count; i++)
            if (__builtin_add_overflow(counts.total, view_integer(&each, i), &counts.total))
                return fail_too_long(engine);
    return length == 1 ? repeat_each(engine, counts.total, b, axis)
                       : repeat(engine, &counts, b, axis);
}

static Cell replicate_along(Engine *engine, Cell left, const Cell *b, int axis);

/* A gap is a run of fill items, which a negative count asks for. The mask has `total` bits, and is
 * 0 in the gaps. */
static Cell mask_of_gaps(Engine *engine, const View *counts, size_t total)
{
    Cell mask = vector_new(engine, RPT_BOOL, total);
    TRY(mask);
    memset(ravel_to_fill(&mask), 0, ravel_bytes(RPT_BOOL, total));
    for (size_t i = 0, at = 0; i < counts->count; i++) {
        int64_t count = view_integer(counts, i);
        if (count > 0)
            convert_kernels()->fill_bits(ravel_to_fill(&mask), at, true, count);
        at += count < 0 ? -count : count;
    }
    return mask;
}

/* Replicates b by the counts that are not gaps, then opens the gaps. Each gap either stands in the
 * place of one cell of b, or goes between two. The result has `total` cells. */
static Cell open_gaps(Engine *engine, const View *a, bool replaces_cells, size_t total,
                      const Cell *b, int axis)
{
    View items = cell_view(b);
    OWNED Cell plain = vector_new(engine, RPT_INT64, a->count);
    TRY(plain);
    int64_t *counts = ravel_to_fill(&plain);
    size_t n = 0;

    for (size_t i = 0; i < a->count; i++) {
        int64_t count = view_integer(a, i);
        counts[n] = count < 0 ? 0 : count;
        n += count >= 0 || replaces_cells;
    }
    vector_truncate(&plain, n);
    if (!replaces_cells && n != items.shape[axis] && items.shape[axis] != 1)
        return fail_length(engine, n, items.shape[axis]);
    Shape shape = shape_of(&items);
    shape.axis[axis] = total;
    if (shape_count(&shape) == 0)
        return empty_like(engine, &shape, &items);

    OWNED Cell mask = mask_of_gaps(engine, a, total);
    TRY(mask);
    Cell kept = replicate_along(engine, n ? cell_move(&plain) : cell_integer(0), b, axis);
    return spread(engine, &mask, kept, &items, axis);
}

/* +/|counts. False if that overflows. */
static bool sum_magnitudes(const View *counts, size_t *total)
{
    *total = 0;
    for (size_t i = 0; i < counts->count; i++) {
        int64_t count = view_integer(counts, i);
        if (__builtin_add_overflow(*total, count < 0 ? -(size_t)count : (size_t)count, total))
            return false;
    }
    return true;
}

/* With a count for every cell of b, or one for all, a gap replaces its cell, as in Dyalog APL.
 * With more counts than that it goes between cells, as in APL2. */
static Cell replicate_with_gaps(Engine *engine, const View *a, const Cell *b, int axis)
{
    size_t length = cell_view(b).shape[axis];
    size_t total;

    if (!sum_magnitudes(a, &total))
        return fail_too_long(engine);
    if (a->count == 1 && __builtin_mul_overflow(total, length, &total))
        return fail_too_long(engine);
    return open_gaps(engine, a, a->count == 1 || a->count == length, total, b, axis);
}

/* Expanding by integers is replicating with gaps between the cells, where 0 is a gap of one. */
static Cell expand_by_counts(Engine *engine, Cell left, const Cell *b, int axis)
{
    OWNED Cell a = left;
    size_t total;

    TRY(array_make_writable(engine, &a, RPT_INT64));
    View counts = cell_view(&a);
    int64_t *items = ravel_to_fill(&a);
    for (size_t i = 0; i < counts.count; i++)
        items[i] -= items[i] == 0;
    if (!sum_magnitudes(&counts, &total))
        return fail_too_long(engine);
    return open_gaps(engine, &counts, false, total, b, axis);
}

/* Checks the rank of a, chooses the axis, and makes a scalar b into a vector. */
static Cell prepare(Engine *engine, const Cell *given, bool first, const Cell *a, Cell *b,
                    int *axis)
{
    View left = cell_view(a);
    int rank = cell_view(b).rank;

    *axis = first || rank == 0 ? 0 : rank - 1;
    if (given)
        TRY(read_axis(engine, given, rank, axis));
    if (left.rank > 1)
        return fail(engine, RANK_ERROR, "left must be a scalar or vector, not shape %s",
                    describe_shape(&left).text);
    if (rank == 0)
        *b = array_reshaped(engine, cell_move(b), &(Shape){1, {1}});
    return cell_failed(b) ? *b : cell_none();
}

static Cell replicate_along(Engine *engine, Cell left, const Cell *b, int axis)
{
    OWNED Cell a = type_is_integer(cell_view(&left).type) ? left : as_integers(engine, left);
    TRY(a);
    View counts = cell_view(&a);

    if (counts.count == 1 && view_integer(&counts, 0) >= 0)
        return repeat_each(engine, view_integer(&counts, 0), b, axis);
    if (counts.type == RPT_BOOL && counts.count == cell_view(b).shape[axis])
        return compress(engine, &a, b, axis);
    Range range = view_range(&counts);
    if (range.low < 0)
        return replicate_with_gaps(engine, &counts, b, axis);
    return replicate_plainly(engine, cell_move(&a), range.high, b, axis);
}

static Cell replicate_on(Engine *engine, const Cell *given, bool first, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int axis;

    TRY(prepare(engine, given, first, &a, &b, &axis));
    return replicate_along(engine, cell_move(&a), &b, axis);
}

Cell replicate(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    if (!axis && is_mask_for_vector(&a, &b))
        return compress_vector(engine, a, b);
    return replicate_on(engine, axis, false, a, b);
}

Cell replicate_first(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return replicate_on(engine, axis, true, a, b);
}

static Cell expand_on(Engine *engine, const Cell *given, bool first, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int axis;

    TRY(prepare(engine, given, first, &a, &b, &axis));
    a = array_narrowed(engine, as_integers(engine, cell_move(&a)));
    TRY(a);
    View mask = cell_view(&a);
    if (mask.type != RPT_BOOL)
        return expand_by_counts(engine, cell_move(&a), &b, axis);
    View items = cell_view(&b);
    size_t ones = ones_of(&mask);

    if (ones != 1 && items.shape[axis] == 1) /* A single cell serves for every 1. */
        return spread(engine, &a, repeat_each(engine, ones, &b, axis), &items, axis);
    if (ones != items.shape[axis])
        return fail_length(engine, ones, items.shape[axis]);
    return ones == mask.count ? cell_move(&b) : spread(engine, &a, cell_share(&b), &items, axis);
}

Cell expand(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return expand_on(engine, axis, false, a, b);
}

Cell expand_first(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return expand_on(engine, axis, true, a, b);
}

static Cell where_in_ravel(Engine *engine, const Cell *b)
{
    View counts = cell_view(b);

    if (counts.type == RPT_BOOL)
        return where_ones(engine, &counts, ones_of(&counts));
    if (view_range(&counts).low < 0)
        return fail(engine, DOMAIN_ERROR, "a count is negative");
    OWNED Cell positions = interval(engine, cell_integer((int64_t)counts.count));
    TRY(positions);
    return replicate_along(engine, cell_share(b), &positions, 0);
}

Cell where(Engine *engine, Cell right)
{
    OWNED Cell b = as_integers(engine, right);
    TRY(b);
    View counts = cell_view(&b);
    OWNED Cell z = where_in_ravel(engine, &b);

    if (counts.rank <= 1 || has_no_items(&z))
        return cell_move(&z);
    View positions = cell_view(&z);
    return as_coordinates(engine, &positions, &counts);
}

Cell where_coordinates(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    View counts = cell_view(&b);
    OWNED Cell z = where(engine, cell_share(&b));

    TRY(z);
    View found = cell_view(&z);
    if (counts.rank == 1 || (counts.rank > 1 && found.count))
        return cell_move(&z);
    if (found.count)
        return as_coordinates(engine, &found, &counts);
    return empty_of_arrays(engine, &(Shape){1, {0}}, &(Shape){1, {counts.rank}}, &found);
}
