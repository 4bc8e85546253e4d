/* modified.c: target f←value, which is target←target f value. */
#include "eval/node.h"

/* Runs an assignment's node as if it had no function and its right side were `value`. */
static Cell assign_value(Interpreter *apl, const Node *node, const Cell *value)
{
    Node constant = {.run = run_constant, .leaf = value, .start = node->start, .pure = true};
    Node plain = *node;

    plain.function = NULL;
    plain.primitive = NULL;
    plain.right = &constant;
    plain.right_leaf = value;
    plain.discarded = true;
    return choose_assignment(apl, &plain)(apl, &plain);
}

Cell run_modified(Interpreter *apl, const Node *node)
{
    CALLABLE *function = NULL;
    OWNED Cell b = evaluate(apl, node->right);

    TRY(b);
    TRY(evaluate_function(apl, node->function, &function));
    Cell a = evaluate(apl, node->left);
    TRY(a);
    OWNED Cell z = call_dyadic(&apl->engine, &function->function, a, cell_share(&b));
    if (cell_is_none(&z))
        z = fail(&apl->engine, VALUE_ERROR, "the function gave no result");
    if (cell_failed(&z))
        return raise_at(apl, node, z);
    TRY(assign_value(apl, node, &z));
    return assigned(node, &b);
}
