/* stack.h: the state of a parse, which parser.c, rules.c and lookahead.c share.
 *
 * Tokens are pushed from right to left, so the top of the stack is the leftmost entry. */
#pragma once

#include "syntax/parser.h"

/* What an entry is. These are bits, so that a rule can accept several. */
typedef enum {
    NOTHING = 1 << 0, /* Below the bottom of the stack. */
    EDGE = 1 << 1,    /* The start of the statement. */
    VALUE = 1 << 2,
    FUNCTION = 1 << 3,
    MONADIC = 1 << 4, /* An operator that wants only its left operand. */
    DYADIC = 1 << 5,  /* One whose right operand may be a strand, as in f@a b. */
    TIGHT = 1 << 6,   /* One whose right operand is a single item, as in GNU APL's f⍣N B. */
    OUTER = 1 << 7,   /* ∘. */
    SLASH = 1 << 8,   /* / ⌿ \ ⍀, until what is on the left decides. */
    ARROW = 1 << 9,
    OPEN_PAREN = 1 << 10,
    CLOSE_PAREN = 1 << 11,
    SEPARATOR = 1 << 12,    /* [ or ; */
    OPEN_INDICES = 1 << 13, /* ] and the indices read so far. */
    INDICES = 1 << 14,
    NAMED_OPERATOR = 1 << 15, /* name←operator, which can only be a whole statement. */
    MEMBER = 1 << 16,         /* .name or .(expression), which wants the namespace on its left. */

    /* Nothing further left can join a value that follows one of these. */
    BOUNDARY = EDGE | FUNCTION | MONADIC | SLASH | ARROW | OPEN_PAREN | SEPARATOR,
    /* What lies to the right of a whole expression. */
    END = NOTHING | CLOSE_PAREN | OPEN_INDICES,
    TWO_OPERANDS = DYADIC | TIGHT,
} Class;

typedef struct {
    Class class;
    const Token *token;
    Node *node;
    Node *last_item; /* Of a strand or indices that may still grow. */
    bool is_result;  /* Of a call that was finished early, and so no item of a strand. */
} Entry;

/* What a token has to do with the members of a namespace. */
typedef enum {
    MARK_NONE,
    MARK_DOT,     /* The dot of A.b or A.( ) */
    MARK_MEMBER,  /* The b of A.b */
    MARK_INNER,   /* The b of A.(b+1) */
    MARK_IGNORED, /* The dot of A.⎕NL, or the #. of #.f */
} Mark;

typedef struct {
    Engine *engine;
    const Grammar *grammar;
    const Token *first; /* Of the statement. */
    Tree *tree;
    Entry *stack;
    size_t height;
    size_t in_target;    /* Open parentheses and brackets of an assignment's target. */
    size_t whole_height; /* The height when one entry is the whole statement; 0 till it can be. */
    uint8_t *marks;      /* The Mark of each token; NULL if none has one. */
} Parser;

static inline Mark mark_of(const Parser *parser, const Token *token)
{
    return parser->marks && token >= parser->first ? parser->marks[token - parser->first]
                                                   : MARK_NONE;
}

/* Entry i from the top. */
static inline Entry *top(const Parser *parser, size_t i)
{
    return &parser->stack[parser->height - 1 - i];
}

static inline bool is(const Parser *parser, size_t i, unsigned classes)
{
    return (i < parser->height ? top(parser, i)->class : NOTHING) & classes;
}

static inline bool is_dyalog(const Parser *parser)
{
    return parser->grammar->notation.dialect == DIALECT_DYALOG;
}

/* rules.c. Those that give a Cell give none or an error. */

/* Applies rules to the top of the stack until none fits. */
Cell reduce_all(Parser *parser);

/* NULL if there is no memory. */
Node *new_node(Parser *parser, NodeKind kind, const Token *token);

/* Adds an item, or fails for NULL, to the left end of a strand or of indices. */
Cell add_item(Parser *parser, Entry *list, Node *item);

/* Gives the node of entry i to a parent. Nothing more can join it. */
Cell take_entry(Parser *parser, size_t i, Node *parent, Node **slot);

/* When stepping, runs a node that has just been recognised and leaves its value in its place. */
Cell step_entry(Parser *parser, Entry *entry);

/* members.c */

/* Sets the marks of the statement's n tokens. */
Cell mark_members(Parser *parser, size_t n);
bool has_marks(const Parser *parser, const Token *start, const Token *last);

/* Pushes a name that is marked as a member. */
Cell shift_member(Parser *parser, const Token *name);

/* Makes one entry of the three, from entry i, that are the parentheses of A.( ) and their contents.
 */
Cell enclose_in_scope(Parser *parser, size_t i, Entry *made);

/* Whether the top entry is the last of several bare targets, as in A.x A.y←1 2. */
bool awaits_more_targets(const Parser *parser);

/* lookahead.c. `last` may be the token before the first, which ends nothing. */

/* The class of a token by itself, with the roles that names have now. */
Class class_of_token(const Parser *parser, const Token *token);

/* The ( or [ that a ) or ] closes. */
const Token *opening_token(const Token *closing);

/* Whether an item of a strand ends here: a literal, a variable or an array in parentheses. */
bool ends_item(const Parser *parser, const Token *last);

/* Whether the tokens up to `last` end in a function, such as f, f¨, (f g), f[1] or f⍣2. */
bool ends_function(const Parser *parser, const Token *last);

/* Whether they end in an array that is no operand. */
bool ends_argument(const Parser *parser, const Token *last);

/* The class of the operator whose right operand is the array that ends at `last`; else NOTHING. */
Class operator_before(const Parser *parser, const Token *last);

/* Where the names that end at `last` start, if ← is to assign to several; else NULL. */
const Token *several_targets(const Parser *parser, const Token *last);
