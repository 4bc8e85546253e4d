/* rules.c: the grammar, as patterns of entries at the top of the stack and what each becomes.
 *
 * The rules are tried in order of how tightly they bind: brackets, assignment's target, right
 * operands, strands, left operands, arguments, then trains. A rule that needs to know what stands
 * on its left waits for that: 1+2 is no call until it is clear that 1 does not end a strand. */
#include "syntax/stack.h"

#include "value/builder.h"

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

Node *new_node(Parser *parser, NodeKind kind, const Token *token)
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

Cell take_entry(Parser *parser, size_t i, Node *parent, Node **slot)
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

Cell step_entry(Parser *parser, Entry *entry)
{
    Node *node = entry->node;
    bool is_root = parser->height == parser->whole_height;

    if (!parser->grammar->step || parser->in_target || is_root)
        return cell_none();
    OWNED Cell value = parser->grammar->step(parser->engine, node);
    TRY(value);
    if (node_is_function(node))
        return cell_none();
    entry->node = new_node(parser, NODE_CONSTANT, node->token);
    if (!entry->node)
        return out_of_memory(parser->engine);
    entry->node->start = node->start;
    entry->node->value = cell_move(&value);
    return cell_none();
}

Cell add_item(Parser *parser, Entry *list, Node *item)
{
    if (!item)
        return out_of_memory(parser->engine);
    if (list->last_item)
        list->last_item->next = item;
    else
        list->node->items = item;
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
        TRY(take_entry(parser, i, strand->node, &node));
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
        TRY(take_entry(parser, i + 1, list.node, &index));
    TRY(add_item(parser, &list, index));
    if (list.token->kind == TOKEN_OPEN_BRACKET)
        list.class = INDICES;
    replace(parser, i, elided ? 2 : 3, list);
    return cell_none();
}

static Cell index_value(Parser *parser, size_t i)
{
    Node *node = top(parser, i + 1)->node;

    TRY(take_entry(parser, i, node, &node->left));
    replace(parser, i, 2, (Entry){VALUE, node->start, node, NULL});
    return cell_none();
}

static Cell add_axis(Parser *parser, size_t i)
{
    Entry owner = *top(parser, i);
    Node *brackets = top(parser, i + 1)->node;
    Node *axis = brackets->items;

    if (brackets->item_count != 1)
        return fail(parser->engine, AXIS_ERROR, "an axis is one expression");
    if (axis->kind == NODE_ELIDED || (owner.class != FUNCTION && owner.node->axis))
        return fail(parser->engine, SYNTAX_ERROR, "an axis is one expression");
    if (owner.class == FUNCTION) {
        brackets->kind = NODE_AXIS;
        brackets->items = NULL;
        brackets->token = owner.token;
        TRY(take_entry(parser, i, brackets, &brackets->left));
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
    node->kind = node->symbol ? NODE_FUNCTION : NODE_PRIMITIVE;
    if (!node->axis)
        return cell_none();
    node->left = new_node(parser, node->kind, node->token);
    if (!node->left)
        return out_of_memory(parser->engine);
    node->left->symbol = node->symbol;
    node->left->row = node->row;
    node->symbol = NULL;
    node->kind = NODE_AXIS;
    return cell_none();
}

static Cell right_operand(Parser *parser, size_t i)
{
    Entry derived = *top(parser, i);

    TRY(take_entry(parser, i + 1, derived.node,
                   derived.class == OUTER ? &derived.node->left : &derived.node->right));
    derived.class = derived.class == OUTER ? FUNCTION : MONADIC;
    replace(parser, i, 2, derived);
    return cell_none();
}

static Cell left_operand(Parser *parser, size_t i)
{
    Entry derived = *top(parser, i + 1);

    TRY(take_entry(parser, i, derived.node, &derived.node->left));
    derived.class = FUNCTION;
    replace(parser, i, 2, derived);
    return cell_none();
}

/* Puts a call or an assignment in the place of n entries, of which the last is its right side. */
static Cell apply(Parser *parser, size_t i, size_t n, Node *node)
{
    TRY(take_entry(parser, i + n - 1, node, &node->right));
    if (n > 2)
        TRY(take_entry(parser, i, node, &node->left));
    Class class = top(parser, i + n - 1)->class;
    replace(parser, i, n, (Entry){class, node->start, node, NULL});
    return step_entry(parser, top(parser, i));
}

/* The same for a node that calls the function in entry `function`. */
static Cell apply_function(Parser *parser, size_t i, size_t n, NodeKind kind, size_t function)
{
    Node *node = new_node(parser, kind, top(parser, i + n - 2)->token);

    if (!node)
        return out_of_memory(parser->engine);
    TRY(take_entry(parser, function, node, &node->function));
    return apply(parser, i, n, node);
}

static Cell monadic_call(Parser *parser, size_t i)
{
    return apply_function(parser, i, 2, NODE_MONADIC, i);
}

static Cell dyadic_call(Parser *parser, size_t i)
{
    return apply_function(parser, i, 3, NODE_DYADIC, i + 1);
}

static Cell modified_assignment(Parser *parser, size_t i)
{
    return apply_function(parser, i, 4, NODE_ASSIGN, i + 1);
}

static Cell assignment(Parser *parser, size_t i)
{
    Node *node = new_node(parser, NODE_ASSIGN, top(parser, i + 1)->token);
    return node ? apply(parser, i, 3, node) : out_of_memory(parser->engine);
}

/* name←function and name←operator */
static Cell naming(Parser *parser, size_t i)
{
    const Node *name = top(parser, i)->node;
    Entry *named = top(parser, i + 2);
    Node *node = new_node(parser, NODE_NAMING, top(parser, i + 1)->token);

    if (!node)
        return out_of_memory(parser->engine);
    if (name->kind == NODE_MEMBER)
        return fail(parser->engine, SYNTAX_ERROR,
                    "a member is an array; functions go in a :Namespace script");
    if (name->kind != NODE_VARIABLE || !name->symbol)
        return fail(parser->engine, SYNTAX_ERROR, "a function can be assigned only to one name");
    if (named->class != FUNCTION) {
        if (named->node->axis)
            return fail(parser->engine, SYNTAX_ERROR, "an operator with an axis cannot be named");
        named->class = NAMED_OPERATOR;
        named->node->kind = NODE_OPERATOR;
    }
    return apply(parser, i, 3, node);
}

/* A train of n functions, of which the first of three may be an array. */
static Cell train(Parser *parser, size_t i, size_t n)
{
    Node *node = new_node(parser, NODE_TRAIN, top(parser, i)->token);

    if (!node)
        return out_of_memory(parser->engine);
    TRY(take_entry(parser, i + n - 1, node, &node->right));
    if (n == 3)
        TRY(take_entry(parser, i + 1, node, &node->middle));
    TRY(take_entry(parser, i, node, &node->left));
    replace(parser, i, n, (Entry){FUNCTION, node->start, node, NULL});
    return cell_none();
}

static Cell fork_of_three(Parser *parser, size_t i)
{
    return train(parser, i, 3);
}

static Cell atop_of_two(Parser *parser, size_t i)
{
    return train(parser, i, 2);
}

static Cell parentheses(Parser *parser, size_t i)
{
    Entry inner = *top(parser, i + 1);

    if (inner.class == VALUE && mark_of(parser, top(parser, i)->token - 1) == MARK_DOT)
        TRY(enclose_in_scope(parser, i, &inner));
    else
        inner.node->parenthesised = true;
    inner.node->start = top(parser, i)->token;
    inner.last_item = NULL;
    replace(parser, i, 3, inner);
    return cell_none();
}

enum { LONGEST_PATTERN = 5 };

typedef enum { IN_BOTH, IN_GNU, IN_DYALOG } Validity;

typedef struct {
    unsigned pattern[LONGEST_PATTERN]; /* From the top down; it ends at the first 0. */
    size_t position;                   /* The entries above this one are only context. */
    Cell (*reduce)(Parser *parser, size_t i);
    Validity validity;
} Rule;

static const Rule rules[] = {
    {{VALUE, MEMBER}, 0, index_value},
    {{VALUE, INDICES, MEMBER}, 0, index_value},
    {{~NOTHING, VALUE, MEMBER}, 1, index_value},
    /* Brackets index the nearest item in GNU APL, and a whole strand in Dyalog APL. */
    {{VALUE, INDICES}, 0, index_value, IN_GNU},
    {{VALUE, INDICES, ARROW}, 0, index_value, IN_DYALOG},
    {{VALUE, INDICES, FUNCTION, ARROW}, 0, index_value, IN_DYALOG},
    {{BOUNDARY | DYADIC | INDICES, VALUE, INDICES}, 1, index_value, IN_DYALOG},
    {{FUNCTION | MONADIC | TWO_OPERANDS | SLASH, INDICES}, 0, add_axis},

    {{VALUE, ARROW, VALUE, END}, 0, assignment},
    {{BOUNDARY, VALUE, ARROW, VALUE, END}, 1, assignment},
    {{VALUE, ARROW, FUNCTION, END}, 0, naming},
    {{VALUE, ARROW, MONADIC | TWO_OPERANDS | OUTER | SLASH, NOTHING}, 0, naming},
    {{VALUE, FUNCTION, ARROW, VALUE, END}, 0, modified_assignment},
    {{BOUNDARY | VALUE, VALUE, FUNCTION, ARROW, VALUE}, 1, modified_assignment},

    {{TWO_OPERANDS | OUTER, FUNCTION}, 0, right_operand},
    {{DYADIC, VALUE, VALUE}, 1, strand},
    {{TWO_OPERANDS, VALUE}, 0, right_operand},
    {{EDGE | OPEN_PAREN | SEPARATOR | TWO_OPERANDS, SLASH}, 1, slash_as_function},
    {{OUTER, SLASH}, 1, slash_as_function, IN_DYALOG},
    {{ARROW, SLASH, ~NOTHING}, 1, slash_as_function},
    {{BOUNDARY | VALUE, VALUE, SLASH}, 2, slash_as_function},
    {{BOUNDARY | VALUE, VALUE, FUNCTION, MONADIC | SLASH}, 2, left_operand},
    {{BOUNDARY | VALUE, VALUE, VALUE}, 1, strand},
    {{BOUNDARY | VALUE, FUNCTION, MONADIC | SLASH}, 1, left_operand},
    {{BOUNDARY, VALUE, MONADIC}, 1, left_operand},

    {{BOUNDARY, FUNCTION, VALUE}, 1, monadic_call},
    {{BOUNDARY, VALUE, FUNCTION, VALUE}, 1, dyadic_call},

    {{BOUNDARY | VALUE, FUNCTION, FUNCTION, FUNCTION, END}, 1, fork_of_three},
    {{BOUNDARY, VALUE, FUNCTION, FUNCTION, END}, 1, fork_of_three},
    {{EDGE | OPEN_PAREN | ARROW, FUNCTION, FUNCTION, END}, 1, atop_of_two},

    {{OPEN_PAREN, VALUE | FUNCTION | MONADIC | TWO_OPERANDS, CLOSE_PAREN}, 0, parentheses},
    {{SEPARATOR, VALUE, OPEN_INDICES}, 0, add_index},
    {{SEPARATOR, OPEN_INDICES}, 0, add_index},
};

static bool fits(const Parser *parser, const Rule *rule)
{
    for (size_t i = 0; i < LONGEST_PATTERN && rule->pattern[i]; i++)
        if (!is(parser, i, rule->pattern[i]))
            return false;
    if (rule->reduce == assignment && rule->position == 0 && awaits_more_targets(parser))
        return false;
    if (rule->reduce == strand && top(parser, rule->position + 1)->is_result)
        return false;
    return rule->validity != (is_dyalog(parser) ? IN_GNU : IN_DYALOG);
}

Cell reduce_all(Parser *parser)
{
    const Rule *rule = rules;

    while (rule < rules + COUNT_OF(rules)) {
        if (fits(parser, rule)) {
            TRY(rule->reduce(parser, rule->position));
            rule = rules;
        } else {
            rule++;
        }
    }
    return cell_none();
}
