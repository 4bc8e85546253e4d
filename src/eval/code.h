/* code.h: lines of source as a graph of statements. A statement is parsed when it first runs. */
#pragma once

#include "eval/scope.h"
#include "syntax/tree.h"

typedef enum {
    STATEMENT_EXPRESSION,
    STATEMENT_BRANCH,    /* →expression */
    STATEMENT_TEST,      /* A guard, or the condition of :If and its like. */
    STATEMENT_ESCAPE,    /* → alone. */
    STATEMENT_KEEP,      /* The array of a :For or :Select, which goes in a slot of the frame. */
    STATEMENT_TRAP,      /* The error numbers of a :Trap or an error guard, likewise. */
    STATEMENT_CASE,      /* A test of whether its value matches what a slot holds, */
    STATEMENT_CASE_LIST, /* or has that as an item. */

    STATEMENT_JUMP, /* :Else and its like. Links lead past these, so they never run. */
} StatementKind;

/* Whether a value is kept from display. */
typedef enum {
    SHY_NEVER,
    SHY_IF_COMMITTED, /* It comes from a call, which says so in apl->committed. */
    SHY_ALWAYS,
} Shyness;

struct Statement {
    const Node *root; /* It may run as it is while the interpreter's epoch is `epoch`. */
    uint64_t epoch;
    /* NULL at the end. A test that fails, or a trap that catches an error, goes to `otherwise`. */
    Statement *next, *otherwise;
    /* The line that a branch last went to, and its statement. Looking the line up is a chain of
     * loads that all later work waits for, where the CPU can guess that a comparison holds. */
    int64_t latest_line;
    Statement *latest_target;
    StatementKind kind;
    Shyness shyness;
    bool yields;  /* Nothing follows it, so its value is that of the ⍎ or the dfn. */
    bool returns; /* It ends its dfn, as all do that yield or are not assignments. */
    bool settled; /* It has run without changing the role of any name. */
    bool stops, traces;
    bool is_error_guard;
    bool is_joined; /* join_qualified_names has seen to it. */

    /* In place of `epoch` if the tree of `root` depends on a fickle name: while the interpreter's
     * epoch is this, only the tree's own assumptions need checking. */
    uint64_t fickle_epoch;
    Tree *tree;  /* That of `root`. */
    Tree *trees; /* All that it has had. */

    const Node *action;    /* What it runs in place of a tree, if it has no expression. */
    size_t slot;           /* The first that it uses in the frame. */
    const Statement *trap; /* The innermost STATEMENT_TRAP that covers it, or NULL. */

    const Token *tokens;
    size_t token_count;
    const Code *code;
    const Cell *text; /* The whole line. */
    size_t line;
};

typedef struct {
    Statement *first; /* On this line or a later one. */
    /* Braces over several lines belong to the line where they open, and leave the others empty. */
    Cell text;
    Tokens tokens;
    Symbol *label;
} Line;

typedef enum {
    CODE_INPUT,
    CODE_EXECUTED, /* By ⍎ or its like. */
    CODE_FUNCTION, /* The body of a ∇ function or a lambda, which may have labels. */
    CODE_DFN,
} CodeKind;

/* Where source comes from, which decides how it is read. */
typedef struct {
    CodeKind kind;
    Dialect dialect;
    Scope *scope; /* Of the dfn that it stands in, or NULL. */
} Origin;

struct Code {
    size_t references;
    CodeKind kind;
    Dialect dialect;
    Scope *scope;  /* Whose names it sees: for a dfn, its own. May be NULL. */
    Symbol *space; /* See space.h. */
    Statement *statements;
    size_t statement_count;
    size_t slot_count;
    size_t first_line; /* The number of lines[0]. A dfn's { is on line 0; other code starts at 1. */
    size_t line_count;
    Statement *entry;
    Line lines[];
};

/* From n character vectors. On failure *bad_line is the number of the line at fault. */
Cell code_new(Interpreter *apl, const Cell *lines, size_t n, Origin origin, Code **made,
              size_t *bad_line);

/* NULL is allowed. */
void code_release(Code *code);

static inline Notation code_notation(const Code *code)
{
    bool in_dfn = code->kind == CODE_DFN || (code->kind == CODE_EXECUTED && code->scope);
    return (Notation){code->dialect, in_dfn};
}

/* NULL if there is no such line, which ends a function. */
static inline Statement *code_line(const Code *code, int64_t line)
{
    uint64_t index = (uint64_t)line - code->first_line;
    return index < code->line_count ? code->lines[index].first : NULL;
}

static inline bool token_is_named(const Token *token, const char *name)
{
    return token->kind == TOKEN_NAME && strcmp(token->symbol->name, name) == 0;
}

/* The user's name that a statement of just name←token assigns, or NULL. */
static inline Symbol *assigned_name(const Token *tokens, size_t n)
{
    bool fits = n == 3 && tokens[0].kind == TOKEN_NAME && tokens[1].kind == TOKEN_ASSIGN;
    return fits && !tokens->is_system && !tokens->symbol->system && !token_is_named(tokens, "λ")
               ? tokens->symbol
               : NULL;
}

/* dfn.c: gives code, whose lines are lexed, a scope of its own inside the one that it has. Returns
 * none or an error. */
Cell enter_dfn_scope(Engine *engine, Code *code);

/* statement.c */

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

/* The prepared tree of a statement, for the roles that names have now. It lasts as long as the
 * code. NULL if the statement can only be run as it is parsed. */
Tree *statement_tree(Interpreter *apl, Statement *statement);

/* Shows, tests, keeps or branches on what *statement gave, or catches its error, and moves it on.
 * Gives none or UNWINDING. */
Cell statement_conclude(Interpreter *apl, Statement **statement, Cell value);

void statement_release(Statement *statement);

/* shy.c */

Shyness shyness_of(const Node *root);

/* Whether the last call that a tree makes is one that sets apl->committed. */
bool call_may_be_shy(const Node *root);

/* Asked as soon as the statement has given its value. */
static inline bool statement_is_shy(const Interpreter *apl, const Statement *statement)
{
    if (statement->shyness == SHY_IF_COMMITTED)
        return apl->committed && call_may_be_shy(statement->root);
    return statement->shyness == SHY_ALWAYS;
}
