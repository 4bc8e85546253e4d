/* order.c: ⍋ and ⍒. A vector may prove to be in order already, or to have a range narrow enough for
 * counting; everything else is sorted by its keys. */
#include "search/order.h"

#include "search/grade.h"

Cell fill_grade(const Grade *grade)
{
    const View *b = &grade->b;
    size_t n = grade->rows;
    int io = grade->engine->io;
    bool is_flat = b->count == n && b->type != RPT_CELLS && b->type != RPT_COMPLEX;
    unsigned trend = TREND_RISES | TREND_FALLS;
    unsigned against = grade->descending ? TREND_RISES : TREND_FALLS;
    bool done = true;

    if (is_flat && b->type == RPT_BOOL)
        return grade_booleans(grade);
    if (n <= 1 || b->count == 0)
        trend = 0;
    else if (is_flat)
        trend = trend_of(b);

    if (!(trend & against))
        order_kernels()->ramp(grade->order, io, 1, n);
    else if (trend == against) /* With no ties, which would have to keep their order. */
        order_kernels()->ramp(grade->order, n - 1 + io, -1, n);
    else if (is_flat && b->type != RPT_FLOAT64 && n >= SHORT_VECTOR)
        TRY(grade_by_counting(grade, &done));
    else
        done = false;
    return done ? cell_none() : grade_by_keys(grade);
}

static Cell grade(Engine *engine, Cell right, bool descending)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    if (items.rank == 0)
        return fail(engine, DOMAIN_ERROR, "a scalar has no items to put in order");
    size_t n = items.shape[0];
    if (n >= INT32_MAX)
        return fail(engine, WS_FULL, "%zu items are too many to grade", n);

    OWNED Cell z = vector_new(engine, RPT_INT32, n);
    TRY(z);
    TRY(fill_grade(&(Grade){engine, items, n, descending, ravel_to_fill(&z)}));
    return n > SHORT_VECTOR ? array_converted(engine, cell_move(&z), type_of_integer(n))
                            : cell_move(&z);
}

Cell grade_up(Engine *engine, Cell b)
{
    return grade(engine, b, false);
}

Cell grade_down(Engine *engine, Cell b)
{
    return grade(engine, b, true);
}
