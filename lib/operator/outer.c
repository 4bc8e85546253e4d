/* outer.c: A∘.f B: by kernels for a scalar f, else lifted if f allows, else item by item. */
#include "fold/packed.h"
#include "lift/operators.h"
#include "operator/operator.h"

/* Each item of a, repeated, meets all of b as one row. A single b would make rows of one item, so
 * then it is b that is repeated. */
static Cell outer_packed(Engine *engine, const ScalarFunction *f, const View *a, const View *b,
                         const Shape *shape)
{
    if (b->count == 1)
        return combine_rows(engine, f, (RowSource){a}, (RowSource){b, .repeated = true}, 1,
                            a->count, shape);
    return combine_rows(engine, f, (RowSource){a, 0, 1, .repeated = true}, (RowSource){b}, a->count,
                        b->count, shape);
}

Cell outer_product(Engine *engine, const Function *f, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View x = cell_view(&a);
    View y = cell_view(&b);
    Shape shape = shape_of(&x);

    shape_append(&shape, y.shape, y.rank);
    size_t count = shape_count(&shape);
    if (count == 0 && f->defined)
        return empty_like(engine, &shape, &y);
    if (count == 0 || count == SIZE_MAX)
        return array_new(engine, RPT_BOOL, &shape);
    if (dyadic_scalar_of(f) && x.type != RPT_CELLS && y.type != RPT_CELLS)
        return outer_packed(engine, dyadic_scalar_of(f), &x, &y, &shape);
    Cell lifted = lifted_outer(engine, f, &a, &b);
    if (!cell_is_none(&lifted))
        return in_shape(engine, lifted, &shape);

    BUILDER z = builder_exact(engine, RPT_BOOL, count);
    for (size_t i = 0; i < x.count; i++)
        for (size_t j = 0; j < y.count; j++) {
            Cell item =
                call_on_items(engine, f, view_item(engine, &x, i), view_item(engine, &y, j));
            builder_add(&z, required(engine, item));
            TRY(builder_status(&z));
            TRY(check_interrupt(engine));
        }
    return builder_finish(&z, &shape);
}
