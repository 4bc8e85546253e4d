/* callable.h: a function as a run-time object: what a function name or an operand stands for. */
#pragma once

#include "eval/interpreter.h"
#include "operator/function.h"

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
