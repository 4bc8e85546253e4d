/* callable.h: a function as a run-time object: what a function name or an operand stands for. */
#pragma once

#include "eval/interpreter.h"
#include "syntax/glyph.h"

typedef enum {
    CALLABLE_PRIMITIVE,
    CALLABLE_SYSTEM,
    CALLABLE_DEFINED, /* The first member of a Definition. */
    CALLABLE_DERIVED, /* By a primitive operator, f[axis] and trains included, or a defined one. */
    CALLABLE_OPERATOR, /* A primitive operator, or any operator with its right operand: ¨ or ⍣2. */
    CALLABLE_CLOSURE, /* An operand with its home; see closure.h. */
    CALLABLE_GATE,    /* A script's function as code outside calls it; see space.c. */
    CALLABLE_DORMANT, /* No function, but a variable that is not to be read yet; see dormant.h. */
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
 * that the caller puts in are references of its own. An operator that is defined, or is a ⎕
 * name, has no `op`, and its Callable is the `context`. */
static inline Function parts_new(OperatorId id)
{
    return (Function){.op = id == OPERATOR_DEFINED ? NULL : &operator_table[id],
                      .left.array = cell_none(),
                      .right.array = cell_none(),
                      .axis = cell_none()};
}

static inline bool has_operand(const Operand *operand)
{
    return operand->function || !cell_is_none(&operand->array);
}

void parts_release(Function *parts);

/* Gives the parts an operator, and the right operand if it comes with one. It only borrows. */
void parts_set_operator(Function *parts, Callable *operator);

/* These give NULL if there is no memory. The last two take the parts, also then. */
Callable *callable_of_primitive(Engine *engine, const Primitive *primitive);
Callable *callable_of_system_name(Engine *engine, const SystemName *name);
Callable *callable_derived(Engine *engine, Function *parts);
Callable *callable_of_operator(Engine *engine, Function *parts);

/* The part in the grammar of a name that stands for it. */
Role callable_role(const Callable *callable);

/* The function that a name for one of / ⌿ \ ⍀ is after an array; NULL for any other. */
const Primitive *slash_primitive(const Callable *callable);

/* The ⎕ name that a function is, or the ⎕ operator that derived it; else NULL. */
const SystemName *system_name_of(const Function *function);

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
