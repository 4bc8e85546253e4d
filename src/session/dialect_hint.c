/* dialect_hint.c: looks through the tokens of the statement, and of the braces that it uses.
 *
 * Some phrases are all but never written for GNU APL. Monadic ↑ and ⊃ often are, so they count only
 * beside notation that GNU APL lacks. */
#include "session/dialect_hint.h"

#include "eval/code.h"
#include "eval/definition.h"

enum { DEEPEST_SEARCH = 3 };

typedef struct {
    const char *sure; /* A hint that needs no more evidence. */
    bool is_modern;   /* There is notation that GNU APL lacks. */
    bool has_swapped_glyph;
} Evidence;

static bool is_variable(const Token *token)
{
    if (token->kind != TOKEN_NAME || token->symbol->system)
        return false;
    return symbol_visible(token->symbol)->binding.role == ROLE_VALUE;
}

static bool ends_array(const Token *token)
{
    return token->kind == TOKEN_CONSTANT || token->kind == TOKEN_NUMBERS ||
           token->kind == TOKEN_CLOSE_BRACKET || is_variable(token);
}

static bool is_function_glyph(const Token *token)
{
    return token->kind == TOKEN_PRIMITIVE || token->kind == TOKEN_LAMBDA;
}

static bool is_niladic_braces(const Token *token)
{
    return token->kind == TOKEN_LAMBDA && ((const Definition *)token->lambda)->role == ROLE_VALUE;
}

/* For a token that has one before it and one after. */
static const char *sure_hint(const Token *token, bool in_dfn)
{
    const Token *before = token - 1;
    const Token *after = token + 1;

    if ((token_is_named(token, "⍺") || token_is_named(token, "⍵")) && after->kind == TOKEN_NAME &&
        after->symbol == token->symbol && after->start == token->end)
        return "⍺⍺ and ⍵⍵ are operands";
    if (token->op == OPERATOR_COMPOSE && ends_array(before) && is_function_glyph(after))
        return "A∘f binds an argument";
    if (!in_dfn && is_variable(before) && is_variable(token) && after->kind == TOKEN_ASSIGN)
        return "a b←… assigns both names";
    if (token_is_named(token, "⎕R") && ends_array(before))
        return "⎕R is the operator that replaces text";
    return NULL;
}

static void examine_token(Evidence *evidence, const Token *token, const Token *first)
{
    uint32_t glyph = token->kind == TOKEN_PRIMITIVE ? token->primitive->codes[0] : 0;
    bool is_dyadic = token > first && ends_array(token - 1);
    OperatorId op = token->op;

    evidence->has_swapped_glyph |= is_dyadic ? glyph == U'⊂' : glyph == U'↑' || glyph == U'⊃';
    evidence->is_modern |= glyph == U'⊆' || op == OPERATOR_KEY || op == OPERATOR_STENCIL ||
                           op == OPERATOR_AT || op == OPERATOR_OVER || op == OPERATOR_BEHIND;
    evidence->is_modern |= op == OPERATOR_COMPOSE && !is_dyadic;
}

static void examine_code(Evidence *evidence, const Code *code, int depth);

static void examine(Evidence *evidence, const Token *tokens, size_t n, const Code *code, int depth)
{
    for (size_t i = 0; i < n; i++) {
        const Token *token = &tokens[i];
        const Definition *used = token->kind == TOKEN_LAMBDA ? token->lambda : NULL;
        examine_token(evidence, token, tokens);
        if (!evidence->sure && i > 0 && i + 1 < n)
            evidence->sure = sure_hint(token, code->kind == CODE_DFN);
        if (!evidence->sure && i + 1 < n && is_niladic_braces(token) &&
            (ends_array(token + 1) || token[1].kind == TOKEN_OPERATOR))
            evidence->sure = "braces are a function even without ⍵";
        if (token->kind == TOKEN_NAME)
            used = binding_definition(&symbol_visible(token->symbol)->binding);
        if (used && !cell_is_none(&used->lambda) && depth < DEEPEST_SEARCH)
            examine_code(evidence, used->code, depth + 1);
    }
}

static void examine_code(Evidence *evidence, const Code *code, int depth)
{
    if (code->dialect != DIALECT_GNU)
        return;
    evidence->is_modern |= code->kind == CODE_DFN;
    for (const Line *line = code->lines; line < code->lines + code->line_count; line++)
        examine(evidence, line->tokens.items, line->tokens.count, code, depth);
}

const char *dyalog_hint(const Interpreter *apl)
{
    const Frame *frame = apl->frame;
    const Statement *statement = frame ? frame->statement : NULL;
    Evidence evidence = {0};

    if (!statement || !statement->code || statement->code->dialect != DIALECT_GNU)
        return NULL;
    if (frame->definition && !cell_is_none(&frame->definition->lambda))
        examine_code(&evidence, statement->code, 0);
    else
        examine(&evidence, statement->tokens, statement->token_count, statement->code, 0);
    if (evidence.sure)
        return evidence.sure;
    return evidence.is_modern && evidence.has_swapped_glyph ? "↑B, ⊃B and A⊂B have other meanings"
                                                            : NULL;
}
