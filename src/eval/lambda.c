/* lambda.c: as in GNU APL, a lambda is a defined function. Its header follows from which of
 * ⍺ ⍵ ⍶ ⍹ χ it uses, and its last statement is assigned to λ. */
#include "eval/code.h"
#include "eval/definition.h"
#include "syntax/lines.h"

/* Sets *symbol to that of a name, if it is needed and not set yet. Returns none or WS FULL. */
static Cell supply(Interpreter *apl, bool is_needed, const char *name, Symbol **symbol)
{
    if (!is_needed || *symbol)
        return cell_none();
    *symbol = symbol_intern(apl, name, strlen(name));
    return *symbol ? cell_none() : out_of_memory(&apl->engine);
}

static Symbol *if_used(const Token *tokens, size_t n, const char *name)
{
    for (size_t i = 0; i < n; i++)
        if (token_is_named(&tokens[i], name))
            return tokens[i].symbol;
    return NULL;
}

/* The name in the header, and any operands with it. */
static const char *spelling_of_name(const Header *header)
{
    if (header->right_operand)
        return "(⍶ λ1 ⍹)";
    if (header->left_operand)
        return "(⍶ λ1)";
    return header->right ? "λ1" : "λ0";
}

static Cell header_text(Engine *engine, const Header *header, const View *body, size_t locals_at)
{
    BUILDER line = builder_growing(engine, RPT_UNICODE16);

    builder_add_string(&line, header->result ? "λ←" : "");
    builder_add_string(&line, header->left ? "⍺ " : "");
    builder_add_string(&line, spelling_of_name(header));
    builder_add_string(&line, header->axis ? "[χ]" : "");
    builder_add_string(&line, header->right ? " ⍵" : "");
    builder_add_range(&line, body, locals_at, body->count - locals_at);
    return builder_finish(&line, NULL);
}

/* The source of the n tokens, with λ← before token `last`, if there is one. */
static Cell body_text(Engine *engine, const View *body, const Token *tokens, size_t n, size_t last)
{
    BUILDER line = builder_growing(engine, RPT_UNICODE16);

    if (n) {
        size_t split = last ? tokens[last - 1].end : 0;
        builder_add_range(&line, body, 0, split);
        builder_add_string(&line, last < n ? "λ←" : "");
        builder_add_range(&line, body, split, tokens[n - 1].end - split);
    }
    return builder_finish(&line, NULL);
}

static Cell make_header(Interpreter *apl, const Token *tokens, size_t n, Header *header)
{
    header->left = if_used(tokens, n, "⍺");
    header->right = if_used(tokens, n, "⍵");
    header->axis = if_used(tokens, n, "χ");
    header->left_operand = if_used(tokens, n, "⍶");
    header->right_operand = if_used(tokens, n, "⍹");
    bool needs_right =
        header->left || header->axis || header->left_operand || header->right_operand;

    TRY(supply(apl, true, "λ1", &header->name));
    TRY(supply(apl, n > 0, "λ", &header->result));
    TRY(supply(apl, needs_right, "⍵", &header->right));
    return supply(apl, header->right_operand, "⍶", &header->left_operand);
}

Cell definition_from_lambda(Interpreter *apl, const Cell *text, Symbol *name, Definition **made)
{
    Engine *engine = &apl->engine;
    View source = cell_view(text);
    OWNED Cell inside = vector_slice(engine, &source, 1, source.count - 2);
    TRY(inside);
    LEXED lexed = {NULL, 0};
    TRY(lex(engine, &inside, (Notation){DIALECT_GNU}, symbol_for_lexer, &lexed));

    const Token *tokens = lexed.items;
    size_t n = lexed.count;
    while (n >= 2 && is_list_of_locals(tokens + n - 2, 2))
        n -= 2;
    size_t last = n;
    while (last && !ends_statement(&tokens[last - 1]))
        last--;
    Header header = {.name = name};
    TRY(make_header(apl, tokens, n, &header));

    View body = cell_view(&inside);
    const Token *locals = n < lexed.count ? tokens + n : NULL;
    Cell lines =
        VECTOR_OF(engine, header_text(engine, &header, &body, locals ? locals->start : body.count),
                  body_text(engine, &body, tokens, n, last));
    TRY(lines);
    size_t bad_line;
    TRY(definition_from_header(apl, &header, locals, lexed.count - n, lines, made, &bad_line));
    (*made)->lambda = cell_share(text);
    return cell_none();
}
