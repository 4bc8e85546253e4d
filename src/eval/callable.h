/* callable.h: a function as a run-time object: what a function name or an operand stands for. */
#pragma once

#include "eval/interpreter.h"
#include "syntax/glyph.h"

typedef enum {
    CALLABLE_PRIMITIVE,
    CALLABLE_SYSTEM,
    CALLABLE_DEFINED, /* The first member of a Definition. */
    CALLABLE_DERIVED, /* By a primitive operator, f[axis] and trains included, or a defined one. */
} CallableKind;

struct Callable {
    Function function; /* First, so that a Function is its Callable. */
    size_t references;
    CallableKind kind;
};

/* The Callable that a Function in the evaluator is, or NULL for NULL. */
static inline Callable *callable_of(const Function *function)
{
    return (Callable *)function;
}

/* The parts of a function to be derived, with none of them set. The operands, `middle` and `axis`
 * that the caller puts in are references of its own. A defined operator has no `op`, and its
 * Callable is the `context`. */
static inline Function parts_new(OperatorId id)
{
    return (Function){.op = id == OPERATOR_DEFINED ? NULL : &operator_table[id],
                      .left.array = cell_none(),
                      .right.array = cell_none(),
                      .axis = cell_none()};
}

void parts_release(Function *parts);

/* These give NULL if there is no memory. callable_derived takes the parts, also then. */
Callable *callable_of_primitive(Engine *engine, const Primitive *primitive);
Callable *callable_of_system_name(Engine *engine, const SystemName *name);
Callable *callable_derived(Engine *engine, Function *parts);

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
