/* assign_ends.c: A←A,x, A←x,1↓A, A←¯1↓A and their like, for a variable, a member or an item.
 *
 * The primitives already cost only what they add or cut. But they must leave the old A as it was,
 * so they make a new header each time, and must copy to overwrite an item that was cut, or to
 * change a Boolean array. Here the old A is known to be on its way out. */
#include "eval/assign.h"
#include "eval/dormant.h"
#include "eval/member.h"
#include "eval/overwriting.h"
#include "operator/at.h"
#include "structure/structure.h"
#include "value/namespace.h"

/* Where the value of a target is. Both are NULL if it cannot be changed there. */
typedef struct {
    Cell *place;
    Cell *whole; /* That of the variable or member, which it may be an item of. */
} Home;

/* An item is found only in nested vectors that have one owner. */
static Home home_of(Interpreter *apl, const Node *target)
{
    if (!is_call_of(target, PRIMITIVE_PICK)) {
        Cell *place = is_name(target) ? place_of(target) : place_of_member(apl, target);
        return (Home){place, place};
    }
    OWNED Cell index = speculate(apl, target->left);
    Home outer = home_of(apl, target->right);
    if (!outer.place || !array_is_unique(outer.place))
        return (Home){NULL, NULL};

    View items = cell_view(outer.place);
    size_t position = scalar_position(&apl->engine, &items, &index, 1);
    if (position == SIZE_MAX || items.type != RPT_CELLS)
        return (Home){NULL, NULL};
    return (Home){(Cell *)ravel_to_fill(outer.place) + position, outer.whole};
}

/* A name that is assigned as a whole is never one outside a dfn. */
static ALWAYS_INLINE Home home_of_target(Interpreter *apl, const Node *assignment)
{
    if (!is_name(assignment->left))
        return home_of(apl, assignment->left);
    Cell *place = own_place(assignment->left->symbol);
    return (Home){place, place};
}

/* The end of an assignment that has been made in place, with this outcome. */
static ALWAYS_INLINE Cell finish_in_place(Interpreter *apl, const Node *assignment,
                                          const Cell *place, Cell outcome)
{
    if (cell_failed(&outcome))
        return raise_at(apl, assignment, outcome);
    return assignment->discarded ? cell_none() : cell_share(place);
}

/* The end of one that has not. */
static Cell finish_plainly(Interpreter *apl, const Node *assignment, Cell z)
{
    const Node *target = assignment->left;

    if (is_name(target))
        return finish_assigning(apl, assignment, z);
    if (is_call_of(target, PRIMITIVE_PICK) && is_name(target->right))
        return finish_assigning_picked(apl, assignment, z);
    return finish_assigning_anything(apl, assignment, z);
}

static ALWAYS_INLINE Cell extend_at_home(Interpreter *apl, Home home, End end, const Cell *more)
{
    PERMIT permit = permit_writes(apl, home.whole);
    return array_extend(&apl->engine, home.place, end, more);
}

/* Whether a catenation adds `more` to an end of the array's ravel. */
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

/* Whether `more` can be added to the array where *place is: the array is *place, or a part of it
 * that has room. If so, the array is moved there. */
static ALWAYS_INLINE bool move_into_place(const Engine *engine, const Node *join, Cell *place,
                                          Cell *array, End end, const Cell *more)
{
    if (!adds_to_end(engine, join, array, more) ||
        !(cell_identical(array, place) || array_extends_without(array, place, end, more)))
        return false;
    cell_replace(place, cell_move(array));
    return true;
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

/* A←a,b */
static Cell run_assign_joined(Interpreter *apl, const Node *node)
{
    Engine *engine = &apl->engine;
    const Node *join = node->right;
    OWNED Cell b = evaluate(apl, join->right);
    TRY(b);
    OWNED Cell a = is_regrouped(join) ? regroup(apl, join->left, &b) : evaluate(apl, join->left);
    TRY(a);
    Home home = home_of_target(apl, node);

    if (UNLIKELY(cell_view(&a).rank > 1))
        spread_scalar(engine, join, &a, &b);
    else if (UNLIKELY(cell_view(&b).rank > 1))
        spread_scalar(engine, join, &b, &a);
    if (home.place && move_into_place(engine, join, home.place, &a, AT_BACK, &b))
        return finish_in_place(apl, node, home.place, extend_at_home(apl, home, AT_BACK, &b));
    if (home.place && move_into_place(engine, join, home.place, &b, AT_FRONT, &a))
        return finish_in_place(apl, node, home.place, extend_at_home(apl, home, AT_FRONT, &a));
    return finish_plainly(apl, node, finish_join(apl, join, cell_move(&a), cell_move(&b)));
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
    return finish_in_place(apl, node, place,
                           extend_at_home(apl, (Home){place, place}, AT_BACK, &b));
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
    Cell *place = home_of_target(apl, node).place;
    Cell amount = place ? speculate(apl, cut->left) : cell_none();

    if (!place || cell_failed(&amount))
        return finish_plainly(apl, node, evaluate(apl, cut));
    if (cell_is_integer(&amount) &&
        cut_place(place, is_call_of(cut, PRIMITIVE_DROP), cell_integer_of(&amount)))
        return finish_in_place(apl, node, place, cell_none());
    return finish_plainly(apl, node, finish_with_both(apl, cut, amount, cell_share(place)));
}

/* A←x@I⊢A, which is no change to an end, but has the same rival in the old A. */
static Cell run_assign_at(Interpreter *apl, const Node *node)
{
    const Node *call = node->right;
    CALLABLE *callable = NULL;
    OWNED Cell b = evaluate(apl, call->right);
    TRY(b);
    TRY(evaluate_function(apl, call->function, &callable));
    Cell a = call->left ? evaluate(apl, call->left) : cell_none();
    TRY(a);
    const Function *at = &callable->function;
    Home home = home_of_target(apl, node);

    if (!home.place || !cell_identical(home.place, &b) || at->defined || at->right.function ||
        (call->left && !at->left.function) || cell_view(&b).rank == 0)
        return finish_plainly(apl, node, finish_at(apl, call, at, a, cell_move(&b)));
    cell_release(&b);
    PERMIT permit = permit_writes(apl, home.whole);
    Cell outcome = amend_at(&apl->engine, &at->left, &at->right.array, a, home.place);
    if (cell_failed(&outcome))
        return finish_plainly(apl, node, raise_at(apl, call, outcome));
    return finish_in_place(apl, node, home.place, outcome);
}

/* Choosing. */

/* Whether two nodes are the same name, or the same path of names, such as A.b.c. */
static bool is_same_path(const Node *a, const Node *b)
{
    if (a->kind != NODE_MEMBER || b->kind != NODE_MEMBER || !a->left || !b->left)
        return is_same_variable(a, b);
    return same_key(&a->value, &b->value) && is_same_path(a->left, b->left);
}

/* Whether a node looks like the name or member `source`, or something cut or picked from it. It is
 * only a hint: the values are compared when they are known. */
static bool comes_from(const Node *node, const Node *source)
{
    while (is_call_of(node, PRIMITIVE_SAME) ||
           (node->kind == NODE_DYADIC && !is_call_of(node, PRIMITIVE_SCALAR) && !is_join(node)))
        node = node->right;
    if (node->kind == NODE_MEMBER && source->kind == NODE_MEMBER)
        return same_key(&node->value, &source->value);
    return is_same_variable(node, source);
}

static bool joins_to(const Node *value, const Node *source)
{
    if (is_regrouped(value) && comes_from(value->left->left, source))
        return true;
    return is_join(value) && (comes_from(value->left, source) || comes_from(value->right, source));
}

Run *choose_end_assignment(const Node *node)
{
    const Node *target = node->left;
    const Node *value = node->right;
    const Node *source = target;

    while (is_call_of(source, PRIMITIVE_PICK))
        source = source->right;
    if (!target->pure || !(is_name(source) || source->kind == NODE_MEMBER))
        return NULL;
    if (is_call_of(value, PRIMITIVE_CATENATE) && is_same_variable(value->left, target))
        return run_append;
    if (joins_to(value, source))
        return run_assign_joined;

    bool is_cut = is_call_of(value, PRIMITIVE_TAKE) || is_call_of(value, PRIMITIVE_DROP);
    if (is_cut && value->left->pure && is_same_path(value->right, target))
        return run_assign_cut;
    return is_at(value) && comes_from(value->right, source) ? run_assign_at : NULL;
}
