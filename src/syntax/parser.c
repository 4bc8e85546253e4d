/* parser.c: shift-reduce, from right to left. This file pushes the tokens; after each, rules.c
 * reduces what it can. */
#include "syntax/stack.h"

/* Notes that the tree depends on the role that a name has now. */
static Cell assume(Parser *parser, const Token *name)
{
    Tree *tree = parser->tree;

    if (!memory_reserve(parser->engine, &tree->assumptions, tree->assumption_count + 1,
                        sizeof(Assumption)))
        return out_of_memory(parser->engine);
    tree->assumptions[tree->assumption_count++] =
        (Assumption){name->symbol, parser->grammar->role(name)};
    return cell_none();
}

/* Whether the innermost parentheses, or else the statement, end in a function. */
static bool is_in_train(const Parser *parser)
{
    size_t i = 0;

    while (!is(parser, i, END))
        i++;
    return i > 0 && is(parser, i - 1, FUNCTION | MONADIC | SLASH);
}

/* Sets the class that a token has where it stands. */
static Cell classify(Parser *parser, const Token *token, Class *class)
{
    *class = class_of_token(parser, token);
    if (*class == NOTHING)
        return fail(parser->engine, SYNTAX_ERROR, "a colon may only follow a label or a guard");
    /* (2∘×) binds an argument in either dialect, though GNU APL's 2∘×3 is a product. */
    if (token->op == OPERATOR_COMPOSE && is_in_train(parser))
        *class = DYADIC;
    if (token->kind != TOKEN_NAME)
        return cell_none();

    /* The name before ← is the target whatever it holds now, except in a modified assignment such
     * as a plus←1. */
    bool is_target = is(parser, 0, ARROW);
    bool may_modify = is_target && is(parser, 1, VALUE) && !parser->grammar->notation.in_dfn &&
                      ends_argument(parser, token - 1);
    if (is_target && !(may_modify && *class == FUNCTION))
        *class = VALUE;
    return is_target && !may_modify ? cell_none() : assume(parser, token);
}

static NodeKind kind_of(const Token *token, Class class)
{
    bool is_named = token->kind == TOKEN_NAME || token->kind == TOKEN_LAMBDA;

    switch (class) {
    case VALUE:
        return is_named ? NODE_VARIABLE : NODE_CONSTANT;
    case FUNCTION:
        return is_named ? NODE_FUNCTION : NODE_PRIMITIVE;
    case OPEN_INDICES:
        return NODE_INDEX;
    default:
        return NODE_DERIVED;
    }
}

/* NULL if there is no memory. */
static Node *node_of_token(Parser *parser, const Token *token, Class class)
{
    Node *node = new_node(parser, kind_of(token, class), token);

    if (node) {
        node->value = cell_share(&token->value);
        node->symbol = token->kind == TOKEN_NAME ? token->symbol : NULL;
        if (token->kind == TOKEN_PRIMITIVE || token->kind == TOKEN_OPERATOR)
            node->row = token->primitive;
        if (token->kind == TOKEN_PRIMITIVE && parser->grammar->notation.dialect == DIALECT_DYALOG)
            node->row = glyph_at_level(token->primitive, parser->grammar->migration_level);
    }
    return node;
}

/* Whether an array that is pushed now is what a ← assigns to, or a part of that. */
static bool is_at_target(const Parser *parser)
{
    size_t i = 0;

    while (is(parser, i, INDICES | MEMBER | FUNCTION | MONADIC | SLASH))
        i++;
    return parser->in_target || is(parser, i, ARROW);
}

/* Whether the token is the constant operand of a modifying function, as in a f⍤1←b. */
static bool is_operand_before_arrow(const Parser *parser, const Token *token)
{
    bool is_constant = token->kind == TOKEN_CONSTANT || token->kind == TOKEN_NUMBERS;
    return is_constant && is(parser, 0, ARROW) && class_of_token(parser, token - 1) & TWO_OPERANDS;
}

static Cell shift(Parser *parser, const Token *token)
{
    bool at_target = is_at_target(parser);
    bool must_wait = is_operand_before_arrow(parser, token);
    Entry entry = {.token = token};

    TRY(classify(parser, token, &entry.class));
    if (!(entry.class & (ARROW | OPEN_PAREN | CLOSE_PAREN | SEPARATOR))) {
        entry.node = node_of_token(parser, token, entry.class);
        if (!entry.node)
            return out_of_memory(parser->engine);
    }
    parser->stack[parser->height++] = entry;
    /* What stands within A.( ) must wait for A, as a target waits for its assignment. */
    bool ends_scope = parser->marks && entry.class == CLOSE_PAREN &&
                      mark_of(parser, opening_token(token) - 1) == MARK_DOT;
    if (entry.class & (CLOSE_PAREN | OPEN_INDICES) && (at_target || ends_scope))
        parser->in_target++;
    if (entry.node && entry.node->kind == NODE_VARIABLE && !at_target)
        TRY(step_entry(parser, top(parser, 0)));
    return must_wait ? cell_none() : reduce_all(parser);
}

/* Pushes a ( or [. If it opens an assignment's target, what it completes inside the target must not
 * be stepped, but the assignment must be, before anything further left is read. */
static Cell shift_opening(Parser *parser, const Token *token)
{
    TRY(shift(parser, token));
    if (!parser->in_target)
        return cell_none();
    parser->in_target--;
    bool has_assigned =
        is(parser, 0, VALUE) && !is(parser, 1, ARROW) && top(parser, 0)->node->kind == NODE_ASSIGN;
    return has_assigned ? step_entry(parser, top(parser, 0)) : cell_none();
}

/* Sets *made to the strand of the names and lists of names from `start` to `last`. */
static Cell strand_of_names(Parser *parser, const Token *start, const Token *last, Node **made)
{
    if (start == last) {
        *made = node_of_token(parser, last, VALUE);
        return *made ? assume(parser, last) : out_of_memory(parser->engine);
    }
    TRY(check_stack(parser->engine));
    if (opening_token(last) == start)
        return strand_of_names(parser, start + 1, last - 1, made);

    Entry list = {VALUE, start, new_node(parser, NODE_STRAND, start), NULL};
    if (!list.node)
        return out_of_memory(parser->engine);
    for (; last >= start; last = opening_token(last) - 1) {
        Node *item = NULL;
        TRY(strand_of_names(parser, opening_token(last), last, &item));
        TRY(add_item(parser, &list, item));
    }
    *made = list.node;
    return cell_none();
}

static Cell shift_targets(Parser *parser, const Token *start, const Token *last)
{
    Entry entry = {.class = VALUE, .token = start};

    TRY(strand_of_names(parser, start, last, &entry.node));
    parser->stack[parser->height++] = entry;
    return reduce_all(parser);
}

/* In f⍣N g B and f[K] g B, the call of g cannot be reduced until the parser is past N or K, which
 * might be its left argument. Stepping would then read them before g has run. So where they turn
 * out to end a function, the call is finished first. */
static Cell finish_calls_before(Parser *parser, const Token *token)
{
    bool is_read = class_of_token(parser, token) & (VALUE | CLOSE_PAREN | OPEN_INDICES);

    if (!parser->grammar->step || !is_read || !is(parser, 0, FUNCTION | VALUE))
        return cell_none();
    /* Such an operator takes a whole strand, which the value on top may be part of. */
    bool may_be_strand = operator_before(parser, token) == DYADIC;
    if (!ends_function(parser, token) || (may_be_strand && !is(parser, 0, FUNCTION)))
        return cell_none();
    parser->stack[parser->height++] = (Entry){.class = MONADIC, .token = token};
    TRY(reduce_all(parser));
    parser->height--;
    top(parser, 0)->is_result = may_be_strand;
    return cell_none();
}

/* Pushes the token at *at, or the several targets that end there, and leaves *at at the first. */
static Cell advance(Parser *parser, const Token **at)
{
    const Token *last = *at;
    Mark mark = mark_of(parser, last);

    if (mark == MARK_DOT || mark == MARK_IGNORED)
        return cell_none();

    bool follows_arrow = is(parser, 0, ARROW) || (is(parser, 0, FUNCTION) && is(parser, 1, ARROW));
    const Token *targets = follows_arrow ? several_targets(parser, last) : NULL;

    if (!targets)
        TRY(finish_calls_before(parser, last));
    *at = targets ? targets : last;
    parser->whole_height = *at == parser->first ? 1 : 0;
    if (targets)
        return shift_targets(parser, targets, last);
    if (mark != MARK_NONE)
        return shift_member(parser, last);
    if (last->kind == TOKEN_OPEN_PAREN || last->kind == TOKEN_OPEN_BRACKET)
        return shift_opening(parser, last);
    return shift(parser, last);
}

/* Every bracket and parenthesis is closed by its own kind. The stack is free for the purpose. */
static Cell check_balance(Parser *parser, const Token *tokens, size_t n, const Token **culprit)
{
    size_t open = 0;

    for (const Token *token = tokens; token < tokens + n; token++) {
        bool is_paren = token->kind == TOKEN_CLOSE_PAREN;
        if (token->kind == TOKEN_OPEN_PAREN || token->kind == TOKEN_OPEN_BRACKET)
            parser->stack[open++].token = token;
        if (!is_paren && token->kind != TOKEN_CLOSE_BRACKET)
            continue;
        TokenKind opener = is_paren ? TOKEN_OPEN_PAREN : TOKEN_OPEN_BRACKET;
        *culprit = token;
        if (open == 0 || parser->stack[open - 1].token->kind != opener)
            return fail(parser->engine,
                        is_paren ? UNBALANCED_RIGHT_PAREN : UNBALANCED_RIGHT_BRACKET,
                        "column %u closes nothing", token->start + 1);
        open--;
    }
    *culprit = open ? parser->stack[open - 1].token : tokens;
    if (open == 0)
        return cell_none();
    return fail(parser->engine,
                (*culprit)->kind == TOKEN_OPEN_PAREN ? SYNTAX_ERROR : UNBALANCED_LEFT_BRACKET,
                "what column %u opens is never closed", (*culprit)->start + 1);
}

/* Whether what is left on the stack is a statement. A function by itself is one, to be displayed,
 * in Dyalog APL or if it is a name. */
static Cell check_whole(Parser *parser)
{
    Class last = parser->stack[0].class;
    bool is_one = parser->height == 2;

    if (is_one && last & (VALUE | NAMED_OPERATOR))
        return cell_none();
    if (is_one && last & (FUNCTION | MONADIC | TWO_OPERANDS)) {
        Node *root = parser->stack[0].node;
        if (is_dyalog(parser) || root->kind == NODE_NAMING ||
            (root->symbol && !root->left && !root->right)) {
            root->kind = last == FUNCTION ? root->kind : NODE_OPERATOR;
            return cell_none();
        }
    }
    if (last == FUNCTION && is(parser, 1, FUNCTION) &&
        class_of_token(parser, parser->first) != VALUE)
        return fail(parser->engine, VALENCE_ERROR, "the function has no argument");
    return fail(parser->engine, SYNTAX_ERROR,
                last == VALUE ? "the parts do not make an expression"
                              : "something is missing on the right");
}

static Cell finish(Parser *parser)
{
    Node whole = {.start = parser->first};

    parser->whole_height = 2;
    parser->stack[parser->height++] = (Entry){.class = EDGE, .token = parser->first};
    TRY(reduce_all(parser));
    TRY(check_whole(parser));
    return take_entry(parser, 1, &whole, &parser->tree->root);
}

Cell parse(Engine *engine, const Grammar *grammar, const Token *tokens, size_t n, Tree *tree,
           const Token **culprit)
{
    SCRATCH Entry *stack = memory_new(engine, n + 1, sizeof *stack);
    Parser parser = {engine, grammar, tokens, tree, stack};

    *culprit = tokens;
    if (!stack)
        return out_of_memory(engine);
    TRY(check_balance(&parser, tokens, n, culprit));
    TRY(mark_members(&parser, n));
    Cell outcome = cell_none();
    for (*culprit = tokens + n; *culprit > tokens && !cell_failed(&outcome);) {
        --*culprit;
        outcome = advance(&parser, culprit);
    }
    if (!cell_failed(&outcome))
        outcome = finish(&parser);
    memory_free(parser.marks);
    return outcome;
}

void tree_release(Tree *tree)
{
    while (tree->newest) {
        Node *node = tree->newest;
        tree->newest = node->older;
        cell_release(&node->value);
        memory_free(node);
    }
    memory_free(tree->assumptions);
}
