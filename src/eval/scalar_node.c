/* scalar_node.c: the common scalar functions on one real number, done in registers. Whatever these
 * decline goes to eval_V or eval_VV, whose answers they share. */
#include "eval/node.h"
#include "kernel/tolerance.h"
#include "scalar/chain.h"
#include "scalar/integers.h"
#include "scalar/whole.h"

/* Each function that stores in *z gives false if the answer needs the full definition. */

/* A large result may be an overflow, or an integer that a float cannot hold. */
static ALWAYS_INLINE bool keep_if_small(double real, Cell *z)
{
    *z = cell_float(real + 0.0); /* There is no negative zero. */
    return is_below_safe_integer(real);
}

/* For two real numbers, at least one a float. */
static ALWAYS_INLINE bool on_reals(ScalarId id, double a, double b, double ct, Cell *z)
{
    switch (id) {
    case SCALAR_ADD:
        return keep_if_small(a + b, z);
    case SCALAR_SUBTRACT:
        return keep_if_small(a - b, z);
    case SCALAR_MULTIPLY:
        return keep_if_small(a * b, z);
    case SCALAR_DIVIDE:
        return is_below_safe_integer(a) && keep_if_small(a / b, z);
    case SCALAR_MAXIMUM:
    case SCALAR_MINIMUM:
    case SCALAR_RESIDUE:
    case SCALAR_AND:
    case SCALAR_OR:
        return false;
    default: {
        bool equal = within_tolerance(a, b, ct);
        *z = cell_integer(holds(id, !equal && a < b, equal, !equal && a > b));
        return true;
    }
    }
}

static NOINLINE Cell attend_to_result(Interpreter *apl, const Node *node, Cell z)
{
    if (node->fused)
        resume_fusing(node, &z);
    return raised(apl, node, z);
}

/* What a scalar function gave for arrays. An error is raised, and a large array may start a chain.
 */
static ALWAYS_INLINE Cell scalar_result(Interpreter *apl, const Node *node, Cell z)
{
    if (cell_failed(&z) || array_reaches(&z, FEWEST_CHAINED))
        return attend_to_result(apl, node, z);
    return z;
}

static NOINLINE Cell finish_generally(Interpreter *apl, const Node *node, Cell a, Cell b)
{
    if (cell_failed(&a)) {
        cell_drop(b);
        return a;
    }
    return scalar_result(apl, node, eval_VV(&apl->engine, node->primitive->scalar, a, b));
}

/* The same as evaluate(), but quicker for a real number. */
static ALWAYS_INLINE Cell argument(Interpreter *apl, const Node *node, const Cell *leaf)
{
    if (cell_is_real(leaf))
        return cell_load(leaf);
    return cell_is_none(leaf) ? node->run(apl, node) : cell_share(leaf);
}

static ALWAYS_INLINE Cell run_dyadic(Interpreter *apl, const Node *node, ScalarId id)
{
    int64_t integer;
    Cell z;
    Cell b = argument(apl, node->right, node->right_leaf);
    TRY(b);
    Cell a = argument(apl, node->left, node->left_leaf);

    if (LIKELY(cell_is_integer(&a) && cell_is_integer(&b))) {
        if (LIKELY(on_integers(id, cell_integer_of(&a), cell_integer_of(&b), &integer)))
            return cell_integer(integer);
    } else if (cell_is_real(&a) && cell_is_real(&b)) {
        if (on_reals(id, cell_real_of(&a), cell_real_of(&b), apl->engine.ct, &z))
            return z;
    } else if ((id == SCALAR_EQUAL || id == SCALAR_UNEQUAL) && cell_is_character(&a) &&
               cell_is_character(&b)) {
        return cell_integer(cell_identical(&a, &b) == (id == SCALAR_EQUAL));
    }
    return finish_generally(apl, node, a, b);
}

/* With a name or a constant on both sides, integers need no stack frame. */
static ALWAYS_INLINE bool on_leaves(const Node *node, ScalarId id, int64_t *z)
{
    const Cell *a = node->left_leaf;
    const Cell *b = node->right_leaf;

    return LIKELY(cell_is_integer(a) && cell_is_integer(b) &&
                  on_integers(id, cell_integer_of(a), cell_integer_of(b), z));
}

static ALWAYS_INLINE Cell run_leaves(Interpreter *apl, const Node *node, ScalarId id,
                                     Run *otherwise)
{
    int64_t z;
    return on_leaves(node, id, &z) ? cell_integer(z) : otherwise(apl, node);
}

/* name←a f b, over an integer. */
static ALWAYS_INLINE Cell assign_leaves(Interpreter *apl, const Node *node, ScalarId id)
{
    Binding *binding = (Binding *)node->left_leaf;
    int64_t z;

    if (UNLIKELY(!cell_is_integer(&binding->value) || binding->read_only ||
                 !on_leaves(node->right, id, &z)))
        return run_assign(apl, node);
    cell_store(&binding->value, cell_integer(z));
    return node->discarded ? cell_none() : cell_integer(z);
}

/* →(a f b)/label */
static ALWAYS_INLINE Cell branch_on_leaves(Interpreter *apl, const Node *node, ScalarId id)
{
    int64_t z;

    if (UNLIKELY(!cell_is_integer(node->right_leaf) || !on_leaves(node->left, id, &z) ||
                 (uint64_t)z > 1))
        return run_branch_if(apl, node);
    return z ? cell_load(node->right_leaf) : cell_none();
}

/* clang-format off */
#define QUICK_FUNCTIONS(X) \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(MAXIMUM) X(MINIMUM) X(RESIDUE) X(LESS) \
    X(LESS_EQUAL) X(EQUAL) X(GREATER_EQUAL) X(GREATER) X(UNEQUAL) X(AND) X(OR)
/* clang-format on */

#define DEFINE_RUN(name, body)                                    \
    static NOINLINE Cell name(Interpreter *apl, const Node *node) \
    {                                                             \
        return body;                                              \
    }
#define DEFINE_RUNS(id)                                                       \
    DEFINE_RUN(run_##id, run_dyadic(apl, node, SCALAR_##id))                  \
    DEFINE_RUN(run_leaves_##id, run_leaves(apl, node, SCALAR_##id, run_##id)) \
    DEFINE_RUN(run_assign_##id, assign_leaves(apl, node, SCALAR_##id))        \
    DEFINE_RUN(run_branch_##id, branch_on_leaves(apl, node, SCALAR_##id))
QUICK_FUNCTIONS(DEFINE_RUNS)

#define RUNS_ROW(id) [SCALAR_##id] = {run_##id, run_leaves_##id, run_assign_##id, run_branch_##id},
static const struct {
    Run *any, *leaves, *assign, *branch;
} runs[SCALAR_COUNT] = {QUICK_FUNCTIONS(RUNS_ROW)};

static Cell run_other_dyadic(Interpreter *apl, const Node *node)
{
    Cell b = evaluate(apl, node->right);
    TRY(b);
    return finish_generally(apl, node, evaluate(apl, node->left), b);
}

static NOINLINE Cell finish_monadic(Interpreter *apl, const Node *node, Cell b)
{
    const ScalarFunction *function = node->primitive->scalar;

    if (cell_is_real(&b))
        return raised(apl, node, function->monadic(&apl->engine, &b));
    TRY(b);
    return scalar_result(apl, node, eval_V(&apl->engine, function, b));
}

static Cell run_monadic(Interpreter *apl, const Node *node)
{
    return finish_monadic(apl, node, evaluate(apl, node->right));
}

static Cell run_not(Interpreter *apl, const Node *node)
{
    Cell b = evaluate(apl, node->right);

    if (cell_is_integer(&b) && (uint64_t)cell_integer_of(&b) <= 1)
        return cell_integer(!cell_integer_of(&b));
    return finish_monadic(apl, node, b);
}

static bool joins_leaves(const Node *call)
{
    return call->kind == NODE_DYADIC && scalar_function_of(call) &&
           call->left->kind <= NODE_VARIABLE && call->right->kind <= NODE_VARIABLE;
}

Run *choose_scalar(const Node *call)
{
    const ScalarFunction *function = scalar_function_of(call);

    if (!function)
        return NULL;
    if (!call->left)
        return function->id == SCALAR_NOT ? run_not : run_monadic;
    Run *run = joins_leaves(call) ? runs[function->id].leaves : runs[function->id].any;
    return run ? run : run_other_dyadic;
}

Run *choose_scalar_assignment(const Node *value)
{
    return joins_leaves(value) ? runs[value->primitive->scalar->id].assign : NULL;
}

Run *choose_scalar_branch(const Node *condition)
{
    return joins_leaves(condition) ? runs[condition->primitive->scalar->id].branch : NULL;
}
