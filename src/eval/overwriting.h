/* overwriting.h: catenation and @, the two ways in which an expression overwrites items of its
 * argument. Where the result only goes on to a call or an assignment, as in {(¯1↓⍵),x} or
 * (x@i⊢⍺)∇⍵, they hold a permit, so that variables give way to them (dormant.h). */
#pragma once

#include "eval/node.h"

/* Whether a call catenates along the last axis, or along one that is written as a number. */
bool is_join(const Node *node);

static inline bool is_at(const Node *node)
{
    return (node->kind == NODE_MONADIC || node->kind == NODE_DYADIC) &&
           node->function->kind == NODE_DERIVED && node->function->token->op == OPERATOR_AT &&
           !node->function->axis;
}

/* The rest of such calls, with a permit. */
Cell finish_join(Interpreter *apl, const Node *join, Cell a, Cell b);
Cell finish_at(Interpreter *apl, const Node *call, const Function *at, Cell a, Cell b);

/* Finds the calls under a prepared root that may hold one. */
void permit_overwriting(Node *root);
