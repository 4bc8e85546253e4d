/* statement.c: finds or makes the tree that fits the roles that names have now, and deals with the
 * value that a statement gives.
 *
 * A statement may define a name that it goes on to use. So if it does not parse, or reads a name
 * that is unused, it is run step by step as it is parsed, and that tree is not kept. */
#include "eval/branch.h"
#include "eval/call.h"
#include "eval/debug.h"
#include "eval/node.h"
#include "syntax/parser.h"
#include "value/argument.h"

static Role role_of(const Token *token)
{
    return token->kind == TOKEN_LAMBDA ? ((const Definition *)token->lambda)->role
                                       : token->symbol->binding.role;
}

static Cell run_step(Engine *engine, Node *node)
{
    Interpreter *apl = interpreter_of(engine);
    Callable *named = NULL;

    prepare(apl, node);
    if (!node_is_function(node))
        return node->run(apl, node);
    TRY(evaluate_function(apl, node, &named));
    node->callable = named; /* So that it is not named again when it is called. */
    return cell_none();
}

static Cell parse_statement(Interpreter *apl, const Statement *statement, bool stepwise, Tree *tree,
                            const Token **culprit)
{
    Grammar grammar = {role_of, stepwise ? run_step : NULL, {statement->code->dialect}};
    size_t arrow = statement->kind == STATEMENT_BRANCH;

    return parse(&apl->engine, &grammar, statement->tokens + arrow, statement->token_count - arrow,
                 tree, culprit);
}

static Shyness shyness_of(const Node *root)
{
    if (root->parenthesised || node_is_function(root))
        return SHY_NEVER;
    if (root->kind == NODE_ASSIGN || is_call_of(root, PRIMITIVE_HIDE))
        return SHY_ALWAYS;
    return root->function && root->function->symbol && root->function->symbol->system
               ? SHY_IF_COMMITTED
               : SHY_NEVER;
}

static void prepare_root(Interpreter *apl, const Statement *statement, Node *root)
{
    root->optional = statement->kind == STATEMENT_EXPRESSION;
    root->discarded =
        root->optional && !root->parenthesised && !statement->yields && !statement->traces;
    prepare(apl, root);
    if (statement->kind == STATEMENT_BRANCH && !apl->plain)
        prepare_branch(root);
}

static Cell run_stepwise(Interpreter *apl, Statement *statement)
{
    __attribute__((cleanup(unprepare))) Tree tree = {0};
    const Token *culprit;
    uint64_t epoch = apl->epoch;
    Cell value = parse_statement(apl, statement, true, &tree, &culprit);

    if (cell_failed(&value))
        return cell_error_of(&value) == UNWINDING ? value : raise_in_statement(apl, culprit, value);
    statement->settled = epoch == apl->epoch;
    prepare_root(apl, statement, tree.root);
    statement->shyness = shyness_of(tree.root);
    return tree.root->run(apl, tree.root);
}

static bool still_holds(const Tree *tree)
{
    for (size_t i = 0; i < tree->assumption_count; i++)
        if (tree->assumptions[i].symbol->binding.role != tree->assumptions[i].role)
            return false;
    return true;
}

/* Whether a function that the tree calls could define an unused name that it reads. */
static bool may_define_a_name(const Tree *tree)
{
    bool unused = false;
    bool calls = false;

    for (size_t i = 0; i < tree->assumption_count; i++) {
        unused |= symbol_class(tree->assumptions[i].symbol) == NAME_UNUSED;
        calls |= tree->assumptions[i].symbol->binding.callable != NULL;
    }
    return unused && calls;
}

/* Whether the tree gives a function a name that it also uses, as f 1+(f←-)2 does. */
static bool names_what_it_uses(const Tree *tree)
{
    for (const Node *node = tree->newest; node; node = node->older) {
        if (node->kind != NODE_NAMING || node == tree->root)
            continue;
        for (size_t i = 0; i < tree->assumption_count; i++)
            if (tree->assumptions[i].symbol == node->left->symbol)
                return true;
    }
    return false;
}

/* NULL if the statement must be run stepwise. */
static Tree *current_tree(Interpreter *apl, Statement *statement)
{
    const Token *culprit;

    for (Tree *tree = statement->trees; tree; tree = tree->alternative)
        if (still_holds(tree))
            return tree;
    Tree *tree = memory_zeroed(&apl->engine, 1, sizeof *tree);
    if (!tree)
        return NULL;
    Cell parsed = parse_statement(apl, statement, false, tree, &culprit);
    if (cell_failed(&parsed) || names_what_it_uses(tree) ||
        (!statement->settled && may_define_a_name(tree))) {
        unprepare(tree);
        memory_free(tree);
        return NULL;
    }
    prepare_root(apl, statement, tree->root);
    tree->alternative = statement->trees;
    return statement->trees = tree;
}

void statement_release(Statement *statement)
{
    while (statement->trees) {
        Tree *tree = statement->trees;
        statement->trees = tree->alternative;
        unprepare(tree);
        memory_free(tree);
    }
}

static Cell run_by_kind(Interpreter *apl, Statement *statement)
{
    if (statement->kind == STATEMENT_ESCAPE)
        return escape(apl);
    const Tree *tree = statement->traces ? NULL : current_tree(apl, statement);
    if (!tree)
        return run_stepwise(apl, statement);
    statement->root = tree->root;
    statement->shyness = shyness_of(tree->root);
    statement->epoch = statement->stops || apl->watcher ? 0 : apl->epoch;
    return tree->root->run(apl, tree->root);
}

Cell statement_run_slowly(Interpreter *apl, Statement *statement)
{
    if (apl->watcher)
        apl->watcher(apl);
    if (statement->stops)
        TRY(stop_before(apl, statement));
    Cell value = run_by_kind(apl, statement);
    return statement->traces ? trace(apl, statement, value) : value;
}

static Cell test(Interpreter *apl, Statement **statement, Cell value)
{
    OWNED Cell condition = value;
    int64_t truth;

    TRY(read_integer(&apl->engine, &condition, &truth));
    if (truth != 0 && truth != 1)
        return fail(&apl->engine, DOMAIN_ERROR, "a condition must be 0 or 1");
    *statement = truth ? (*statement)->next : (*statement)->otherwise;
    return cell_none();
}

static Cell use_value(Interpreter *apl, Statement **statement, Cell given)
{
    OWNED Cell value = given;
    const Statement *current = *statement;

    if (current->kind != STATEMENT_EXPRESSION && must_interrupt(apl))
        return fail_interrupted(apl);
    if (current->kind == STATEMENT_TEST)
        return test(apl, statement, cell_move(&value));
    *statement = current->next;
    if (current->kind == STATEMENT_BRANCH)
        return branch(apl, cell_move(&value));
    return statement_is_shy(apl, current) ? cell_none() : apl->hooks.show(apl, &value);
}

Cell statement_conclude(Interpreter *apl, Statement **statement, Cell value)
{
    TRY(value);
    if (cell_is_none(&value)) {
        *statement = (*statement)->next;
        return value;
    }
    return raised_in_statement(apl, use_value(apl, statement, value));
}
