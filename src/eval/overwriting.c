/* overwriting.c: goes down from the root through nodes that own the values of their arguments. Any
 * other node may keep a pointer to a variable's value while it evaluates a pure argument. */
#include "eval/overwriting.h"

#include "eval/dormant.h"

enum { FEWEST_OVERWRITTEN = 1024 }; /* Items. No variable gives way for a shorter array. */

bool is_join(const Node *node)
{
    if (node->kind != NODE_DYADIC)
        return false;
    const Node *function = node->function;
    bool has_axis = function->kind == NODE_AXIS;
    const Primitive *primitive = node_primitive(has_axis ? function->left : function);

    if (!primitive || (has_axis && !(function->callable && cell_is_integer(function->axis->leaf))))
        return false;
    return primitive->dyad == PRIMITIVE_CATENATE || primitive->dyad == PRIMITIVE_CATENATE_FIRST;
}

Cell finish_join(Interpreter *apl, const Node *join, Cell a, Cell right)
{
    PERMIT permit = permit_writes(apl, NULL);

    if (join->primitive)
        return finish_with_both(apl, join, a, right);
    OWNED Cell b = right; /* A wrong axis can be mended through ⎕X, which needs it again. */
    Cell z = call_dyadic(&apl->engine, &join->function->callable->function, a, cell_share(&b));
    return cell_failed(&z) ? raise_keeping(apl, join, z, &b) : z;
}

static Cell run_join(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    Cell a = evaluate(apl, node->left);
    TRY(a);
    if (node->primitive && !array_reaches(&a, FEWEST_OVERWRITTEN) &&
        !array_reaches(&b, FEWEST_OVERWRITTEN))
        return raised(apl, node,
                      node->primitive->dyadic_axis(&apl->engine, NULL, a, cell_move(&b)));
    return finish_join(apl, node, a, cell_move(&b));
}

Cell finish_at(Interpreter *apl, const Node *call, const Function *at, Cell a, Cell b)
{
    PERMIT permit = permit_writes(apl, NULL);
    return raised(apl, call, call_function(&apl->engine, at, a, b));
}

static Cell run_at(Interpreter *apl, const Node *node)
{
    CALLABLE *at = NULL;
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    TRY(evaluate_function(apl, node->function, &at));
    Cell a = node->left ? evaluate(apl, node->left) : cell_none();
    TRY(a);
    return finish_at(apl, node, &at->function, a, cell_move(&b));
}

/* Whether a node is such as the 1↓(¯1↓A),x of a queue. */
static bool trims_join(const Node *node)
{
    return is_call_of(node, PRIMITIVE_DROP) && node->left->kind == NODE_CONSTANT &&
           is_join(node->right);
}

static bool only_passes_arguments_on(const Node *node)
{
    if (is_call_of(node, PRIMITIVE_SAME) || is_call_of(node, PRIMITIVE_ENCLOSE))
        return true;
    return (node->kind == NODE_MONADIC || node->kind == NODE_DYADIC) &&
           node->function->kind == NODE_FUNCTION;
}

void permit_overwriting(Node *node)
{
    if (node->kind == NODE_STRAND) {
        for (Node *item = node->items; item; item = item->next)
            permit_overwriting(item);
        return;
    }
    if (node->kind == NODE_ASSIGN) {
        if (!node->function)
            permit_overwriting(node->right);
        return;
    }
    if (is_join(node))
        node->run = run_join;
    else if (is_at(node))
        node->run = run_at;
    else if (trims_join(node))
        node->run = choose_call(node);
    else if (!only_passes_arguments_on(node))
        return;
    permit_overwriting(node->right);
    if (node->left)
        permit_overwriting(node->left);
}
