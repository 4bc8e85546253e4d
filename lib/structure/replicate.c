/* replicate.c: replicate, expand, where, and assignment under a mask.
 *
 * The kernels work on vectors. For other ranks a mask is stretched over the whole ravel, or the
 * counts are turned into indices. Negative counts are a replicate followed by an expand. */
#include "kernel/mask.h"
#include "structure/box.h"
#include "structure/selection.h"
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

static bool has_no_items(const Cell *z)
{
    return cell_failed(z) || cell_view(z).count == 0;
}

/* The mask for every item of an array of n > 0, given that for an axis whose cells hold `inner`. */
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

static Cell where_ones(Engine *engine, const View *mask, size_t ones)
{
    RavelType type = type_wider(RPT_INT8, type_of_integer((int64_t)mask->count + engine->io - 1));
    Cell z = vector_new(engine, type, ones);
    TRY(z);
    mask_kernels()->where(ravel_to_fill(&z), mask->ravel, engine->io, mask->count, ones,
                          type_bytes(type));
    return z;
}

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

static Cell compress(Engine *engine, const Cell *mask, const Cell *b, int axis)
{
    View bits = cell_view(mask);
    View items = cell_view(b);
    size_t ones = ones_of(&bits);

    if (ones == bits.count)
        return cell_share(b);
    if (items.count != bits.count && (axis < items.rank - 1 || ones < bits.count / 16))
        return index_along(engine, b, axis, where_ones(engine, &bits, ones));

    OWNED Cell z = resized(engine, &items, axis, ones);
    if (has_no_items(&z))
        return cell_move(&z);
    OWNED Cell whole = stretched(engine, mask, 1, items.count);
    TRY(whole);
    mask_kernels()->compress(ravel_to_fill(&z), cell_view(&whole).ravel, items.ravel, items.count,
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

/* Expands `kept`, which was chosen from b and has its type. The fill items come from b. */
static Cell spread(Engine *engine, const Cell *mask, const View *kept, const View *b, int axis)
{
    View bits = cell_view(mask);
    OWNED Cell z = resized(engine, b, axis, bits.count);
    if (has_no_items(&z))
        return cell_move(&z);

    size_t n = cell_view(&z).count;
    OWNED Cell whole = stretched(engine, mask, view_product(b, axis + 1, b->rank), n);
    TRY(whole);
    mask_kernels()->expand(ravel_to_fill(&z), cell_view(&whole).ravel, kept->ravel, n, kept->count,
                           type_is_character(b->type) ? ' ' : 0, type_bytes(b->type));
    if (b->type == RPT_CELLS) {
        cells_share(ravel_to_fill(&z), n);
        TRY(fill_gaps(engine, &z, &bits, b, axis));
    }
    return array_done(engine, cell_move(&z));
}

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
        mask_kernels()->repeat(ravel_to_fill(&z), &all, items.ravel, type_bytes(items.type));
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
    RavelType type = most <= 1 ? RPT_BOOL : most <= INT8_MAX ? RPT_INT8 : RPT_INT64;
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

/* A negative count asks for that many fill items, and takes no item of b. */
static Cell replicate_with_gaps(Engine *engine, const View *a, const Cell *b, int axis)
{
    View items = cell_view(b);
    OWNED Cell plain = vector_new(engine, RPT_INT64, a->count);
    TRY(plain);
    int64_t *counts = ravel_to_fill(&plain);
    size_t n = 0;
    size_t total = 0;

    for (size_t i = 0; i < a->count; i++) {
        int64_t count = counts[n] = view_integer(a, i);
        n += count >= 0;
        if (__builtin_add_overflow(total, count < 0 ? -(size_t)count : (size_t)count, &total))
            return fail_too_long(engine);
    }
    vector_truncate(&plain, n);
    if (a->count == 1 && __builtin_mul_overflow(total, items.shape[axis], &total))
        return fail_too_long(engine);
    if (a->count > 1 && n != items.shape[axis] && items.shape[axis] != 1)
        return fail_length(engine, n, items.shape[axis]);
    Shape shape = shape_of(&items);
    shape.axis[axis] = total;
    if (shape_count(&shape) == 0)
        return empty_like(engine, &shape, &items);

    OWNED Cell mask = vector_new(engine, RPT_BOOL, total);
    TRY(mask);
    memset(ravel_to_fill(&mask), 0, ravel_bytes(RPT_BOOL, total));
    for (size_t i = 0, at = 0; i < a->count; i++) {
        int64_t count = view_integer(a, i);
        if (count > 0)
            convert_kernels()->fill_bits(ravel_to_fill(&mask), at, true, count);
        at += count < 0 ? -count : count;
    }
    OWNED Cell kept = replicate_along(engine, n ? cell_move(&plain) : cell_integer(0), b, axis);
    if (!has_no_items(&kept))
        kept = array_converted(engine, cell_move(&kept), items.type);
    TRY(kept);
    View chosen = cell_view(&kept);
    return spread(engine, &mask, &chosen, &items, axis);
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
    bool extends = cell_view(&b).rank == 0;
    int axis;

    TRY(prepare(engine, given, first, &a, &b, &axis));
    a = as_booleans(engine, cell_move(&a));
    TRY(a);
    View mask = cell_view(&a);
    View items = cell_view(&b);
    size_t ones = ones_of(&mask);

    if (ones != items.shape[axis] && (extends || (mask.count == 0 && items.shape[axis] == 1))) {
        OWNED Cell copies = repeat_each(engine, ones, &b, axis);
        TRY(copies);
        View kept = cell_view(&copies);
        return spread(engine, &a, &kept, &items, axis);
    }
    if (ones != items.shape[axis])
        return fail_length(engine, ones, items.shape[axis]);
    return ones == mask.count ? cell_move(&b) : spread(engine, &a, &items, &items, axis);
}

Cell expand(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return expand_on(engine, axis, false, a, b);
}

Cell expand_first(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return expand_on(engine, axis, true, a, b);
}

/* Turns ravel positions into index vectors for an array of b's shape. */
static Cell as_coordinates(Engine *engine, const View *positions, const View *b)
{
    OWNED Cell z = vector_new(engine, RPT_CELLS, positions->count);
    TRY(z);
    for (size_t i = 0; i < positions->count; i++) {
        size_t rest = view_integer(positions, i) - engine->io;
        int64_t index[MAX_RANK];
        for (int k = b->rank - 1; k >= 0; rest /= b->shape[k--])
            index[k] = (int64_t)(rest % b->shape[k]) + engine->io;
        Cell item = vector_of_integers(engine, index, b->rank);
        TRY(item);
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i, item);
    }
    return array_done(engine, cell_move(&z));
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

/* Blends into cells that own their items. Those that leave or enter are counted in bulk. */
static void blend_cells(Cell *z, const uint64_t *mask, const Cell *a, bool single, size_t n)
{
    enum { BATCH = 256 };
    const MaskKernels *kernels = mask_kernels();
    Cell leaving[BATCH];
    Cell entering[BATCH];

    for (size_t done = 0; done < n; done += BATCH, mask += BATCH / 64) {
        size_t part = min_size(BATCH, n - done);
        size_t ones = convert_kernels()->count_ones(mask, 0, part);
        kernels->compress(leaving, mask, z + done, part, ones, sizeof *z);
        kernels->blend(z + done, mask, single ? a : a + done, single, z + done, part, sizeof *z);
        kernels->compress(entering, mask, z + done, part, ones, sizeof *z);
        cells_share(entering, ones);
        cells_drop(leaving, ones);
    }
}

Cell mask_assign(Engine *engine, Cell *place, const Cell *mask, const Cell *source)
{
    View target = cell_view(place);
    View given = cell_view(source);
    const uint64_t *bits = cell_view(mask).ravel;
    bool single = given.rank == 0;
    RavelType type = type_for_update(&target, &given);
    OWNED Cell a = array_converted(engine, cell_share(source), type);
    TRY(a);
    const void *items = cell_view(&a).ravel;

    if (type == target.type && !array_is_unique(place)) {
        Cell z = vector_new(engine, type, target.count);
        TRY(z);
        mask_kernels()->blend(ravel_to_fill(&z), bits, items, single, target.ravel, target.count,
                              type_bytes(type));
        if (type == RPT_CELLS)
            cells_share(ravel_to_fill(&z), target.count);
        cell_replace(place, z);
        return cell_none();
    }
    __attribute__((unused)) OWNED Cell held =
        type == RPT_BOOL ? cell_none() : cell_share(mask); /* It may be the place. */
    TRY(array_make_writable(engine, place, type));
    void *z = ravel_to_fill(place);
    if (type == RPT_CELLS)
        blend_cells(z, bits, items, single, target.count);
    else
        mask_kernels()->blend(z, bits, items, single, z, target.count, type_bytes(type));
    return cell_none();
}
