/* member_assign.c: assignment to members. To change a part of one, its value is moved to a variable
 * that stands in for it, so that every kind of selection works as it does there, and in place. */
#include "eval/assign.h"
#include "eval/member.h"
#include "eval/target.h"
#include "value/namespace.h"

bool targets_member(const Node *target)
{
    if (target->kind != NODE_STRAND)
        return source_of(target)->kind == NODE_MEMBER || target->kind == NODE_WITHIN;
    for (const Node *item = target->items; item; item = item->next)
        if (targets_member(item))
            return true;
    return false;
}

static bool is_gnu(const Node *node)
{
    return node->token->dialect == DIALECT_GNU;
}

/* The same as evaluate_holder, but in GNU APL's dialect A.b.c←1 first makes A and A.b. */
static Cell make_holder(Interpreter *apl, const Node *member)
{
    const Node *left = member->left;

    if (!left || !is_gnu(member))
        return evaluate_holder(apl, member);
    if (left->kind == NODE_VARIABLE && left->symbol && symbol_class(left->symbol) == NAME_UNUSED &&
        !left->symbol->outer) {
        Cell record = namespace_new(&apl->engine, cell_none());
        TRY(record);
        TRY(symbol_assign(apl, left->symbol, record));
    }
    if (left->kind != NODE_MEMBER || !left->left)
        return evaluate(apl, left);

    OWNED Cell outer = make_holder(apl, left);
    TRY(outer);
    if (!cell_is_namespace(&outer))
        return evaluate(apl, left);
    if (!member_place(apl, &outer, &left->value))
        TRY(member_set(apl, &outer, &left->value, namespace_new(&apl->engine, cell_none())));
    return member_get(apl, &outer, &left->value);
}

static Cell assign_to(Interpreter *apl, const Node *assignment, const Node *target, const Cell *b);

static Cell assign_in_one(Interpreter *apl, const Node *assignment, const Node *target,
                          const Cell *space, const Cell *b)
{
    if (target->kind == NODE_WITHIN) {
        Cell outer = swap_scope(target, cell_share(space));
        Cell outcome = assign_to(apl, assignment, target->right, b);
        cell_drop(swap_scope(target, outer));
        return outcome;
    }
    const Cell *old = namespace_member(space, &target->value);
    if (old && cell_is_record(old) && is_gnu(target))
        return fail(&apl->engine, DOMAIN_ERROR,
                    "the member has members of its own; )ERASE or ⎕EX it first");
    return member_set(apl, space, &target->value, cell_share(b));
}

/* Item i of an array, or its only one. */
static Cell item_or_only(Engine *engine, const View *b, size_t i)
{
    return view_item(engine, b, b->count == 1 ? 0 : i);
}

/* An array of namespaces takes an item of b for each. */
static Cell assign_in_each(Interpreter *apl, const Node *assignment, const Node *target,
                           const Cell *spaces, const Cell *b)
{
    View holders = cell_view(spaces);
    View items = cell_view(b);

    if (cell_is_namespace(spaces))
        return assign_in_one(apl, assignment, target, spaces, b);
    if (holders.type != RPT_CELLS && holders.count)
        return fail_no_namespace(&apl->engine, target);
    if (items.count != 1 && !same_shape(&holders, &items))
        return fail_shapes(&apl->engine, &holders, &items);
    TRY(check_stack(&apl->engine));
    for (size_t i = 0; i < holders.count; i++) {
        OWNED Cell item = item_or_only(&apl->engine, &items, i);
        TRY(item);
        TRY(assign_in_each(apl, assignment, target, &view_cells(&holders)[i], &item));
    }
    return cell_none();
}

/* Assigns from the left, so that new members arrive in the order in which they were written. `item`
 * is item i of the list, whose links lead leftwards. */
static Cell assign_list_from(Interpreter *apl, const Node *assignment, const Node *item, size_t i,
                             const View *items)
{
    TRY(check_stack(&apl->engine));
    if (item->next)
        TRY(assign_list_from(apl, assignment, item->next, i - 1, items));
    OWNED Cell value = item_or_only(&apl->engine, items, i);
    TRY(value);
    return assign_to(apl, assignment, item, &value);
}

static Cell assign_list(Interpreter *apl, const Node *assignment, const Node *list, const Cell *b)
{
    View items = cell_view(b);

    if (items.rank > 1)
        return fail(&apl->engine, RANK_ERROR, "the value for a list of names has rank %d",
                    items.rank);
    if (items.count != 1 && items.count != list->item_count)
        return fail(&apl->engine, LENGTH_ERROR, "there are %zu names and %zu items",
                    list->item_count, items.count);
    return assign_list_from(apl, assignment, list->items, list->item_count - 1, &items);
}

/* Runs the evaluator's own assignment to a target that has no member in it. */
static Cell assign_plainly(Interpreter *apl, const Node *assignment, Node *target, const Cell *b)
{
    Node constant = {.run = run_constant, .leaf = b, .start = assignment->start, .pure = true};
    Node plain = *assignment;

    plain.function = NULL;
    plain.primitive = NULL;
    plain.left = target;
    plain.left_leaf = target->leaf;
    plain.right = &constant;
    plain.right_leaf = b;
    plain.discarded = true;
    return choose_assignment(apl, &plain)(apl, &plain);
}

static bool runs_user_code(const Target *target, const Function *f)
{
    for (size_t i = 0; i < target->count; i++)
        if (target->steps[i].callable && target->steps[i].callable->function.defined)
            return true;
    return f && f->defined;
}

/* target←b or target f←b, where the target's steps select from a member that exists. */
static Cell assign_by_stand_in(Interpreter *apl, const Cell *space, const Cell *key, Target target,
                               const Function *f, const Cell *b)
{
    Symbol stand_in = {.binding.value = cell_none()};
    Node variable = {.run = run_variable,
                     .leaf = &stand_in.binding.value,
                     .pure = true,
                     .symbol = &stand_in,
                     .token = target.variable->token,
                     .start = target.variable->start,
                     .kind = NODE_VARIABLE};
    Cell *place = member_place(apl, space, key);

    /* A member that holds a namespace may be on the way to the target, so it stays where it is. */
    bool is_moved = !runs_user_code(&target, f) && !cell_is_namespace(place);
    stand_in.binding.value = cell_share(place);
    if (is_moved)
        cell_replace(place, cell_integer(0));
    target.variable = &variable;
    Cell outcome = target_assign(apl, &target, f, b);
    if (is_moved || !cell_failed(&outcome))
        TRY(member_set(apl, space, key, cell_move(&stand_in.binding.value)));
    cell_release(&stand_in.binding.value);
    return outcome;
}

static Cell assign_part(Interpreter *apl, const Node *node, const Function *f, const Cell *b)
{
    TARGET target;
    TRY(target_evaluate(apl, node, &target));
    const Node *member = target.variable;
    OWNED Cell space = evaluate_holder(apl, member);
    TRY(space);

    if (!cell_is_namespace(&space))
        return fail_no_namespace(&apl->engine, member);
    if (!member_place(apl, &space, &member->value))
        return member_get(apl, &space, &member->value);
    return assign_by_stand_in(apl, &space, &member->value, target, f, b);
}

bool is_keyed_target(const Target *target)
{
    const Cell *place = place_of(target->variable);
    const Step *first = target->steps;

    return place && cell_is_namespace(place) && !first->callable && first->brackets.count == 1 &&
           !cell_is_none(first->brackets.items);
}

Cell assign_keyed(Interpreter *apl, const Target *target, const Function *f, const Cell *b)
{
    Engine *engine = &apl->engine;
    OWNED Cell space = cell_share(place_of(target->variable));
    OWNED Cell key = namespace_key(engine, cell_share(target->steps->brackets.items));
    TRY(key);

    if (target->count == 1 && !f)
        return member_set(apl, &space, &key, cell_share(b));
    const Cell *old = member_place(apl, &space, &key);
    if (!old)
        return fail_no_member(engine, INDEX_ERROR, &space, &key);
    if (target->count == 1)
        return member_set(apl, &space, &key,
                          modified_by(engine, f, cell_share(old), cell_share(b)));
    Target rest = {target->variable, target->steps + 1, target->count - 1};
    return assign_by_stand_in(apl, &space, &key, rest, f, b);
}

/* Gives none, or an error that may not have been raised yet. */
static Cell assign_to(Interpreter *apl, const Node *assignment, const Node *target, const Cell *b)
{
    if (target->kind == NODE_STRAND)
        return assign_list(apl, assignment, target, b);
    if (!targets_member(target))
        return assign_plainly(apl, assignment, (Node *)target, b);
    if (target->kind != NODE_MEMBER && target->kind != NODE_WITHIN)
        return assign_part(apl, target, NULL, b);

    OWNED Cell spaces = make_holder(apl, target);
    TRY(spaces);
    return assign_in_each(apl, assignment, target, &spaces, b);
}

Cell *place_of_member(Interpreter *apl, const Node *member)
{
    OWNED Cell space = member->left ? speculate(apl, member->left) : evaluate_holder(apl, member);
    return cell_is_namespace(&space) ? member_place(apl, &space, &member->value) : NULL;
}

/* Adds to the end of a member in place, if `function` is a catenation that allows it. Gives 1 if it
 * did, none if not, or an error. */
static Cell try_appending(Interpreter *apl, const Node *member, const Node *function, const Cell *b)
{
    const Primitive *primitive = node_primitive(function);
    PrimitiveId id = primitive ? primitive->dyad : PRIMITIVE_NONE;

    if (apl->plain || member->kind != NODE_MEMBER || !member->pure ||
        (id != PRIMITIVE_CATENATE && id != PRIMITIVE_CATENATE_FIRST))
        return cell_none();
    Cell *place = place_of_member(apl, member);
    if (!place)
        return cell_none();

    View array = cell_view(place);
    View more = cell_view(b);
    if (!array_can_extend(&array, &more, id == PRIMITIVE_CATENATE_FIRST))
        return cell_none();
    TRY(array_extend(&apl->engine, place, AT_BACK, b));
    return cell_integer(1);
}

/* target←target function b */
static Cell modify(Interpreter *apl, const Node *assignment, const Node *function, const Cell *b)
{
    CALLABLE *callable = NULL;
    Cell appended = try_appending(apl, assignment->left, function, b);

    if (!cell_is_none(&appended))
        return appended;
    TRY(evaluate_function(apl, function, &callable));
    if (source_of(assignment->left) != assignment->left)
        return assign_part(apl, assignment->left, &callable->function, b);
    OWNED Cell z = modified_by(&apl->engine, &callable->function, evaluate(apl, assignment->left),
                               cell_share(b));
    TRY(z);
    return assign_to(apl, assignment, assignment->left, &z);
}

Cell finish_assigning_anything(Interpreter *apl, const Node *node, Cell right)
{
    OWNED Cell b = right;
    TRY(b);
    Cell outcome = assign_to(apl, node, node->left, &b);
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}

static Cell run_member_assignment(Interpreter *apl, const Node *node)
{
    return finish_assigning_anything(apl, node, evaluate(apl, node->right));
}

static Cell run_member_modification(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    Cell outcome = modify(apl, node, node->function, &b);
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}

Run *choose_member_assignment(const Interpreter *apl, const Node *node)
{
    if (node->function)
        return run_member_modification;
    Run *at_end = apl->plain ? NULL : choose_end_assignment(node);
    return at_end ? at_end : run_member_assignment;
}
