/* composition.c: lifting trains, compositions and f⍣n, by lifting their operands in turn. Each case
 * follows its definition in lib/operator. */
#include "lift/step.h"
#include "value/argument.h"

bool is_composition(const Function *f)
{
    if (!f->op || !function_is_sound(f) || axis_of(f))
        return false;
    switch (f->op->id) {
    case OPERATOR_COMMUTE:
    case OPERATOR_COMPOSE:
    case OPERATOR_OVER:
    case OPERATOR_BEHIND:
    case OPERATOR_ATOP:
    case OPERATOR_FORK:
        return true;
    case OPERATOR_RANK:
        return f->right.function != NULL;
    case OPERATOR_POWER:
        return f->right.function == NULL;
    default:
        return false;
    }
}

static Batch bound_array(const Operand *operand)
{
    return batch_whole(cell_share(&operand->array));
}

/* Replaces a batch with f of it. */
static Cell pass_through(Lift *lift, const Function *f, Batch *place)
{
    return lift_call(lift, f, batch_absent(), batch_move(place), place);
}

/* The right argument, where the left one is absent. */
static Batch left_or_right(Batch *a, const Batch *b)
{
    return a->kind == BATCH_ABSENT ? batch_share(b) : batch_move(a);
}

static Cell lift_compose(Lift *lift, const Function *self, Batch *a, Batch *b, Batch *z)
{
    const Function *f = self->left.function;
    const Function *g = self->right.function;

    if (f && g) {
        TRY(pass_through(lift, g, b));
        return lift_call(lift, f, batch_move(a), batch_move(b), z);
    }
    if (a->kind != BATCH_ABSENT || (!f && !g))
        return declined();
    if (g)
        return lift_call(lift, g, bound_array(&self->left), batch_move(b), z);
    return lift_call(lift, f, batch_move(b), bound_array(&self->right), z);
}

static Cell lift_fork(Lift *lift, const Function *self, Batch *a, Batch *b, Batch *z)
{
    BATCH y = batch_absent();

    if (!self->left.function) {
        TRY(lift_call(lift, self->right.function, batch_move(a), batch_move(b), &y));
        return lift_call(lift, self->middle, bound_array(&self->left), batch_move(&y), z);
    }
    TRY(lift_call(lift, self->right.function, batch_share(a), batch_share(b), &y));
    TRY(lift_call(lift, self->left.function, batch_move(a), batch_move(b), b));
    return lift_call(lift, self->middle, batch_move(b), batch_move(&y), z);
}

static Cell lift_power(Lift *lift, const Function *self, Batch *a, Batch *b, Batch *z)
{
    int64_t times = 0;

    TRY(read_integer(lift->engine, &self->right.array, &times));
    if (times < 1)
        return declined();
    for (; times > 1; times--)
        TRY(lift_call(lift, self->left.function, batch_share(a), batch_move(b), b));
    return lift_call(lift, self->left.function, batch_move(a), batch_move(b), z);
}

Cell lift_composition(Lift *lift, const Function *self, Batch left, Batch right, Batch *z)
{
    const Function *f = self->left.function;
    const Function *g = self->right.function;
    BATCH a = left;
    BATCH b = right;

    switch (self->op->id) {
    case OPERATOR_COMMUTE:
        if (!f)
            return batch_set(lift, z, BATCH_WHOLE, cell_share(&self->left.array));
        a = left_or_right(&a, &b);
        return lift_call(lift, f, batch_move(&b), batch_move(&a), z);
    case OPERATOR_COMPOSE:
        return lift_compose(lift, self, &a, &b, z);
    case OPERATOR_OVER:
        TRY(pass_through(lift, g, &b));
        if (a.kind != BATCH_ABSENT)
            TRY(pass_through(lift, g, &a));
        return lift_call(lift, f, batch_move(&a), batch_move(&b), z);
    case OPERATOR_BEHIND:
        a = left_or_right(&a, &b);
        TRY(pass_through(lift, f, &a));
        return lift_call(lift, g, batch_move(&a), batch_move(&b), z);
    case OPERATOR_FORK:
        return lift_fork(lift, self, &a, &b, z);
    case OPERATOR_POWER:
        return lift_power(lift, self, &a, &b, z);
    default: /* f⍤g and (f g) */
        TRY(lift_call(lift, g, batch_move(&a), batch_move(&b), &b));
        return lift_call(lift, f, batch_absent(), batch_move(&b), z);
    }
}
