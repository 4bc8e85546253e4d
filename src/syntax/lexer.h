/* lexer.h: one line of source as tokens. */
#pragma once

#include "syntax/glyph.h"
#include "syntax/role.h"

typedef enum {
    TOKEN_CONSTANT,
    TOKEN_NUMBERS, /* Two or more in a row, as one vector; in a strand each is an item. */
    TOKEN_NAME,    /* ⎕ names, ⎕, ⍞, ⍎, ⍠, ∇ and → too. */
    TOKEN_LAMBDA,  /* Everything from { to }, line breaks included. */
    TOKEN_PRIMITIVE,
    TOKEN_OPERATOR,
    TOKEN_ASSIGN,
    TOKEN_OPEN_PAREN,
    TOKEN_CLOSE_PAREN,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_SEMICOLON,
    TOKEN_COLON,
    TOKEN_DOUBLE_COLON,
    TOKEN_DIAMOND, /* From here on they end a statement. */
    TOKEN_THEN,    /* →→ */
    TOKEN_ELSE,    /* ←→ */
    TOKEN_END,     /* ←← */
} TokenKind;

typedef struct {
    /* Of a constant. A name of letters after a line's first dot may be a member's, so it has its
     * spelling here; and # has that character. */
    Cell value;
    union {
        Symbol *symbol;
        const Primitive *primitive; /* Also of an operator that can be a function. */
        void *lambda;               /* The evaluator's own. */
    };
    uint32_t start, end; /* Columns. */
    uint8_t kind;        /* A TokenKind. */
    uint8_t op;          /* An OperatorId. */
    uint8_t dialect;     /* The Dialect that it was read in. */
    bool is_system;      /* A name that starts with ⎕, or ⍠. */
    bool is_target;      /* In a dfn, a name that ← may assign as a whole. */
} Token;

typedef struct {
    Token *items;
    size_t count;
} Tokens;

/* NULL if there is no memory. */
typedef Symbol *Intern(Engine *engine, const char *name, size_t length);

/* Adds the tokens of a character vector, also on failure. Returns none or an error. */
Cell lex(Engine *engine, const Cell *line, Notation notation, Intern *intern, Tokens *tokens);
void tokens_release(Tokens *tokens);

/* Tokens that are released on every way out of their block. */
#define LEXED __attribute__((cleanup(tokens_release))) Tokens

static inline bool ends_statement(const Token *token)
{
    return token->kind >= TOKEN_DIAMOND;
}

static inline bool is_digit(uint32_t code)
{
    return code >= '0' && code <= '9';
}

static inline bool is_ascii_letter(uint32_t code)
{
    return (code >= 'A' && code <= 'Z') || (code >= 'a' && code <= 'z');
}

static inline bool is_name_start(uint32_t code)
{
    bool is_accented = code >= U'À' && code <= U'ÿ' && code != U'×' && code != U'÷';
    return is_ascii_letter(code) || is_accented || code == '_' || code == U'∆' || code == U'⍙';
}

static inline bool is_name_part(uint32_t code)
{
    return is_name_start(code) || is_digit(code) || code == U'¯';
}
