/* outer.c: A∘.f B. */
#include "fold/packed.h"
#include "operator/operator.h"
#include "structure/selection.h"

/* Short rows are made many at a time, from each item of a repeated against copies of b. */
static Cell by_tiles(Engine *engine, const ScalarFunction *f, const View *a, const View *b,
                     const Shape *shape)
{
    size_t height = min_size(BLOCK_ITEMS / b->count, a->count);
    OWNED Cell copies = repeated(engine, b, height);
    TRY(copies);
    View tiled = cell_view(&copies);
    BUILDER z = builder_exact(engine, RPT_BOOL, a->count * b->count);

    for (size_t i = 0; i < a->count; i += height) {
        OWNED Cell part = vector_slice(engine, a, i, min_size(a->count - i, height));
        TRY(part);
        part = replicate(engine, NULL, cell_integer(b->count), cell_move(&part));
        TRY(part);
        View items = cell_view(&part);
        cell_replace(&part, combine_rows(engine, f, (RowSource){&items}, (RowSource){&tiled}, 1,
                                         items.count, NULL));
        TRY(part);
        items = cell_view(&part);
        builder_add_range(&z, &items, 0, items.count);
        TRY(builder_status(&z));
    }
    return builder_finish(&z, shape);
}

static Cell outer_packed(Engine *engine, const ScalarFunction *f, const View *a, const View *b,
                         const Shape *shape)
{
    if (b->count == 1)
        return combine_rows(engine, f, (RowSource){a}, (RowSource){b, .repeated = true}, 1,
                            a->count, shape);
    if (b->count < 4 * SHORT_RUN && a->count >= 2 * SHORT_RUN)
        return by_tiles(engine, f, a, b, shape);
    return combine_rows(engine, f, (RowSource){a, 0, 1, true}, (RowSource){b}, a->count, b->count,
                        shape);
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
