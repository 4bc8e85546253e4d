/* code.c: lexes lines, points their names at the right symbols, and makes the functions that they
 * hold in braces. blocks.c then cuts them into statements. */
#include "eval/code.h"

#include "eval/blocks.h"
#include "eval/definition.h"
#include "eval/space.h"
#include "syntax/lines.h"
#include "syntax/scan.h"

/* How many lines from line i make one, because braces or brackets are open. Brackets that no line
 * closes are a mistake in their own line, and take no others. */
static size_t lines_joined(const Code *code, const Cell *source, size_t i)
{
    Openings open = {0};
    size_t for_braces = 0;

    for (size_t n = 1; code->line_count > 1 && i + n <= code->line_count; n++) {
        View text = cell_view(&source[i + n - 1]);
        count_openings(&open, &text, code->dialect);
        if (!open.braces && !open.brackets)
            return n;
        if (!open.braces && !for_braces)
            for_braces = n;
    }
    return for_braces ? for_braces : code->line_count - i;
}

/* Sets the text of line i to that of the source, and of as many more lines as it takes. *taken is
 * how many that made. */
static Cell join_open_lines(Engine *engine, Code *code, const Cell *source, size_t i, size_t *taken)
{
    *taken = lines_joined(code, source, i);
    Cell text = join_lines(engine, source + i, *taken);
    TRY(text);
    cell_replace(&code->lines[i].text, text);
    return cell_none();
}

static Cell lex_lines(Interpreter *apl, Code *code, const Cell *source, size_t *bad_line)
{
    for (size_t i = 0, taken = 0; i < code->line_count; i += taken) {
        Line *line = &code->lines[i];
        *bad_line = code->first_line + i;
        TRY(join_open_lines(&apl->engine, code, source, i, &taken));
        TRY(lex(&apl->engine, &line->text, code_notation(code), symbol_for_lexer, &line->tokens));
    }
    return cell_none();
}

static void resolve_names(Code *code, Tokens *tokens)
{
    for (size_t i = 0; i < tokens->count; i++) {
        Token *token = &tokens->items[i];
        if (token->kind != TOKEN_NAME)
            continue;
        if (code->dialect == DIALECT_DYALOG && token->is_system && token->symbol->twin)
            token->symbol = token->symbol->twin;
        token->symbol = scope_resolve(code->scope, token->symbol);
        /* What ⍎ will use cannot be known. */
        for (Scope *scope = code->scope; scope && token->symbol->system == &execute_name;
             scope = scope->outer)
            scope->captures |= scope->outer != NULL;
    }
}

/* The name in the table that the statement name←{…} gives to the braces in token i, or NULL. */
static Symbol *name_of_braces(const Tokens *tokens, size_t i)
{
    const Token *braces = &tokens->items[i];
    bool is_whole = i >= 2 && (i == 2 || ends_statement(braces - 3)) &&
                    (i + 1 == tokens->count || ends_statement(braces + 1));
    Symbol *name = is_whole ? assigned_name(braces - 2, 3) : NULL;

    while (name && name->is_private)
        name = name->outer;
    return name;
}

static Cell define_braces(Interpreter *apl, const Code *code, Line *line, size_t i)
{
    View text = cell_view(&line->text);
    Token *token = &line->tokens.items[i];
    OWNED Cell source = vector_slice(&apl->engine, &text, token->start, token->end - token->start);
    Symbol *name = name_of_braces(&line->tokens, i);
    Definition **made = (Definition **)&token->lambda;

    TRY(source);
    View braces = cell_view(&source);
    if (!has_dfn_syntax(code_notation(code)) && !holds_dfn_syntax(&braces))
        return definition_from_lambda(apl, &source, name, made);
    /* What is defined at the prompt of a suspended dfn is no part of that dfn. */
    Scope *outer = code->kind == CODE_INPUT && name ? NULL : code->scope;
    return definition_from_dfn(apl, &source, name, code->dialect, outer, made);
}

static Cell read_code(Interpreter *apl, Code *code, const Cell *source, size_t *bad_line)
{
    TRY(lex_lines(apl, code, source, bad_line));
    if (code->kind == CODE_DFN)
        TRY(enter_dfn_scope(&apl->engine, code));
    if (code->kind == CODE_EXECUTED && code->scope)
        mark_targets(&code->lines->tokens);
    for (size_t i = 0; i < code->line_count; i++) {
        Line *line = &code->lines[i];
        *bad_line = code->first_line + i;
        resolve_names(code, &line->tokens);
        for (size_t k = 0; k < line->tokens.count; k++)
            if (line->tokens.items[k].kind == TOKEN_LAMBDA)
                TRY(define_braces(apl, code, line, k));
    }
    return cut_statements(&apl->engine, code, bad_line);
}

Cell code_new(Interpreter *apl, const Cell *lines, size_t n, Origin origin, Code **made,
              size_t *bad_line)
{
    Code *code = memory_new(&apl->engine, 1, sizeof(Code) + n * sizeof(Line));

    *bad_line = 0;
    if (!code)
        return out_of_memory(&apl->engine);
    *code = (Code){.references = 1,
                   .kind = origin.kind,
                   .dialect = origin.dialect,
                   .scope = scope_share(origin.scope),
                   .space = running_space(apl),
                   .first_line = origin.kind == CODE_DFN ? 0 : 1,
                   .line_count = n};
    for (size_t i = 0; i < n; i++)
        code->lines[i] = (Line){.text = cell_none()};
    Cell outcome = read_code(apl, code, lines, bad_line);
    if (cell_failed(&outcome))
        code_release(code);
    else
        *made = code;
    return outcome;
}

void code_release(Code *code)
{
    if (!code || --code->references)
        return;
    for (size_t i = 0; i < code->statement_count; i++)
        statement_release(&code->statements[i]);
    for (Line *line = code->lines; line < code->lines + code->line_count; line++) {
        for (size_t i = 0; i < line->tokens.count; i++)
            if (line->tokens.items[i].kind == TOKEN_LAMBDA)
                definition_release(line->tokens.items[i].lambda);
        tokens_release(&line->tokens);
        cell_release(&line->text);
    }
    scope_release(code->scope);
    memory_free(code->statements);
    memory_free(code);
}
