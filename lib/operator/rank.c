/* rank.c: f⍤ranks, which applies f to the cells that the trailing axes make. */
#include "fold/lines.h"
#include "lift/operators.h"
#include "operator/operator.h"
#include "structure/structure.h"

/* An argument cut into cells. If the frame has no axes, the one cell is the whole. */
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
    return array_slice(engine, &cut->items, i * cut->cell_count, &cut->cell);
}

/* Gives every result the greatest rank among them, by leading axes of length 1. */
static Cell level_ranks(Engine *engine, Cell *results)
{
    View all = cell_view(results);
    uint32_t ranks = 0; /* Bit k is set if some result has rank k. */

    for (size_t i = 0; all.type == RPT_CELLS && i < all.count; i++)
        ranks |= 1U << cell_view(&view_cells(&all)[i]).rank;
    if ((ranks & (ranks - 1)) == 0)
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

/* The results as the items of an array in the frame's shape. a is NULL for the monadic form. */
static Cell each_cell(Engine *engine, const Function *f, const Cut *a, const Cut *b,
                      const Shape *frame)
{
    size_t count = shape_count(frame);
    BUILDER z = builder_exact(engine, RPT_BOOL, count);

    for (size_t i = 0; i < count; i++) {
        TRY(check_interrupt(engine));
        Cell item = cell_at(engine, b, i);
        TRY(item);
        item = required(engine, a ? call_on_items(engine, f, cell_at(engine, a, i), item)
                                  : call_monadic(engine, f, item));
        builder_add(&z, item);
        TRY(builder_status(&z));
    }
    return builder_finish(&z, frame);
}

/* The results, which may be an error, put together as one array. */
static Cell assemble(Engine *engine, const Cell *axis, Cell array)
{
    OWNED Cell results = array;

    TRY(results);
    TRY(level_ranks(engine, &results));
    return disclose(engine, axis, cell_move(&results));
}

static Cell assemble_lifted(Engine *engine, const Cell *axis, Batch results, const Shape *frame)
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
    Batch lifted;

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
        return cell_share(framed->whole);
    if (lifted_rank(engine, f, (Framed){&a, left_axes}, (Framed){&b, right_axes},
                    shape_count(&frame), &lifted))
        return assemble_lifted(engine, axis, lifted, &frame);
    return assemble(engine, axis, each_cell(engine, f, dyadic ? &x : NULL, &y, &frame));
}
