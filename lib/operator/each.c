/* each.c: f¨B and A f¨B. */
#include "lift/operators.h"
#include "fold/lines.h"
#include "format/each_integer.h"
#include "operator/operator.h"
#include "structure/structure.h"

/* Sets *model to the argument whose shape the result takes. A single item extends if it is a
 * scalar, a vector, or of the other's rank. */
static Cell agree(Engine *engine, const View *a, const View *b, const View **model)
{
    bool a_extends = a->count == 1 && (a->rank <= 1 || a->rank == b->rank);
    bool b_extends = b->count == 1 && (b->rank <= 1 || a->rank == b->rank);

    if (!a_extends && !b_extends && !same_shape(a, b))
        return fail_shapes(engine, a, b);
    *model = a->count == 1 && b->rank ? b : a;
    return cell_none();
}

static ALWAYS_INLINE Cell first_or_fill(Engine *engine, const View *b)
{
    return b->count ? view_item(engine, b, 0) : prototype_of(engine, b);
}

/* An empty result still needs a prototype. It is a primitive's result for the fill items, or for a
 * defined f the right fill item. Nothing that may have effects is called. */
static Cell each_of_none(Engine *engine, const Function *f, const View *a, const View *b,
                         const View *model)
{
    OWNED Cell item = f->primitive || f->defined ? first_or_fill(engine, b) : cell_none();
    PrimitiveId monad = a ? PRIMITIVE_NONE : monad_of(f);

    TRY(item);
    if (monad == PRIMITIVE_MATRIX_INVERSE) /* Zeros have no inverse, but its shape is known. */
        item = transpose(engine, cell_move(&item));
    else if (f->primitive && !f->defined && monad != PRIMITIVE_ROLL)
        item = a ? call_on_items(engine, f, first_or_fill(engine, a), cell_move(&item))
                 : call_monadic(engine, f, cell_move(&item));
    if (cell_is_none(&item))
        item = cell_integer(0);
    TRY(item);
    /* As in GNU APL, there are zeros in place of characters too, which item≠item gives. */
    cell_replace(&item, eval_VV(engine, &scalar_functions[SCALAR_UNEQUAL], cell_share(&item),
                                cell_share(&item)));
    TRY(item);
    Shape shape = shape_of(model);
    return empty_of_item(engine, &shape, &item);
}

/* a is NULL for the monadic form. If no call gives a result, neither does this. */
static ALWAYS_INLINE Cell each_item(Engine *engine, const Function *f, const View *a, const View *b,
                                    const View *model)
{
    BUILDER z = builder_exact(engine, RPT_BOOL, model->count);
    /* A single item serves every call, and so has a step of 0. */
    size_t a_step = a && a->count != 1;
    size_t b_step = b->count != 1;

    for (size_t i = 0; i < model->count; i++) {
        TRY(check_interrupt(engine));
        Cell item = view_item(engine, b, i * b_step);
        TRY(item);
        item = a ? call_on_items(engine, f, view_item(engine, a, i * a_step), item)
                 : call_monadic(engine, f, item);
        if (cell_is_none(&item) && z.count == 0)
            continue;
        builder_add(&z, item);
        TRY(builder_status(&z));
        if (z.count <= i)
            return fail(engine, VALUE_ERROR, "the operand gave a result for only some items");
    }
    Shape shape = shape_of(model);
    return z.count ? builder_finish(&z, &shape) : cell_none();
}

/* `a` is none in a monadic call. The model is not empty. */
static Cell each_of_some(Engine *engine, const Function *f, const Cell *a, const Cell *b,
                         const View *model)
{
    Cell results = lifted_each(engine, f, a, b, model->count);
    View y = cell_view(b);

    if (!cell_is_none(&results)) {
        Shape shape = shape_of(model);
        return in_shape(engine, results, &shape);
    }
    if (cell_is_none(a))
        return each_item(engine, f, NULL, &y, model);
    View x = cell_view(a);
    return each_item(engine, f, &x, &y, model);
}

static Cell each_monadic(Engine *engine, const Function *f, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);

    if (monadic_scalar_of(f))
        return eval_V(engine, monadic_scalar_of(f), cell_move(&b));
    if (items.count == 0)
        return each_of_none(engine, f, NULL, &items, &items);
    Cell none = cell_none();
    Cell numerals = monad_of(f) == PRIMITIVE_FORMAT ? format_each_integer(engine, &items) : none;
    if (!cell_is_none(&numerals))
        return numerals;
    return each_of_some(engine, f, &none, &b, &items);
}

Cell each(Engine *engine, const Function *f, Cell left, Cell right)
{
    if (cell_is_none(&left))
        return each_monadic(engine, f, right);

    OWNED Cell a = left;
    OWNED Cell b = right;
    View x = cell_view(&a);
    View y = cell_view(&b);
    const View *model = &y;
    TRY(agree(engine, &x, &y, &model));
    if (dyadic_scalar_of(f))
        return eval_VV(engine, dyadic_scalar_of(f), cell_move(&a), cell_move(&b));
    if (model->count == 0)
        return each_of_none(engine, f, &x, &y, model);
    return each_of_some(engine, f, &a, &b, model);
}
