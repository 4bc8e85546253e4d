/* primitive.c: calling a primitive in whichever form it has. */
#include "function/primitive.h"

static Cell no_such_form(Engine *engine, const Primitive *primitive, bool has_valence,
                         const char *valence)
{
    if (has_valence)
        return fail(engine, AXIS_ERROR, "%s %s takes no axis", valence, primitive->glyph);
    return fail(engine, VALENCE_ERROR, "%s has no %s form", primitive->glyph, valence);
}

Cell primitive_monadic(Engine *engine, const Primitive *primitive, const Cell *axis, Cell b)
{
    bool scalar = primitive->scalar && primitive->scalar->monadic;

    if (primitive->monadic && !axis)
        return primitive->monadic(engine, b);
    if (primitive->monadic_axis)
        return primitive->monadic_axis(engine, axis, b);
    if (scalar && !axis)
        return eval_V(engine, primitive->scalar, b);
    cell_drop(b);
    return no_such_form(engine, primitive, primitive->monadic || scalar, "monadic");
}

Cell primitive_dyadic(Engine *engine, const Primitive *primitive, const Cell *axis, Cell a, Cell b)
{
    const ScalarFunction *scalar = primitive->scalar;

    if (primitive->dyadic_axis)
        return primitive->dyadic_axis(engine, axis, a, b);
    if (primitive->dyadic && !axis)
        return primitive->dyadic(engine, a, b);
    if (scalar && scalar->dyadic)
        return axis ? eval_VV_axis(engine, scalar, axis, a, b) : eval_VV(engine, scalar, a, b);
    cell_drop(a);
    cell_drop(b);
    return no_such_form(engine, primitive, primitive->dyadic, "dyadic");
}
