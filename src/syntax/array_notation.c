/* array_notation.c: each form is a function of the strand of its parts, so the parser needs no rule
 * for it. The strand ends in a spare ⍬, which makes it one however few the parts are.
 *
 *     (a⋄b)      (¯1↓(a)(b)⍬)
 *     [a⋄b]      (⊃1/¨¯1↓(a)(b)⍬), with the ⊃ that mixes
 *     (x:a⋄y:b)  (⎕NS ¯1↓('x'(a))('y'(b))⍬)
 *
 * An added token has no columns, unless it stands in for a written one. So an error report, which
 * is spelled from the tokens, shows what was written. */
#include "syntax/array_notation.h"

#include "value/text.h"

typedef enum { FORM_PLAIN, FORM_VECTOR, FORM_BLOCK, FORM_NAMESPACE } Form;

typedef struct {
    Engine *engine;
    const View *text;
    Intern *intern;
    Tokens made;
} Expander;

static bool opens(const Token *token)
{
    return token->kind == TOKEN_OPEN_PAREN || token->kind == TOKEN_OPEN_BRACKET;
}

static bool closes(const Token *token)
{
    return token->kind == TOKEN_CLOSE_PAREN || token->kind == TOKEN_CLOSE_BRACKET;
}

/* The first token from `at` that is not nested more deeply, and is of this kind or closes; or
 * `end`. */
static const Token *find_level(const Token *at, const Token *end, TokenKind kind)
{
    for (size_t depth = 0; at < end; at++) {
        if (depth == 0 && (at->kind == kind || closes(at)))
            return at;
        depth += opens(at);
        depth -= closes(at);
    }
    return end;
}

/* Brackets that do not pair up are plain, and left for the parser to report. */
static Form form_of(const Token *open, const Token *close, const Token *end)
{
    bool is_round = open->kind == TOKEN_OPEN_PAREN;

    if (close == end || is_round != (close->kind == TOKEN_CLOSE_PAREN))
        return FORM_PLAIN;
    if (is_round && (close == open + 1 || find_level(open + 1, close, TOKEN_COLON) < close))
        return FORM_NAMESPACE;
    if (find_level(open + 1, close, TOKEN_DIAMOND) == close)
        return FORM_PLAIN;
    return is_round ? FORM_VECTOR : FORM_BLOCK;
}

/* Takes token.value, which may be an error. `written` is the token that it stands in for, or NULL.
 */
static Cell add(Expander *expander, Token token, const Token *written)
{
    Tokens *made = &expander->made;

    TRY(token.value);
    if (!memory_reserve(expander->engine, &made->items, made->count + 1, sizeof token)) {
        cell_drop(token.value);
        return out_of_memory(expander->engine);
    }
    token.dialect = DIALECT_DYALOG;
    token.start = written ? written->start : 0;
    token.end = written ? written->end : 0;
    made->items[made->count++] = token;
    return cell_none();
}

static Cell add_mark(Expander *expander, TokenKind kind, const Token *written)
{
    return add(expander, (Token){.kind = kind}, written);
}

static Cell add_constant(Expander *expander, Cell value, const Token *written)
{
    return add(expander, (Token){.kind = TOKEN_CONSTANT, .value = value}, written);
}

/* The default dialect's glyphs are used because ⎕ML does not change them. */
static Cell add_glyph(Expander *expander, uint32_t code)
{
    OperatorId op = glyph_operator(code);
    Token token = {.kind = op == OPERATOR_DEFINED ? TOKEN_PRIMITIVE : TOKEN_OPERATOR,
                   .primitive = glyph_primitive(code, DIALECT_GNU),
                   .op = op};

    return add(expander, token, NULL);
}

/* What stands before the strand. */
static Cell add_maker(Expander *expander, Form form)
{
    if (form == FORM_NAMESPACE) {
        Symbol *maker = expander->intern(expander->engine, "⎕NS", strlen("⎕NS"));
        if (!maker)
            return out_of_memory(expander->engine);
        TRY(add(expander, (Token){.kind = TOKEN_NAME, .symbol = maker, .is_system = true}, NULL));
    } else if (form == FORM_BLOCK) {
        TRY(add_glyph(expander, U'⊃'));
        TRY(add_constant(expander, cell_integer(1), NULL));
        TRY(add_glyph(expander, '/'));
        TRY(add_glyph(expander, U'¨'));
    }
    TRY(add_constant(expander, cell_integer(-1), NULL));
    return add_glyph(expander, U'↓');
}

static Cell add_range(Expander *expander, const Token *at, const Token *end);

/* name:value, of which `end` is the ⋄ or ) that follows. */
static Cell add_pair(Expander *expander, const Token *name, const Token *end)
{
    if (end - name < 3 || name->kind != TOKEN_NAME || name[1].kind != TOKEN_COLON ||
        !is_name_start(view_character(expander->text, name->start)))
        return fail(expander->engine, SYNTAX_ERROR, "name:value should start at column %u",
                    name->start + 1);
    Cell key = vector_slice(expander->engine, expander->text, name->start, name->end - name->start);

    TRY(add_constant(expander, key, name));
    TRY(add_mark(expander, TOKEN_OPEN_PAREN, name + 1));
    TRY(add_range(expander, name + 2, end));
    return add_mark(expander, TOKEN_CLOSE_PAREN, NULL);
}

static Cell add_array(Expander *expander, Form form, const Token *open, const Token *close)
{
    TRY(check_stack(expander->engine));
    TRY(add_mark(expander, TOKEN_OPEN_PAREN, open));
    TRY(add_maker(expander, form));
    for (const Token *part = open + 1, *end = part; part < close; part = end + 1) {
        end = find_level(part, close, TOKEN_DIAMOND);
        if (end == part)
            continue;
        TRY(add_mark(expander, TOKEN_OPEN_PAREN, NULL));
        TRY(form == FORM_NAMESPACE ? add_pair(expander, part, end)
                                   : add_range(expander, part, end));
        TRY(add_mark(expander, TOKEN_CLOSE_PAREN, end < close ? end : NULL));
    }
    TRY(add_constant(expander, vector_new(expander->engine, RPT_BOOL, 0), NULL));
    return add_mark(expander, TOKEN_CLOSE_PAREN, close);
}

static Cell add_range(Expander *expander, const Token *at, const Token *end)
{
    for (; at < end; at++) {
        TRY(check_interrupt(expander->engine));
        const Token *close = opens(at) ? find_level(at + 1, end, TOKEN_CLOSE_PAREN) : end;
        Form form = form_of(at, close, end);
        if (form == FORM_PLAIN) {
            Token copy = *at;
            copy.value = cell_share(&at->value);
            TRY(add(expander, copy, at));
        } else {
            TRY(add_array(expander, form, at, close));
            at = close;
        }
    }
    return cell_none();
}

static bool has_notation(const Tokens *tokens)
{
    size_t depth = 0;

    for (const Token *at = tokens->items; at < tokens->items + tokens->count; at++) {
        bool is_empty = depth && at->kind == TOKEN_CLOSE_PAREN && opens(at - 1);
        if (is_empty || (depth && (at->kind == TOKEN_DIAMOND || at->kind == TOKEN_COLON)))
            return true;
        depth += opens(at);
        depth -= depth && closes(at);
    }
    return false;
}

Cell expand_array_notation(Engine *engine, const View *text, Intern *intern, Tokens *tokens)
{
    Expander expander = {engine, text, intern, {NULL, 0}};

    if (!has_notation(tokens))
        return cell_none();
    Cell outcome = add_range(&expander, tokens->items, tokens->items + tokens->count);
    tokens_release(tokens);
    *tokens = expander.made;
    return outcome;
}
