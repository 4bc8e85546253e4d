/* function.c: making a Function of a primitive, or of an operator and its operands. */
#include "function/function.h"

static Cell bare_monadic(Engine *engine, const Function *self, Cell b)
{
    return primitive_monadic(engine, self->primitive, NULL, b);
}

static Cell bare_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    return primitive_dyadic(engine, self->primitive, NULL, a, b);
}

Function function_of_primitive(const Primitive *primitive)
{
    return (Function){bare_monadic, bare_dyadic, .primitive = primitive,
                      .pure = !(primitive->flags & IS_RANDOM)};
}

static bool suits(const Operand *operand, OperandKind kind)
{
    if (kind == TAKES_NOTHING || kind == TAKES_EITHER)
        return true;
    return (operand->function != NULL) == (kind == TAKES_FUNCTION);
}

bool function_is_sound(const Function *derived)
{
    const Operator *op = derived->op;

    return suits(&derived->left, op->left) && suits(&derived->right, op->right) &&
           (op->takes_axis || !axis_of(derived));
}

static Cell refuse_parts(Engine *engine, const Function *self, Cell a, Cell b)
{
    const Operator *op = self->op;
    OperandKind wanted = suits(&self->left, op->left) ? op->right : op->left;

    cell_drop(a);
    cell_drop(b);
    if (axis_of(self) && !op->takes_axis)
        return fail(engine, AXIS_ERROR, "the operator takes no axis");
    return fail(engine, SYNTAX_ERROR, "the operand must be %s",
                wanted == TAKES_ARRAY ? "an array" : "a function");
}

static Cell derived_dyadic(Engine *engine, const Function *self, Cell a, Cell b)
{
    Cell room = check_stack(engine);

    if (cell_failed(&room))
        return discard_arguments(a, b, room);
    return self->op->apply(engine, self, a, b);
}

static Cell derived_monadic(Engine *engine, const Function *self, Cell b)
{
    return self->dyadic(engine, self, cell_none(), b);
}

static bool is_defined(const Function *part)
{
    return part && part->defined;
}

static bool is_pure(const Function *part)
{
    return !part || part->pure;
}

void function_derive(Function *derived)
{
    derived->monadic = derived_monadic;
    derived->dyadic = function_is_sound(derived) ? derived_dyadic : refuse_parts;
    derived->defined = is_defined(derived->left.function) || is_defined(derived->middle) ||
                       is_defined(derived->right.function);
    derived->pure = is_pure(derived->left.function) && is_pure(derived->middle) &&
                    is_pure(derived->right.function);
}

Cell call_with_axis(Engine *engine, const Function *f, const Cell *axis, Cell a, Cell b)
{
    if (f->primitive && cell_is_none(&a))
        return primitive_monadic(engine, f->primitive, axis, b);
    if (f->primitive)
        return primitive_dyadic(engine, f->primitive, axis, a, b);
    if (f->with_axis)
        return f->with_axis(engine, f, axis, a, b);
    if (!f->op || axis_of(f))
        return discard_arguments(a, b, fail(engine, AXIS_ERROR, "the function takes no axis"));

    /* (f/)[k] is f/[k]. */
    Function along = *f;
    along.axis = *axis;
    function_derive(&along);
    return call_function(engine, &along, a, b);
}
