/* parser.h: tokens to a tree, given the roles that names have now. */
#pragma once

#include "syntax/tree.h"

typedef struct {
    /* The role of a name or lambda token. */
    Role (*role)(const Token *token);

    /* If set, it is given each name, call and assignment but the last call as soon as that is
     * recognised, and returns its value or an error; for a NODE_NAMING, none. Later tokens are then
     * read with the roles that result. */
    Cell (*step)(Engine *engine, Node *node);

    Notation notation;
    int migration_level; /* ⎕ML */
} Grammar;

/* Fills an empty tree from n > 0 tokens. On failure *culprit is the token at fault. Either way the
 * caller ends with tree_release. */
Cell parse(Engine *engine, const Grammar *grammar, const Token *tokens, size_t n, Tree *tree,
           const Token **culprit);

/* The first token of the names, and lists of names in parentheses, that stand just before `end`;
 * `end` itself if there are none. It looks no further back than `first`. */
const Token *names_before(const Token *first, const Token *end);

void tree_release(Tree *tree);
