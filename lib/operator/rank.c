/* rank.c: f⍤ranks, which applies f to the cells that the trailing axes make. */
#include "fold/lines.h"
#include "lift/operators.h"
#include "operator/empty_frame.h"
#include "operator/operator.h"
#include "value/ends.h"
#include "structure/structure.h"

enum { LARGE_CELL = 2048 }; /* Items, from which a cell is seen where it lies and not copied. */

/* An argument cut into cells. Its *frame* is the leading axes, which f⍤1 on shape 2 3 4 loops over
 * as 2 3. If the frame has no axes, the one cell is the whole. */
typedef struct {
    const Cell *whole;
    View items, frame;
    Shape cell;
    size_t cell_count;
} Cut;

static void cut_cells(Cut *cut, const Cell *array, int axes)
{
    View items = cell_view(array);

    cut->whole = array;
    cut->items = cut->frame = items;
    cut->frame.rank = axes;
    cut->cell.rank = 0;
    shape_append(&cut->cell, items.shape + axes, items.rank - axes);
    cut->cell_count = shape_count(&cut->cell);
}

static inline Cell cell_at(Engine *engine, const Cut *cut, size_t i)
{
    if (cut->frame.rank == 0)
        return cell_share(cut->whole);
    if (cut->cell_count >= LARGE_CELL)
        return array_passing_part(engine, cell_share(cut->whole), i * cut->cell_count, &cut->cell);
    return array_slice(engine, &cut->items, i * cut->cell_count, &cut->cell);
}

/* Gives every result the greatest rank among them, by leading axes of length 1. */
static Cell level_ranks(Engine *engine, Cell *results)
{
    View all = cell_view(results);
    uint32_t ranks = 0; /* Bit k is set if some result has rank k. */

    for (size_t i = 0; all.type == RPT_CELLS && i < all.count; i++)
        ranks |= 1U << cell_view(&view_cells(&all)[i]).rank;
    bool has_one_rank = (ranks & (ranks - 1)) == 0;
    if (has_one_rank)
        return cell_none();
    TRY(array_make_writable(engine, results, RPT_CELLS));

    Cell *items = ravel_to_fill(results);
    int rank = 31 - __builtin_clz(ranks);
    for (size_t i = 0; i < all.count; i++) {
        View item = cell_view(&items[i]);
        Shape shape = {0};
        while (shape.rank < rank - item.rank)
            shape.axis[shape.rank++] = 1;
        shape_append(&shape, item.shape, item.rank);
        Cell raised = array_slice(engine, &item, 0, &shape);
        TRY(raised);
        cell_replace(&items[i], raised);
    }
    return cell_none();
}

static Cell result_at(Engine *engine, const Function *f, const Cut *a, const Cut *b, size_t i)
{
    TRY(check_interrupt(engine));
    Cell item = cell_at(engine, b, i);
    TRY(item);
    return required(engine, a ? call_on_items(engine, f, cell_at(engine, a, i), item)
                              : call_monadic(engine, f, item));
}

/* Goes on after a result, `odd`, that does not fit with the `done` before it, which are the cells
 * of `stack`. Gives a vector with each of the `count` results as an item. */
static Cell finish_as_items(Engine *engine, const Function *f, const Cut *a, const Cut *b,
                            Cell stack, size_t done, Cell odd, size_t count)
{
    OWNED Cell next = odd;
    BUILDER z = builder_exact(engine, RPT_BOOL, count);

    TRY(stack);
    if (done) {
        OWNED Cell before = batch_to_items(engine, (Batch){stack, BATCH_FRAMED}, done);
        TRY(before);
        View items = cell_view(&before);
        builder_add_range(&z, &items, 0, done);
    }
    builder_add(&z, cell_move(&next));
    for (size_t i = done + 1; i < count; i++) {
        TRY(builder_status(&z));
        builder_add(&z, result_at(engine, f, a, b, i));
    }
    return builder_finish(&z, NULL);
}

/* Calls f on each cell; a is NULL for the monadic form. While the results are packed and of one
 * shape, they go straight into a frame. Otherwise *kind becomes BATCH_BOXED. */
static Cell each_cell(Engine *engine, const Function *f, const Cut *a, const Cut *b, size_t count,
                      BatchKind *kind)
{
    BUILDER z = builder_growing(engine, RPT_BOOL);
    Shape cell = {0};

    for (size_t i = 0; i < count; i++) {
        OWNED Cell result = result_at(engine, f, a, b, i);
        TRY(result);
        View items = cell_view(&result);
        if (i == 0) {
            cell = shape_of(&items);
            Shape all = shape_framed(count, &cell);
            z.announced = shape_count(&all);
        }
        if (items.type == RPT_CELLS || items.count == 0 || z.announced == SIZE_MAX ||
            !same_shape(&items, &(View){.rank = cell.rank, .shape = cell.axis})) {
            Shape so_far = shape_framed(i, &cell);
            *kind = BATCH_BOXED;
            return finish_as_items(engine, f, a, b, i ? builder_finish(&z, &so_far) : cell_none(),
                                   i, cell_move(&result), count);
        }
        if (cell_is_simple_scalar(&result))
            builder_add(&z, cell_move(&result));
        else
            builder_add_range(&z, &items, 0, items.count);
        TRY(builder_status(&z));
    }
    Shape shape = shape_framed(count, &cell);
    *kind = BATCH_FRAMED;
    return builder_finish(&z, &shape);
}

/* The results, which may be an error, put together as one array. */
static Cell assemble(Engine *engine, const Cell *axis, Cell array)
{
    OWNED Cell results = array;

    TRY(results);
    TRY(level_ranks(engine, &results));
    return disclose(engine, axis, cell_move(&results));
}

static Cell assemble_batch(Engine *engine, const Cell *axis, Batch results, const Shape *frame)
{
    if (results.kind == BATCH_FRAMED && !axis)
        return unframed(engine, results.array, frame);
    return assemble(engine, axis,
                    in_shape(engine, batch_to_items(engine, results, shape_count(frame)), frame));
}

Cell at_rank(Engine *engine, const Function *f, const Cell *ranks, const Cell *axis, Cell left,
             Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    bool dyadic = !cell_is_none(&a);
    int left_axes = dyadic ? cell_view(&a).rank : -1;
    int right_axes = cell_view(&b).rank;
    Cut x, y;
    Batch results;

    TRY(read_frame_ranks(engine, ranks, &left_axes, &right_axes));
    cut_cells(&y, &b, right_axes);
    if (dyadic)
        cut_cells(&x, &a, left_axes);
    if (dyadic && x.frame.rank && y.frame.rank && !same_shape(&x.frame, &y.frame)) {
        /* In ISO APL the ranks and B may be written as one vector, A f⍤0,⊂B. That leaves ,⊂B. */
        bool is_wrapped = y.items.rank == 1 && y.items.count == 1 && !view_is_simple(&y.items);
        TRY(check_stack(engine));
        if (is_wrapped)
            return at_rank(engine, f, ranks, axis, cell_move(&a), view_item(engine, &y.items, 0));
        return fail_shapes(engine, &x.frame, &y.frame);
    }

    const Cut *framed = dyadic && y.frame.rank == 0 ? &x : &y;
    Shape frame = shape_of(&framed->frame);
    if (shape_count(&frame) == 0)
        return over_no_cells(engine, f, (Framed){&a, left_axes}, (Framed){&b, right_axes}, &frame,
                             framed->whole);
    size_t count = shape_count(&frame);
    if (!lifted_rank(engine, f, (Framed){&a, left_axes}, (Framed){&b, right_axes}, count, &results))
        results.array = each_cell(engine, f, dyadic ? &x : NULL, &y, count, &results.kind);
    TRY(results.array);
    return assemble_batch(engine, axis, results, &frame);
}
