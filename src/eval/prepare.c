/* prepare.c: one walk over a new tree, which settles all that does not change between its runs. */
#include "eval/debug.h"
#include "eval/member.h"
#include "eval/node.h"
#include "eval/overwriting.h"
#include "syntax/parser.h"

static const Cell no_leaf = {TAG_NONE, 0};

static bool is_pure_itself(const Node *node)
{
    switch (node->kind) {
    case NODE_VARIABLE:
        return node->symbol != NULL;
    case NODE_PRIMITIVE:
        return !(node->token->primitive->flags & IS_RANDOM);
    case NODE_DERIVED:
        return node->token->op != OPERATOR_DEFINED;
    case NODE_ASSIGN:
    case NODE_WITHIN:
    case NODE_FUNCTION:
    case NODE_NAMING:
    case NODE_OPERATOR:
        return false;
    default:
        return true;
    }
}

/* Whether a part of a function is the same every time. */
static bool is_fixed(const Node *part)
{
    return !part || part->kind == NODE_CONSTANT || part->callable;
}

/* A function that never changes is made once. If memory is short it is made at each call. */
static void fix_function(Interpreter *apl, Node *node)
{
    bool was_speculating = apl->speculating;
    Callable *callable = NULL;

    if (node->callable || (node->symbol && !node->symbol->system))
        return;
    /* A defined operator's operands are tied to the call that passes them; see closure.h. */
    if (node->kind != NODE_FUNCTION && node->kind != NODE_TRAIN &&
        node->token->kind == TOKEN_LAMBDA)
        return;
    if (!is_fixed(node->left) || !is_fixed(node->middle) || !is_fixed(node->right) ||
        !is_fixed(node->axis))
        return;
    apl->speculating = true;
    evaluate_function(apl, node, &callable);
    apl->speculating = was_speculating;
    node->callable = callable;
}

static Run *choose_plain(Interpreter *apl, const Node *node)
{
    switch (node->kind) {
    case NODE_CONSTANT:
        return run_constant;
    case NODE_VARIABLE:
        return controlled_definition(apl, node->symbol) ? run_control : run_variable;
    case NODE_STRAND:
        return run_strand;
    case NODE_INDEX:
        return run_index;
    case NODE_MEMBER:
        return run_member;
    case NODE_WITHIN:
        return run_within;
    case NODE_ASSIGN:
        if (targets_member(node->left))
            return choose_member_assignment(apl, node);
        return node->function ? run_modified : choose_assignment(apl, node);
    case NODE_MONADIC:
    case NODE_DYADIC:
        return choose_call(node);
    case NODE_ELIDED:
        return NULL;
    default:
        return run_function;
    }
}

/* Whether a call is f ⎕FIO[X] B with an X that may choose the function that reads lines. An
 * operator takes its operand first, so in f¨⎕FIO[49] B there is no f left for ⎕FIO. */
static bool has_line_reader_on_right(const Node *node)
{
    if (node->kind != NODE_MONADIC || node->right->kind != NODE_MONADIC ||
        node->right->parenthesised)
        return false;
    if (node->function->kind == NODE_DERIVED && !node->function->parenthesised)
        return false;
    const Node *reader = node->right->function;
    if (reader->kind != NODE_AXIS || !reader->left->symbol ||
        strcmp(reader->left->symbol->name, "⎕FIO") != 0)
        return false;
    const Node *axis = reader->axis;
    return axis->kind == NODE_CONSTANT ? chooses_line_reader(&axis->value) : axis->pure;
}

static void prepare_node(Interpreter *apl, Node *node);

static void prepare_child(Interpreter *apl, Node *parent, Node *child)
{
    if (child) {
        prepare_node(apl, child);
        parent->pure &= child->pure;
    }
}

static void prepare_node(Interpreter *apl, Node *node)
{
    node->pure = is_pure_itself(node);
    prepare_child(apl, node, node->left);
    prepare_child(apl, node, node->right);
    prepare_child(apl, node, node->axis);
    prepare_child(apl, node, node->middle);
    prepare_child(apl, node, node->function);
    for (Node *item = node->kind == NODE_CONSTANT ? NULL : node->items; item; item = item->next)
        prepare_child(apl, node, item);

    bool is_named = node->kind == NODE_VARIABLE && node->symbol;
    node->leaf = is_named ? &node->symbol->binding.value : &no_leaf;
    if (node->kind == NODE_CONSTANT)
        node->leaf = &node->value;
    node->left_leaf = node->left ? node->left->leaf : &no_leaf;
    node->right_leaf = node->right ? node->right->leaf : &no_leaf;
    node->primitive = node->function ? node_primitive(node->function) : NULL;
    if (node_is_function(node))
        fix_function(apl, node);

    Run *quick = apl->plain ? NULL : choose_idiom(node);
    if (!apl->plain && !quick && node->primitive)
        quick = choose_scalar(node);
    if (has_line_reader_on_right(node))
        node->run = run_each_line;
    else
        node->run = quick ? quick : choose_plain(apl, node);
}

void prepare(Interpreter *apl, Node *root)
{
    prepare_node(apl, root);
    if (apl->plain)
        return;
    permit_overwriting(root);
    fuse(root);
}

void unprepare(Tree *tree)
{
    for (Node *node = tree->newest; node; node = node->older)
        callable_release(node->callable);
    tree_release(tree);
}
