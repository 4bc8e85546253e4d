/* catenate.c: joining two arrays along an axis that they have, or along a new one. */
#include "kernel/transpose.h"
#include "structure/box.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/ends.h"
#include "value/threads.h"
#include "value/short_text.h"

/* Rows this long are written in order: gaps between them defeat the hardware's prefetching. */
enum { LONG_ROW_BYTES = 2048 };

static Cell cells_end_to_end(Engine *engine, const Cell *a, const Cell *b, const Shape *shape)
{
    View front = cell_view(a);
    View back = cell_view(b);
    BUILDER z = builder_exact(engine, RPT_CELLS, front.count + back.count);

    builder_add_range(&z, &front, 0, front.count);
    builder_add_range(&z, &back, 0, back.count);
    return builder_finish(&z, shape);
}

/* All the items of a, then all those of b. Neither is empty. A NULL shape makes a vector. */
static ALWAYS_INLINE Cell end_to_end(Engine *engine, const Cell *a, const Cell *b,
                                     const Shape *shape)
{
    View front = cell_view(a);
    View back = cell_view(b);
    RavelType type = type_wider(front.type, back.type);

    if (front.type != back.type && !type_is_integer(type)) {
        /* Taking the address of a copy lets the original stay in registers. */
        View left = front;
        View right = back;
        type = common_type(&left, &right);
    }
    if (type == RPT_CELLS)
        return cells_end_to_end(engine, a, b, shape);
    Cell z =
        shape ? array_new(engine, type, shape) : vector_new(engine, type, front.count + back.count);
    TRY(z);
    move_widened(ravel_to_fill(&z), type, 0, &front);
    move_widened(ravel_to_fill(&z), type, front.count, &back);
    return z;
}

/* The array with `more` at one end, for sides that array_can_extend accepts. */
static Cell extended(Engine *engine, Cell *array, End end, const Cell *more)
{
    TRY(array_extend(engine, array, end, more));
    return cell_move(array);
}

/* Each side is a scalar or a vector. */
static Cell join_vectors(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View front = cell_view(&a);
    View back = cell_view(&b);

    if (front.count == 0)
        return ravel(engine, NULL, cell_move(&b));
    if (back.count == 0)
        return ravel(engine, NULL, cell_move(&a));
    if (front.type == RPT_UNICODE8 && back.type == RPT_UNICODE8 &&
        front.count + back.count <= SHORT_LENGTH) {
        Cell head = short_text_slice(front.ravel, front.count, 0, front.count);
        Cell tail = short_text_slice(back.ravel, back.count, 0, back.count);
        return short_text_of(short_text_bytes(&head) | short_text_bytes(&tail) << 8 * front.count,
                             front.count + back.count);
    }
    if (is_worth_extending(&back, front.count))
        return extended(engine, &b, AT_FRONT, &a);
    /* A short array of numbers or text is quicker to copy than to make room in. */
    bool is_slight = front.type != RPT_CELLS && front.count < 64;
    if (is_worth_extending(&front, back.count) || (front.rank && !is_slight && array_is_unique(&a)))
        return extended(engine, &a, AT_BACK, &b);
    return end_to_end(engine, &a, &b, NULL);
}

/* Rows of a, each followed by a row of b. Both have the type of z. */
typedef struct {
    void *z;
    const View *a, *b;
    size_t a_width, b_width;
} Interleaving;

static bool interleave_rows(void *context, Chunk rows)
{
    Interleaving sides = *(const Interleaving *)context;
    RavelType type = sides.a->type;
    size_t a_width = sides.a_width;
    size_t b_width = sides.b_width;
    size_t width = a_width + b_width;
    size_t bytes = a_width * type_bytes(type);

    /* Rows of one small item, as in A,[1.5]B, are woven together a register at a time. */
    if (a_width == b_width && (bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8)) {
        transpose_kernels()->interleave((char *)sides.z + 2 * rows.at * bytes,
                                        view_at(sides.a, rows.at * a_width),
                                        view_at(sides.b, rows.at * b_width), bytes, rows.n);
        return true;
    }
    bool in_order = min_size(a_width, b_width) * type_bytes(type) >= LONG_ROW_BYTES;
    /* Each side is copied in a pass of its own, over as many rows as stay in the cache. */
    size_t batch = in_order ? 1 : rows_in_cache(type, width);

    for (size_t row = rows.at, end = rows.at + rows.n; row < end; row += batch) {
        size_t n = min_size(batch, end - row);
        size_t at = row * width;
        move_rows(sides.z, at, sides.a, row * a_width, (Rows){n, a_width, width, a_width});
        move_rows(sides.z, at + a_width, sides.b, row * b_width,
                  (Rows){n, b_width, width, b_width});
    }
    return true;
}

static void interleave(void *z, const View *a, const View *b, size_t count)
{
    Interleaving sides = {z, a, b, a->count / count, b->count / count};
    size_t work = 2 * ravel_bytes(a->type, a->count + b->count);
    size_t multiple = a->type == RPT_BOOL ? 64 : 1; /* So many rows of bits are whole words. */

    if (is_worth_threads(work))
        share_out(NULL, split_work(count, work, multiple), interleave_rows, &sides);
    else
        interleave_rows(&sides, (Chunk){.n = count});
}

/* Makes *side an array of n items of this type. A scalar is repeated. */
static Cell prepare(Engine *engine, Cell *side, RavelType type, size_t n)
{
    View items = cell_view(side);

    if (items.rank == 0)
        cell_replace(side, copies_of_first(engine, &items, type, n));
    else
        *side = array_converted(engine, cell_move(side), type);
    return cell_failed(side) ? *side : cell_none();
}

/* Adds major cells to one end of a large array. A scalar stands for one cell. */
static Cell add_cells(Engine *engine, Cell *array, End end, Cell *more)
{
    View items = cell_view(array);
    View added = cell_view(more);

    if (added.rank == 0)
        TRY(prepare(engine, more, common_type(&items, &added),
                    view_product(&items, 1, items.rank)));
    return extended(engine, array, end, more);
}

/* Joins along axis k of the result, where the sides have these lengths. */
static Cell join(Engine *engine, Cell left, Cell right, Shape *shape, int k, size_t a_length,
                 size_t b_length)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View front = cell_view(&a);
    View back = cell_view(&b);

    shape->axis[k] = a_length + b_length;
    size_t count = shape_count(shape);
    if (count == 0 || count == SIZE_MAX)
        return empty_like(engine, shape, &back); /* Which reports a shape that is too large. */
    if (a_length == 0 && back.rank)
        return array_reshaped(engine, cell_move(&b), shape);
    if (b_length == 0 && front.rank)
        return array_reshaped(engine, cell_move(&a), shape);

    if (k == 0 && front.rank == shape->rank && is_worth_extending(&front, count - front.count) &&
        b_length)
        return add_cells(engine, &a, AT_BACK, &b);
    if (k == 0 && back.rank == shape->rank && is_worth_extending(&back, count - back.count) &&
        a_length)
        return add_cells(engine, &b, AT_FRONT, &a);

    size_t rows = view_product(&(View){.shape = shape->axis}, 0, k);
    if (rows == 1 && front.count + back.count == count)
        return end_to_end(engine, &a, &b, shape);

    RavelType type = common_type(&front, &back);
    if (a_length)
        TRY(prepare(engine, &a, type, count / shape->axis[k]));
    if (b_length)
        TRY(prepare(engine, &b, type, count / shape->axis[k]));
    if (a_length == 0 || b_length == 0)
        return array_reshaped(engine, array_done(engine, cell_move(a_length ? &a : &b)), shape);
    Cell z = array_new(engine, type, shape);
    TRY(z);
    front = cell_view(&a);
    back = cell_view(&b);
    interleave(ravel_to_fill(&z), &front, &back, rows);
    return moved_done(engine, z);
}

/* Joins along a new axis, which becomes axis k of the result. */
static Cell laminate(Engine *engine, int k, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View front = cell_view(&a);
    View back = cell_view(&b);
    const View *model = front.rank ? &front : &back;
    Shape shape = {0};

    if (k < 0 || k > (front.rank > back.rank ? front.rank : back.rank))
        return fail(engine, AXIS_ERROR, "a new axis must lie next to one that exists");
    if (front.rank && back.rank && !same_shape(&front, &back)) {
        Cell error = fail_shapes(engine, &front, &back);
        return front.rank == back.rank ? error : cell_error(INDEX_ERROR); /* As in GNU APL. */
    }
    shape_append(&shape, model->shape, k);
    shape_append(&shape, &(size_t){2}, 1);
    shape_append(&shape, model->shape + k, model->rank - k);
    if (shape.rank > MAX_RANK)
        return array_new(engine, RPT_BOOL, &shape); /* Which reports the limit. */
    return join(engine, cell_move(&a), cell_move(&b), &shape, k, 1, 1);
}

/* Whether one side agrees with the shape on every axis but k, which it may lack. */
static bool conforms(const View *side, const Shape *shape, int k)
{
    bool lacking = side->rank < shape->rank;

    for (int i = 0; side->rank && i < shape->rank; i++)
        if (i != k && side->shape[i - (lacking && i > k)] != shape->axis[i])
            return false;
    return true;
}

static Cell join_arrays(Engine *engine, const Cell *axis, bool leading, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View front = cell_view(&a);
    View back = cell_view(&b);
    Shape shape = shape_of(front.rank > back.rank ? &front : &back);
    int k = leading ? 0 : shape.rank - 1;

    if (axis && axis_is_fractional(engine, axis, &k))
        return laminate(engine, k, cell_move(&a), cell_move(&b));
    if (shape.rank == 0)
        return fail(engine, RANK_ERROR, "two scalars have no axis to join along");
    TRY(read_axis(engine, axis, shape.rank, &k));
    if (front.rank && back.rank && (front.rank > back.rank + 1 || back.rank > front.rank + 1))
        return fail_shapes(engine, &front, &back);
    if (!conforms(&front, &shape, k) || !conforms(&back, &shape, k))
        return fail(engine, LENGTH_ERROR, "shapes %s and %s cannot be joined along axis %d",
                    describe_shape(&front).text, describe_shape(&back).text, k + engine->io);
    size_t a_length = front.rank == shape.rank ? front.shape[k] : 1;
    size_t b_length = back.rank == shape.rank ? back.shape[k] : 1;
    return join(engine, cell_move(&a), cell_move(&b), &shape, k, a_length, b_length);
}

static inline Cell catenate_along(Engine *engine, const Cell *axis, bool leading, Cell a, Cell b)
{
    ShortBytes front, back;
    size_t a_length = short_text_read(&a, &front);
    size_t length = a_length + short_text_read(&b, &back);

    if (length <= SHORT_LENGTH && !axis)
        return short_text_of(front | back << 8 * a_length, length);
    if (axis || cell_view(&a).rank > 1 || cell_view(&b).rank > 1)
        return join_arrays(engine, axis, leading, a, b);
    return join_vectors(engine, a, b);
}

Cell catenate(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return catenate_along(engine, axis, false, a, b);
}

Cell catenate_first(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return catenate_along(engine, axis, true, a, b);
}

/* Where both sides are empty, catenate keeps b's prototype. This gives b that of a first. */
static inline Cell catenate_left_fill(Engine *engine, const Cell *axis, bool leading, Cell a,
                                      Cell b)
{
    View front = cell_view(&a);
    View back = cell_view(&b);

    if (front.count == 0 && back.count == 0) {
        Shape shape = shape_of(&back);
        cell_replace(&b, empty_like(engine, &shape, &front));
    }
    if (cell_failed(&b)) {
        cell_drop(a);
        return b;
    }
    return catenate_along(engine, axis, leading, a, b);
}

Cell catenate_like_left(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return catenate_left_fill(engine, axis, false, a, b);
}

Cell catenate_first_like_left(Engine *engine, const Cell *axis, Cell a, Cell b)
{
    return catenate_left_fill(engine, axis, true, a, b);
}
