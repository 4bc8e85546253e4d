/* lookahead.c: questions about the tokens that the parser has not reached, which lie to its left.
 * They are for the few choices that cannot wait, such as whether ∘ is a function or an operator.
 * Parentheses and brackets are known to balance. */
#include "syntax/stack.h"

static Class class_of_glyph(const Parser *parser, const Token *token)
{
    if (token->op == OPERATOR_OUTER)
        return OUTER;
    if (operator_table[token->op].right == TAKES_NOTHING)
        return token->primitive ? SLASH : MONADIC;
    /* After an array, GNU APL's ∘ is the matrix product. */
    if (token->primitive && !ends_function(parser, token - 1))
        return FUNCTION;
    bool is_in_gnu_apl = token->op == OPERATOR_POWER || token->op == OPERATOR_RANK;
    return is_in_gnu_apl && !is_dyalog(parser) ? TIGHT : DYADIC;
}

static Class class_of_name(const Parser *parser, const Token *token)
{
    switch (parser->grammar->role(token)) {
    case ROLE_FUNCTION:
        return FUNCTION;
    case ROLE_MONADIC_OPERATOR:
        return MONADIC;
    case ROLE_DYADIC_OPERATOR:
        return is_dyalog(parser) || token->is_system ? DYADIC : TIGHT;
    case ROLE_SLASH:
        return SLASH;
    default:
        return VALUE;
    }
}

Class class_of_token(const Parser *parser, const Token *token)
{
    static const Class by_kind[] = {
        [TOKEN_CONSTANT] = VALUE,         [TOKEN_NUMBERS] = VALUE,
        [TOKEN_PRIMITIVE] = FUNCTION,     [TOKEN_ASSIGN] = ARROW,
        [TOKEN_OPEN_PAREN] = OPEN_PAREN,  [TOKEN_CLOSE_PAREN] = CLOSE_PAREN,
        [TOKEN_OPEN_BRACKET] = SEPARATOR, [TOKEN_CLOSE_BRACKET] = OPEN_INDICES,
        [TOKEN_SEMICOLON] = SEPARATOR,
    };

    if (token < parser->first)
        return EDGE;
    if (mark_of(parser, token) == MARK_MEMBER || mark_of(parser, token) == MARK_INNER)
        return VALUE;
    if (token->kind == TOKEN_NAME || token->kind == TOKEN_LAMBDA)
        return class_of_name(parser, token);
    if (token->kind == TOKEN_OPERATOR)
        return class_of_glyph(parser, token);
    return token->kind < COUNT_OF(by_kind) ? by_kind[token->kind] : NOTHING;
}

const Token *opening_token(const Token *closing)
{
    size_t depth = 0;

    for (const Token *token = closing;; token--) {
        if (token->kind == TOKEN_CLOSE_PAREN || token->kind == TOKEN_CLOSE_BRACKET)
            depth++;
        else if (token->kind == TOKEN_OPEN_PAREN || token->kind == TOKEN_OPEN_BRACKET)
            depth--;
        if (depth == 0)
            return token;
    }
}

static const Token *before_brackets(const Parser *parser, const Token *last)
{
    while (last >= parser->first && last->kind == TOKEN_CLOSE_BRACKET)
        last = opening_token(last) - 1;
    return last;
}

bool ends_item(const Parser *parser, const Token *last)
{
    last = before_brackets(parser, last);
    if (last < parser->first || last->kind == TOKEN_OPERATOR)
        return false;
    if (last->kind == TOKEN_CLOSE_PAREN)
        return ends_argument(parser, last - 1);
    return class_of_token(parser, last) == VALUE;
}

static const Token *before_item(const Parser *parser, const Token *last)
{
    for (;; last--) {
        last = before_brackets(parser, last);
        last = (last->kind == TOKEN_CLOSE_PAREN ? opening_token(last) : last) - 1;
        if (mark_of(parser, last) != MARK_DOT)
            return last;
    }
}

/* The same as operator_before, for a `last` that is known to end an item. */
static Class operator_before_item(const Parser *parser, const Token *last)
{
    const Token *token = before_item(parser, last);
    bool is_strand = false;

    for (; ends_item(parser, token); token = before_item(parser, token))
        is_strand = true;
    Class class = class_of_token(parser, token);
    if (class == DYADIC)
        return token->op == OPERATOR_INNER ? NOTHING : class;
    return class == TIGHT && !is_strand ? class : NOTHING;
}

Class operator_before(const Parser *parser, const Token *last)
{
    return ends_item(parser, last) ? operator_before_item(parser, last) : NOTHING;
}

bool ends_argument(const Parser *parser, const Token *last)
{
    return ends_item(parser, last) && operator_before_item(parser, last) == NOTHING;
}

bool ends_function(const Parser *parser, const Token *last)
{
    if (ends_item(parser, last))
        return operator_before_item(parser, last) != NOTHING;
    last = before_brackets(parser, last);
    return class_of_token(parser, last) & (FUNCTION | MONADIC | SLASH | CLOSE_PAREN);
}

/* The ( of a list that holds only names and such lists, or NULL. */
static const Token *start_of_name_list(const Token *first, const Token *closing)
{
    const Token *start = names_before(first, closing);
    bool is_list = start < closing && start > first && start[-1].kind == TOKEN_OPEN_PAREN;

    return is_list ? start - 1 : NULL;
}

const Token *names_before(const Token *first, const Token *end)
{
    while (end > first) {
        const Token *start = end[-1].kind == TOKEN_NAME ? end - 1 : NULL;
        if (end[-1].kind == TOKEN_CLOSE_PAREN)
            start = start_of_name_list(first, end - 1);
        if (!start)
            break;
        end = start;
    }
    return end;
}

static bool are_variables(const Parser *parser, const Token *start, const Token *last)
{
    for (const Token *token = start; token <= last; token++)
        if (token->kind == TOKEN_NAME && class_of_name(parser, token) != VALUE)
            return false;
    return true;
}

const Token *several_targets(const Parser *parser, const Token *last)
{
    const Token *limit = names_before(parser->first, last + 1);

    if (limit > last || !has_dfn_syntax(parser->grammar->notation) ||
        has_marks(parser, limit - 1, last))
        return NULL;
    const Token *start = before_item(parser, last) + 1;
    /* A dfn makes its targets local, so they may be the names of functions outside it. But in
     * a(f)←b the one name in parentheses is the function of a modified assignment. */
    bool is_localised =
        parser->grammar->notation.in_dfn && is(parser, 0, ARROW) && last - start != 2;
    if (!is_localised && !are_variables(parser, start, last))
        return NULL;
    while (start > limit && are_variables(parser, before_item(parser, start - 1) + 1, start - 1))
        start = before_item(parser, start - 1) + 1;
    bool is_one_name = start == last || (last - start == 2 && opening_token(last) == start);
    return is_one_name ? NULL : start;
}
