/* assign.h: what the kinds of assignment share. */
#pragma once

#include "eval/node.h"
#include "value/ends.h"

static inline bool is_name(const Node *node)
{
    return node->kind == NODE_VARIABLE && node->symbol;
}

/* The place of a symbol's value, or NULL if it is no variable. It holds until the user's code next
 * runs. */
static inline Cell *own_place(Symbol *symbol)
{
    Binding *binding = &symbol->binding;
    return binding->read_only || cell_is_none(&binding->value) ? NULL : &binding->value;
}

/* The same for changing part of what a name stands for, which in a dfn may be a variable outside.
 */
static inline Cell *place_of(const Node *variable)
{
    return own_place(symbol_visible(variable->symbol));
}

/* assign.c. These finish an assignment of b, which may be UNWINDING: to a name, and to the item
 * that a path picks. */
Cell finish_assigning(Interpreter *apl, const Node *assignment, Cell b);
Cell finish_assigning_picked(Interpreter *apl, const Node *assignment, Cell b);

/* Assigns one item to each name of a strand, or a scalar to all. Returns none or an error. */
Cell assign_each(Interpreter *apl, const Node *names, const Cell *value);

/* Whether the shape of a value suits a strand of names. Returns none or an error. */
Cell check_suits_names(Engine *engine, const Node *names, const View *value);

/* Whether a node is a strand of nothing but names and such strands. */
bool is_name_list(const Node *node);

Run run_bad_target;

/* assign_ends.c: how to run an assignment that changes an end or a few items of its own target,
 * which is a name, a member, or an item picked from one of those; NULL for any other. */
Run *choose_end_assignment(const Node *assignment);

/* modified.c: the quick way to run target f←value, or NULL. */
Run *choose_modified(const Node *assignment);
