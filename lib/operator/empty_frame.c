/* empty_frame.c: learns the shape of f's results by trying it on fill items. The user's code is
 * tried only by lifting, which has no effects and reports no errors. */
#include "operator/empty_frame.h"

#include "lift/job.h"
#include "structure/structure.h"
#include "value/outcome.h"

enum { TRIED_CELLS = FEWEST_LIFTED };

/* One cell of fill items or, if `many`, a frame of them. An argument with no frame stays itself. */
static Cell stand_in(Engine *engine, Framed b, bool many)
{
    if (b.frame_rank <= 0)
        return cell_share(b.array);

    View items = cell_view(b.array);
    Shape shape = {many, {TRIED_CELLS}};
    shape_append(&shape, items.shape + b.frame_rank, items.rank - b.frame_rank);
    Cell lengths = vector_of_integers(engine, (const int64_t *)shape.axis, (size_t)shape.rank);
    TRY(lengths);
    return reshape(engine, lengths, cell_share(b.array));
}

/* The result for one cell of fill items. None or an error if there is none to be had. */
static Cell try_on_fills(Engine *engine, const Function *f, Framed a, Framed b)
{
    OWNED Cell left = stand_in(engine, a, f->defined);
    TRY(left);
    OWNED Cell right = stand_in(engine, b, f->defined);
    TRY(right);
    if (!f->defined)
        return f->pure ? call_function(engine, f, cell_move(&left), cell_move(&right))
                       : cell_none();

    BATCH results = batch_absent();
    Framed lefts = {&left, a.frame_rank > 0 ? 1 : a.frame_rank};
    if (!lifted_rank(engine, f, lefts, (Framed){&right, b.frame_rank > 0}, TRIED_CELLS, &results))
        return cell_none();
    return batch_value(engine, &results, 0);
}

Cell over_no_cells(Engine *engine, const Function *f, Framed a, Framed b, const Shape *frame,
                   const Cell *otherwise)
{
    size_t refusals = engine->heap.refusals;
    OWNED Cell tried = try_on_fills(engine, f, a, b);

    /* A try that fails for want of memory says nothing about f. */
    if (!cell_is_value(&tried) && engine->heap.refusals != refusals)
        return out_of_memory(engine);
    if (!cell_is_value(&tried))
        return cell_share(otherwise);

    View result = cell_view(&tried);
    Shape shape = *frame;
    shape_append(&shape, result.shape, result.rank);
    return empty_like(engine, &shape, &result);
}
