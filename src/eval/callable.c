/* callable.c: counted functions, and the calls that lib/ cannot make: of ⎕ names and of defined
 * operators. */
#include "eval/call.h"
#include "eval/closure.h"
#include "eval/dormant.h"
#include "lift/lift.h"

static Cell call_system(Engine *engine, const Function *self, const Cell *axis, Cell a, Cell b)
{
    Interpreter *apl = interpreter_of(engine);
    const SystemName *name = self->context;
    bool monadic = cell_is_none(&a);

    if (monadic ? !name->monadic : !name->dyadic)
        return discard_arguments(a, b,
                                 fail(engine, VALENCE_ERROR, "%s has no %s form", name->name,
                                      monadic ? "monadic" : "dyadic"));
    if (axis && !name->takes_axis)
        return discard_arguments(a, b, fail(engine, AXIS_ERROR, "%s takes no axis", name->name));
    apl->committed = false;
    if (!name->is_itemwise)
        wake_all(apl);
    return monadic ? name->monadic(apl, axis, b) : name->dyadic(apl, axis, a, b);
}

static Cell system_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    return call_system(engine, self, NULL, a, b);
}

static Operand operand_share(const Operand *operand)
{
    if (operand->function)
        callable_share(callable_of(operand->function));
    return (Operand){operand->function, cell_share(&operand->array)};
}

static Cell call_defined_operator(Engine *engine, const Function *self, Cell a, Cell b)
{
    Definition *definition = self->context;

    if (axis_of(self) && !definition->header.axis)
        return discard_arguments(a, b, fail(engine, AXIS_ERROR, "the operator takes no axis"));
    return call_with_parts(interpreter_of(engine), definition, self, a, b);
}

static Cell defined_operator_with_axis(Engine *engine, const Function *self, const Cell *axis,
                                       Cell a, Cell b)
{
    if (axis_of(self))
        return discard_arguments(a, b, fail(engine, AXIS_ERROR, "the function takes no axis"));

    Function parts = parts_new(OPERATOR_DEFINED);
    parts.context = callable_share(self->context);
    parts.left = operand_share(&self->left);
    parts.right = operand_share(&self->right);
    parts.axis = cell_share(axis);
    Callable *along = callable_derived(engine, &parts);
    if (!along)
        return discard_arguments(a, b, out_of_memory(engine));
    Cell z = call_defined_operator(engine, &along->function, a, b);
    callable_release(along);
    return z;
}

static Cell call_system_operator(Engine *engine, const Function *self, Cell a, Cell b)
{
    if (axis_of(self))
        return discard_arguments(a, b, fail(engine, AXIS_ERROR, "the operator takes no axis"));
    return system_name_of(self)->derived(interpreter_of(engine), self, a, b);
}

static Cell dyadic_without_left(Engine *engine, const Function *self, Cell b)
{
    return call_dyadic(engine, self, cell_none(), b);
}

static Cell execute_each_item(Engine *engine, const Function *self, Cell b)
{
    (void)self;
    return execute_each(interpreter_of(engine), b);
}

static Callable *callable_new(Engine *engine, CallableKind kind, const Function *function)
{
    Callable *callable = memory_new(engine, 1, sizeof *callable);

    if (callable)
        *callable = (Callable){*function, 1, kind};
    return callable;
}

Callable *callable_of_primitive(Engine *engine, const Primitive *primitive)
{
    Function function = function_of_primitive(primitive);
    return callable_new(engine, CALLABLE_PRIMITIVE, &function);
}

Callable *callable_of_system_name(Engine *engine, const SystemName *name)
{
    Function function = {
        dyadic_without_left,       system_dyadic,
        .context = (void *)name,   .with_axis = call_system,
        .pure = name->is_itemwise, .lift = name->is_itemwise ? lift_itemwise : NULL};
    return callable_new(engine, CALLABLE_SYSTEM, &function);
}

static bool is_execute_each(const Function *parts)
{
    return is_derived_by(parts, OPERATOR_EACH) && !axis_of(parts) && parts->left.function &&
           parts->left.function->context == &execute_name;
}

Callable *callable_of_operator(Engine *engine, Function *parts)
{
    Callable *callable = callable_new(engine, CALLABLE_OPERATOR, parts);

    if (!callable)
        parts_release(parts);
    return callable;
}

Callable *callable_derived(Engine *engine, Function *parts)
{
    if (parts->op) {
        function_derive(parts);
    } else if (callable_of(parts->context)->kind == CALLABLE_SYSTEM) {
        parts->monadic = dyadic_without_left;
        parts->dyadic = call_system_operator;
        parts->defined = true;
    } else {
        parts->monadic = dyadic_without_left;
        parts->dyadic = call_defined_operator;
        parts->with_axis = defined_operator_with_axis;
        parts->defined = true;
    }
    if (is_execute_each(parts))
        parts->monadic = execute_each_item;

    Callable *callable = callable_new(engine, CALLABLE_DERIVED, parts);
    if (!callable)
        parts_release(parts);
    return callable;
}

void parts_set_operator(Function *parts, Callable *operator)
{
    const Function *given = &operator->function;

    if (operator->kind != CALLABLE_OPERATOR) {
        parts->context = callable_share(operator);
        return;
    }
    parts->op = given->op;
    parts->context = given->context ? callable_share(given->context) : NULL;
    if (has_operand(&given->right))
        parts->right = operand_share(&given->right);
}

const Primitive *slash_primitive(const Callable *callable)
{
    const Operator *op = callable->kind == CALLABLE_OPERATOR ? callable->function.op : NULL;
    bool may_be = op && op->right == TAKES_NOTHING && op->id != OPERATOR_OUTER;

    return may_be ? glyph_primitive(op->codes[0], DIALECT_GNU) : NULL;
}

Role callable_role(const Callable *callable)
{
    const Function *function = &callable->function;

    if (callable->kind == CALLABLE_DEFINED)
        return definition_of(callable)->role;
    if (callable->kind == CALLABLE_SYSTEM && system_name_of(function)->derived)
        return ROLE_DYADIC_OPERATOR;
    if (callable->kind != CALLABLE_OPERATOR)
        return ROLE_FUNCTION;
    if (has_operand(&function->right))
        return ROLE_MONADIC_OPERATOR;
    if (function->op->right != TAKES_NOTHING)
        return ROLE_DYADIC_OPERATOR;
    return slash_primitive(callable) ? ROLE_SLASH : ROLE_MONADIC_OPERATOR;
}

const SystemName *system_name_of(const Function *function)
{
    const Callable *callable = callable_of(function);

    if (callable->kind == CALLABLE_DERIVED && !function->op)
        callable = function->context;
    return callable->kind == CALLABLE_SYSTEM ? callable->function.context : NULL;
}

void parts_release(Function *parts)
{
    callable_release(parts->context);
    callable_release(callable_of(parts->left.function));
    callable_release(callable_of(parts->middle));
    callable_release(callable_of(parts->right.function));
    cell_release(&parts->left.array);
    cell_release(&parts->right.array);
    cell_release(&parts->axis);
}

void callable_destroy(Callable *callable)
{
    if (callable->kind == CALLABLE_DEFINED) {
        definition_destroy((Definition *)callable);
        return;
    }
    if (callable->kind == CALLABLE_CLOSURE) {
        closure_destroy(callable);
        return;
    }
    if (callable->kind == CALLABLE_DORMANT) {
        dormant_destroy(callable);
        return;
    }
    if (callable->kind == CALLABLE_GATE)
        callable_release(callable->function.context);
    if (callable->kind == CALLABLE_DERIVED || callable->kind == CALLABLE_OPERATOR)
        parts_release(&callable->function);
    memory_free(callable);
}
