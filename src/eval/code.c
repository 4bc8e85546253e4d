/* code.c: lexes lines, makes their lambdas, and cuts them into linked statements. */
#include "eval/code.h"

#include <strings.h>

#include "eval/branch.h"
#include "eval/definition.h"

typedef enum {
    NO_KEYWORD,
    KEYWORD_IF,
    KEYWORD_ELSE,
    KEYWORD_END_IF,
    KEYWORD_WHILE,
    KEYWORD_END_WHILE
} Keyword;

/* A control structure that has not ended. */
typedef struct {
    Keyword keyword;
    size_t position; /* Of the test or jump that waits for its target. */
} Opening;

typedef struct {
    Interpreter *apl;
    Code *code;
    size_t line;
    Opening *open;
    size_t open_count;
} Cutter;

static Cell add_statement(Cutter *cutter, StatementKind kind, const Token *tokens, size_t n)
{
    Code *code = cutter->code;

    if (!memory_reserve(&cutter->apl->engine, &code->statements, code->statement_count + 1,
                        sizeof(Statement)))
        return out_of_memory(&cutter->apl->engine);
    code->statements[code->statement_count++] =
        (Statement){.kind = kind,
                    .tokens = tokens,
                    .token_count = n,
                    .code = code,
                    .text = &code->lines[cutter->line - 1].text,
                    .line = cutter->line};
    return cell_none();
}

static Cell add_plain(Cutter *cutter, const Token *tokens, size_t n)
{
    StatementKind kind = STATEMENT_EXPRESSION;

    if (n && tokens->kind == TOKEN_NAME && tokens->symbol->system == &branch_name)
        kind = n == 1 ? STATEMENT_ESCAPE : STATEMENT_BRANCH;
    return n ? add_statement(cutter, kind, tokens, n) : cell_none();
}

static Cell open_structure(Cutter *cutter, Keyword keyword, const Token *tokens, size_t n)
{
    Engine *engine = &cutter->apl->engine;

    if (n == 0)
        return fail(engine, SYNTAX_ERROR, "the condition is missing");
    if (!memory_reserve(engine, &cutter->open, cutter->open_count + 1, sizeof(Opening)))
        return out_of_memory(engine);
    cutter->open[cutter->open_count++] = (Opening){keyword, cutter->code->statement_count};
    return add_statement(cutter, STATEMENT_TEST, tokens, n);
}

/* Ends the innermost structure, or the first arm of an :If. */
static Cell close_structure(Cutter *cutter, Keyword keyword)
{
    Code *code = cutter->code;
    Opening open = cutter->open_count ? cutter->open[--cutter->open_count] : (Opening){0};
    size_t jump = code->statement_count;

    if (open.keyword != keyword - 1 && !(open.keyword == KEYWORD_IF && keyword == KEYWORD_END_IF))
        return fail(&cutter->apl->engine, SYNTAX_ERROR,
                    "a control structure ends that was not begun");
    if (keyword != KEYWORD_END_IF) {
        TRY(add_statement(cutter, STATEMENT_JUMP, NULL, 0));
        code->statements[jump].target = open.position;
    }
    if (keyword == KEYWORD_ELSE)
        cutter->open[cutter->open_count++] = (Opening){keyword, jump};
    code->statements[open.position].target = code->statement_count;
    return cell_none();
}

static Keyword keyword_of(const Token *tokens, size_t n)
{
    static const char *const names[] = {"", "If", "Else", "EndIf", "While", "EndWhile"};

    if (n >= 2 && tokens[0].kind == TOKEN_COLON && tokens[1].kind == TOKEN_NAME)
        for (Keyword keyword = KEYWORD_IF; keyword <= KEYWORD_END_WHILE; keyword++)
            if (strcasecmp(tokens[1].symbol->name, names[keyword]) == 0)
                return keyword;
    return NO_KEYWORD;
}

/* The n tokens before a ⋄, one of →→ ←→ ←←, or the end of the line. */
static Cell add_piece(Cutter *cutter, const Token *tokens, size_t n, TokenKind ending)
{
    Keyword keyword = keyword_of(tokens, n);

    if (ending == TOKEN_THEN)
        return open_structure(cutter, KEYWORD_IF, tokens, n);
    if (keyword == KEYWORD_IF || keyword == KEYWORD_WHILE)
        return open_structure(cutter, keyword, tokens + 2, n - 2);
    if (keyword)
        TRY(close_structure(cutter, keyword));
    TRY(keyword ? add_plain(cutter, tokens + 2, n - 2) : add_plain(cutter, tokens, n));
    if (ending == TOKEN_DIAMOND)
        return cell_none();
    return close_structure(cutter, ending == TOKEN_ELSE ? KEYWORD_ELSE : KEYWORD_END_IF);
}

static Cell make_lambdas(Interpreter *apl, const Line *line, Token *tokens, size_t n)
{
    View text = cell_view(&line->text);

    for (Token *token = tokens; token < tokens + n; token++) {
        if (token->kind != TOKEN_LAMBDA)
            continue;
        OWNED Cell source =
            vector_slice(&apl->engine, &text, token->start, token->end - token->start);
        TRY(source);
        Definition *lambda = NULL;
        TRY(definition_from_lambda(apl, &source, assigned_name(tokens, n), token->dialect,
                                   &lambda));
        token->lambda = lambda;
    }
    return cell_none();
}

static Cell add_line(Cutter *cutter, bool labelled)
{
    Line *line = &cutter->code->lines[cutter->line - 1];

    TRY(lex(&cutter->apl->engine, &line->text, (Notation){cutter->code->dialect}, symbol_for_lexer,
            &line->tokens));
    Token *tokens = line->tokens.items;
    size_t n = line->tokens.count;
    for (Token *token = tokens; token < tokens + n; token++)
        if (token->kind == TOKEN_NAME && token->dialect == DIALECT_DYALOG && token->symbol->twin)
            token->symbol = token->symbol->twin;
    if (labelled && n >= 2 && tokens[0].kind == TOKEN_NAME && !tokens[0].symbol->system &&
        tokens[1].kind == TOKEN_COLON)
        line->label = tokens[0].symbol;

    for (size_t start = line->label ? 2 : 0, end = start; start < n; start = ++end) {
        while (end < n && tokens[end].kind < TOKEN_DIAMOND)
            end++;
        TRY(make_lambdas(cutter->apl, line, tokens + start, end - start));
        TRY(add_piece(cutter, tokens + start, end - start,
                      end < n ? tokens[end].kind : TOKEN_DIAMOND));
    }
    return cell_none();
}

/* The statement that runs when control reaches a position. */
static Statement *reached(const Code *code, size_t position)
{
    while (position < code->statement_count && code->statements[position].kind == STATEMENT_JUMP)
        position = code->statements[position].target;
    return position < code->statement_count ? &code->statements[position] : NULL;
}

static void link_statements(Code *code)
{
    for (size_t i = 0; i < code->statement_count; i++) {
        code->statements[i].next = reached(code, i + 1);
        code->statements[i].otherwise = reached(code, code->statements[i].target);
    }
    for (size_t i = 0, position = 0; i < code->line_count; i++) {
        while (position < code->statement_count && code->statements[position].line <= i)
            position++;
        code->lines[i].first = reached(code, position);
    }
}

static Cell add_lines(Cutter *cutter, const Cell *lines, size_t n, bool labelled)
{
    Code *code = cutter->code;

    while (code->line_count < n) {
        code->lines[code->line_count] = (Line){.text = cell_share(&lines[code->line_count])};
        cutter->line = ++code->line_count;
        TRY(add_line(cutter, labelled));
    }
    if (cutter->open_count) {
        cutter->line = code->statements[cutter->open[cutter->open_count - 1].position].line;
        return fail(&cutter->apl->engine, SYNTAX_ERROR, "a control structure is never ended");
    }
    link_statements(code);
    return cell_none();
}

Cell code_new(Interpreter *apl, const Cell *lines, size_t n, bool labelled, Dialect dialect,
              Code **made, size_t *bad_line)
{
    Cutter cutter = {apl, memory_new(&apl->engine, 1, sizeof(Code) + n * sizeof(Line)), 0, NULL, 0};

    if (!cutter.code)
        return out_of_memory(&apl->engine);
    *cutter.code = (Code){.references = 1, .dialect = dialect};
    Cell outcome = add_lines(&cutter, lines, n, labelled);
    memory_free(cutter.open);
    *bad_line = cutter.line;
    if (cell_failed(&outcome))
        code_release(cutter.code);
    else
        *made = cutter.code;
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
    memory_free(code->statements);
    memory_free(code);
}
