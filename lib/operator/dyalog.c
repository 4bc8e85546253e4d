/* dyalog.c: where Dyalog's operators differ from APL2's, which is mostly on empty arrays. There
 * they call the operand once on fill items, to learn the prototype or the shape of the result.
 * Every other call goes to the row of the default table. */
#include "operator/dyalog.h"

#include <float.h>

#include "fold/lines.h"
#include "lift/operators.h"
#include "operator/operator.h"
#include "structure/selection.h"
#include "structure/structure.h"

static inline Cell apply_default(Engine *engine, const Function *self, Cell a, Cell b)
{
    return operator_table[self->op->id].apply(engine, self, a, b);
}

/* A result for fill items serves only as a pattern. A primitive that refuses them, as ÷ does 0, or
 * a function that gives nothing, is taken to give 0. */
static Cell as_sample(const Function *f, Cell result)
{
    bool is_refused = cell_failed(&result) && !f->defined && cell_error_of(&result) != WS_FULL &&
                      cell_error_of(&result) != INTERRUPT && cell_error_of(&result) != UNWINDING;
    return is_refused || cell_is_none(&result) ? cell_integer(0) : result;
}

/* An empty array whose prototype comes from f on the first items, or the prototypes, of a and b. */
static Cell empty_of_sample(Engine *engine, const Function *f, const Shape *shape, Cell a, Cell b)
{
    Cell right = first(engine, b);
    Cell result = right;

    if (!cell_is_none(&a))
        result = call_on_items(engine, f, first(engine, a), right);
    else if (!cell_failed(&right))
        result = call_monadic(engine, f, right);
    OWNED Cell sample = as_sample(f, result);
    TRY(sample);
    return empty_of_item(engine, shape, &sample);
}

/* The identity element of a function that is not catenate; DOMAIN ERROR if it has none. */
static Cell identity_element(Engine *engine, const Function *f)
{
    const ScalarFunction *scalar = dyadic_scalar_of(f);

    if (scalar && (scalar->id == SCALAR_MINIMUM || scalar->id == SCALAR_MAXIMUM))
        return cell_float(scalar->id == SCALAR_MINIMUM ? DBL_MAX : -DBL_MAX);
    switch (dyad_of(f)) {
    case PRIMITIVE_SCALAR:
        return scalar_identity(engine, scalar);
    case PRIMITIVE_REPLICATE:
    case PRIMITIVE_REPLICATE_FIRST:
    case PRIMITIVE_EXPAND:
    case PRIMITIVE_EXPAND_FIRST:
        return cell_integer(1);
    case PRIMITIVE_ROTATE:
    case PRIMITIVE_ROTATE_FIRST:
    case PRIMITIVE_ENCODE:
        return cell_integer(0);
    default:
        return fail(engine, DOMAIN_ERROR, "the operand has no identity element");
    }
}

/* What reducing none of b's items gives: for catenate and union an empty array that could be joined
 * to the prototype, and otherwise the identity element in the prototype's structure. */
static Cell identity_item(Engine *engine, const Function *f, const View *b)
{
    OWNED Cell prototype = prototype_of(engine, b);
    TRY(prototype);
    bool has_axis = is_derived_by(f, OPERATOR_AXIS);
    PrimitiveId id = dyad_of(has_axis ? f->left.function : f);
    const Cell *axis = has_axis ? &f->axis : NULL;

    if (id == PRIMITIVE_CATENATE || id == PRIMITIVE_APPEND_NEW)
        return replicate(engine, axis, cell_integer(0), cell_move(&prototype));
    if (id == PRIMITIVE_CATENATE_FIRST)
        return replicate_first(engine, axis, cell_integer(0), cell_move(&prototype));
    Cell identity = identity_element(engine, f);
    if (cell_failed(&identity) || cell_is_simple_scalar(&prototype))
        return identity;
    OWNED Cell zeros = eval_VV(engine, &scalar_functions[SCALAR_UNEQUAL], cell_share(&prototype),
                               cell_share(&prototype));
    TRY(zeros);
    return eval_VV(engine, &scalar_functions[SCALAR_ADD], identity, cell_move(&zeros));
}

static Cell reduce_nothing(Engine *engine, const Function *f, const View *b, const Shape *shape)
{
    if (shape_count(shape) == 0)
        return empty_like(engine, shape, b);
    Cell identity = identity_item(engine, f, b);
    TRY(identity);
    OWNED Cell item = enclose(engine, NULL, identity);
    TRY(item);
    Cell lengths = vector_of_integers(engine, (const int64_t *)shape->axis, shape->rank);
    TRY(lengths);
    return reshape(engine, lengths, cell_move(&item));
}

static NOINLINE Cell reduce_with_care(Engine *engine, const Function *self, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View items = cell_view(&b);
    Shape shape = {0};
    int along;
    int64_t width = 0;

    TRY(choose_axis(engine, axis_of(self), self->op->id == OPERATOR_REDUCE_FIRST, &items, &along));
    size_t length = lines_along(&items, along).length;
    bool has_windows = !cell_is_none(&a);
    if (has_windows && cell_view(&a).rank <= 1)
        TRY(read_integer(engine, &a, &width));
    if ((width < 0 ? -(uint64_t)width : (uint64_t)width) > length + 1)
        return fail(engine, LENGTH_ERROR, "the window is too long for an axis of %zu", length);
    if (has_windows ? width != 0 || cell_view(&a).rank > 1 : length != 0)
        return apply_default(engine, self, cell_move(&a), cell_move(&b));

    shape_append(&shape, items.shape, along);
    if (has_windows)
        shape_append(&shape, &(size_t){length + 1}, 1);
    shape_append(&shape, items.shape + along + 1, items.rank - along - 1);
    return reduce_nothing(engine, self->left.function, &items, &shape);
}

Cell dyalog_reduce(Engine *engine, const Function *self, Cell a, Cell b)
{
    if (cell_is_none(&a) && cell_view(&b).count)
        return apply_default(engine, self, a, b);
    return reduce_with_care(engine, self, a, b);
}

/* An array of one item, whatever its rank, pairs with every item of the other. */
static Cell extend_single(Engine *engine, Cell *side, const Cell *other)
{
    View items = cell_view(side);
    View others = cell_view(other);
    bool gives_way = others.count != 1 || others.rank > items.rank;

    if (items.count == 1 && items.rank > 0 && gives_way)
        *side = array_reshaped(engine, cell_move(side), &(Shape){0});
    return cell_failed(side) ? *side : cell_none();
}

Cell dyalog_each(Engine *engine, const Function *self, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    bool is_dyadic = !cell_is_none(&a);

    if (is_dyadic) {
        TRY(extend_single(engine, &a, &b));
        TRY(extend_single(engine, &b, &a));
    }
    View y = cell_view(&b);
    View x = is_dyadic ? cell_view(&a) : y;
    if (x.count && y.count)
        return apply_default(engine, self, cell_move(&a), cell_move(&b));
    if (x.rank && y.rank && !same_shape(&x, &y))
        return fail_shapes(engine, &x, &y);
    Shape shape = shape_of(y.rank ? &y : &x);
    return empty_of_sample(engine, self->left.function, &shape, cell_move(&a), cell_move(&b));
}

Cell dyalog_outer(Engine *engine, const Function *self, Cell a, Cell b)
{
    if (cell_is_none(&a) || (cell_view(&a).count && cell_view(&b).count))
        return apply_default(engine, self, a, b);
    View x = cell_view(&a);
    View y = cell_view(&b);
    Shape shape = shape_of(&x);

    shape_append(&shape, y.shape, y.rank);
    return empty_of_sample(engine, self->left.function, &shape, a, b);
}

/* ⊃f/row g¨column, which is one item of an inner product. The context is the product. */
static Cell row_by_column(Engine *engine, const Function *self, Cell row, Cell column)
{
    const Function *product = self->context;
    Function pairwise = {.op = &operator_table[OPERATOR_EACH], .left = product->right};
    Function total = {.op = &operator_table[OPERATOR_REDUCE], .left = product->left};

    pairwise.axis = cell_none();
    total.axis = cell_none();
    Cell terms = required(engine, dyalog_each(engine, &pairwise, row, column));
    TRY(terms);
    Cell z = dyalog_reduce(engine, &total, cell_none(), terms);
    TRY(z);
    return first(engine, z);
}

/* The operand g gets items, where APL2 gives it a whole row and column. For scalar functions of
 * simple arrays that comes to the same. Anything else is an outer product of rows and columns. */
Cell dyalog_inner(Engine *engine, const Function *self, Cell left, Cell right)
{
    if (cell_is_none(&left))
        return apply_default(engine, self, left, right);
    OWNED Cell a = left;
    OWNED Cell b = right;
    View x = cell_view(&a);
    View y = cell_view(&b);
    size_t length = y.rank ? y.shape[0] : 1;

    if (view_columns(&x) != length && view_columns(&x) != 1 && length != 1)
        return fail(engine, LENGTH_ERROR, "rows of %zu items meet columns of %zu", view_columns(&x),
                    length);
    if (dyadic_scalar_of(self->left.function) && dyadic_scalar_of(self->right.function) &&
        x.type != RPT_CELLS && y.type != RPT_CELLS)
        return apply_default(engine, self, cell_move(&a), cell_move(&b));

    a = split(engine, NULL, cell_move(&a));
    TRY(a);
    Cell first_axis = cell_integer(engine->io);
    b = split(engine, y.rank ? &first_axis : NULL, cell_move(&b));
    TRY(b);
    Function item = {.dyadic = row_by_column, .defined = self->defined, .context = (void *)self};
    Function outer = {.op = &operator_table[OPERATOR_OUTER], .left = {&item}, .axis = cell_none()};
    return dyalog_outer(engine, &outer, cell_move(&a), cell_move(&b));
}

static Shape leading_axes(const Cell *array, int count)
{
    View items = cell_view(array);
    Shape frame = shape_of(&items);

    frame.rank = count;
    return frame;
}

/* The first cell under a frame, which is of fill items if the frame is empty. */
static Cell first_cell(Engine *engine, Cell array, const Shape *frame)
{
    OWNED Cell whole = array;
    View items = cell_view(&whole);

    if (frame->rank == 0)
        return cell_move(&whole);
    Cell lengths = vector_of_integers(engine, (const int64_t *)items.shape + frame->rank,
                                      items.rank - frame->rank);
    TRY(lengths);
    return reshape(engine, lengths, cell_move(&whole));
}

static NOINLINE Cell rank_on_empty(Engine *engine, const Function *self, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    const Function *f = self->left.function;
    bool is_dyadic = !cell_is_none(&a);
    int left_axes = is_dyadic ? cell_view(&a).rank : -1;
    int right_axes = cell_view(&b).rank;

    TRY(read_frame_ranks(engine, &self->right.array, &left_axes, &right_axes));
    Shape y = leading_axes(&b, right_axes);
    Shape x = is_dyadic ? leading_axes(&a, left_axes) : y;
    const Shape *frame = y.rank ? &y : &x;
    bool agree = !x.rank || !y.rank ||
                 (x.rank == y.rank && memcmp(x.axis, y.axis, x.rank * sizeof *x.axis) == 0);
    if (!agree || shape_count(frame) != 0)
        return apply_default(engine, self, cell_move(&a), cell_move(&b));

    b = first_cell(engine, cell_move(&b), &y);
    TRY(b);
    if (is_dyadic)
        a = first_cell(engine, cell_move(&a), &x);
    TRY(a);
    Cell sample = call_function(engine, f, cell_move(&a), cell_move(&b));
    return mix_of_none(engine, frame, as_sample(f, sample));
}

Cell dyalog_rank(Engine *engine, const Function *self, Cell a, Cell b)
{
    bool has_empty = cell_view(&b).count == 0 || (!cell_is_none(&a) && cell_view(&a).count == 0);

    if (self->right.function || !has_empty)
        return apply_default(engine, self, a, b);
    return rank_on_empty(engine, self, a, b);
}

/* A window may be at most one longer than its axis. */
Cell dyalog_stencil(Engine *engine, const Function *self, Cell a, Cell b)
{
    View sizes = cell_view(&self->right.array);
    View items = cell_view(&b);
    size_t axes = type_is_real(sizes.type) && sizes.count && items.count ? view_columns(&sizes) : 0;

    for (size_t k = 0; k < min_size(axes, items.rank); k++)
        if (view_real(&sizes, k) > (double)items.shape[k] + 1)
            return discard_arguments(a, b,
                                     fail(engine, DOMAIN_ERROR,
                                          "the window is too long for an axis of %zu",
                                          items.shape[k]));
    return apply_default(engine, self, a, b);
}
