/* enclose.c: monadic ⊂ ⊆ and ↓, which make items out of an array or its subarrays. */
#include "structure/box.h"
#include "structure/structure.h"
#include "value/pieces.h"

Cell empty_of_arrays(Engine *engine, const Shape *outer, const Shape *inner, const View *b)
{
    OWNED Cell none = empty_like(engine, &(Shape){1, {0}}, b);
    TRY(none);
    Cell lengths = vector_of_integers(engine, (const int64_t *)inner->axis, inner->rank);
    TRY(lengths);
    OWNED Cell item = reshape(engine, lengths, cell_move(&none));
    TRY(item);
    return empty_of_item(engine, outer, &item);
}

Cell enclose_trailing(Engine *engine, int rank, const View *b)
{
    Shape outer = {0};
    Shape inner = {0};

    shape_append(&outer, b->shape, b->rank - rank);
    shape_append(&inner, b->shape + outer.rank, rank);
    size_t count = shape_count(&outer);
    size_t size = shape_count(&inner);
    if (count == 0)
        return empty_of_arrays(engine, &outer, &inner, b);

    OWNED Cell z = array_new(engine, RPT_CELLS, &outer);
    TRY(z);
    Cell *items = ravel_to_fill(&z);
    if (rank == 1 && size <= UINT32_MAX) {
        TRY(pieces_cut(engine, items, b, &(uint32_t){size}, 0, count));
        return cell_move(&z);
    }
    for (size_t i = 0; i < count; i++) {
        TRY(check_interrupt(engine));
        Cell item = array_slice(engine, b, i * size, &inner);
        TRY(item);
        items[i] = item;
    }
    return array_done(engine, cell_move(&z));
}

void axes_moved_last(const Axes *axes, int rank, int *destination)
{
    for (int k = 0, next = 0; k < rank; k++)
        if (!(axes->mask >> k & 1))
            destination[k] = next++;
    for (int i = 0; i < axes->count; i++)
        destination[axes->axis[i]] = rank - axes->count + i;
}

static NOINLINE Cell enclose_axes(Engine *engine, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    int rank = cell_view(&b).rank;
    int destination[MAX_RANK];
    Axes axes;

    TRY(read_axes(engine, axis, rank, &axes));
    if (axes.count == 0 && cell_view(&b).type != RPT_CELLS)
        return cell_move(&b);
    axes_moved_last(&axes, rank, destination);
    b = transpose_axes(engine, destination, cell_move(&b));
    TRY(b);
    View items = cell_view(&b);
    return enclose_trailing(engine, axes.count, &items);
}

Cell enclose(Engine *engine, const Cell *axis, Cell b)
{
    if (axis)
        return enclose_axes(engine, axis, b);
    if (cell_is_simple_scalar(&b))
        return b;
    Cell z = array_like(engine, RPT_CELLS, &(View){.rank = 0, .count = 1});
    if (cell_failed(&z))
        cell_drop(b);
    else
        ravel_store(ravel_to_fill(&z), RPT_CELLS, 0, b);
    return z;
}

Cell nest(Engine *engine, Cell b)
{
    View items = cell_view(&b);
    bool is_nested = items.type == RPT_CELLS && !view_is_simple(&items);

    return is_nested ? b : enclose(engine, NULL, b);
}

Cell split(Engine *engine, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    int k = items.rank - 1;

    TRY(read_axis(engine, axis, items.rank, &k));
    if (items.rank == 0)
        return enclose(engine, NULL, cell_move(&b));
    if (k == items.rank - 1)
        return enclose_trailing(engine, 1, &items);
    return enclose_axes(engine, axis, cell_move(&b));
}
