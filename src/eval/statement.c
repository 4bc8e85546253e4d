/* statement.c: finds or makes the tree that fits the roles that names have now, and deals with the
 * value that a statement gives.
 *
 * A statement may define a name that it goes on to use. So if it does not parse, or reads a name
 * that is unused, it is run step by step as it is parsed, and that tree is not kept. */
#include "eval/branch.h"
#include "eval/call.h"
#include "eval/control.h"
#include "eval/debug.h"
#include "eval/node.h"
#include "eval/space.h"
#include "syntax/parser.h"

static Role role_of(const Token *token)
{
    if (token->kind == TOKEN_LAMBDA)
        return ((const Definition *)token->lambda)->role;
    return symbol_visible(token->symbol)->binding.role;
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

static Cell parse_statement(Interpreter *apl, Statement *statement, bool stepwise, Tree *tree,
                            const Token **culprit)
{
    Grammar grammar = {role_of, stepwise ? run_step : NULL, code_notation(statement->code),
                       apl->engine.ml};
    size_t arrow = statement->kind == STATEMENT_BRANCH;

    if (!statement->is_joined)
        TRY(join_qualified_names(apl, statement));
    statement->is_joined = true;
    return parse(&apl->engine, &grammar, statement->tokens + arrow, statement->token_count - arrow,
                 tree, culprit);
}

/* Whether a dfn goes on after a statement. It does after ⎕SIGNAL ⍬ too, though that has a value. */
static bool lets_dfn_go_on(const Node *root)
{
    if (root->kind == NODE_ASSIGN || root->kind == NODE_NAMING)
        return !root->parenthesised;
    return root->function && root->function->kind == NODE_FUNCTION &&
           token_is_named(root->function->token, "⎕SIGNAL");
}

static bool ends_dfn(const Statement *statement, const Node *root)
{
    return statement->code->kind == CODE_DFN && statement->kind == STATEMENT_EXPRESSION &&
           (statement->yields || !lets_dfn_go_on(root));
}

/* An error guard needs the frame to catch in, and a trace needs it to show the value. */
static bool is_tail_call(const Statement *statement, const Node *root)
{
    bool is_call = root->kind == NODE_MONADIC || root->kind == NODE_DYADIC;

    return is_call && ends_dfn(statement, root) && !statement->trap && !statement->traces &&
           !root->parenthesised && root->function->kind == NODE_FUNCTION &&
           root->function->symbol && !root->function->symbol->system;
}

static void prepare_root(Interpreter *apl, const Statement *statement, Node *root)
{
    root->optional = statement->kind == STATEMENT_EXPRESSION;
    root->discarded =
        root->optional && !root->parenthesised && !statement->yields && !statement->traces;
    prepare(apl, root);
    if (statement->kind == STATEMENT_BRANCH && !apl->plain)
        prepare_branch(root);
    if (is_tail_call(statement, root))
        root->run = run_tail_call;
}

static Cell run_stepwise(Interpreter *apl, Statement *statement)
{
    __attribute__((cleanup(unprepare))) Tree tree = {0};
    const Token *culprit = NULL;
    uint64_t epoch = apl->epoch;
    Cell parsed = parse_statement(apl, statement, true, &tree, &culprit);

    if (cell_failed(&parsed))
        return raise_in_statement(apl, culprit, parsed);
    statement->settled = epoch == apl->epoch;
    prepare_root(apl, statement, tree.root);
    Cell value = tree.root->run(apl, tree.root);

    /* The tree is about to go, so all that depends on it is decided now. */
    Shyness shyness = shyness_of(tree.root);
    if (shyness == SHY_IF_COMMITTED)
        shyness = apl->committed && call_may_be_shy(tree.root) ? SHY_ALWAYS : SHY_NEVER;
    statement->shyness = shyness;
    statement->returns = ends_dfn(statement, tree.root);
    statement->epoch = statement->fickle_epoch = 0;
    return value;
}

static ALWAYS_INLINE bool still_holds(const Tree *tree)
{
    for (size_t i = 0; i < tree->assumption_count; i++) {
        const Assumption *assumed = &tree->assumptions[i];
        if (symbol_visible(assumed->symbol)->binding.role != assumed->role)
            return false;
    }
    return true;
}

/* Whether the role of a name can change without the epoch advancing. That is so too of a dfn's
 * local that has the name of a function outside, since assigning to it hides that function. */
static bool is_fickle(const Symbol *symbol)
{
    for (const Symbol *outer = symbol->outer; outer; outer = outer->outer)
        if (outer->is_fickle || outer->binding.role != ROLE_VALUE)
            return true;
    return symbol->is_fickle;
}

static bool has_fickle_name(const Tree *tree)
{
    for (size_t i = 0; i < tree->assumption_count; i++)
        if (is_fickle(tree->assumptions[i].symbol))
            return true;
    return false;
}

/* Whether a function that the tree calls could define an unused name that it reads. It cannot reach
 * a dfn's ⍺ or ⍵. */
static bool may_define_a_name(const Tree *tree)
{
    bool has_unused = false;
    bool calls = false;

    for (size_t i = 0; i < tree->assumption_count; i++) {
        const Symbol *symbol = symbol_visible(tree->assumptions[i].symbol);
        has_unused |= symbol_class(symbol) == NAME_UNUSED && !symbol->is_private;
        calls |= symbol->binding.callable != NULL;
    }
    return has_unused && calls;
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

Tree *statement_tree(Interpreter *apl, Statement *statement)
{
    const Token *culprit = NULL;

    for (Tree *tree = statement->trees; tree; tree = tree->alternative)
        if (still_holds(tree) && tree->migration_level == apl->engine.ml)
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
    if (!statement->trees) /* Lifting asks this of a statement that has never run. */
        statement->returns = ends_dfn(statement, tree->root);
    tree->migration_level = apl->engine.ml;
    tree->alternative = statement->trees;
    statement->trees = tree;
    return tree;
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

/* Runs a root, and notes for how long it may be run again with no more ado. */
static Cell run_and_keep(Interpreter *apl, Statement *statement, const Node *root, bool is_checked)
{
    uint64_t epoch = statement->stops || apl->watcher ? 0 : apl->epoch;

    statement->root = root;
    statement->epoch = is_checked ? 0 : epoch;
    statement->fickle_epoch = is_checked ? epoch : 0;
    return root->run(apl, root);
}

static Cell run_by_kind(Interpreter *apl, Statement *statement)
{
    if (statement->kind == STATEMENT_ESCAPE)
        return escape(apl);
    if (statement->action)
        return run_and_keep(apl, statement, statement->action, false);

    Tree *tree = statement->traces ? NULL : statement_tree(apl, statement);
    if (!tree)
        return run_stepwise(apl, statement);
    statement->tree = tree;
    statement->shyness = shyness_of(tree->root);
    statement->returns = ends_dfn(statement, tree->root);
    return run_and_keep(apl, statement, tree->root, has_fickle_name(tree));
}

static NOINLINE Cell run_afresh(Interpreter *apl, Statement *statement)
{
    if (apl->watcher)
        apl->watcher(apl);
    if (statement->stops)
        TRY(stop_before(apl, statement));
    Cell value = run_by_kind(apl, statement);
    return statement->traces && !statement->action ? trace(apl, statement, value) : value;
}

Cell statement_run_slowly(Interpreter *apl, Statement *statement)
{
    if (statement->fickle_epoch == apl->epoch && still_holds(statement->tree))
        return statement->root->run(apl, statement->root);
    return run_afresh(apl, statement);
}

static Cell use_value(Interpreter *apl, Statement **statement, Cell given)
{
    OWNED Cell value = given;
    const Statement *current = *statement;

    if (current->kind == STATEMENT_EXPRESSION) {
        *statement = current->next;
        return statement_is_shy(apl, current) ? cell_none() : apl->hooks.show(apl, &value);
    }
    if (must_interrupt(apl))
        return fail_interrupted(apl);
    if (current->kind != STATEMENT_BRANCH)
        return conclude_control(apl, statement, cell_move(&value));
    *statement = current->next;
    return branch(apl, cell_move(&value));
}

Cell statement_conclude(Interpreter *apl, Statement **statement, Cell value)
{
    Cell outcome = value;

    if (cell_is_none(&value))
        *statement = (*statement)->next;
    else if (!cell_failed(&value))
        outcome = raised_in_statement(apl, use_value(apl, statement, value));
    if (!unwinds_for(apl, &outcome, UNWIND_CAUGHT) || apl->catcher.frame != apl->frame)
        return outcome;
    *statement = catch_error(apl);
    return cell_none();
}
