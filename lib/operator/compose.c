/* compose.c: trains, and the operators that only pass arguments from one function to another.
 * As everywhere in APL, what stands on the right runs first. */
#include "operator/moving.h"
#include "operator/operator.h"

/* A call whose result is to be another function's argument. */
static Cell argument_from(Engine *engine, const Function *f, Cell a, Cell b)
{
    Cell z = call_function(engine, f, a, b);
    return cell_is_none(&z) ? fail(engine, VALUE_ERROR, "the function gave no result") : z;
}

Cell commute(Engine *engine, const Function *self, Cell a, Cell b)
{
    const Function *f = self->left.function;

    if (!f)
        return discard_arguments(a, b, cell_share(&self->left.array));
    Cell right = cell_is_none(&a) ? cell_share(&b) : a;
    if (axis_of(self))
        return call_with_axis(engine, f, &self->axis, b, right);
    return call_dyadic(engine, f, b, right);
}

/* A∘f or f∘A */
static Cell bound(Engine *engine, const Function *self, Cell a, Cell b)
{
    if (!cell_is_none(&a))
        return discard_arguments(
            a, b,
            fail(engine, VALENCE_ERROR,
                 "a function that is bound to an array takes no left argument"));
    if (self->right.function)
        return call_dyadic(engine, self->right.function, cell_share(&self->left.array), b);
    return call_dyadic(engine, self->left.function, b, cell_share(&self->right.array));
}

Cell compose(Engine *engine, const Function *self, Cell left, Cell right)
{
    const Function *f = self->left.function;
    const Function *g = self->right.function;
    OWNED Cell a = left;
    OWNED Cell b = right;

    if (!f && !g)
        return fail(engine, SYNTAX_ERROR, "one operand of ∘ must be a function");
    if (!f || !g)
        return bound(engine, self, cell_move(&a), cell_move(&b));
    Cell glanced = cell_is_none(&a) ? glance_through(engine, f, g, &a, &b) : cell_none();
    if (!cell_is_none(&glanced))
        return glanced;
    b = argument_from(engine, g, cell_none(), cell_move(&b));
    TRY(b);
    return call_function(engine, f, cell_move(&a), cell_move(&b));
}

Cell over(Engine *engine, const Function *self, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = argument_from(engine, self->right.function, cell_none(), right);

    TRY(b);
    if (!cell_is_none(&a))
        a = argument_from(engine, self->right.function, cell_none(), cell_move(&a));
    TRY(a);
    return call_function(engine, self->left.function, cell_move(&a), cell_move(&b));
}

Cell behind(Engine *engine, const Function *self, Cell left, Cell right)
{
    OWNED Cell b = right;
    Cell a = argument_from(engine, self->left.function, cell_none(),
                           cell_is_none(&left) ? cell_share(&b) : left);

    TRY(a);
    return call_dyadic(engine, self->right.function, a, cell_move(&b));
}

Cell atop(Engine *engine, const Function *self, Cell a, Cell b)
{
    Cell glanced = glance_through(engine, self->left.function, self->right.function, &a, &b);
    if (!cell_is_none(&glanced))
        return discard_arguments(a, b, glanced);

    Cell z = argument_from(engine, self->right.function, a, b);
    TRY(z);
    return call_monadic(engine, self->left.function, z);
}

Cell fork_train(Engine *engine, const Function *self, Cell left, Cell right)
{
    if (!self->left.function) {
        Cell y = argument_from(engine, self->right.function, left, right);
        TRY(y);
        return call_dyadic(engine, self->middle, cell_share(&self->left.array), y);
    }
    OWNED Cell a = left;
    OWNED Cell b = right;
    OWNED Cell y = argument_from(engine, self->right.function, cell_share(&a), cell_share(&b));
    TRY(y);
    Cell x = argument_from(engine, self->left.function, cell_move(&a), cell_move(&b));
    TRY(x);
    return call_dyadic(engine, self->middle, x, cell_move(&y));
}
