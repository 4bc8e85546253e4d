/* branch.c: reads the target of →, and runs →(condition)/label and its relatives without arrays. */
#include "eval/branch.h"

#include "eval/call.h"
#include "eval/node.h"
#include "structure/structure.h"
#include "value/argument.h"

static Cell branch_to(Interpreter *apl, int64_t line)
{
    if (apl->call_depth == 0 && !apl->trap_depth)
        return fail(&apl->engine, SYNTAX_ERROR, "no function is suspended");
    apl->branch_target = line;
    return unwind(apl, UNWIND_BRANCH);
}

Cell branch(Interpreter *apl, Cell target)
{
    OWNED Cell b = target;
    View lines = cell_view(&b);
    const Frame *frame = apl->frame;
    int64_t line;

    if (lines.rank > 1)
        return fail(&apl->engine, RANK_ERROR, "the target of → has rank %d", lines.rank);
    if (lines.count == 0)
        return frame->kind == FRAME_IMMEDIATE && frame->caller && frame->caller->suspended
                   ? unwind(apl, UNWIND_RETRY)
                   : cell_none();
    OWNED Cell first_line = view_item(&apl->engine, &lines, 0);
    TRY(first_line);
    if (!cell_to_integer(&first_line, &line))
        return fail(&apl->engine, DOMAIN_ERROR, "the target of → is not a line number");
    return branch_to(apl, line);
}

Cell escape(Interpreter *apl)
{
    const Frame *owner = owning_frame(apl);
    return unwind(apl, owner && owner->kind == FRAME_IMMEDIATE ? UNWIND_ESCAPE : UNWIND_ABANDON);
}

/* In the middle of a statement, a branch that is not taken leaves an empty vector. */
static Cell not_taken(Interpreter *apl)
{
    apl->committed = true;
    return vector_new(&apl->engine, RPT_BOOL, 0);
}

static Cell monadic_branch(Interpreter *apl, const Cell *axis, Cell b)
{
    (void)axis;
    TRY(branch(apl, b));
    return not_taken(apl);
}

/* A→B goes A lines on from this one if B is 1. */
static Cell relative_branch(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int64_t distance;
    int64_t condition = 0;

    (void)axis;
    TRY(read_integer(&apl->engine, &a, &distance));
    if (cell_view(&b).count)
        TRY(read_integer(&apl->engine, &b, &condition));
    if (!condition)
        return not_taken(apl);
    const Frame *owner = owning_frame(apl);
    if (owner->kind == FRAME_FUNCTION)
        return branch_to(apl, (int64_t)((uint64_t)distance + frame_line(owner)));
    if (distance != 0)
        return fail(&apl->engine, DOMAIN_ERROR, "a line of input can only repeat itself");
    return must_interrupt(apl) ? fail_interrupted(apl) : unwind(apl, UNWIND_REPEAT);
}

const SystemName branch_name = {"→", .monadic = monadic_branch, .dyadic = relative_branch};

enum { NO_BIT = -1 };

/* A condition that is 0 or 1, or a vector of just that, as I>⍴V gives; else NO_BIT. */
static int bit_of(const Cell *condition)
{
    if (cell_failed(condition))
        return NO_BIT;
    View bits = cell_view(condition);
    bool is_bit = bits.type == RPT_BOOL && bits.rank <= 1 && bits.count == 1;
    return is_bit ? (int)view_integer(&bits, 0) : NO_BIT;
}

static NOINLINE Cell finish_conditional(Interpreter *apl, const Node *node, int64_t when,
                                        Cell condition, Cell label)
{
    int bit = bit_of(&condition);

    if (bit == NO_BIT)
        return finish_with_both(apl, node, condition, label);
    cell_drop(condition);
    return bit == when ? label : cell_none();
}

static ALWAYS_INLINE Cell run_conditional(Interpreter *apl, const Node *node, int64_t when)
{
    Cell label = cell_load(node->right_leaf);

    if (UNLIKELY(!cell_is_integer(&label)))
        return finish_with_right(apl, node, evaluate(apl, node->right));
    Cell condition = node->left->run(apl, node->left);
    if (LIKELY(cell_is_integer(&condition))) {
        if (cell_integer_of(&condition) == !when)
            return cell_none();
        if (cell_integer_of(&condition) == when)
            return label;
    }
    return finish_conditional(apl, node, when, condition, label);
}

/* condition/label, and the same with ⍴ or ↑. */
Cell run_branch_if(Interpreter *apl, const Node *node)
{
    return run_conditional(apl, node, 1);
}

/* condition↓label */
static Cell run_branch_unless(Interpreter *apl, const Node *node)
{
    return run_conditional(apl, node, 0);
}

/* label×⍳condition */
static Cell run_branch_times(Interpreter *apl, const Node *node)
{
    Cell condition = evaluate(apl, node->right->right);
    TRY(condition);

    if (cell_is_integer(&condition) && cell_is_integer(node->left_leaf) &&
        (uint64_t)cell_integer_of(&condition) <= 1)
        return cell_integer_of(&condition)
                   ? cell_integer(cell_integer_of(node->left_leaf) * apl->engine.io)
                   : cell_none();
    return finish_with_right(apl, node,
                             raised(apl, node->right, interval(&apl->engine, condition)));
}

static bool is_list(const Node *node)
{
    return is_call_of(node, PRIMITIVE_CATENATE);
}

/* (c1,c2,…)/label1,label2,… with pure conditions, which can be run again if one is unusual. */
static Cell run_branch_among(Interpreter *apl, const Node *node)
{
    const Node *conditions = node->left;
    const Node *labels = node->right;
    Cell chosen = cell_none();

    for (;; conditions = conditions->right, labels = labels->right) {
        bool is_last = !is_list(labels);
        const Cell *label = is_last ? labels->leaf : labels->left_leaf;
        OWNED Cell condition = speculate(apl, is_last ? conditions : conditions->left);
        int bit = bit_of(&condition);
        if (bit == NO_BIT || !cell_is_integer(label))
            return choose_call(node)(apl, node);
        if (bit && cell_is_none(&chosen))
            chosen = cell_load(label);
        if (is_last)
            return chosen;
    }
}

/* Whether there is a list of conditions, and a list of as many labels. */
static bool is_multiway(const Node *root)
{
    if (!is_call_of(root, PRIMITIVE_REPLICATE) || !root->pure || !is_list(root->right))
        return false;

    const Node *conditions = root->left;
    const Node *labels = root->right;
    while (is_list(conditions) && is_list(labels)) {
        conditions = conditions->right;
        labels = labels->right;
    }
    return !is_list(conditions) && !is_list(labels);
}

void prepare_branch(Node *root)
{
    Run *run = NULL;

    if (is_scalar_call(root, NODE_DYADIC, SCALAR_MULTIPLY) &&
        is_call_of(root->right, PRIMITIVE_INTERVAL))
        run = run_branch_times;
    else if (is_multiway(root))
        run = run_branch_among;
    else if (is_call_of(root, PRIMITIVE_DROP))
        run = run_branch_unless;
    else if (is_call_of(root, PRIMITIVE_REPLICATE) || is_call_of(root, PRIMITIVE_RESHAPE) ||
             is_call_of(root, PRIMITIVE_TAKE))
        run = choose_scalar_branch(root->left) ? choose_scalar_branch(root->left) : run_branch_if;
    if (run && root->fused)
        root->unfused = run;
    else if (run)
        root->run = run;
}
