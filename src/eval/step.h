/* step.h: a call or a pair of brackets with all but its right argument evaluated, so that it can be
 * applied to an array, to numbers that stand for the array's items, or to a route. */
#pragma once

#include "eval/node.h"
#include "operator/moving.h"

typedef struct {
    const Node *node;
    Callable *callable; /* NULL for brackets. */
    Cell left;          /* None if there is no left argument. */
    Brackets brackets;
} Step;

static inline void step_open(Step *step, const Node *node)
{
    step->node = node;
    step->callable = NULL;
    step->left = cell_none();
    step->brackets.count = 0;
}

static inline void step_release(Step *step)
{
    callable_release(step->callable);
    cell_drop(step->left);
    brackets_release(&step->brackets);
}

/* Whether a call is B f⍨A for a primitive f. Its step is that of A f B. */
static inline bool is_commuted(const Node *node)
{
    const Node *function = node->function;

    return node->kind == NODE_DYADIC && function->kind == NODE_DERIVED &&
           function->token->op == OPERATOR_COMMUTE && !function->axis &&
           function->left->kind == NODE_PRIMITIVE;
}

/* What a call or brackets are applied to. */
static inline const Node *argument_of(const Node *node)
{
    return node->kind == NODE_INDEX || is_commuted(node) ? node->left : node->right;
}

/* What is written right of the array is evaluated before it, and the rest after it. Call
 * both, each at its time. They return none or UNWINDING. */
Cell step_evaluate_before(Interpreter *apl, Step *step);
Cell step_evaluate_after(Interpreter *apl, Step *step);

/* The meaning of a step that is a primitive with no axis; else PRIMITIVE_NONE. */
PrimitiveId step_meaning(const Step *step);

/* The plain result, or an error that has not been raised. */
Cell step_apply(Engine *engine, const Step *step, Cell b);

/* Applies the step to a route. False, and the route selects what it did, if that cannot be done. */
bool step_follow(const Step *step, Route *route);

/* The position in the array's ravel of the item at these coordinates of a route, as ⊃ takes them;
 * SIZE_MAX if there is none. */
size_t picked_position(const Route *route, const View *path, size_t i);
