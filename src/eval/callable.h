/* callable.h: a function as a run-time object: what a function name or an operand stands for. */
#pragma once

#include "eval/interpreter.h"
#include "syntax/glyph.h"

typedef enum {
    CALLABLE_PRIMITIVE,
    CALLABLE_SYSTEM,
    CALLABLE_DEFINED, /* The first member of a Definition. */
    CALLABLE_AXIS,    /* left[axis] */
    CALLABLE_DERIVED,
} CallableKind;

struct Callable {
    Function function; /* First, so that a Function is its Callable. */
    size_t references;
    CallableKind kind;
};

/* A function, or else an array; none if there is no such operand. */
typedef struct {
    Callable *callable;
    Cell value;
} Operand;

/* Every kind but a definition. */
typedef struct {
    Callable callable;
    Operator op;
    Callable *definition; /* Of a defined operator. */
    Operand left, right;
    Cell axis;
} Compound;

/* These give NULL if there is no memory. callable_derived takes the parts, also then. */
Callable *callable_of_primitive(Engine *engine, const Primitive *primitive);
Callable *callable_of_system_name(Engine *engine, const SystemName *name);
Callable *callable_derived(Engine *engine, Compound *parts);
void compound_release(Compound *parts);

/* `a` is none in a monadic call. */
static inline Cell callable_call(Engine *engine, const Callable *callable, Cell a, Cell b)
{
    return cell_is_none(&a) ? call_monadic(engine, &callable->function, b)
                            : call_dyadic(engine, &callable->function, a, b);
}

static inline Callable *callable_share(Callable *callable)
{
    callable->references++;
    return callable;
}

void callable_destroy(Callable *callable);

/* NULL is allowed. */
static inline void callable_release(Callable *callable)
{
    if (callable && --callable->references == 0)
        callable_destroy(callable);
}
