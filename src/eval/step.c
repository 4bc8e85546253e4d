/* step.c: evaluating the parts of a step, and applying it. */
#include "eval/step.h"

#include "structure/selection.h"

Cell step_evaluate_before(Interpreter *apl, Step *step)
{
    const Node *node = step->node;

    if (node->kind == NODE_INDEX)
        return evaluate_indices(apl, node, &step->brackets);
    if (is_commuted(node))
        step->left = evaluate(apl, node->right);
    return cell_failed(&step->left) ? step->left : cell_none();
}

Cell step_evaluate_after(Interpreter *apl, Step *step)
{
    const Node *node = step->node;

    if (node->kind == NODE_INDEX)
        return cell_none();
    if (is_commuted(node))
        return evaluate_function(apl, node->function->left, &step->callable);
    TRY(evaluate_function(apl, node->function, &step->callable));
    if (node->left)
        step->left = evaluate(apl, node->left);
    return cell_failed(&step->left) ? step->left : cell_none();
}

PrimitiveId step_meaning(const Step *step)
{
    if (!step->callable)
        return PRIMITIVE_NONE;
    const Function *function = &step->callable->function;
    return cell_is_none(&step->left) ? monad_of(function) : dyad_of(function);
}

Cell step_apply(Engine *engine, const Step *step, Cell right)
{
    if (step->callable)
        return call_function(engine, &step->callable->function, cell_share(&step->left), right);
    OWNED Cell b = right;
    return index_array(engine, &b, step->brackets.items, step->brackets.count);
}

bool step_follow(const Step *step, Route *route)
{
    if (!step->callable)
        return route_index(route, step->brackets.items, step->brackets.count);
    return route_apply(route, &step->callable->function, &step->left);
}

size_t picked_position(const Route *route, const View *path, size_t i)
{
    OWNED Cell coordinates = view_item(route->engine, path, i);
    View selection = route_view(route);
    size_t position;

    if (cell_failed(&coordinates))
        return SIZE_MAX;
    Cell outcome = locate_item(route->engine, &coordinates, &selection, &position);
    return cell_failed(&outcome) ? SIZE_MAX : route_position(route, position);
}
