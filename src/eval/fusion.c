/* fusion.c: hands a subtree of scalar functions, and a reduction or compress that closes it, to the
 * block loop as a chain. Whatever else is under the subtree is pure, and gives the chain's leaves.
 *
 * The root of the subtree is its top. Every node of the chain is a member, and points at the top
 * through `fused`. In +/(A×B)-⌽C the top is +/, - and × are members too, and A, B and ⌽C are
 * leaves.
 *
 * It is all speculative: after any error the node runs again the plain way, which raises it. A
 * chain that meets only small arrays turns itself off, until one of its members gives a large one.
 */
#include "eval/node.h"
#include "fold/closed_chain.h"

/* The steps of one run of a chain, and the values of its leaves. */
typedef struct {
    ChainStep steps[CHAIN_STEPS];
    Cell leaves[CHAIN_STEPS];
    int count, leaf_count;
    bool large; /* Some leaf is worth chaining. */
} Recording;

static void recording_release(Recording *recording)
{
    for (int i = 0; i < recording->leaf_count; i++)
        cell_drop(recording->leaves[i]);
}

static bool is_large(const Cell *array)
{
    if (cell_failed(array))
        return false;
    View items = cell_view(array);
    return is_worth_chaining(&items);
}

/* Adds the steps of a subtree, and evaluates its leaves. Returns none or an error. */
static Cell record(Interpreter *apl, const Node *top, const Node *node, Recording *recording)
{
    if (node->fused != top) {
        Cell *leaf = &recording->leaves[recording->leaf_count++];
        *leaf = speculate(apl, node);
        recording->large |= is_large(leaf);
        recording->steps[recording->count++] = (ChainStep){.leaf = leaf};
        return cell_failed(leaf) ? *leaf : cell_none();
    }
    TRY(record(apl, top, node->right, recording));
    if (node->left)
        TRY(record(apl, top, node->left, recording));
    recording->steps[recording->count++] =
        (ChainStep){node->primitive->scalar, node->left != NULL, NULL};
    return cell_none();
}

/* The leaves have been evaluated, but the chain has declined or is too small. So this applies one
 * function at a time, to the subtree whose last step is number *count, and takes that off the
 * count. It uses the leaves up. */
static Cell replay(Engine *engine, const ChainStep *steps, int *count)
{
    const ChainStep *step = &steps[--*count];

    if (!step->function)
        return cell_move((Cell *)step->leaf);
    OWNED Cell a = step->dyadic ? replay(engine, steps, count) : cell_none();
    TRY(a);
    Cell b = replay(engine, steps, count);
    TRY(b);
    return step->dyadic ? eval_VV(engine, step->function, cell_move(&a), b)
                        : eval_V(engine, step->function, b);
}

static Cell value_of(Engine *engine, const Chain *chain, bool large)
{
    bool may_fuse = large && chain->count > 1;
    Cell z = may_fuse ? chain_evaluate(engine, chain) : cell_none();

    if (may_fuse && cell_is_none(&z))
        z = chain_on_ragged(engine, chain);
    return cell_is_none(&z) ? replay(engine, chain->steps, &(int){chain->count}) : z;
}

/* The scalar function that a node reduces with, with no axis, or NULL. */
static const ScalarFunction *reducer_of(const Node *node)
{
    const Node *derived = node->kind == NODE_MONADIC ? node->function : NULL;

    if (!derived || derived->kind != NODE_DERIVED || !derived->callable || derived->axis ||
        !derived->left->callable ||
        (derived->token->op != OPERATOR_REDUCE && derived->token->op != OPERATOR_REDUCE_FIRST))
        return NULL;
    return dyadic_scalar_of(&derived->left->callable->function);
}

/* For a top that is f/ or a compress. */
static Cell run_closed(Interpreter *apl, const Node *node, Recording *recording)
{
    Engine *engine = &apl->engine;

    TRY(record(apl, node, node->right, recording));
    Chain items = {recording->steps, recording->count};
    if (node->left)
        TRY(record(apl, node, node->left, recording));
    Chain mask = {items.steps + items.count, recording->count - items.count};

    if (recording->large) {
        Cell z = node->left
                     ? chain_compress(engine, &mask, &items)
                     : chain_reduce(engine, reducer_of(node),
                                    node->function->token->op == OPERATOR_REDUCE_FIRST, &items);
        if (!cell_is_none(&z))
            return z;
    }
    OWNED Cell b = value_of(engine, &items, recording->large);
    TRY(b);
    if (!node->left)
        return call_monadic(engine, &node->function->callable->function, cell_move(&b));
    Cell a = value_of(engine, &mask, recording->large);
    TRY(a);
    return primitive_dyadic(engine, node->primitive, NULL, a, cell_move(&b));
}

/* Apart from run_fused, so that its large frame is gone if the plain way has to run. */
static NOINLINE Cell attempt(Interpreter *apl, const Node *node)
{
    __attribute__((cleanup(recording_release))) Recording recording;
    Cell z;

    recording.count = recording.leaf_count = 0;
    recording.large = false;
    if (!scalar_function_of(node)) {
        z = run_closed(apl, node, &recording);
    } else {
        z = record(apl, node, node, &recording);
        if (!cell_failed(&z))
            z = value_of(&apl->engine, &(Chain){recording.steps, recording.count}, recording.large);
    }
    if (!recording.large)
        node->fused->run = node->unfused;
    return z;
}

static Cell run_fused(Interpreter *apl, const Node *node)
{
    Cell stack = check_stack(&apl->engine);
    Cell z = cell_failed(&stack) ? stack : attempt(apl, node);

    return cell_failed(&z) && !apl->speculating ? node->unfused(apl, node) : z;
}

void resume_fusing(const Node *member, const Cell *result)
{
    if (is_large(result))
        member->fused->run = run_fused;
}

/* Adds a subtree to the top's chain as far as it is scalar and there is room. What lies below may
 * have chains of its own. */
static void enlist_members(Node *top, Node *node, int *room)
{
    if (!node || !scalar_function_of(node) || *room < 2) {
        fuse(node);
        return;
    }
    *room -= 2;
    node->fused = top;
    enlist_members(top, node->right, room);
    enlist_members(top, node->left, room);
}

static bool is_scalar(const Node *node)
{
    return node && scalar_function_of(node);
}

/* Whether there are two passes to save. ⌊A÷B alone is one already. */
static bool starts_chain(const Node *node)
{
    bool has_scalar_argument = is_scalar(node->left) || is_scalar(node->right);

    if (is_floor_quotient(node))
        return is_scalar(node->right->left) || is_scalar(node->right->right);
    return has_scalar_argument && (is_scalar(node) || reducer_of(node) ||
                                   (is_call_of(node, PRIMITIVE_REPLICATE) && !is_where(node)));
}

void fuse(Node *node)
{
    int room =
        CHAIN_STEPS - 4; /* The top takes some steps. Each member takes one, and adds a leaf. */

    if (!node || node->kind == NODE_CONSTANT)
        return;
    if (is_reduced_table(node)) {
        node->run = run_reduced_table;
    } else if (node->pure && starts_chain(node)) {
        node->fused = node;
        node->unfused = node->run;
        node->run = run_fused;
        enlist_members(node, node->right, &room);
        enlist_members(node, node->left, &room);
        return;
    }
    fuse(node->left);
    fuse(node->right);
    for (Node *item = node->items; item; item = item->next)
        fuse(item);
}
