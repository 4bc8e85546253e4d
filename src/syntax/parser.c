/* parser.c: shift-reduce, from right to left.
 *
 * Tokens are pushed on a stack whose top is the leftmost. After each push the rules are tried, in
 * order of how tightly they bind: brackets, assignment's target, right operands, strands, left
 * operands, then arguments. A rule that needs to know what stands on its left waits for that. */
#include "syntax/parser.h"

#include "value/builder.h"

/* Bits, so that a rule can accept several. */
typedef enum {
    NOTHING = 1 << 0, /* Below the bottom of the stack. */
    EDGE = 1 << 1,    /* The start of the statement. */
    VALUE = 1 << 2,
    FUNCTION = 1 << 3,
    MONADIC = 1 << 4, /* An operator that wants only its left operand. */
    DYADIC = 1 << 5,
    OUTER = 1 << 6,
    SLASH = 1 << 7, /* / ⌿ \ ⍀, until what is on the left decides. */
    ARROW = 1 << 8,
    OPEN_PAREN = 1 << 9,
    CLOSE_PAREN = 1 << 10,
    SEPARATOR = 1 << 11,    /* [ or ; */
    OPEN_INDICES = 1 << 12, /* ] and the indices read so far. */
    INDICES = 1 << 13,

    /* Nothing further left can join a value that follows one of these. */
    BOUNDARY = EDGE | FUNCTION | MONADIC | SLASH | ARROW | OPEN_PAREN | SEPARATOR,
} Class;

typedef struct {
    Class class;
    const Token *token;
    Node *node;
    Node *last_item; /* Of a strand or indices that may still grow. */
} Entry;

typedef struct {
    Engine *engine;
    const Grammar *grammar;
    Tree *tree;
    Entry *stack;
    size_t height;
    size_t in_target; /* Open parentheses and brackets of an assignment's target. */
    size_t
        whole_height; /* That of a stack which holds all the statement in one entry; 0 till then. */
} Parser;

/* Entry i from the top. */
static Entry *top(Parser *parser, size_t i)
{
    return &parser->stack[parser->height - 1 - i];
}

static bool is(Parser *parser, size_t i, unsigned classes)
{
    return (i < parser->height ? top(parser, i)->class : NOTHING) & classes;
}

/* Puts one entry in the place of entries i to i+n-1. */
static void replace(Parser *parser, size_t i, size_t n, Entry entry)
{
    *top(parser, i + n - 1) = entry;
    for (size_t k = i; k-- > 0;)
        *top(parser, k + n - 1) = *top(parser, k);
    parser->height -= n - 1;
}

static void adopt(Node *parent, const Node *child)
{
    if (child && child->depth >= parent->depth)
        parent->depth = child->depth + 1;
    if (child && child->start < parent->start)
        parent->start = child->start;
}

/* NULL if there is no memory. */
static Node *new_node(Parser *parser, NodeKind kind, const Token *token)
{
    Node *node = memory_new(parser->engine, 1, sizeof *node);

    if (node) {
        *node = (Node){.kind = kind, .token = token, .start = token, .older = parser->tree->newest};
        parser->tree->newest = node;
    }
    return node;
}

/* A literal strand is made once, here. */
static Cell fold_strand(Parser *parser, Node *strand)
{
    for (const Node *item = strand->items; item; item = item->next)
        if (item->kind != NODE_CONSTANT)
            return cell_none();

    OWNED Cell z = vector_new(parser->engine, RPT_CELLS, strand->item_count);
    TRY(z);
    size_t i = strand->item_count;
    for (const Node *item = strand->items; item; item = item->next)
        ravel_store(ravel_to_fill(&z), RPT_CELLS, --i, cell_share(&item->value));
    Cell folded = array_done(parser->engine, cell_move(&z));
    TRY(folded);
    strand->value = folded;
    strand->kind = NODE_CONSTANT;
    return cell_none();
}

/* Gives an entry's node to a parent. Nothing more can join it. */
static Cell take(Parser *parser, size_t i, Node *parent, Node **slot)
{
    Node *child = top(parser, i)->node;

    if (child->kind == NODE_STRAND)
        TRY(fold_strand(parser, child));
    *slot = child;
    adopt(parent, child);
    if (parent->depth > MAX_TREE_DEPTH)
        return fail(parser->engine, DEPTH_LIMIT, "the statement nests over %d deep",
                    MAX_TREE_DEPTH);
    return cell_none();
}

/* When stepping, runs a node that has just been recognised and leaves its value in its place. */
static Cell step(Parser *parser, Entry *entry)
{
    Node *node = entry->node;
    bool is_root = parser->height == parser->whole_height;

    if (!parser->grammar->step || parser->in_target || is_root)
        return cell_none();
    OWNED Cell value = parser->grammar->step(parser->engine, node);
    TRY(value);
    entry->node = new_node(parser, NODE_CONSTANT, node->token);
    if (!entry->node)
        return out_of_memory(parser->engine);
    entry->node->start = node->start;
    entry->node->value = cell_move(&value);
    return cell_none();
}

static Cell add_item(Parser *parser, Entry *list, Node *item)
{
    if (!item)
        return out_of_memory(parser->engine);
    *(list->last_item ? &list->last_item->next : &list->node->items) = item;
    list->last_item = item;
    list->node->item_count++;
    adopt(list->node, item);
    return cell_none();
}

/* Adds the value of entry i to a strand; bare numbers are added one by one. */
static Cell add_to_strand(Parser *parser, Entry *strand, size_t i)
{
    Node *node = top(parser, i)->node;

    if (node->kind != NODE_CONSTANT || node->token->kind != TOKEN_NUMBERS || node->parenthesised) {
        TRY(take(parser, i, strand->node, &node));
        return add_item(parser, strand, node);
    }
    View numbers = cell_view(&node->value);
    for (size_t k = numbers.count; k-- > 0;) {
        TRY(add_item(parser, strand, new_node(parser, NODE_CONSTANT, node->token)));
        strand->last_item->value = view_item(parser->engine, &numbers, k);
        TRY(strand->last_item->value);
    }
    return cell_none();
}

/* The rules. Each is given the position of its leftmost entry. */

static Cell left_operand(Parser *parser, size_t i);

static Cell strand(Parser *parser, size_t i)
{
    Entry joined = *top(parser, i + 1);

    if (joined.token->kind == TOKEN_LAMBDA && is(parser, i + 2, MONADIC))
        return left_operand(parser, i + 1); /* A niladic lambda is an operand by itself. */

    if (!joined.last_item) {
        joined.node = new_node(parser, NODE_STRAND, joined.token);
        if (!joined.node)
            return out_of_memory(parser->engine);
        TRY(add_to_strand(parser, &joined, i + 1));
    }
    TRY(add_to_strand(parser, &joined, i));
    joined.node->token = joined.node->start;
    replace(parser, i, 2, joined);
    return cell_none();
}

static Cell add_index(Parser *parser, size_t i)
{
    bool elided = !is(parser, i + 1, VALUE);
    Entry list = *top(parser, elided ? i + 1 : i + 2);
    Node *index = NULL;

    list.token = list.node->token = top(parser, i)->token;
    if (elided)
        index = new_node(parser, NODE_ELIDED, list.token);
    else
        TRY(take(parser, i + 1, list.node, &index));
    TRY(add_item(parser, &list, index));
    if (list.token->kind == TOKEN_OPEN_BRACKET)
        list.class = INDICES;
    replace(parser, i, elided ? 2 : 3, list);
    return cell_none();
}

static Cell index_value(Parser *parser, size_t i)
{
    Node *node = top(parser, i + 1)->node;

    TRY(take(parser, i, node, &node->left));
    replace(parser, i, 2, (Entry){VALUE, node->start, node, NULL});
    return cell_none();
}

static Cell add_axis(Parser *parser, size_t i)
{
    Entry owner = *top(parser, i);
    Node *brackets = top(parser, i + 1)->node;
    Node *axis = brackets->items;

    if (brackets->item_count != 1 || axis->kind == NODE_ELIDED ||
        (owner.class != FUNCTION && owner.node->axis))
        return fail(parser->engine, brackets->item_count == 1 ? SYNTAX_ERROR : AXIS_ERROR,
                    "an axis is one expression");
    if (owner.class == FUNCTION) {
        brackets->kind = NODE_AXIS;
        brackets->items = NULL;
        brackets->token = owner.token;
        TRY(take(parser, i, brackets, &brackets->left));
        owner.node = brackets;
    }
    owner.node->axis = axis;
    adopt(owner.node, axis);
    replace(parser, i, 2, owner);
    return cell_none();
}

static Cell slash_as_function(Parser *parser, size_t i)
{
    Entry *entry = top(parser, i);
    Node *node = entry->node;

    entry->class = FUNCTION;
    node->kind = node->axis ? NODE_AXIS : NODE_PRIMITIVE;
    if (node->axis && !(node->left = new_node(parser, NODE_PRIMITIVE, node->token)))
        return out_of_memory(parser->engine);
    return cell_none();
}

static Cell right_operand(Parser *parser, size_t i)
{
    Entry derived = *top(parser, i);

    TRY(take(parser, i + 1, derived.node,
             derived.class == OUTER ? &derived.node->left : &derived.node->right));
    derived.class = derived.class == OUTER ? FUNCTION : MONADIC;
    replace(parser, i, 2, derived);
    return cell_none();
}

static Cell left_operand(Parser *parser, size_t i)
{
    Entry derived = *top(parser, i + 1);

    TRY(take(parser, i, derived.node, &derived.node->left));
    derived.class = FUNCTION;
    replace(parser, i, 2, derived);
    return cell_none();
}

/* Makes a call or an assignment of n entries, whose last but one is the function or the arrow. */
static Cell application(Parser *parser, size_t i, size_t n, NodeKind kind)
{
    Node *node = new_node(parser, kind, top(parser, i + n - 2)->token);

    if (!node)
        return out_of_memory(parser->engine);
    TRY(take(parser, i + n - 1, node, &node->right));
    if (kind != NODE_ASSIGN)
        TRY(take(parser, i + n - 2, node, &node->function));
    if (n == 3)
        TRY(take(parser, i, node, &node->left));
    replace(parser, i, n, (Entry){VALUE, node->start, node, NULL});
    return step(parser, top(parser, i));
}

static Cell monadic_call(Parser *parser, size_t i)
{
    return application(parser, i, 2, NODE_MONADIC);
}

static Cell dyadic_call(Parser *parser, size_t i)
{
    return application(parser, i, 3, NODE_DYADIC);
}

static Cell assignment(Parser *parser, size_t i)
{
    return application(parser, i, 3, NODE_ASSIGN);
}

static Cell parentheses(Parser *parser, size_t i)
{
    Entry inner = *top(parser, i + 1);

    inner.node->parenthesised = true;
    inner.node->start = top(parser, i)->token;
    inner.last_item = NULL;
    replace(parser, i, 3, inner);
    return cell_none();
}

typedef struct {
    unsigned pattern[4]; /* From the top down; 0 accepts anything. */
    size_t position;
    Cell (*reduce)(Parser *parser, size_t i);
} Rule;

static const Rule rules[] = {
    {{VALUE, INDICES}, 0, index_value},
    {{FUNCTION | MONADIC | DYADIC | SLASH, INDICES}, 0, add_axis},
    {{VALUE, ARROW, VALUE, NOTHING | CLOSE_PAREN | OPEN_INDICES}, 0, assignment},
    {{DYADIC | OUTER, FUNCTION}, 0, right_operand},
    {{DYADIC, VALUE}, 0, right_operand},
    {{BOUNDARY & ~(FUNCTION | MONADIC | SLASH), SLASH}, 1, slash_as_function},
    {{BOUNDARY | VALUE, VALUE, SLASH}, 2, slash_as_function},
    {{BOUNDARY | VALUE, VALUE, FUNCTION, MONADIC | SLASH}, 2, left_operand},
    {{BOUNDARY | VALUE, VALUE, VALUE}, 1, strand},
    {{BOUNDARY | VALUE, FUNCTION, MONADIC | SLASH}, 1, left_operand},
    {{BOUNDARY, VALUE, MONADIC}, 1, left_operand},
    {{BOUNDARY, FUNCTION, VALUE}, 1, monadic_call},
    {{BOUNDARY, VALUE, FUNCTION, VALUE}, 1, dyadic_call},
    {{OPEN_PAREN, VALUE | FUNCTION | MONADIC | DYADIC, CLOSE_PAREN}, 0, parentheses},
    {{SEPARATOR, VALUE, OPEN_INDICES}, 0, add_index},
    {{SEPARATOR, OPEN_INDICES}, 0, add_index},
};

static Cell reduce_all(Parser *parser)
{
    for (size_t r = 0; r < COUNT_OF(rules); r++) {
        size_t i = 0;
        while (i < 4 && (!rules[r].pattern[i] || is(parser, i, rules[r].pattern[i])))
            i++;
        if (i == 4) {
            TRY(rules[r].reduce(parser, rules[r].position));
            r = SIZE_MAX;
        }
    }
    return cell_none();
}

static Cell assume(Parser *parser, const Token *token, Role *role)
{
    Tree *tree = parser->tree;

    /* The target of an assignment is a name whatever it holds now. */
    if (token->kind == TOKEN_NAME && is(parser, 0, ARROW))
        return cell_none();
    *role = parser->grammar->role(token);
    if (token->kind != TOKEN_NAME)
        return cell_none();
    if (!memory_reserve(parser->engine, &tree->assumptions, tree->assumption_count + 1,
                        sizeof(Assumption)))
        return out_of_memory(parser->engine);
    tree->assumptions[tree->assumption_count++] = (Assumption){token->symbol, *role};
    return cell_none();
}

static Class class_of(const Token *token, Role role)
{
    static const Class by_role[] = {VALUE, FUNCTION, MONADIC, DYADIC};
    static const Class by_kind[] = {
        [TOKEN_PRIMITIVE] = FUNCTION,     [TOKEN_ASSIGN] = ARROW,
        [TOKEN_OPEN_PAREN] = OPEN_PAREN,  [TOKEN_CLOSE_PAREN] = CLOSE_PAREN,
        [TOKEN_OPEN_BRACKET] = SEPARATOR, [TOKEN_CLOSE_BRACKET] = OPEN_INDICES,
        [TOKEN_SEMICOLON] = SEPARATOR,    [TOKEN_COLON] = NOTHING,
    };

    if (token->kind <= TOKEN_LAMBDA)
        return by_role[role];
    if (token->kind != TOKEN_OPERATOR)
        return by_kind[token->kind];
    if (token->op == OPERATOR_OUTER)
        return OUTER;
    if (operator_table[token->op].right != TAKES_NOTHING)
        return DYADIC;
    return token->primitive ? SLASH : MONADIC;
}

static NodeKind kind_of(const Token *token, Class class)
{
    if (class == VALUE)
        return token->kind <= TOKEN_NUMBERS ? NODE_CONSTANT : NODE_VARIABLE;
    if (class == FUNCTION)
        return token->kind == TOKEN_PRIMITIVE ? NODE_PRIMITIVE : NODE_FUNCTION;
    return class == OPEN_INDICES ? NODE_INDEX : NODE_DERIVED;
}

static Cell shift(Parser *parser, const Token *token)
{
    Role role = ROLE_VALUE;
    bool targeted = parser->in_target || is(parser, 0, ARROW) ||
                    (is(parser, 0, INDICES) && is(parser, 1, ARROW));

    if (token->kind == TOKEN_NAME || token->kind == TOKEN_LAMBDA)
        TRY(assume(parser, token, &role));
    Entry entry = {class_of(token, role), token, NULL, NULL};
    if (entry.class == NOTHING)
        return fail(parser->engine, SYNTAX_ERROR, "a colon may only follow a label");
    if (!(entry.class & (ARROW | OPEN_PAREN | CLOSE_PAREN | SEPARATOR))) {
        entry.node = new_node(parser, kind_of(token, entry.class), token);
        if (!entry.node)
            return out_of_memory(parser->engine);
        entry.node->value = cell_share(&token->value);
        entry.node->symbol = token->kind == TOKEN_NAME ? token->symbol : NULL;
    }
    if (entry.class & (CLOSE_PAREN | OPEN_INDICES))
        parser->in_target += targeted;
    parser->stack[parser->height++] = entry;
    if (entry.node && entry.node->kind == NODE_VARIABLE && !targeted)
        TRY(step(parser, top(parser, 0)));

    TRY(reduce_all(parser));
    if (token->kind == TOKEN_OPEN_PAREN || token->kind == TOKEN_OPEN_BRACKET)
        parser->in_target -= parser->in_target > 0;
    return cell_none();
}

/* Every bracket and parenthesis is closed by its own kind. The stack is free for the purpose. */
static Cell check_balance(Parser *parser, const Token *tokens, size_t n, const Token **culprit)
{
    size_t open = 0;

    for (*culprit = tokens; *culprit < tokens + n; ++*culprit) {
        int kind = (*culprit)->kind;
        if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET)
            parser->stack[open++].token = *culprit;
        else if (kind != TOKEN_CLOSE_PAREN && kind != TOKEN_CLOSE_BRACKET)
            continue;
        else if (open == 0 || parser->stack[--open].token->kind != kind - 1)
            return fail(parser->engine,
                        kind == TOKEN_CLOSE_PAREN ? UNBALANCED_RIGHT_PAREN
                                                  : UNBALANCED_RIGHT_BRACKET,
                        "column %u closes nothing", (*culprit)->start + 1);
    }
    *culprit = open ? parser->stack[open - 1].token : tokens;
    if (open == 0)
        return cell_none();
    return fail(parser->engine,
                (*culprit)->kind == TOKEN_OPEN_PAREN ? SYNTAX_ERROR : UNBALANCED_LEFT_BRACKET,
                "what column %u opens is never closed", (*culprit)->start + 1);
}

static Cell finish(Parser *parser, const Token **culprit)
{
    parser->whole_height = 2;
    parser->stack[parser->height++] = (Entry){EDGE, *culprit, NULL, NULL};
    TRY(reduce_all(parser));
    if (is(parser, 1, FUNCTION) && parser->stack[0].class == FUNCTION)
        return fail(parser->engine, VALENCE_ERROR, "the function has no argument");
    if (parser->height != 2 || !is(parser, 1, VALUE))
        return fail(parser->engine, SYNTAX_ERROR,
                    parser->stack[0].class == VALUE ? "the parts do not make an expression"
                                                    : "something is missing on the right");

    Node whole = {.start = *culprit};
    return take(parser, 1, &whole, &parser->tree->root);
}

Cell parse(Engine *engine, const Grammar *grammar, const Token *tokens, size_t n, Tree *tree,
           const Token **culprit)
{
    SCRATCH Entry *stack = memory_new(engine, n + 1, sizeof *stack);
    Parser parser = {engine, grammar, tree, stack, 0, 0, 0};

    *culprit = tokens;
    if (!stack)
        return out_of_memory(engine);
    TRY(check_balance(&parser, tokens, n, culprit));
    for (size_t i = n; i-- > 0;) {
        *culprit = tokens + i;
        parser.whole_height = i == 0;
        TRY(shift(&parser, tokens + i));
    }
    return finish(&parser, culprit);
}

void tree_release(Tree *tree)
{
    for (Node *node; (node = tree->newest);) {
        tree->newest = node->older;
        cell_release(&node->value);
        memory_free(node);
    }
    memory_free(tree->assumptions);
}
