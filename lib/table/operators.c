/* operators.c: the table of primitive operators. Each row's function takes the operands out of the
 * derived function and hands them to the code that does the work. */
#include "operator/dyalog.h"
#include "operator/operator.h"

static Cell apply_reduce(Engine *engine, const Function *self, Cell a, Cell b)
{
    bool first_axis = self->op->id == OPERATOR_REDUCE_FIRST;

    return reduce_by_any(engine, self->left.function, axis_of(self), first_axis, a, b);
}

static Cell apply_scan(Engine *engine, const Function *self, Cell a, Cell b)
{
    if (!cell_is_none(&a))
        return discard_arguments(a, b,
                                 fail(engine, VALENCE_ERROR, "a scan takes no left argument"));
    return scan_by_any(engine, self->left.function, axis_of(self),
                       self->op->id == OPERATOR_SCAN_FIRST, b);
}

static Cell apply_each(Engine *engine, const Function *self, Cell a, Cell b)
{
    return each(engine, self->left.function, a, b);
}

static Cell apply_product(Engine *engine, const Function *self, Cell a, Cell b)
{
    if (cell_is_none(&a))
        return discard_arguments(a, b,
                                 fail(engine, VALENCE_ERROR, "a product needs a left argument"));
    if (self->op->id == OPERATOR_OUTER)
        return outer_product(engine, self->left.function, a, b);
    return inner_by_any(engine, self->left.function, self->right.function, a, b);
}

static Cell apply_power(Engine *engine, const Function *self, Cell a, Cell b)
{
    if (self->right.function)
        return power_until(engine, self->left.function, self->right.function, a, b);
    return power_times(engine, self->left.function, &self->right.array, a, b);
}

static Cell apply_rank(Engine *engine, const Function *self, Cell a, Cell b)
{
    if (!self->right.function)
        return at_rank(engine, self->left.function, &self->right.array, axis_of(self), a, b);
    if (axis_of(self))
        return discard_arguments(a, b, fail(engine, AXIS_ERROR, "f⍤g takes no axis"));
    return atop(engine, self, a, b);
}

static Cell apply_axis(Engine *engine, const Function *self, Cell a, Cell b)
{
    return call_with_axis(engine, self->left.function, &self->axis, a, b);
}

/* A row is the operator's id and glyph, what it takes on each side, and how it is called. */
#define ROW(id, glyph, left, right, ...) \
    [OPERATOR_##id] = {OPERATOR_##id, glyph, U##glyph, TAKES_##left, TAKES_##right, __VA_ARGS__}

const Operator operator_table[OPERATOR_COUNT] = {
    ROW(REDUCE, "/", FUNCTION, NOTHING, apply_reduce, .takes_axis = true),
    ROW(REDUCE_FIRST, "⌿", FUNCTION, NOTHING, apply_reduce, .takes_axis = true),
    ROW(SCAN, "\\", FUNCTION, NOTHING, apply_scan, .takes_axis = true),
    ROW(SCAN_FIRST, "⍀", FUNCTION, NOTHING, apply_scan, .takes_axis = true),
    ROW(EACH, "¨", FUNCTION, NOTHING, apply_each),
    ROW(COMMUTE, "⍨", EITHER, NOTHING, commute, .takes_axis = true),
    ROW(OUTER, "∘.", FUNCTION, NOTHING, apply_product),
    ROW(INNER, ".", FUNCTION, FUNCTION, apply_product),
    ROW(POWER, "⍣", FUNCTION, EITHER, apply_power),
    ROW(RANK, "⍤", FUNCTION, EITHER, apply_rank, .takes_axis = true),
    ROW(COMPOSE, "∘", EITHER, EITHER, compose),
    ROW(OVER, "⍥", FUNCTION, FUNCTION, over),
    ROW(BEHIND, "⍛", FUNCTION, FUNCTION, behind),
    ROW(KEY, "⌸", FUNCTION, NOTHING, key),
    ROW(STENCIL, "⌺", FUNCTION, ARRAY, stencil),
    ROW(AT, "@", EITHER, EITHER, replace_at),
    ROW(AXIS, "", FUNCTION, NOTHING, apply_axis, .takes_axis = true),
    ROW(ATOP, "", FUNCTION, FUNCTION, atop),
    ROW(FORK, "", EITHER, FUNCTION, fork_train),
};

const Operator dyalog_operator_table[OPERATOR_COUNT] = {
    ROW(REDUCE, "/", FUNCTION, NOTHING, dyalog_reduce, .takes_axis = true),
    ROW(REDUCE_FIRST, "⌿", FUNCTION, NOTHING, dyalog_reduce, .takes_axis = true),
    ROW(EACH, "¨", FUNCTION, NOTHING, dyalog_each),
    ROW(OUTER, "∘.", FUNCTION, NOTHING, dyalog_outer),
    ROW(INNER, ".", FUNCTION, FUNCTION, dyalog_inner),
    ROW(RANK, "⍤", FUNCTION, EITHER, dyalog_rank),
    ROW(STENCIL, "⌺", FUNCTION, ARRAY, dyalog_stencil),
};
