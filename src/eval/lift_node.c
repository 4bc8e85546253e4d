/* lift_node.c: evaluates a tree on batches, from right to left as ever. It declines at anything
 * that could have an effect, which is all but reading names, assigning locals and lifting calls. */
#include "eval/lift_node.h"

#include "eval/search_idiom.h"
#include "scalar/hook.h"

Batch *local_named(Locals *locals, const Symbol *symbol)
{
    for (size_t i = 0; i < locals->definition->local_count; i++)
        if (locals->definition->locals[i].symbol == symbol)
            return &locals->values[i];
    return NULL;
}

/* The innermost function being lifted that has the name as a local, or NULL. */
static Locals *owner_of(const Lift *lift, const Symbol *symbol)
{
    Locals *locals = lift->scope;

    while (locals && !local_named(locals, symbol))
        locals = locals->caller;
    return locals;
}

static Cell lift_name(Lift *lift, const Node *node, Batch *z)
{
    Locals *locals = node->symbol ? owner_of(lift, node->symbol) : NULL;

    if (!node->symbol)
        return declined();
    if (!locals)
        return batch_set(lift, z, BATCH_WHOLE, speculate(interpreter_of(lift->engine), node));

    /* A caller's values are of no use if an operator in between has made other cells. */
    const Batch *local = local_named(locals, node->symbol);
    if (local->kind == BATCH_ABSENT || (batch_varies(local) && locals->lift != lift))
        return declined();
    cell_replace(&z->array, cell_share(&local->array));
    z->kind = local->kind;
    return cell_none();
}

/* Whether a function or operand can be made as usual: it has no effect, and names no local. */
static bool stands_alone(const Lift *lift, const Node *node)
{
    if (!node || node->callable || node->kind == NODE_CONSTANT)
        return true;
    if ((node->symbol && owner_of(lift, node->symbol)) || node->kind == NODE_NAMING ||
        (!node_is_function(node) && !node->pure))
        return false;
    for (const Node *item = node->items; item; item = item->next)
        if (!stands_alone(lift, item))
            return false;
    return stands_alone(lift, node->left) && stands_alone(lift, node->middle) &&
           stands_alone(lift, node->right) && stands_alone(lift, node->axis) &&
           stands_alone(lift, node->function);
}

static Cell make_function(Lift *lift, const Node *node, Callable **callable)
{
    Interpreter *apl = interpreter_of(lift->engine);
    bool was_speculating = apl->speculating;

    if (!stands_alone(lift, node))
        return declined();
    apl->speculating = true;
    Cell outcome = evaluate_function(apl, node, callable);
    apl->speculating = was_speculating;
    return outcome;
}

static Cell lift_call_node(Lift *lift, const Node *node, Batch *z)
{
    CALLABLE *callable = NULL;
    BATCH a = batch_absent();
    BATCH b = batch_absent();

    TRY(make_function(lift, node->function, &callable));
    const Function *f = &callable->function;
    if (!f->pure && !can_lift(f, node->left != NULL))
        return declined();
    TRY(lift_node(lift, node->right, &b));
    if (node->left)
        TRY(lift_node(lift, node->left, &a));
    return lift_call(lift, f, batch_move(&a), batch_move(&b), z);
}

/* ⌊A÷B as the one function that it is outside a lift. */
static Cell lift_floor_quotient(Lift *lift, const Node *quotient, Batch *z)
{
    static const Primitive floor_quotient = {"⌊÷", .dyad = PRIMITIVE_SCALAR,
                                             .scalar = &floor_quotient_function};
    Function f = function_of_primitive(&floor_quotient);
    BATCH a = batch_absent();
    BATCH b = batch_absent();

    TRY(lift_node(lift, quotient->right, &b));
    TRY(lift_node(lift, quotient->left, &a));
    return lift_call(lift, &f, batch_move(&a), batch_move(&b), z);
}

/* The values of a strand's items or of indices, leftmost first. */
typedef struct {
    Batch values[MAX_RANK];
    size_t count;
} List;

static void list_cleanup(List *list)
{
    for (size_t i = 0; i < list->count; i++)
        batch_cleanup(&list->values[i]);
}
#define LIST __attribute__((cleanup(list_cleanup))) List

static Cell lift_list(Lift *lift, const Node *node, List *list)
{
    list->count = 0;
    if (node->item_count > MAX_RANK)
        return declined();
    while (list->count < node->item_count)
        list->values[list->count++] = batch_absent();

    Batch *place = list->values + list->count;
    for (const Node *item = node->items; item; item = item->next) {
        place--;
        if (item->kind != NODE_ELIDED)
            TRY(lift_node(lift, item, place));
    }
    return cell_none();
}

static Cell lift_index_node(Lift *lift, const Node *node, Batch *z)
{
    BATCH b = batch_absent();
    bool done = false;

    if (is_sort_phrase(node)) {
        TRY(lift_node(lift, node->left, &b));
        TRY(lift_sort(lift, &b, is_call_of(node->items, PRIMITIVE_GRADE_DOWN), z, &done));
    }
    if (done)
        return cell_none();
    LIST indices;
    TRY(lift_list(lift, node, &indices));
    TRY(lift_node(lift, node->left, &b));
    return lift_index(lift, &b, indices.values, (int)indices.count, z);
}

static Cell lift_strand_node(Lift *lift, const Node *node, Batch *z)
{
    LIST items;

    TRY(lift_list(lift, node, &items));
    return lift_strand(lift, items.values, items.count, z);
}

static Cell assign_local(Lift *lift, const Node *name, const Batch *value)
{
    Batch *local =
        name->kind == NODE_VARIABLE && name->symbol ? local_named(lift->scope, name->symbol) : NULL;

    if (!local)
        return declined();
    cell_replace(&local->array, cell_share(&value->array));
    local->kind = value->kind;
    return cell_none();
}

/* (a b)←value, where every value is a vector with an item for each name. */
static Cell assign_locals(Lift *lift, const Node *names, Batch *value)
{
    size_t position = names->item_count;

    TRY(batch_settle(lift, value));
    Shape cell = batch_cell_shape(value);
    if (value->kind == BATCH_BOXED || cell.rank != 1 || cell.axis[0] != names->item_count)
        return declined();
    for (const Node *name = names->items; name; name = name->next) {
        BATCH item = batch_absent();
        position--;
        TRY(lift_item(lift, value, position, &item));
        TRY(assign_local(lift, name, &item));
    }
    return cell_none();
}

static Cell lift_assignment(Lift *lift, const Node *node, Batch *z)
{
    if (node->function)
        return declined();
    TRY(lift_node(lift, node->right, z));
    if (node->left->kind == NODE_STRAND)
        return assign_locals(lift, node->left, z);
    return assign_local(lift, node->left, z);
}

Cell lift_node(Lift *lift, const Node *node, Batch *z)
{
    TRY(check_stack(lift->engine));
    switch (node->kind) {
    case NODE_CONSTANT:
        return batch_set(lift, z, BATCH_WHOLE, cell_share(&node->value));
    case NODE_VARIABLE:
        return lift_name(lift, node, z);
    case NODE_STRAND:
        return lift_strand_node(lift, node, z);
    case NODE_INDEX:
        return lift_index_node(lift, node, z);
    case NODE_MONADIC:
    case NODE_DYADIC:
        return is_floor_quotient(node) ? lift_floor_quotient(lift, node->right, z)
                                       : lift_call_node(lift, node, z);
    case NODE_ASSIGN:
        return lift_assignment(lift, node, z);
    default:
        return declined();
    }
}
