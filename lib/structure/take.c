/* take.c: ↑ and ↓, which cut a window out of an array and pad it where it overhangs. */
#include "structure/box.h"
#include "structure/left.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/ends.h"
#include "value/short_text.h"

static inline Span span_of(bool dropping, int64_t amount, size_t length)
{
    size_t size = amount < 0 ? -(size_t)amount : (size_t)amount;
    size_t common = min_size(size, length);

    if (dropping)
        return (Span){length - common, length - common, amount < 0 ? 0 : common, 0};
    if (amount < 0)
        return (Span){size, common, length - common, size - common};
    return (Span){size, common, 0, 0};
}

Cell first(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    return items.count ? view_item(engine, &items, 0) : prototype_of(engine, &items);
}

/* Fills z from a span of b's ravel, padded on one side. */
static Cell padded(Engine *engine, Cell result, const Cell *b, Span span)
{
    OWNED Cell z = result;
    View items = cell_view(b);
    TRY(z);
    OWNED Cell fill = prototype_of(engine, &items);
    TRY(fill);
    void *ravel = ravel_to_fill(&z);

    move_fill(ravel, items.type, span.to ? 0 : span.kept, &fill, span.length - span.kept);
    move_run(ravel, span.to, &items, span.from, span.kept);
    return moved_done(engine, cell_move(&z));
}

/* Whether a span of the first axis is most of a large array, or the array and a little padding. */
static inline bool cuts_one_end(const View *b, Span span)
{
    return is_worth_sharing(b) && span.kept >= b->shape[0] / 2 &&
           span.length - span.kept <= b->shape[0] / 4;
}

/* Such a span, at the cost of what is cut off or added. */
static NOINLINE Cell cut_end(Engine *engine, Cell right, Span span)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    size_t cell = view_product(&items, 1, items.rank);

    if (span.length == span.kept) {
        Shape shape = shape_of(&items);
        shape.axis[0] = span.kept;
        return array_part(engine, cell_move(&b), span.from * cell, &shape);
    }
    size_t missing = (span.length - span.kept) * cell;
    OWNED Cell fills =
        padded(engine, vector_new(engine, items.type, missing), &b, (Span){.length = missing});
    TRY(fills);
    TRY(array_extend(engine, &b, span.to ? AT_FRONT : AT_BACK, &fills));
    return cell_move(&b);
}

/* amount↑b or amount↓b, for a scalar or a vector. */
static Cell cut_vector(Engine *engine, bool dropping, int64_t amount, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    Span span = span_of(dropping, amount, items.count);

    if (span.length == items.count && items.rank)
        return cell_move(&b);
    if (cuts_one_end(&items, span))
        return cut_end(engine, cell_move(&b), span);
    if (span.length > span.kept)
        return padded(engine, vector_new(engine, items.type, span.length), &b, span);
    /* Truncating keeps the whole block, so it is done only if most of that stays in use. */
    if (array_is_unique(&b) && items.type != RPT_CELLS && span.from == 0 &&
        span.kept > items.count / 2) {
        vector_truncate(&b, span.kept);
        return cell_move(&b);
    }
    return vector_slice(engine, &items, span.from, span.kept);
}

/* The fills for padding a nested array along some axes: each subarray on those axes has its own.
 * The result has b's shape but for a length of 1 on those axes, and is CELLS. */
static Cell subarray_fills(Engine *engine, const Cell *axis, const Cell *b)
{
    OWNED Cell firsts = first_along(engine, axis, cell_share(b));
    TRY(firsts);
    return array_converted(engine, type_of_item(engine, &firsts), RPT_CELLS);
}

/* Sets every item of z from `fills`, repeated along its axes of length 1. */
static void spread(void *z, const Shape *shape, const View *fills)
{
    ptrdiff_t z_steps[MAX_RANK], b_steps[MAX_RANK];
    Box box = {0};

    steps_of(shape->axis, shape->rank, z_steps);
    steps_of(fills->shape, fills->rank, b_steps);
    for (int k = 0; k < shape->rank; k++)
        box_add(&box, shape->axis[k], z_steps[k], fills->shape[k] == 1 ? 0 : b_steps[k]);
    move_box(z, 0, fills, 0, &box);
}

/* Copies the items that the spans keep into their places in z. */
static void copy_window(void *z, const Shape *shape, const View *b, const Span *spans)
{
    ptrdiff_t z_steps[MAX_RANK], b_steps[MAX_RANK];
    size_t z_at = 0;
    size_t b_at = 0;
    Box box;

    box.rank = 0;
    steps_of(shape->axis, shape->rank, z_steps);
    steps_of(b->shape, b->rank, b_steps);
    for (int k = 0; k < shape->rank; k++) {
        box_add(&box, spans[k].kept, z_steps[k], b_steps[k]);
        z_at += spans[k].to * z_steps[k];
        b_at += spans[k].from * b_steps[k];
    }
    move_box(z, z_at, b, b_at, &box);
}

/* Fills all of z, a new array, with what pads a window of b, and leaves in *fills what owns it. */
static Cell pad_window(Engine *engine, Cell *z, const Cell *own_axes, const Cell *b, Cell *fills)
{
    View items = cell_view(b);
    View result = cell_view(z);

    *fills = own_axes ? subarray_fills(engine, own_axes, b) : prototype_of(engine, &items);
    TRY(*fills);
    if (own_axes) {
        View each = cell_view(fills);
        Shape shape = shape_of(&result);
        spread(ravel_to_fill(z), &shape, &each);
    } else {
        move_fill(ravel_to_fill(z), items.type, 0, fills, result.count);
    }
    return cell_none();
}

/* The window of b that has these spans. `axis` is the one written, which decides the fills. */
static Cell cut_window(Engine *engine, const Cell *axis, const Cell *b, const Span *spans)
{
    View items = cell_view(b);
    Shape shape;
    bool overhangs = false;
    bool whole_rows = true; /* Only the first axis is cut. */

    shape.rank = items.rank;
    for (int k = 0; k < items.rank; k++) {
        shape.axis[k] = spans[k].length;
        overhangs |= spans[k].length > spans[k].kept;
        whole_rows &= k == 0 || spans[k].length == items.shape[k];
    }
    if (whole_rows && (items.rank == 0 || shape.axis[0] == items.shape[0]))
        return cell_share(b);
    size_t count = shape_count(&shape);
    if (count == 0)
        return empty_like(engine, &shape, &items);

    bool own_fills = overhangs && axis && items.type == RPT_CELLS && items.count;
    if (whole_rows && !own_fills && cuts_one_end(&items, spans[0]))
        return cut_end(engine, cell_share(b), spans[0]);
    OWNED Cell z = array_new(engine, items.type, &shape);
    TRY(z);
    if (overhangs && whole_rows && !own_fills) {
        size_t row = count / shape.axis[0];
        return padded(engine, cell_move(&z), b, (Span){count, items.count, 0, spans[0].to * row});
    }
    OWNED Cell fills = cell_none();
    if (overhangs)
        TRY(pad_window(engine, &z, own_fills ? axis : NULL, b, &fills));
    if (items.count)
        copy_window(ravel_to_fill(&z), &shape, &items, spans);
    return moved_done(engine, cell_move(&z));
}

Cell read_spans(Engine *engine, const Cell *axis, bool dropping, const Cell *amounts, const View *b,
                Span *spans)
{
    int64_t given[MAX_RANK];
    Axes axes;
    int count;

    TRY(read_integers(engine, amounts, given, MAX_RANK, &count));
    axes.count = (int)min_size(count, b->rank); /* Later axes are kept whole. */
    for (int k = 0; k < b->rank; k++) {
        axes.axis[k] = k;
        spans[k] = span_of(true, 0, b->shape[k]);
    }
    if (axis)
        TRY(read_axes(engine, axis, b->rank, &axes));
    if (count != axes.count)
        return fail(engine, LENGTH_ERROR, "%d amounts were given for %d axes", count, axes.count);
    for (int i = 0; i < count; i++)
        spans[axes.axis[i]] = span_of(dropping, given[i], b->shape[axes.axis[i]]);
    return cell_none();
}

static Cell cut_array(Engine *engine, const Cell *axis, bool dropping, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    size_t count = cell_view(&a).count;
    Span spans[MAX_RANK];

    if (!axis && count == 1 && cell_view(&b).rank <= 1) {
        int64_t amount;
        TRY(read_integers(engine, &a, &amount, 1, &(int){0}));
        return cut_vector(engine, dropping, amount, cell_move(&b));
    }
    if (!axis && cell_view(&b).rank == 0 && count <= MAX_RANK) {
        Shape ones = {(int)count};
        for (size_t k = 0; k < count; k++)
            ones.axis[k] = 1;
        b = array_reshaped(engine, cell_move(&b), &ones);
        TRY(b);
    }
    View items = cell_view(&b);
    TRY(read_spans(engine, axis, dropping, &a, &items, spans));
    return cut_window(engine, axis, &b, spans);
}

static ALWAYS_INLINE Cell cut(Engine *engine, const Cell *axis, bool dropping, Cell a, Cell b)
{
    if (axis || !cell_is_integer(&a) || cell_view(&b).rank > 1)
        return cut_array(engine, axis, dropping, a, b);
    if (cell_is_short_text(&b)) {
        Span span = span_of(dropping, cell_integer_of(&a), short_text_length(&b));
        if (span.length == span.kept)
            return short_text_of(short_text_bytes(&b) >> 8 * span.from, span.kept);
    }
    return cut_vector(engine, dropping, cell_integer_of(&a), b);
}

Cell take(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return cut(engine, axis, false, a, b);
}

Cell drop(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return cut(engine, axis, true, a, b);
}

Cell first_along(Engine *engine, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    Cell ones = reshape(engine, cell_integer((int64_t)cell_view(axis).count), cell_integer(1));

    TRY(ones);
    return take(engine, axis, ones, cell_move(&b));
}
