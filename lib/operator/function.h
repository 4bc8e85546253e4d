/* function.h: what an operator is given to call. */
#pragma once

#include "scalar/scalar.h"

typedef Cell Monadic(Engine *engine, Cell b);
typedef Cell Dyadic(Engine *engine, Cell a, Cell b);
typedef Cell MonadicAxis(Engine *engine, const Cell *axis, Cell b);
typedef Cell DyadicAxis(Engine *engine, const Cell *axis, Cell a, Cell b);

/* The meanings of one glyph. An entry that takes an axis also serves without one, unless the other
 * is set. If neither is, the scalar function's meaning applies. */
typedef struct {
    const char *glyph;
    const ScalarFunction *scalar;
    Monadic *monadic;
    Dyadic *dyadic;
    MonadicAxis *monadic_axis;
    DyadicAxis *dyadic_axis;
} Primitive;

typedef struct Function Function;

/* Both calls are always set. A defined function may give none. */
struct Function {
    Cell (*monadic)(Engine *engine, const Function *self, Cell b);
    Cell (*dyadic)(Engine *engine, const Function *self, Cell a, Cell b);
    const Primitive *primitive; /* Set for a bare primitive, so that operators can specialise. */
    bool defined;               /* It runs the user's code, which may have effects. */
    void *context;
};

static inline Cell call_monadic(Engine *engine, const Function *function, Cell b)
{
    return function->monadic(engine, function, b);
}

static inline Cell call_dyadic(Engine *engine, const Function *function, Cell a, Cell b)
{
    return function->dyadic(engine, function, a, b);
}

/* The scalar function that this is when called with two arguments, or NULL. */
static inline const ScalarFunction *dyadic_scalar_of(const Function *function)
{
    const ScalarFunction *scalar = function->primitive ? function->primitive->scalar : NULL;
    return scalar && scalar->dyadic ? scalar : NULL;
}

/* A primitive called with an axis or NULL: VALENCE ERROR or AXIS ERROR if it has no such form. */
Cell primitive_monadic(Engine *engine, const Primitive *primitive, const Cell *axis, Cell b);
Cell primitive_dyadic(Engine *engine, const Primitive *primitive, const Cell *axis, Cell a, Cell b);

Function function_of_primitive(const Primitive *primitive);
