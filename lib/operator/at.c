/* at.c: f@g, which gives its argument with some parts replaced.
 *
 * g names the parts: major cells by a simple index, items by a nested one, or by a function that
 * gives a mask. f is the new values, or a function of all the old ones. The change is an indexed
 * assignment, so it is made in place if nothing else holds the argument. */
#include "operator/at.h"

#include "operator/operator.h"
#include "structure/selection.h"
#include "structure/structure.h"

/* Values in the shape of the selection's leading axes serve for whole cells. This repeats each
 * over its cell, and checks any others. */
static Cell fit_values(Engine *engine, Cell given, const Shape *selected)
{
    OWNED Cell values = given;
    View items = cell_view(&values);
    View wanted = {.rank = selected->rank, .shape = selected->axis};
    View leading = {.rank = items.rank, .shape = selected->axis};

    if (items.count == 1 || same_shape(&items, &wanted))
        return cell_move(&values);
    if (items.rank > wanted.rank || !same_shape(&items, &leading))
        return fail(engine, LENGTH_ERROR, "shape %s is put in the place of shape %s",
                    describe_shape(&items).text, describe_shape(&wanted).text);
    size_t cell = view_product(&wanted, items.rank, wanted.rank);
    values = ravel(engine, NULL, cell_move(&values));
    TRY(values);
    values = replicate(engine, NULL, cell_integer((int64_t)cell), cell_move(&values));
    TRY(values);
    return array_reshaped(engine, cell_move(&values), selected);
}

/* The left operand, or its result for the parts of b that the indices select. */
static Cell new_values(Engine *engine, const Operand *f, Cell left, const Cell *b,
                       const Cell *indices, int count)
{
    OWNED Cell a = left;

    if (!f->function)
        return cell_share(&f->array);
    Cell old = index_array(engine, b, indices, count);
    TRY(old);
    return required(engine, call_function(engine, f->function, cell_move(&a), old));
}

Cell amend_at(Engine *engine, const Operand *f, const Cell *index, Cell left, Cell *b)
{
    OWNED Cell a = left;
    View given = cell_view(index);
    View items = cell_view(b);
    Shape selected = shape_of(&given);
    Cell indices[MAX_RANK] = {*index};
    int count = 1;

    if (view_is_simple(&given)) {
        if (items.rank == 0)
            return fail(engine, RANK_ERROR, "a scalar has no major cells to replace");
        shape_append(&selected, items.shape + 1, items.rank - 1);
        for (; count < items.rank; count++)
            indices[count] = cell_none();
    }
    if (selected.rank > MAX_RANK)
        return fail(engine, RANK_LIMIT, "too much is selected");
    OWNED Cell values = new_values(engine, f, cell_move(&a), b, indices, count);
    TRY(values);
    values = fit_values(engine, cell_move(&values), &selected);
    TRY(values);
    return index_assign(engine, b, indices, count, &values);
}

static Cell at_index(Engine *engine, const Operand *f, const Cell *index, Cell a, Cell right)
{
    OWNED Cell b = right;

    TRY(amend_at(engine, f, index, a, &b));
    return array_done(engine, cell_move(&b));
}

/* Replaces the major cells of b that a Boolean vector marks. */
static Cell at_marked(Engine *engine, const Operand *f, const Cell *mask, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View items = cell_view(&b);

    if (!f->function && cell_view(&f->array).rank == 0 && items.rank == 1 && items.count) {
        TRY(mask_assign(engine, &b, mask, &f->array));
        return array_done(engine, cell_move(&b));
    }
    OWNED Cell positions = where(engine, cell_share(mask));
    TRY(positions);
    return at_index(engine, f, &positions, cell_move(&a), cell_move(&b));
}

/* The mask has the shape of b, or of its leading axes. Those are made into one for the while. */
static Cell at_mask(Engine *engine, const Operand *f, const Function *g, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    OWNED Cell mask =
        as_booleans(engine, required(engine, call_monadic(engine, g, cell_share(&b))));
    TRY(mask);
    View bits = cell_view(&mask);
    View items = cell_view(&b);
    Shape shape = shape_of(&items);

    if (bits.rank > items.rank || (bits.rank == 0 && items.rank > 0) ||
        !same_shape(&bits, &(View){.rank = bits.rank, .shape = items.shape}))
        return fail_shapes(engine, &bits, &items);
    if (bits.rank == 1)
        return at_marked(engine, f, &mask, cell_move(&a), cell_move(&b));

    Shape merged = {1, {bits.count}};
    shape_append(&merged, items.shape + bits.rank, items.rank - bits.rank);
    mask = array_reshaped(engine, cell_move(&mask), &(Shape){1, {bits.count}});
    TRY(mask);
    b = array_reshaped(engine, cell_move(&b), &merged);
    TRY(b);
    Cell z = at_marked(engine, f, &mask, cell_move(&a), cell_move(&b));
    TRY(z);
    return array_reshaped(engine, z, &shape);
}

Cell replace_at(Engine *engine, const Function *self, Cell a, Cell b)
{
    if (!self->left.function && !cell_is_none(&a))
        return discard_arguments(
            a, b, fail(engine, VALENCE_ERROR, "@ takes a left argument only for a function"));
    if (self->right.function)
        return at_mask(engine, &self->left, self->right.function, a, b);
    return at_index(engine, &self->left, &self->right.array, a, b);
}
