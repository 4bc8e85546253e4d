/* order.c: ⍋ and ⍒. */
#include "primitive/order.h"

#include <stdlib.h>

#include "primitive/compare.h"
#include "primitive/search.h"
#include "primitive/selection.h"

typedef struct {
    Comparison comparison;
    View b;
    size_t width;
    int sign;
} Rows;

static int compare_rows(const void *left, const void *right, void *context)
{
    Rows *rows = context;
    int64_t i = *(const int64_t *)left - rows->comparison.engine->io;
    int64_t j = *(const int64_t *)right - rows->comparison.engine->io;
    size_t width = rows->width;
    int order = compare_runs(&rows->comparison, &rows->b, i * width, &rows->b, j * width, width);
    return order ? THREE_WAY(order, 0) * rows->sign : THREE_WAY(i, j);
}

static Cell grade(Engine *engine, Cell right, bool descending)
{
    OWNED Cell b = right;
    View view = cell_view(&b);
    if (view.rank == 0)
        return fail(engine, DOMAIN_ERROR, "a scalar has no items to put in order");
    size_t n = view.shape[0];
    Rows rows = {comparison_within(engine, 0), view, n ? view.count / n : 0, descending ? -1 : 1};
    OWNED Cell z = vector_new(engine, RPT_INT64, n);
    TRY(z);
    int64_t *order = ravel_to_fill(&z);
    for (size_t i = 0; i < n; i++)
        order[i] = i + engine->io;
    qsort_r(order, n, sizeof *order, compare_rows, &rows);
    TRY(rows.comparison.status);
    return array_narrowed(engine, cell_move(&z));
}

Cell grade_up(Engine *engine, Cell b)
{
    return grade(engine, b, false);
}

Cell grade_down(Engine *engine, Cell b)
{
    return grade(engine, b, true);
}

Cell sort_vector(Engine *engine, Cell right, bool descending)
{
    OWNED Cell b = right;
    OWNED Cell order = grade(engine, cell_share(&b), descending);
    TRY(order);
    return index_array(engine, &b, &order, 1);
}
