/* members.c: the dot of A.b, which looks just like that of f.g.
 *
 * It selects a member if an array stands on its left. The parser works from the right, and would
 * meet b before it knew that. So one pass from the left first marks what each dot does. */
#include "syntax/key_name.h"
#include "syntax/stack.h"
#include "value/namespace.h"

static bool is_dot(const Token *token)
{
    return token->kind == TOKEN_OPERATOR && token->op == OPERATOR_INNER;
}

static bool is_root(const Token *token)
{
    return token->kind == TOKEN_NAME && cell_is_character(&token->value);
}

static bool selects_member(const Parser *parser, const Token *dot)
{
    const Token *left = dot - 1;
    bool may_be_space = left->kind == TOKEN_NAME || left->kind == TOKEN_CLOSE_PAREN ||
                        left->kind == TOKEN_CLOSE_BRACKET;
    bool may_be_member = dot[1].kind == TOKEN_NAME || dot[1].kind == TOKEN_OPEN_PAREN;

    if (is_root(left) && (dot[1].kind == TOKEN_PRIMITIVE || dot[1].kind == TOKEN_LAMBDA))
        return true;
    return may_be_space && may_be_member && ends_item(parser, left);
}

/* As in A.⎕IO, which only the root has. */
static bool selects_setting(const Parser *parser, const Token *dot)
{
    return dot[1].is_system && !is_root(dot - 1) && class_of_token(parser, dot + 1) == VALUE;
}

static bool is_spelled(const Token *token)
{
    return token->kind == TOKEN_NAME && cell_view(&token->value).rank == 1;
}

static void set_mark(const Parser *parser, const Token *token, Mark mark)
{
    parser->marks[token - parser->first] = mark;
}

/* Marks a dot that selects, and what it selects. */
static void mark_selection(const Parser *parser, const Token *dot)
{
    const Token *right = dot + 1;
    bool is_function = right->kind != TOKEN_OPEN_PAREN && class_of_token(parser, right) != VALUE;

    if (is_root(dot - 1) && (is_function || right->is_system)) {
        set_mark(parser, dot - 1, MARK_IGNORED); /* #.f is just f. */
        set_mark(parser, dot, MARK_IGNORED);
    } else if (right->kind == TOKEN_OPEN_PAREN) {
        set_mark(parser, dot, MARK_DOT);
    } else if (is_spelled(right)) {
        set_mark(parser, dot, MARK_DOT);
        set_mark(parser, right, MARK_MEMBER);
    } else if (is_function) {
        set_mark(parser, dot, MARK_IGNORED); /* A.⎕NL 2 is A ⎕NL 2. */
    }
}

/* Whether a name within A.( ) is a member of A. The name of a function stays that. */
static bool is_inner_member(const Parser *parser, const Token *token)
{
    if (mark_of(parser, token) != MARK_NONE || !is_spelled(token))
        return false;
    return class_of_token(parser, token) == VALUE || token[1].kind == TOKEN_ASSIGN;
}

Cell mark_members(Parser *parser, size_t n)
{
    const Token *end = parser->first + n;
    size_t depth = 0; /* Of parentheses, from the outermost that follows a dot. */

    for (const Token *token = parser->first + 1; token + 1 < end; token++) {
        if (is_dot(token) && selects_member(parser, token)) {
            if (selects_setting(parser, token)) {
                memory_free(parser->marks);
                return fail(parser->engine, SYNTAX_ERROR, "a namespace has no settings of its own");
            }
            if (!parser->marks)
                parser->marks = memory_zeroed(parser->engine, n, sizeof *parser->marks);
            if (!parser->marks)
                return out_of_memory(parser->engine);
            mark_selection(parser, token);
        } else if (token->kind == TOKEN_OPEN_PAREN) {
            depth += depth || mark_of(parser, token - 1) == MARK_DOT;
        } else if (token->kind == TOKEN_CLOSE_PAREN) {
            depth -= depth > 0;
        } else if (depth && is_inner_member(parser, token)) {
            set_mark(parser, token, MARK_INNER);
        }
    }
    return cell_none();
}

bool has_marks(const Parser *parser, const Token *start, const Token *last)
{
    for (const Token *token = start; token <= last; token++)
        if (mark_of(parser, token) != MARK_NONE)
            return true;
    return false;
}

Cell shift_member(Parser *parser, const Token *name)
{
    Engine *engine = parser->engine;
    const Cell *text = &name->value;
    OWNED Cell key =
        is_dyalog(parser) ? key_of_name(engine, text) : namespace_key(engine, cell_share(text));
    TRY(key);
    Node *node = new_node(parser, NODE_MEMBER, name);

    if (!node)
        return out_of_memory(engine);
    node->value = cell_move(&key);
    Class class = mark_of(parser, name) == MARK_MEMBER ? MEMBER : VALUE;
    parser->stack[parser->height++] = (Entry){class, name, node, NULL};
    return reduce_all(parser);
}

Cell enclose_in_scope(Parser *parser, size_t i, Entry *made)
{
    const Token *open = top(parser, i)->token;
    const Token *close = top(parser, i + 2)->token;
    Node *within = new_node(parser, NODE_WITHIN, open);

    if (!within)
        return out_of_memory(parser->engine);
    TRY(take_entry(parser, i + 1, within, &within->right));
    /* The nodes of what stands in the parentheses are the newest. */
    for (Node *node = within->older; node && node->token < close; node = node->older)
        if (node->kind == NODE_MEMBER && !node->left && !node->scope)
            node->scope = within;
    *made = (Entry){MEMBER, open, within, NULL};
    return cell_none();
}

bool awaits_more_targets(const Parser *parser)
{
    const Node *node = top(parser, 0)->node;
    bool is_member = node->kind == NODE_MEMBER || node->kind == NODE_WITHIN;

    return is_member && !node->parenthesised && has_dfn_syntax(parser->grammar->notation) &&
           ends_argument(parser, node->start - 1) && node->start[-1].kind == TOKEN_NAME;
}
