/* shape.c: reading and setting the shape of an array: ⍴ ≢ ≡ ⍳ and monadic , ⍪. */
#include <inttypes.h>
#include <math.h>

#include "structure/box.h"
#include "structure/coordinates.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/ends.h"
#include "value/short_text.h"

static Cell vector_of_one(Engine *engine, Cell item)
{
    RavelType type = cell_item_type(&item);

    if (type == RPT_UNICODE8)
        return short_text_of(cell_character_of(&item), 1);
    Cell z = vector_new(engine, type, 1);
    if (cell_failed(&z))
        cell_drop(item);
    else
        ravel_store(ravel_to_fill(&z), type, 0, item);
    return z;
}

Cell shape(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);

    if (items.rank == 1)
        return vector_of_one(engine, cell_integer((int64_t)items.count));
    return vector_of_integers(engine, (const int64_t *)items.shape, items.rank);
}

Cell tally(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);

    (void)engine;
    return cell_integer(items.rank ? (int64_t)items.shape[0] : 1);
}

/* The depth of b. Clears *uniform if the items of any array in it differ in depth. */
static Cell depth_of(Engine *engine, const Cell *b, bool *uniform)
{
    View items = cell_view(b);
    const Cell *cells = view_cells(&items);
    int64_t deepest = 0;

    if (items.type != RPT_CELLS || cell_is_namespace(b))
        return cell_integer(items.rank > 0);
    TRY(check_stack(engine));
    TRY(check_interrupt(engine));
    for (size_t i = 0; i < max_size(items.count, 1); i++) { /* An empty b has its prototype. */
        if (i > 0 && cell_identical(&cells[i], &cells[i - 1]))
            continue;
        Cell inner = cell_integer(!cell_is_simple_scalar(&cells[i]));
        if (cell_view(&cells[i]).type == RPT_CELLS)
            inner = depth_of(engine, &cells[i], uniform);
        TRY(inner);
        if (i > 0 && cell_integer_of(&inner) != deepest)
            *uniform = false;
        if (cell_integer_of(&inner) > deepest)
            deepest = cell_integer_of(&inner);
    }
    return cell_integer(deepest + 1);
}

Cell depth(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    bool uniform = true;
    return depth_of(engine, &b, &uniform);
}

Cell signed_depth(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    bool uniform = true;
    Cell z = depth_of(engine, &b, &uniform);

    TRY(z);
    return uniform ? z : cell_integer(-cell_integer_of(&z));
}

static Cell read_shape(Engine *engine, const Cell *lengths, Shape *shape)
{
    int64_t *axes = (int64_t *)shape->axis;

    if (cell_is_integer(lengths)) {
        shape->rank = 1;
        axes[0] = cell_integer_of(lengths);
    } else {
        View given = cell_view(lengths);
        if (given.rank == 1 && given.count > MAX_RANK)
            return fail(engine, RANK_LIMIT, "rank %zu is over the limit of %d", given.count,
                        MAX_RANK);
        TRY(read_integers(engine, lengths, axes, MAX_RANK, &shape->rank));
    }
    for (int k = 0; k < shape->rank; k++)
        if (axes[k] < 0)
            return fail(engine, DOMAIN_ERROR, "a length cannot be negative: ¯%" PRIu64,
                        -shape->axis[k]);
    return cell_none();
}

/* Fills n items with b's, over and over. To copy in long runs, it copies from what it has already
 * written, and doubles that source for as long as it stays in the cache. */
static Cell repeat_items(Engine *engine, void *z, const View *b, size_t n)
{
    View source = {b->type, 1, b->count, NULL, z};

    move_run(z, 0, b, 0, b->count);
    for (size_t done = b->count; done < n;) {
        size_t part = min_size(source.count, n - done);
        move_run(z, done, &source, 0, part);
        done += part;
        if (ravel_bytes(b->type, source.count) < 8192)
            source.count = done;
        if (b->type != RPT_CELLS) /* Cells that are only moved cannot be released. */
            TRY(check_interrupt(engine));
    }
    return cell_none();
}

/* Whether a shape of `count` items only makes the first axis of a large array a little longer. */
static bool adds_a_few_cells(const View *b, const Shape *shape, size_t count)
{
    return is_worth_extending(b, count - b->count) && shape->rank == b->rank &&
           memcmp(shape->axis + 1, b->shape + 1, (b->rank - 1) * sizeof *b->shape) == 0;
}

/* The `count` items of this shape, which are more than b has. */
static Cell extended(Engine *engine, const Shape *shape, size_t count, Cell right)
{
    OWNED Cell b = right;

    /* Many copies are worth a look for a narrower type. */
    if (count >= 256 && count / 8 > cell_view(&b).count)
        b = array_narrowed(engine, cell_move(&b));
    TRY(b);
    View items = cell_view(&b);
    if (adds_a_few_cells(&items, shape, count)) {
        OWNED Cell firsts = vector_slice(engine, &items, 0, count - items.count);
        TRY(firsts);
        TRY(array_extend(engine, &b, AT_BACK, &firsts));
        return cell_move(&b);
    }
    if (items.count > 1) {
        OWNED Cell z = array_new(engine, items.type, shape);
        TRY(z);
        TRY(repeat_items(engine, ravel_to_fill(&z), &items, count));
        return moved_done(engine, cell_move(&z));
    }

    OWNED Cell item = first(engine, cell_move(&b));
    TRY(item);
    RavelType type = cell_item_type(&item);
    if (type == RPT_UNICODE8 && shape->rank == 1 && count <= SHORT_LENGTH) {
        ShortBytes one_in_each_byte = ~(ShortBytes)0 / UINT8_MAX;
        return short_text_of(one_in_each_byte * cell_character_of(&item), count);
    }
    OWNED Cell z = array_new(engine, type, shape);
    TRY(z);
    ravel_fill(ravel_to_fill(&z), type, 0, &item, min_size(count, STINT));
    for (size_t at = STINT; at < count; at += STINT) {
        TRY(check_interrupt(engine));
        ravel_fill(ravel_to_fill(&z), type, at, &item, min_size(count - at, STINT));
    }
    return array_done(engine, cell_move(&z));
}

Cell reshape(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View items = cell_view(&b);
    Shape wanted;

    TRY(read_shape(engine, &a, &wanted));
    size_t count = wanted.rank == 1 ? wanted.axis[0] : shape_count(&wanted);
    if (count > items.count)
        return extended(engine, &wanted, count, cell_move(&b));
    if (count < items.count)
        return array_part(engine, cell_move(&b), 0, &wanted);
    if (same_shape(&items, &(View){.rank = wanted.rank, .shape = wanted.axis}))
        return cell_move(&b);
    return array_reshaped(engine, cell_move(&b), &wanted);
}

/* ⍳n */
static Cell count_up(Engine *engine, size_t n)
{
    RavelType type = n ? type_of_integer((int64_t)(n - 1 + engine->io)) : RPT_BOOL;
    OWNED Cell z = vector_new(engine, type, n);
    TRY(z);

    for (size_t at = 0; type != RPT_BOOL && at < n; at += STINT) {
        move_kernels()->count_up((char *)ravel_to_fill(&z) + at * type_bytes(type), type,
                                 engine->io + at, min_size(n - at, STINT));
        TRY(check_interrupt(engine));
    }
    if (type == RPT_BOOL && n) /* It is 0, 1 or 0 1, so only the last bit can be set. */
        bit_set(ravel_to_fill(&z), n - 1, n - 1 + engine->io);
    return cell_move(&z);
}

/* The index of every item of an array of this shape, each a vector. */
static Cell all_indices(Engine *engine, const Shape *shape)
{
    View array = {.rank = shape->rank, .count = shape_count(shape), .shape = shape->axis};

    if (array.count == 0) {
        OWNED Cell item = reshape(engine, cell_integer(shape->rank), cell_integer(0));
        TRY(item);
        return empty_of_item(engine, shape, &item);
    }
    OWNED Cell positions = count_up(engine, array.count);
    TRY(positions);
    View each = cell_view(&positions);
    Cell z = as_coordinates(engine, &each, &array);
    TRY(z);
    return array_reshaped(engine, z, shape);
}

Cell interval(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    Shape lengths;

    TRY(read_shape(engine, &b, &lengths));
    return lengths.rank == 1 ? count_up(engine, lengths.axis[0]) : all_indices(engine, &lengths);
}

/* b with its axes from..to-1 made into one. If there are none, the new axis has length 1. */
static Cell merge_axes(Engine *engine, Cell right, int from, int to)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    Shape merged = {0};
    Shape z = {0};

    shape_append(&merged, items.shape + from, to - from);
    shape_append(&z, items.shape, from);
    shape_append(&z, &(size_t){shape_count(&merged)}, 1);
    shape_append(&z, items.shape + to, items.rank - to);
    return array_reshaped(engine, cell_move(&b), &z);
}

bool axis_is_fractional(const Engine *engine, const Cell *axis, int *before)
{
    View given = cell_view(axis);
    int64_t whole;

    if (given.type != RPT_FLOAT64 || given.count != 1 || given.rank > 1 ||
        real_to_integer(view_real(&given, 0), &whole))
        return false;
    *before = (int)fmax(-1, fmin(ceil(view_real(&given, 0)) - engine->io, MAX_RANK + 1));
    return true;
}

static NOINLINE Cell ravel_axes(Engine *engine, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    int rank = cell_view(&b).rank;
    int from;
    Axes axes;

    if (axis_is_fractional(engine, axis, &from)) {
        from = from < 0 ? 0 : (int)min_size(from, rank);
        return merge_axes(engine, cell_move(&b), from, from);
    }
    TRY(read_axes(engine, axis, rank, &axes));
    from = axes.count ? axes.axis[0] : rank;
    for (int i = 0; i < axes.count; i++)
        if (axes.axis[i] != from + i)
            return fail(engine, AXIS_ERROR, "the axes to ravel must be adjacent and ascending");
    return axes.count == 1 ? cell_move(&b)
                           : merge_axes(engine, cell_move(&b), from, from + axes.count);
}

Cell ravel(Engine *engine, const Cell *axis, Cell b)
{
    View items = cell_view(&b);
    Shape vector;

    if (axis)
        return ravel_axes(engine, axis, b);
    if (items.rank == 1)
        return b;
    if (cell_is_simple_scalar(&b))
        return vector_of_one(engine, b);
    vector.rank = 1;
    vector.axis[0] = items.count;
    return array_reshaped(engine, b, &vector);
}

Cell table(Engine *engine, Cell b)
{
    int rank = cell_view(&b).rank;

    if (rank == 0)
        return array_reshaped(engine, b, &(Shape){2, {1, 1}});
    return rank == 2 ? b : merge_axes(engine, b, 1, rank);
}

Cell copies_of_first(Engine *engine, const View *b, RavelType type, size_t n)
{
    OWNED Cell item = view_item(engine, b, 0);
    TRY(item);
    Cell z = vector_new(engine, type, n);
    TRY(z);
    ravel_fill(ravel_to_fill(&z), type, 0, &item, n);
    return z;
}
