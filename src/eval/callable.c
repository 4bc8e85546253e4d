/* callable.c: system functions, functions with an axis, and derived functions. */
#include "eval/call.h"
#include "operator/operator.h"

static const Cell *axis_of(const Compound *compound)
{
    return cell_is_none(&compound->axis) ? NULL : &compound->axis;
}

static Cell discard(Cell a, Cell b, Cell error)
{
    cell_drop(a);
    cell_drop(b);
    return error;
}

static Cell call_system(Engine *engine, const SystemName *name, const Cell *axis, Cell a, Cell b)
{
    Interpreter *apl = interpreter_of(engine);
    bool monadic = cell_is_none(&a);

    if (monadic ? !name->monadic : !name->dyadic)
        return discard(a, b,
                       fail(engine, VALENCE_ERROR, "%s has no %s form", name->name,
                            monadic ? "monadic" : "dyadic"));
    if (axis && !name->takes_axis)
        return discard(a, b, fail(engine, AXIS_ERROR, "%s takes no axis", name->name));
    apl->committed = false;
    return monadic ? name->monadic(apl, axis, b) : name->dyadic(apl, axis, a, b);
}

static Cell call_with_axis(Engine *engine, const Compound *self, Cell a, Cell b)
{
    Callable *base = self->left.callable;
    const Primitive *primitive = base->function.primitive;

    if (primitive)
        return cell_is_none(&a) ? primitive_monadic(engine, primitive, &self->axis, b)
                                : primitive_dyadic(engine, primitive, &self->axis, a, b);
    if (base->kind == CALLABLE_SYSTEM)
        return call_system(engine, base->function.context, &self->axis, a, b);
    if (base->kind == CALLABLE_DEFINED && ((Definition *)base)->header.axis)
        return call_with_parts(interpreter_of(engine), (Definition *)base, self, a, b);
    if (base->kind != CALLABLE_DERIVED || axis_of((Compound *)base))
        return discard(a, b, fail(engine, AXIS_ERROR, "the function takes no axis"));

    Compound with_axis = *(Compound *)base; /* It borrows the operands. */
    with_axis.axis = self->axis;
    return callable_call(engine, &with_axis.callable, a, b);
}

static Cell call_fold(Engine *engine, const Compound *self, Cell a, Cell b)
{
    const Function *f = &self->left.callable->function;
    bool first_axis = self->op == OPERATOR_REDUCE_FIRST || self->op == OPERATOR_SCAN_FIRST;

    if (self->op <= OPERATOR_REDUCE_FIRST)
        return cell_is_none(&a) ? reduce(engine, f, axis_of(self), first_axis, b)
                                : reduce_windows(engine, f, axis_of(self), first_axis, a, b);
    if (!cell_is_none(&a))
        return discard(a, b, fail(engine, VALENCE_ERROR, "a scan takes no left argument"));
    return scan(engine, f, axis_of(self), first_axis, b);
}

static Cell call_operator(Engine *engine, const Compound *self, Cell a, Cell b)
{
    const Function *f = &self->left.callable->function;
    const Function *g = self->right.callable ? &self->right.callable->function : NULL;

    switch (self->op) {
    case OPERATOR_EACH:
        if (f->context == &execute_name && cell_is_none(&a))
            return execute_each(interpreter_of(engine), b);
        return each(engine, f, a, b);
    case OPERATOR_COMMUTE:
        a = cell_is_none(&a) ? cell_share(&b) : a;
        return axis_of(self) ? call_with_axis(engine, self, b, a) : call_dyadic(engine, f, b, a);
    case OPERATOR_OUTER:
    case OPERATOR_INNER:
        if (cell_is_none(&a))
            return discard(a, b, fail(engine, VALENCE_ERROR, "a product needs a left argument"));
        return g ? inner_product(engine, f, g, a, b) : outer_product(engine, f, a, b);
    case OPERATOR_POWER:
        return g ? power_until(engine, f, g, a, b)
                 : power_times(engine, f, &self->right.value, a, b);
    case OPERATOR_RANK:
        return at_rank(engine, f, &self->right.value, axis_of(self), a, b);
    default:
        return call_fold(engine, self, a, b);
    }
}

/* None if the operator accepts such operands and axis. */
static Cell check_parts(Engine *engine, const Compound *self)
{
    Operator op = self->op;
    bool takes_axis =
        op ? op <= OPERATOR_SCAN_FIRST || op == OPERATOR_COMMUTE || op == OPERATOR_RANK
           : ((Definition *)self->definition)->header.axis != NULL;

    if (axis_of(self) && !takes_axis)
        return fail(engine, AXIS_ERROR, "the operator takes no axis");
    if (op && (!self->left.callable || (op == OPERATOR_INNER && !self->right.callable)))
        return fail(engine, SYNTAX_ERROR, "the operand must be a function");
    if (op == OPERATOR_RANK && self->right.callable)
        return fail(engine, SYNTAX_ERROR, "the right operand of ⍤ must be an array");
    return check_stack(engine);
}

static Cell compound_dyadic(Engine *engine, const Function *function, Cell a, Cell b)
{
    const Compound *self = (const Compound *)function;

    if (self->callable.kind == CALLABLE_SYSTEM)
        return call_system(engine, function->context, NULL, a, b);
    if (self->callable.kind == CALLABLE_AXIS)
        return call_with_axis(engine, self, a, b);
    Cell checked = check_parts(engine, self);
    if (cell_failed(&checked))
        return discard(a, b, checked);
    if (self->op == OPERATOR_DEFINED)
        return call_with_parts(interpreter_of(engine), (Definition *)self->definition, self, a, b);
    return call_operator(engine, self, a, b);
}

static Cell compound_monadic(Engine *engine, const Function *function, Cell b)
{
    return compound_dyadic(engine, function, cell_none(), b);
}

static Callable *compound_new(Engine *engine, Compound *parts)
{
    Compound *compound = memory_new(engine, 1, sizeof *compound);

    if (!compound) {
        compound_release(parts);
        return NULL;
    }
    *compound = *parts;
    compound->callable.references = 1;
    return &compound->callable;
}

Callable *callable_of_primitive(Engine *engine, const Primitive *primitive)
{
    return compound_new(
        engine, &(Compound){{function_of_primitive(primitive), .kind = CALLABLE_PRIMITIVE}});
}

Callable *callable_of_system_name(Engine *engine, const SystemName *name)
{
    Function function = {compound_monadic, compound_dyadic, .context = (void *)name};
    return compound_new(engine, &(Compound){{function, .kind = CALLABLE_SYSTEM}});
}

static bool runs_user_code(const Operand *operand)
{
    return operand->callable && operand->callable->function.defined;
}

Callable *callable_derived(Engine *engine, Compound *parts)
{
    parts->callable.function =
        (Function){compound_monadic, compound_dyadic,
                   .defined = parts->definition || runs_user_code(&parts->left) ||
                              runs_user_code(&parts->right)};
    return compound_new(engine, parts);
}

void compound_release(Compound *parts)
{
    callable_release(parts->definition);
    callable_release(parts->left.callable);
    callable_release(parts->right.callable);
    cell_release(&parts->left.value);
    cell_release(&parts->right.value);
    cell_release(&parts->axis);
}

void callable_destroy(Callable *callable)
{
    if (callable->kind == CALLABLE_DEFINED) {
        definition_destroy((Definition *)callable);
        return;
    }
    compound_release((Compound *)callable);
    memory_free(callable);
}
