/* inverse.c: undoing a derived function, by undoing its parts in the opposite order. */
#include "operator/inverse.h"

#include "numeric/numeric.h"
#include "search/search.h"
#include "structure/selection.h"
#include "structure/structure.h"

static Cell inverse_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    return call_inverse(engine, self->context, a, b);
}

static Cell inverse_monadic(Engine *engine, const Function *self, Cell b)
{
    return call_inverse(engine, self->context, cell_none(), b);
}

/* Gives a guess at an inverse, if `result`, which is what the function makes of it, matches b. */
static Cell if_same(Engine *engine, Cell result, const Cell *b, Cell guess)
{
    OWNED Cell x = guess;
    TRY(result);
    Cell agrees = match(engine, result, cell_share(b));
    TRY(agrees);
    return cell_integer_of(&agrees) ? cell_move(&x) : fail_no_inverse(engine);
}

/* f¨, f⍤k and f⍣n are undone by the same operator on the inverse of f. */
static Cell with_operand_inverted(Engine *engine, const Function *f, const Cell *a, const Cell *b)
{
    Function inverse = {inverse_monadic, inverse_dyadic, .context = (void *)f->left.function};
    Function derived = *f;

    derived.left.function = &inverse;
    function_derive(&derived);
    return call_function(engine, &derived, cell_share(a), cell_share(b));
}

/* The x for which `outer_left outer inner_left inner x` is b. Either left argument may be none. */
static Cell invert_both(Engine *engine, const Function *outer, const Cell *outer_left,
                        const Function *inner, const Cell *inner_left, const Cell *b)
{
    Cell between = call_inverse(engine, outer, cell_share(outer_left), cell_share(b));

    TRY(between);
    return call_inverse(engine, inner, cell_share(inner_left), between);
}

/* The x for which x f a is b. */
static Cell invert_left_argument(Engine *engine, const Function *f, const Cell *a, const Cell *b)
{
    if (is_derived_by(f, OPERATOR_COMMUTE) && f->left.function && !axis_of(f))
        return call_inverse(engine, f->left.function, cell_share(a), cell_share(b));
    if (dyad_of(f) == PRIMITIVE_LEFT)
        return cell_share(b);
    if (!dyadic_scalar_of(f))
        return fail_no_inverse(engine);
    return invert_on_left(engine, dyadic_scalar_of(f), a, b);
}

static Cell invert_composition(Engine *engine, const Function *f, const Cell *a, const Cell *b)
{
    const Function *left = f->left.function;
    const Function *right = f->right.function;
    Cell none = cell_none();

    if (left && right)
        return invert_both(engine, left, a, right, &none, b);
    if (!cell_is_none(a) || (!left && !right))
        return fail_no_inverse(engine);
    if (right)
        return call_inverse(engine, right, cell_share(&f->left.array), cell_share(b));
    return invert_left_argument(engine, left, &f->right.array, b);
}

/* f⍥g and f⍛g, each of which first passes the left argument through one operand. */
static Cell invert_with_left_prepared(Engine *engine, const Function *f, const Cell *a,
                                      const Cell *b)
{
    bool is_over = f->op->id == OPERATOR_OVER;
    Cell none = cell_none();
    OWNED Cell prepared = cell_none();

    if (!cell_is_none(a))
        prepared =
            required(engine, call_monadic(engine, is_over ? f->right.function : f->left.function,
                                          cell_share(a)));
    TRY(prepared);
    if (is_over)
        return invert_both(engine, f->left.function, &prepared, f->right.function, &none, b);
    if (cell_is_none(a))
        return fail_no_inverse(engine);
    return call_inverse(engine, f->right.function, cell_move(&prepared), cell_share(b));
}

/* Nothing is known of an opaque function, but a pure one may undo itself, as ⎕UCS does. It has if a
 * second call gives b back. */
static Cell invert_by_trial(Engine *engine, const Function *f, const Cell *a, const Cell *b)
{
    OWNED Cell x = call_function(engine, f, cell_share(a), cell_share(b));
    TRY(x);
    Cell again = call_function(engine, f, cell_share(a), cell_share(&x));
    return if_same(engine, again, b, cell_move(&x));
}

static Cell invert_primitive(Engine *engine, const Function *f, const Cell *axis, const Cell *a,
                             const Cell *b)
{
    if (cell_is_none(a))
        return invert_monadic(engine, f, axis, b);
    return invert_dyadic(engine, f, axis, a, b);
}

/* The x for which a∘.f x is b. The first item of a and the first cell of b settle it, and the other
 * cells must agree. */
static Cell invert_outer(Engine *engine, const Function *outer, const Cell *a, const Cell *b)
{
    Cell origin = reshape(engine, cell_integer(cell_view(a).rank), cell_integer(engine->io));
    TRY(origin);
    OWNED Cell cell = squad(engine, NULL, origin, cell_share(b));
    TRY(cell);
    OWNED Cell item = array_slice(engine, (View[]){cell_view(a)}, 0, &(Shape){0});
    TRY(item);
    OWNED Cell x = call_inverse(engine, outer->left.function, cell_move(&item), cell_move(&cell));
    TRY(x);

    Cell again = call_dyadic(engine, outer, cell_share(a), cell_share(&x));
    return if_same(engine, again, b, cell_move(&x));
}

static bool is_scalar(const Function *f, ScalarId id)
{
    return f && dyadic_scalar_of(f) == &scalar_functions[id];
}

/* For an operator whose left operand is a function. */
static Cell invert_derived(Engine *engine, const Function *f, const Cell *a, const Cell *b)
{
    const Function *left = f->left.function;
    const Function *right = f->right.function;
    const ScalarFunction *scalar = dyadic_scalar_of(left);
    bool dyadic = !cell_is_none(a);
    Cell none = cell_none();

    switch (f->op->id) {
    case OPERATOR_AXIS:
        return invert_primitive(engine, left, &f->axis, a, b);
    case OPERATOR_EACH:
        return with_operand_inverted(engine, f, a, b);
    case OPERATOR_POWER:
        return right ? fail_no_inverse(engine) : with_operand_inverted(engine, f, a, b);
    case OPERATOR_RANK:
    case OPERATOR_ATOP:
        return right ? invert_both(engine, left, &none, right, a, b)
                     : with_operand_inverted(engine, f, a, b);
    case OPERATOR_OVER:
    case OPERATOR_BEHIND:
        return right ? invert_with_left_prepared(engine, f, a, b) : fail_no_inverse(engine);
    case OPERATOR_COMMUTE:
        if (axis_of(f) || (!dyadic && !scalar))
            return fail_no_inverse(engine);
        return dyadic ? invert_left_argument(engine, left, a, b) : invert_selfie(engine, scalar, b);
    case OPERATOR_SCAN:
    case OPERATOR_SCAN_FIRST:
        if (dyadic || !scalar)
            return fail_no_inverse(engine);
        return invert_scan(engine, scalar, axis_of(f), f->op->id == OPERATOR_SCAN_FIRST, b);
    case OPERATOR_OUTER:
        if (!dyadic || !scalar || cell_view(a).count == 0)
            return fail_no_inverse(engine);
        return invert_outer(engine, f, a, b);
    case OPERATOR_INNER:
        if (!dyadic || !is_scalar(left, SCALAR_ADD) || !is_scalar(right, SCALAR_MULTIPLY))
            return fail_no_inverse(engine);
        return matrix_divide(engine, cell_share(b), cell_share(a));
    default:
        return fail_no_inverse(engine);
    }
}

Cell call_inverse(Engine *engine, const Function *f, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;

    TRY(check_stack(engine));
    if (f->dyadic == inverse_dyadic) /* An inverse is undone by the function itself. */
        return call_function(engine, f->context, cell_move(&a), cell_move(&b));
    if (!f->op && !f->primitive && f->pure)
        return invert_by_trial(engine, f, &a, &b);
    if (!f->op)
        return invert_primitive(engine, f, NULL, &a, &b);
    if (f->op->id == OPERATOR_COMPOSE)
        return invert_composition(engine, f, &a, &b);
    if (f->left.function)
        return invert_derived(engine, f, &a, &b);
    if (f->op->id == OPERATOR_FORK)
        return invert_both(engine, f->middle, &f->left.array, f->right.function, &a, &b);
    return fail_no_inverse(engine);
}
