/* target.h: the left side of a selective or modified assignment, as in (2↑1⊃A)←x or A[I]+←1. */
#pragma once

#include "eval/step.h"

enum { NEAR_STEPS = 3 };

/* A variable, and the steps that select from it. */
typedef struct {
    const Node *variable;
    Step *steps; /* The first to be applied comes first. */
    size_t count;
    Step near[NEAR_STEPS]; /* Where the steps are, if they are this few. */
} Target;

void target_release(Target *target);
#define TARGET __attribute__((cleanup(target_release))) Target

/* The node that a chain of calls and brackets selects from. */
const Node *source_of(const Node *node);

/* Evaluates everything but the variable. It always leaves *target fit to release, and returns none
 * or UNWINDING. */
Cell target_evaluate(Interpreter *apl, const Node *node, Target *target);

/* target←value or, if f is not NULL, target f←value. It returns none or an error, which may have
 * been raised already. After an error the variable is as it was. */
Cell target_assign(Interpreter *apl, const Target *target, const Function *f, const Cell *value);

/* selective.c: the same, the plain way, which defines it. */
Cell assign_by_numbers(Interpreter *apl, const Target *target, const Function *f,
                       const Cell *value);

/* member_assign.c: the same, where the first step is a key into a namespace, as in A['k'][2]←x. */
bool is_keyed_target(const Target *target);
Cell assign_keyed(Interpreter *apl, const Target *target, const Function *f, const Cell *value);

/* A vector of items, after such an assignment to the steps applied to them in this shape. */
Cell amend_by_numbers(Engine *engine, Cell items, const Shape *shape, const Step *steps,
                      size_t count, const Function *f, const Cell *value);

/* Whether a value of this shape may be assigned to a selection of that one. */
bool value_suits(const View *value, const View *selection);

/* a f b, where f has to give a result. */
static inline Cell modified_by(Engine *engine, const Function *f, Cell a, Cell b)
{
    if (cell_failed(&a) || cell_failed(&b))
        return discard_arguments(a, b, cell_failed(&a) ? a : b);
    Cell z = call_dyadic(engine, f, a, b);
    return cell_is_none(&z) ? fail(engine, VALUE_ERROR, "the function gave no result") : z;
}
