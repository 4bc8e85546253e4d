/* lambda.c: as in GNU APL, a lambda is a defined function. Its header follows from which of
 * ⍺ ⍵ ⍶ ⍹ χ it uses, and its last statement is assigned to λ. */
#include "eval/definition.h"
#include "value/builder.h"
#include "value/text.h"

static Symbol *named(Interpreter *apl, const char *name)
{
    return symbol_intern(apl, name, strlen(name));
}

static Symbol *if_used(const Token *tokens, size_t n, const char *name)
{
    for (size_t i = 0; i < n; i++)
        if (tokens[i].kind == TOKEN_NAME && strcmp(tokens[i].symbol->name, name) == 0)
            return tokens[i].symbol;
    return NULL;
}

static void add_string(RavelBuilder *line, const char *string)
{
    OWNED Cell text = text_from_string(line->engine, string);

    if (cell_failed(&text)) {
        builder_add(line, text);
        return;
    }
    View characters = cell_view(&text);
    builder_add_range(line, &characters, 0, characters.count);
}

static Cell header_text(Engine *engine, const Header *header, const View *body, size_t locals_at)
{
    BUILDER line = builder_growing(engine, RPT_UNICODE16);

    add_string(&line, header->result ? "λ←" : "");
    add_string(&line, header->left ? "⍺ " : "");
    add_string(&line, header->right_operand  ? "(⍶ λ1 ⍹)"
                      : header->left_operand ? "(⍶ λ1)"
                      : header->right        ? "λ1"
                                             : "λ0");
    add_string(&line, header->axis ? "[χ]" : "");
    add_string(&line, header->right ? " ⍵" : "");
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
        add_string(&line, last < n ? "λ←" : "");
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

    if (!header->name)
        header->name = named(apl, "λ1");
    if (!header->name || (n && !(header->result = named(apl, "λ"))) ||
        (needs_right && !(header->right = named(apl, "⍵"))) ||
        (header->right_operand && !(header->left_operand = named(apl, "⍶"))))
        return out_of_memory(&apl->engine);
    return cell_none();
}

Cell definition_from_lambda(Interpreter *apl, const Cell *text, Symbol *name, Dialect dialect,
                            Definition **made)
{
    Engine *engine = &apl->engine;
    View source = cell_view(text);
    if (source.count < 2)
        return fail(engine, DEFN_ERROR, "a lambda stands in braces");
    OWNED Cell inside = vector_slice(engine, &source, 1, source.count - 2);
    TRY(inside);
    LEXED lexed = {NULL, 0};
    TRY(lex(engine, &inside, (Notation){dialect}, symbol_for_lexer, &lexed));

    const Token *tokens = lexed.items;
    size_t n = lexed.count;
    while (n >= 2 && is_list_of_locals(tokens + n - 2, 2))
        n -= 2;
    size_t last = n;
    while (last && tokens[last - 1].kind < TOKEN_DIAMOND)
        last--;
    Header header = {.name = name, .dialect = dialect};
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
