/* assign.c: assignment to a name, to several, and to items of one, in place where it can be. */
#include "eval/debug.h"
#include "eval/node.h"
#include "structure/selection.h"
#include "value/ends.h"

static NOINLINE Cell assign_slowly(Interpreter *apl, const Node *node, Cell right)
{
    OWNED Cell b = right;
    TRY(b);
    Cell outcome = symbol_assign(apl, node->left->symbol, cell_share(&b));
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}

static ALWAYS_INLINE Cell assign_name(Interpreter *apl, const Node *node, bool discarded, Cell b)
{
    Binding *binding = (Binding *)node->left_leaf; /* The value is its first member. */

    if (UNLIKELY(binding->read_only || cell_failed(&b)))
        return assign_slowly(apl, node, b);
    cell_replace(&binding->value, discarded ? b : cell_share(&b));
    return discarded ? cell_none() : b;
}

Cell run_assign(Interpreter *apl, const Node *node)
{
    return assign_name(apl, node, node->discarded, node->right->run(apl, node->right));
}

static Cell run_assign_discarded(Interpreter *apl, const Node *node)
{
    return assign_name(apl, node, true, node->right->run(apl, node->right));
}

static Cell run_copy_discarded(Interpreter *apl, const Node *node)
{
    return assign_name(apl, node, true, evaluate(apl, node->right));
}

/* The place of a variable that has a value, or NULL. */
static Cell *place_of(const Node *variable)
{
    Binding *binding = &variable->symbol->binding;
    return binding->read_only || cell_is_none(&binding->value) ? NULL : &binding->value;
}

/* A←A,B and A←A⍪B */
static Cell run_append(Interpreter *apl, const Node *node)
{
    const Node *join = node->right;
    OWNED Cell b = evaluate(apl, join->right);
    TRY(b);
    Cell *place = place_of(node->left);

    View array = place ? cell_view(place) : (View){0};
    View more = cell_view(&b);
    if (!array_can_extend(&array, &more, is_call_of(join, PRIMITIVE_CATENATE_FIRST)))
        return assign_slowly(apl, node, finish_with_right(apl, join, cell_move(&b)));
    Cell outcome = array_extend(&apl->engine, place, AT_BACK, &b);
    if (cell_failed(&outcome))
        return raise_at(apl, node, outcome);
    return node->discarded ? cell_none() : cell_share(place);
}

static Cell assign_each(Interpreter *apl, const Node *names, const View *items)
{
    size_t i = names->item_count;

    if (items->rank > 1)
        return fail(&apl->engine, RANK_ERROR, "the value for a list of names has rank %d",
                    items->rank);
    if (items->rank && items->count != i)
        return fail(&apl->engine, LENGTH_ERROR, "there are %zu names and %zu items", i,
                    items->count);
    for (const Node *name = names->items; name; name = name->next)
        if (name->symbol->binding.read_only && !name->symbol->system)
            return symbol_assign(apl, name->symbol, cell_none());
    for (const Node *name = names->items; name; name = name->next) {
        Cell item = view_item(&apl->engine, items, items->rank ? --i : 0);
        TRY(item);
        TRY(symbol_assign(apl, name->symbol, item));
    }
    return cell_none();
}

/* (A B C)←value */
static Cell run_assign_each(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    View items = cell_view(&b);
    if (items.type == RPT_COMPLEX) { /* Boxing an item may fail, so that comes before any change. */
        cell_replace(&b, array_converted(&apl->engine, cell_share(&b), RPT_CELLS));
        if (cell_failed(&b))
            return raise_at(apl, node, b);
        items = cell_view(&b);
    }
    Cell outcome = assign_each(apl, node->left, &items);
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}

Cell fetch_target(Interpreter *apl, const Node *variable)
{
    const Symbol *symbol = variable->symbol;

    if (symbol->binding.callable)
        return raise_in_statement(
            apl, variable->token,
            fail(&apl->engine, SYNTAX_ERROR, "%s is not a variable", symbol->name));
    return evaluate(apl, variable);
}

/* Changes the items at some indices or, if `indices` is NULL, at the end of a path. */
static Cell amend(Interpreter *apl, const Node *node, const Node *variable, const Brackets *indices,
                  const Cell *path, Cell *b)
{
    Cell *place = place_of(variable);
    OWNED Cell copy = place ? cell_none() : fetch_target(apl, variable);
    TRY(copy);
    Cell *array = place ? place : &copy;
    Cell outcome = indices ? index_assign(&apl->engine, array, indices->items, indices->count, b)
                           : pick_assign(&apl->engine, array, path, b);

    if (!place && !cell_failed(&outcome))
        outcome = symbol_assign(apl, variable->symbol, cell_move(&copy));
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, b);
}

/* Stores a simple scalar at scalar indices. False if that is not the case, or needs a new array. */
static ALWAYS_INLINE bool store_scalar(Interpreter *apl, const Node *variable, const Cell *indices,
                                       int count, const Cell *b)
{
    Cell *place = &variable->symbol->binding.value;

    if (!array_is_unique(place) || !(cell_is_real(b) || cell_is_character(b)))
        return false;
    View array = cell_view(place);
    size_t position = scalar_position(&apl->engine, &array, indices, count);
    if (position == SIZE_MAX || array.type == RPT_CELLS || !ravel_fits(array.type, b))
        return false;
    ravel_store(ravel_to_fill(place), array.type, position, *b);
    return true;
}

/* A[i;j;…]←value */
static Cell run_assign_indexed(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    BRACKETS indices;
    TRY(evaluate_indices(apl, node->left, &indices));

    if (!apl->plain && store_scalar(apl, node->left->left, indices.items, indices.count, &b))
        return assigned(node, &b);
    return amend(apl, node, node->left->left, &indices, NULL, &b);
}

static NOINLINE Cell amend_vector(Interpreter *apl, const Node *node, Cell index, Cell right)
{
    OWNED Cell b = right;
    TRY(index);
    BRACKETS indices = {{index}, 1};
    return amend(apl, node, node->left->left, &indices, NULL, &b);
}

/* A[i]←value */
static Cell run_assign_item(Interpreter *apl, const Node *node)
{
    Cell b = evaluate(apl, node->right);
    TRY(b);
    Cell index = evaluate(apl, node->left->items);

    if (LIKELY(store_scalar(apl, node->left->left, &index, 1, &b)))
        return assigned(node, &b);
    return amend_vector(apl, node, index, b);
}

/* (path⊃A)←value */
static Cell run_assign_picked(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    OWNED Cell path = evaluate(apl, node->left->left);
    TRY(path);
    return amend(apl, node, node->left->right, NULL, &path, &b);
}

static Cell run_bad_target(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    return raise_at(apl, node,
                    fail(&apl->engine, TARGET_ERROR, "what is left of ← cannot be assigned"));
}

static bool is_name(const Node *node)
{
    return node->kind == NODE_VARIABLE && node->symbol;
}

static Run *choose_for_name(Interpreter *apl, const Node *node)
{
    const Node *value = node->right;

    if (controlled_definition(apl, node->left->symbol))
        return run_assign_control;
    if (!apl->plain &&
        (is_call_of(value, PRIMITIVE_CATENATE) || is_call_of(value, PRIMITIVE_CATENATE_FIRST)) &&
        is_same_variable(value->left, node->left))
        return run_append;
    if (!apl->plain && choose_scalar_assignment(value))
        return choose_scalar_assignment(value);
    if (!node->discarded)
        return run_assign;
    return value->kind <= NODE_VARIABLE ? run_copy_discarded : run_assign_discarded;
}

Run *choose_assignment(Interpreter *apl, const Node *node)
{
    const Node *target = node->left;
    const Node *source = target;

    if (is_name(target))
        return choose_for_name(apl, node);
    if (target->kind == NODE_STRAND) {
        for (const Node *name = target->items; name; name = name->next)
            if (!is_name(name))
                return run_bad_target;
        return run_assign_each;
    }
    if (target->kind == NODE_INDEX && is_name(target->left))
        return !apl->plain && target->item_count == 1 && target->items->kind != NODE_ELIDED
                   ? run_assign_item
                   : run_assign_indexed;
    if (is_call_of(target, PRIMITIVE_PICK) && is_name(target->right))
        return run_assign_picked;
    while (source->kind == NODE_INDEX || source->kind == NODE_MONADIC ||
           source->kind == NODE_DYADIC)
        source = source->kind == NODE_INDEX ? source->left : source->right;
    return is_name(source) ? run_selective : run_bad_target;
}
