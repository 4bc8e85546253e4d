/* scalar.c: applies a scalar function to whole arrays: shapes, pervasion and empty results. */
#include "scalar/scalar.h"

#include "scalar/hook.h"
#include "value/argument.h"
#include "value/builder.h"

/* An empty result keeps the structure of the empty argument's prototype, with 0 for every item. */
static Cell empty_result(Engine *engine, const View *model)
{
    if (model->type != RPT_CELLS)
        return array_like(engine, RPT_BOOL, model);
    const Cell *prototype = view_cells(model);
    OWNED Cell zeros = eval_VV(engine, &scalar_functions[SCALAR_UNEQUAL], cell_share(prototype),
                               cell_share(prototype));
    TRY(zeros);
    Shape shape = shape_of(model);
    return empty_of_item(engine, &shape, &zeros);
}

/* Item by item. a is NULL for the monadic function. */
static Cell pervade(Engine *engine, const ScalarFunction *function, const View *a, const View *b,
                    const View *model)
{
    TRY(check_stack(engine));
    BUILDER z = builder_exact(engine, RPT_BOOL, model->count);
    for (size_t i = 0; i < model->count; i++) {
        TRY(check_interrupt(engine));
        OWNED Cell right = view_item(engine, b, b->count == 1 ? 0 : i);
        TRY(right);
        Cell left = a ? view_item(engine, a, a->count == 1 ? 0 : i) : cell_none();
        TRY(left);
        builder_add(&z, a ? eval_VV(engine, function, left, cell_move(&right))
                          : eval_V(engine, function, cell_move(&right)));
        TRY(builder_status(&z));
    }
    Shape shape = shape_of(model);
    return builder_finish(&z, &shape);
}

Cell eval_V(Engine *engine, const ScalarFunction *function, Cell right)
{
    OWNED Cell b = right;
    if (cell_is_simple_scalar(&b))
        return function->monadic(engine, &b);
    View items = cell_view(&b);
    if (items.count == 0)
        return empty_result(engine, &items);
    return pervade(engine, function, NULL, &items, &items);
}

/* The argument whose shape the result takes, or NULL if they do not agree. Any one-item array
 * extends. */
static const View *result_model(const View *a, const View *b)
{
    if (a->count == 1)
        return b->rank == 0 ? a : b;
    if (b->count == 1)
        return a;
    return same_shape(a, b) ? b : NULL;
}

Cell eval_VV(Engine *engine, const ScalarFunction *function, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    if (cell_is_simple_scalar(&a) && cell_is_simple_scalar(&b))
        return function->dyadic(engine, &a, &b);

    View x = cell_view(&a);
    View y = cell_view(&b);
    const View *model = result_model(&x, &y);
    if (!model)
        return fail_shapes(engine, &x, &y);
    if (model->count == 0)
        return empty_result(engine, model);
    return pervade(engine, function, &x, &y, model);
}

/* Repeats the items of b along every axis of the model that is not in `axes`. */
static Cell spread(Engine *engine, const Cell *array, uint32_t axes, const View *model)
{
    OWNED Cell b = cell_share(array);
    size_t inner = 1;

    if (model->count == 0) {
        View items = cell_view(&b);
        Shape shape = shape_of(model);
        return empty_like(engine, &shape, &items);
    }
    for (int axis = model->rank - 1; axis >= 0; inner *= model->shape[axis--]) {
        if (axes >> axis & 1)
            continue;
        View items = cell_view(&b);
        size_t copies = model->shape[axis];
        BUILDER z = builder_exact(engine, items.type, items.count * copies);
        for (size_t at = 0; at < items.count; at += inner) {
            OWNED Cell item = view_item(engine, &items, at);
            TRY(item);
            if (inner == 1)
                builder_add_repeat(&z, &item, copies);
            for (size_t i = 0; inner > 1 && i < copies; i++)
                builder_add_range(&z, &items, at, inner);
        }
        cell_replace(&b, builder_finish(&z, NULL));
        TRY(b);
    }
    Shape shape = shape_of(model);
    return array_reshaped(engine, cell_move(&b), &shape);
}

Cell eval_VV_axis(Engine *engine, const ScalarFunction *function, const Cell *axis, Cell left,
                  Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View x = cell_view(&a);
    View y = cell_view(&b);
    if (!axis || x.count == 1 || y.count == 1)
        return eval_VV(engine, function, cell_move(&a), cell_move(&b));

    const View *low = x.rank < y.rank ? &x : &y;
    const View *high = x.rank < y.rank ? &y : &x;
    Axes axes;
    TRY(read_axes(engine, axis, high->rank, &axes));
    if (axes.count != low->rank)
        return fail(engine, AXIS_ERROR, "%d axes are named for an argument of rank %d", axes.count,
                    low->rank);
    for (int i = 0, next = 0; i < high->rank; i++)
        if (axes.mask >> i & 1 && high->shape[i] != low->shape[next++])
            return fail(engine, LENGTH_ERROR, "shapes %s and %s differ along the axes",
                        describe_shape(&x).text, describe_shape(&y).text);

    Cell *place = low == &x ? &a : &b;
    cell_replace(place, spread(engine, place, axes.mask, high));
    TRY(*place);
    return eval_VV(engine, function, cell_move(&a), cell_move(&b));
}

Cell eval_floor_quotient(Engine *engine, Cell a, Cell b)
{
    Cell quotient = eval_VV(engine, &scalar_functions[SCALAR_DIVIDE], a, b);
    TRY(quotient);
    return eval_V(engine, &scalar_functions[SCALAR_MINIMUM], quotient);
}
