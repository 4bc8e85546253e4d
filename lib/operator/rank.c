/* rank.c: f⍤ranks, which applies f to the cells that the trailing axes make. */
#include "fold/packed.h"
#include "operator/operator.h"
#include "structure/structure.h"

/* An argument cut into cells. If the frame has no axes, the one cell is the whole. */
typedef struct {
    const Cell *whole;
    View items, frame;
    Shape cell;
    size_t cell_count;
} Cut;

/* A negative rank counts the axes of the frame instead. */
static void cut_cells(Cut *cut, const Cell *array, int64_t rank)
{
    View items = cell_view(array);
    int64_t framed = rank < 0 ? (rank < -items.rank ? items.rank : -rank) : items.rank - rank;
    int axes = framed < 0 ? 0 : (int)framed;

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
static Cell raise_ranks(Engine *engine, Cell *results, int rank)
{
    Cell *items = ravel_to_fill(results);

    for (size_t i = 0, n = cell_view(results).count; i < n; i++) {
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
    uint32_t ranks = 0;

    for (size_t i = 0; i < count; i++) {
        TRY(check_interrupt(engine));
        Cell item = cell_at(engine, b, i);
        TRY(item);
        item = required(engine, a ? call_on_items(engine, f, cell_at(engine, a, i), item)
                                  : call_monadic(engine, f, item));
        TRY(item);
        ranks |= 1U << cell_view(&item).rank;
        builder_add(&z, item);
        TRY(builder_status(&z));
    }
    OWNED Cell results = builder_finish(&z, frame);
    TRY(results);
    if (ranks & (ranks - 1))
        TRY(raise_ranks(engine, &results, 31 - __builtin_clz(ranks)));
    return cell_move(&results);
}

/* Packed cells of one shape, or scalars against cells that are not empty. */
static bool cells_conform(const Cut *a, const Cut *b)
{
    bool alike = a->cell.rank == b->cell.rank &&
                 memcmp(a->cell.axis, b->cell.axis, a->cell.rank * sizeof(size_t)) == 0;
    return a->items.type != RPT_CELLS && b->items.type != RPT_CELLS && a->cell_count &&
           b->cell_count && (alike || !a->cell.rank || !b->cell.rank);
}

static RowSource rows_of_cells(const Cut *cut, size_t n)
{
    return (RowSource){&cut->items, 0, cut->frame.rank ? cut->cell_count : 0, cut->cell_count < n};
}

static Cell between_cells(Engine *engine, const ScalarFunction *f, const Cut *a, const Cut *b,
                          Shape shape)
{
    const Cut *larger = a->cell.rank ? a : b;
    size_t rows = shape_count(&shape);
    size_t n = larger->cell_count;

    shape_append(&shape, larger->cell.axis, larger->cell.rank);
    return combine_rows(engine, f, rows_of_cells(a, n), rows_of_cells(b, n), rows, n, &shape);
}

Cell at_rank(Engine *engine, const Function *f, const Cell *ranks, const Cell *axis, Cell left,
             Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    bool dyadic = !cell_is_none(&a);
    int64_t given[3];
    int n = 0;
    Cut x, y;

    /* The ranks are (monadic, left, right); fewer are reused from the right. */
    TRY(read_integers(engine, ranks, given, 3, &n));
    if (n == 0)
        return fail(engine, LENGTH_ERROR, "⍤ needs one, two or three ranks");
    cut_cells(&y, &b, given[dyadic || n < 3 ? n - 1 : 0]);
    if (dyadic)
        cut_cells(&x, &a, given[n == 3]);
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
    if (dyadic && !axis && dyadic_scalar_of(f) && cells_conform(&x, &y))
        return between_cells(engine, dyadic_scalar_of(f), &x, &y, frame);
    Cell results = each_cell(engine, f, dyadic ? &x : NULL, &y, &frame);
    TRY(results);
    return disclose(engine, axis, results);
}
