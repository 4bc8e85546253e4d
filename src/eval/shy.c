/* shy.c: which values are not displayed: those of assignments, and shy results.
 *
 * A function that may give a shy result says whether it did in apl->committed. Others leave that as
 * some earlier call set it, so it counts only if the statement's last call is of the first kind. */
#include "eval/closure.h"
#include "eval/code.h"
#include "eval/definition.h"
#include "eval/node.h"

Shyness shyness_of(const Node *root)
{
    if (root->parenthesised || node_is_function(root))
        return SHY_NEVER;
    if (root->kind == NODE_WITHIN && shyness_of(root->right) == SHY_ALWAYS)
        return SHY_ALWAYS;
    if (root->kind == NODE_ASSIGN || is_call_of(root, PRIMITIVE_HIDE))
        return SHY_ALWAYS;
    bool may_call = root->kind == NODE_VARIABLE || (root->function && !root->primitive);
    return may_call ? SHY_IF_COMMITTED : SHY_NEVER;
}

/* Whether an operator's results are made of its left operand's, and are as shy as those. */
static bool passes_shyness_on(OperatorId id)
{
    return id == OPERATOR_EACH || id == OPERATOR_COMMUTE || id == OPERATOR_POWER ||
           id == OPERATOR_COMPOSE || id == OPERATOR_OVER || id == OPERATOR_ATOP;
}

/* Of a function or a named operator, which may be NULL. */
static bool function_may_be_shy(const Function *function)
{
    const Callable *callable = function ? callable_of(without_home(function)) : NULL;

    if (!callable || callable->kind == CALLABLE_PRIMITIVE)
        return false;
    if (callable->kind == CALLABLE_SYSTEM)
        return true;
    if (callable->kind == CALLABLE_DEFINED)
        return definition_of(callable)->may_be_shy;
    function = &callable->function;
    if (!function->op)
        return function_may_be_shy(function->context);
    const Function *last =
        function->left.function ? function->left.function : function->right.function;
    return passes_shyness_on(function->op->id) && last && last->defined &&
           function_may_be_shy(last);
}

static bool node_may_be_shy(const Node *function)
{
    const Token *token = function->token;

    if (function->callable)
        return function_may_be_shy(&function->callable->function);
    if (function->symbol)
        return function_may_be_shy((Function *)symbol_visible(function->symbol)->binding.callable);
    if (function->kind == NODE_TRAIN || function->kind == NODE_AXIS)
        return false;
    if (token->kind == TOKEN_LAMBDA)
        return function_may_be_shy(token->lambda);
    if (function->kind != NODE_DERIVED || !passes_shyness_on(token->op))
        return false;
    const Node *last = node_is_function(function->left) ? function->left : function->right;
    return last && node_is_function(last) && !last->token->is_system && node_may_be_shy(last);
}

bool call_may_be_shy(const Node *root)
{
    if (!root || root->kind == NODE_ASSIGN)
        return false;
    if (root->kind == NODE_VARIABLE)
        return root->symbol && node_may_be_shy(root);
    return root->function && node_may_be_shy(root->function);
}
