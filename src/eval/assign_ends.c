/* assign_ends.c: A←A,x, A←x,1↓A, A←¯1↓A and their like, for a variable or one of its items.
 *
 * The primitives already cost only what they add or cut. But they must leave the old A as it was,
 * so they make a new header each time, and must copy to overwrite an item that was cut, or to
 * change a Boolean array. Here the old A is known to be on its way out. */
#include "eval/assign.h"
#include "operator/at.h"
#include "structure/structure.h"

/* Whether a call catenates along the last axis, or along one that is written as a number. */
static bool is_join(const Node *node)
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

/* Whether that call adds `more` to an end of the array's ravel. */
static ALWAYS_INLINE bool adds_to_end(const Engine *engine, const Node *join, const Cell *array,
                                      const Cell *more)
{
    View items = cell_view(array);
    View added = cell_view(more);

    if (join->primitive)
        return array_can_extend(&items, &added, join->primitive->dyad == PRIMITIVE_CATENATE_FIRST);
    return cell_integer_of(join->function->axis->leaf) == engine->io &&
           array_can_extend(&items, &added, true);
}

/* Makes *place the array with `more` at one end, if the array is *place, or a part of it that has
 * room. Then *outcome is none or an error. */
static ALWAYS_INLINE bool extend_place(Engine *engine, const Node *join, Cell *place, Cell *array,
                                       End end, const Cell *more, Cell *outcome)
{
    if (!adds_to_end(engine, join, array, more))
        return false;
    if (cell_identical(array, place))
        cell_release(array);
    else if (array_extends_without(array, place, end, more))
        cell_replace(place, cell_move(array));
    else
        return false;
    *outcome = array_extend(engine, place, end, more);
    return true;
}

static Cell join_plainly(Interpreter *apl, const Node *join, Cell a, Cell right)
{
    if (join->primitive)
        return finish_with_both(apl, join, a, right);
    OWNED Cell b = right; /* A wrong axis can be mended through ⎕X, which needs it again. */
    Cell z = call_dyadic(&apl->engine, &join->function->callable->function, a, cell_share(&b));
    return cell_failed(&z) ? raise_keeping(apl, join, z, &b) : z;
}

/* The place of i⊃vector, if the vector is nested and has one owner; else NULL. */
static Cell *place_of_item(Interpreter *apl, const Node *pick)
{
    OWNED Cell index = speculate(apl, pick->left);
    Cell *place = place_of(pick->right);

    if (!place || !array_is_unique(place))
        return NULL;
    View items = cell_view(place);
    size_t position = scalar_position(&apl->engine, &items, &index, 1);
    if (position == SIZE_MAX || items.type != RPT_CELLS)
        return NULL;
    return (Cell *)ravel_to_fill(place) + position;
}

static bool is_regrouped(const Node *join)
{
    return is_call_of(join, PRIMITIVE_CATENATE) && is_call_of(join->left, PRIMITIVE_CATENATE);
}

/* Evaluates the x,y of (x,y),b. For vectors that is x,(y,b), which changes the end of x only once;
 * then it gives x, and puts y in front of *b. */
static Cell regroup(Interpreter *apl, const Node *join, Cell *b)
{
    OWNED Cell y = evaluate(apl, join->right);
    TRY(y);
    OWNED Cell x = evaluate(apl, join->left);
    TRY(x);

    if (cell_view(&x).rank != 1 || cell_view(&y).rank > 1 || cell_view(b).rank > 1 ||
        cell_view(&x).count <= cell_view(&y).count)
        return finish_with_both(apl, join, cell_move(&x), cell_move(&y));
    *b = finish_with_both(apl, join, cell_move(&y), cell_move(b));
    TRY(*b);
    return cell_move(&x);
}

/* A scalar that is joined to a matrix stands for a whole row. This makes it one, if it can. */
static void spread_scalar(Engine *engine, const Node *join, const Cell *array, Cell *scalar)
{
    View items = cell_view(array);

    if (items.rank < 2 || items.count == 0 || cell_view(scalar).rank > 0 ||
        !is_call_of(join, PRIMITIVE_CATENATE_FIRST))
        return;
    Cell lengths = vector_of_integers(engine, (const int64_t *)items.shape + 1, items.rank - 1);
    Cell row = cell_failed(&lengths) ? lengths : reshape(engine, lengths, cell_share(scalar));
    if (!cell_failed(&row))
        cell_replace(scalar, row);
}

static ALWAYS_INLINE Cell assign_joined(Interpreter *apl, const Node *node, bool is_item)
{
    Engine *engine = &apl->engine;
    const Node *join = node->right;
    OWNED Cell b = evaluate(apl, join->right);
    TRY(b);
    OWNED Cell a = is_regrouped(join) ? regroup(apl, join->left, &b) : evaluate(apl, join->left);
    TRY(a);
    Cell *place = is_item ? place_of_item(apl, node->left) : own_place(node->left->symbol);
    Cell outcome;

    if (UNLIKELY(cell_view(&a).rank > 1))
        spread_scalar(engine, join, &a, &b);
    else if (UNLIKELY(cell_view(&b).rank > 1))
        spread_scalar(engine, join, &b, &a);
    if (place && (extend_place(engine, join, place, &a, AT_BACK, &b, &outcome) ||
                  extend_place(engine, join, place, &b, AT_FRONT, &a, &outcome))) {
        if (cell_failed(&outcome))
            return raise_at(apl, node, outcome);
        return node->discarded ? cell_none() : cell_share(place);
    }
    Cell z = join_plainly(apl, join, cell_move(&a), cell_move(&b));
    return is_item ? finish_assigning_picked(apl, node, z) : finish_assigning(apl, node, z);
}

/* A←a,b */
static Cell run_assign_joined(Interpreter *apl, const Node *node)
{
    return assign_joined(apl, node, false);
}

/* A←A,x, the commonest case, with the least work. */
static Cell run_append(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right->right);
    TRY(b);
    Cell *place = own_place(node->left->symbol);
    View array = place ? cell_view(place) : (View){0};
    View more = cell_view(&b);

    if (!array_can_extend(&array, &more, false))
        return finish_assigning(apl, node, finish_with_right(apl, node->right, cell_move(&b)));
    Cell outcome = array_extend(&apl->engine, place, AT_BACK, &b);
    if (cell_failed(&outcome))
        return raise_at(apl, node, outcome);
    return node->discarded ? cell_none() : cell_share(place);
}

/* (i⊃A)←a,b */
static Cell run_assign_item_joined(Interpreter *apl, const Node *node)
{
    return assign_joined(apl, node, true);
}

/* Does amount↑ or amount↓ to a vector where it stands, if that adds no item. */
static bool cut_place(Cell *place, bool dropping, int64_t amount)
{
    View items = cell_view(place);
    size_t size = amount < 0 ? -(size_t)amount : (size_t)amount;
    Shape shape;

    if (items.rank != 1 || size > items.count)
        return false;
    shape.rank = 1;
    shape.axis[0] = dropping ? items.count - size : size;
    bool keeps_front = dropping ? amount < 0 : amount >= 0;
    return array_keep_part(place, keeps_front ? 0 : items.count - shape.axis[0], &shape);
}

/* A←n↓A and A←n↑A, where n is pure, so that it may be evaluated before A. */
static Cell run_assign_cut(Interpreter *apl, const Node *node)
{
    const Node *cut = node->right;
    Cell *place = own_place(node->left->symbol);

    if (!place)
        return run_assign(apl, node);
    Cell amount = speculate(apl, cut->left);
    if (cell_failed(&amount))
        return run_assign(apl, node);
    if (cell_is_integer(&amount) &&
        cut_place(place, is_call_of(cut, PRIMITIVE_DROP), cell_integer_of(&amount)))
        return node->discarded ? cell_none() : cell_share(place);
    return finish_assigning(apl, node, finish_with_both(apl, cut, amount, cell_share(place)));
}

/* A←x@I⊢A, which is no change to an end, but has the same rival in the old A. */
static Cell run_assign_at(Interpreter *apl, const Node *node)
{
    const Node *call = node->right;
    CALLABLE *callable = NULL;
    OWNED Cell b = evaluate(apl, call->right);
    TRY(b);
    TRY(evaluate_function(apl, call->function, &callable));
    const Function *at = &callable->function;
    Cell *place = own_place(node->left->symbol);

    if (!place || !cell_identical(place, &b) || at->defined || at->right.function)
        return finish_assigning(
            apl, node,
            raised(apl, call,
                   required(&apl->engine, call_monadic(&apl->engine, at, cell_move(&b)))));
    cell_release(&b);
    Cell outcome = amend_at(&apl->engine, &at->left, &at->right.array, cell_none(), place);
    if (cell_failed(&outcome))
        return finish_assigning(apl, node, raise_at(apl, call, outcome));
    return node->discarded ? cell_none() : cell_share(place);
}

static bool is_at_on(const Node *call, const Node *variable)
{
    if (call->kind != NODE_MONADIC || call->function->kind != NODE_DERIVED ||
        call->function->token->op != OPERATOR_AT || call->function->axis)
        return false;
    const Node *array = is_call_of(call->right, PRIMITIVE_SAME) ? call->right->right : call->right;
    return is_same_variable(array, variable);
}

static bool is_cut(const Node *node)
{
    return is_call_of(node, PRIMITIVE_TAKE) || is_call_of(node, PRIMITIVE_DROP);
}

/* Whether a node is the variable, or something cut or picked from it. */
static bool comes_from(const Node *node, const Node *variable)
{
    while (node->kind == NODE_DYADIC && !is_call_of(node, PRIMITIVE_SCALAR) && !is_join(node))
        node = node->right;
    return is_same_variable(node, variable);
}

static bool joins_to(const Node *value, const Node *variable)
{
    if (is_regrouped(value) && comes_from(value->left->left, variable))
        return true;
    return is_join(value) &&
           (comes_from(value->left, variable) || comes_from(value->right, variable));
}

Run *choose_end_assignment(const Node *node)
{
    const Node *target = node->left;
    const Node *value = node->right;

    if (!is_name(target))
        return target->left->pure && joins_to(value, target->right) ? run_assign_item_joined : NULL;
    if (is_call_of(value, PRIMITIVE_CATENATE) && is_same_variable(value->left, target))
        return run_append;
    if (joins_to(value, target))
        return run_assign_joined;
    if (is_cut(value) && value->left->pure && is_same_variable(value->right, target))
        return run_assign_cut;
    return is_at_on(value, target) ? run_assign_at : NULL;
}
