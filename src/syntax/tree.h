/* tree.h: a parsed statement. */
#pragma once

#include "syntax/lexer.h"

typedef struct Interpreter Interpreter;
typedef struct Node Node;

enum { MAX_TREE_DEPTH = 10000 };

typedef enum {
    NODE_CONSTANT,
    NODE_VARIABLE, /* Or a niladic function, named or in braces. */
    NODE_STRAND,   /* items */
    NODE_INDEX,    /* left[items] */
    NODE_ELIDED,   /* An index that is left out. */
    NODE_MONADIC,  /* function right */
    NODE_DYADIC,   /* left function right */
    NODE_MEMBER,   /* left.name, with the key as its value. Within A.( ) there may be no `left`. */
    NODE_WITHIN,   /* left.(right), with the namespace as its value while it runs. */
    NODE_ASSIGN,   /* left←right, or left function←right */

    NODE_PRIMITIVE, /* From here on they are functions. */
    NODE_FUNCTION,  /* A name or a lambda. */
    NODE_AXIS,      /* left[axis] */
    NODE_DERIVED,   /* left token[axis] right; `right` and `axis` may be NULL. */
    NODE_TRAIN,     /* (left middle right), or (left right). A fork's `left` may be an array. */
    NODE_NAMING,    /* left←right, for a function or an operator. */
    NODE_OPERATOR,  /* token right: an operator that is being named; `right` may be NULL. */
} NodeKind;

typedef Cell Run(Interpreter *apl, const Node *node);

/* The parser sets the children and all from `items` on. The rest is the evaluator's: how to run the
 * node, and what saves it time. */
struct Node {
    Run *run;
    const Cell *leaf; /* Where its value stands, if it is a constant or a variable. */
    const Cell *left_leaf, *right_leaf;
    Node *left, *right, *function, *axis, *middle;
    const Primitive *primitive; /* Of a call with no axis. */
    const Primitive *row;       /* Of a NODE_PRIMITIVE: its token's, unless ⎕ML says otherwise. */
    struct Callable *callable;  /* Of a function that is the same every time. */
    Node *fused;                /* The top of the chain of scalar functions that it is in. */
    Run *unfused;
    bool pure;      /* Only primitives, constants and variables are under it. */
    bool optional;  /* It need not have a value. */
    bool discarded; /* Its value is neither used nor shown. */

    Node *items; /* The rightmost, which runs first; `next` leads leftwards. */
    Node *next;
    size_t item_count;
    Cell value;
    Symbol *symbol;
    Node *scope;        /* For a NODE_MEMBER with no `left`, the NODE_WITHIN that it stands in. */
    const Token *token; /* Where the right caret goes. */
    const Token *start; /* The leftmost under the node. */
    NodeKind kind;
    uint32_t depth;
    bool parenthesised;
    Node *older; /* In its tree's list of all nodes. */
};

/* The role that a name had when the tree was parsed. */
typedef struct {
    Symbol *symbol;
    Role role;
} Assumption;

typedef struct Tree {
    Node *root;
    Node *newest;
    Assumption *assumptions;
    size_t assumption_count;
    int migration_level;      /* The ⎕ML under which it was parsed. */
    struct Tree *alternative; /* The same statement under other assumptions. */
} Tree;

static inline bool node_is_function(const Node *node)
{
    return node->kind >= NODE_PRIMITIVE;
}

static inline bool node_is_leaf(const Node *node)
{
    return node->kind == NODE_CONSTANT || node->kind == NODE_VARIABLE;
}

/* The primitive that a function node is, or NULL. */
static inline const Primitive *node_primitive(const Node *function)
{
    return function->kind == NODE_PRIMITIVE ? function->row : NULL;
}
