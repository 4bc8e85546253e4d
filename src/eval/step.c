/* step.c: evaluating the parts of a step, and telling a route what a primitive does. */
#include "eval/step.h"

#include "structure/selection.h"
#include "value/argument.h"

Cell step_evaluate_before(Interpreter *apl, Step *step)
{
    if (step->node->kind != NODE_INDEX)
        return cell_none();
    return evaluate_indices(apl, step->node, &step->brackets);
}

Cell step_evaluate_after(Interpreter *apl, Step *step)
{
    const Node *node = step->node;

    if (node->kind == NODE_INDEX)
        return cell_none();
    TRY(evaluate_function(apl, node->function, &step->callable));
    if (node->left)
        step->left = evaluate(apl, node->left);
    return cell_failed(&step->left) ? step->left : cell_none();
}

PrimitiveId meaning_of(const Function *function, bool dyadic, const Cell **axis)
{
    *axis = NULL;
    if (is_derived_by(function, OPERATOR_AXIS) && function->left.function) {
        *axis = &function->axis;
        function = function->left.function;
    }
    return dyadic ? dyad_of(function) : monad_of(function);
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

static bool follow_reshape(Route *route, const Cell *lengths)
{
    int64_t given[MAX_RANK];
    Shape shape;
    Cell outcome = read_integers(route->engine, lengths, given, MAX_RANK, &shape.rank);

    if (cell_failed(&outcome))
        return false;
    for (int k = 0; k < shape.rank; k++) {
        if (given[k] < 0)
            return false;
        shape.axis[k] = (size_t)given[k];
    }
    return route_reshape(route, &shape);
}

static bool follow_table(Route *route)
{
    size_t rows = route->shape.rank ? route->shape.axis[0] : 1;
    return rows && route_reshape(route, &(Shape){2, {rows, route->count / rows}});
}

static bool follow_ravel(Route *route)
{
    Shape vector;

    vector.rank = 1;
    vector.axis[0] = route->count;
    return route_reshape(route, &vector);
}

bool step_follow(const Step *step, Route *route)
{
    const Cell *a = &step->left;
    const Cell *axis;
    int last = route->shape.rank - 1;

    if (!step->callable)
        return route_index(route, step->brackets.items, step->brackets.count);
    switch (meaning_of(&step->callable->function, !cell_is_none(a), &axis)) {
    case PRIMITIVE_TAKE:
        return route_cut(route, axis, false, a);
    case PRIMITIVE_DROP:
        return route_cut(route, axis, true, a);
    case PRIMITIVE_SQUAD:
        return route_squad(route, axis, a);
    case PRIMITIVE_REVERSE:
        return route_reverse(route, axis, last);
    case PRIMITIVE_REVERSE_FIRST:
        return route_reverse(route, axis, 0);
    case PRIMITIVE_ROTATE:
        return route_rotate(route, axis, last, a);
    case PRIMITIVE_ROTATE_FIRST:
        return route_rotate(route, axis, 0, a);
    case PRIMITIVE_REPLICATE:
        return route_compress(route, axis, last, a);
    case PRIMITIVE_REPLICATE_FIRST:
        return route_compress(route, axis, 0, a);
    case PRIMITIVE_TRANSPOSE:
        return !axis && route_transpose(route, NULL);
    case PRIMITIVE_TRANSPOSE_BY:
        return !axis && route_transpose(route, a);
    case PRIMITIVE_RESHAPE:
        return !axis && follow_reshape(route, a);
    case PRIMITIVE_RAVEL:
        return !axis && follow_ravel(route);
    case PRIMITIVE_TABLE:
        return !axis && follow_table(route);
    default:
        return false;
    }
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
