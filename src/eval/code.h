/* code.h: lines of source as a graph of statements. A statement is parsed when it first runs. */
#pragma once

#include "eval/interpreter.h"
#include "syntax/tree.h"

typedef enum {
    STATEMENT_EXPRESSION,
    STATEMENT_BRANCH, /* →expression */
    STATEMENT_TEST,   /* Of :If, :While or →→. */
    STATEMENT_ESCAPE, /* → alone. */

    STATEMENT_JUMP, /* :Else and its like. Links lead past these, so they never run. */
} StatementKind;

/* Whether a value is kept from display. */
typedef enum { SHY_NEVER, SHY_IF_COMMITTED, SHY_ALWAYS } Shyness;

struct Statement {
    const Node *root; /* It may run as it is while the interpreter's epoch is `epoch`. */
    uint64_t epoch;
    Statement *next, *otherwise; /* NULL at the end. A test that fails goes to `otherwise`. */
    StatementKind kind;
    Shyness shyness;
    bool yields;  /* Its value is that of ⍎. */
    bool settled; /* It has run without changing the role of any name. */
    bool stops, traces;
    Tree *trees;
    const Token *tokens;
    size_t token_count;
    const Code *code;
    const Cell *text; /* The whole line. */
    size_t line;
    size_t target; /* The position that a jump, or a test that fails, leads to. */
};

typedef struct {
    Statement *first; /* On this line or a later one. */
    Cell text;
    Tokens tokens;
    Symbol *label;
} Line;

struct Code {
    size_t references;
    Dialect dialect;
    Statement *statements;
    size_t statement_count;
    size_t line_count;
    Line lines[]; /* Line 1 first. */
};

/* From n character vectors, which may have labels if they are a function's. On failure *bad_line is
 * the line at fault, counted from 1. */
Cell code_new(Interpreter *apl, const Cell *lines, size_t n, bool labelled, Dialect dialect,
              Code **made, size_t *bad_line);

/* NULL is allowed. */
void code_release(Code *code);

/* The user's name that a statement of just name←token assigns, or NULL. */
static inline Symbol *assigned_name(const Token *tokens, size_t n)
{
    bool fits = n == 3 && tokens[0].kind == TOKEN_NAME && tokens[1].kind == TOKEN_ASSIGN;
    return fits && !tokens->symbol->system && strcmp(tokens->symbol->name, "λ") != 0
               ? tokens->symbol
               : NULL;
}

/* NULL if there is no such line, which ends a function. */
static inline Statement *code_line(const Code *code, int64_t line)
{
    return (uint64_t)line - 1 < code->line_count ? code->lines[line - 1].first : NULL;
}

/* Runs a statement whose tree may be out of date, or that is being watched. */
Cell statement_run_slowly(Interpreter *apl, Statement *statement);

/* Gives a value, none or UNWINDING. A branch that is not taken may give none. */
static ALWAYS_INLINE Cell statement_run(Interpreter *apl, Frame *frame, Statement *statement)
{
    frame->statement = statement;
    if (UNLIKELY(statement->epoch != apl->epoch))
        return statement_run_slowly(apl, statement);
    return statement->root->run(apl, statement->root);
}

/* Shows, tests or branches on what *statement gave, and moves it on. Gives none or UNWINDING. */
Cell statement_conclude(Interpreter *apl, Statement **statement, Cell value);

/* Asked as soon as the statement has given its value. */
static inline bool statement_is_shy(const Interpreter *apl, const Statement *statement)
{
    return statement->shyness == SHY_ALWAYS ||
           (statement->shyness == SHY_IF_COMMITTED && apl->committed);
}

void statement_release(Statement *statement);
