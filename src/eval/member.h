/* member.h: the members of namespaces, as A.b and A.(b+c) reach them. Where an array of namespaces
 * stands on the left, the result has its structure. */
#pragma once

#include "eval/node.h"

#define ROOT_TITLE "#" /* The namespace whose members are the global variables. */

Run run_member, run_within;

/* What stands left of a member's dot or, within A.( ), the A. */
Cell evaluate_holder(Interpreter *apl, const Node *member);

/* These take one namespace, which may be the root, and give errors that are not yet raised. */
Cell member_get(Interpreter *apl, const Cell *space, const Cell *key);
Cell member_set(Interpreter *apl, const Cell *space, const Cell *key, Cell value);

Cell member_remove(Interpreter *apl, const Cell *space, const Cell *key); /* One that exists. */

/* Where a member's value is, until the user's code next runs; NULL if there is no such member. */
Cell *member_place(Interpreter *apl, const Cell *space, const Cell *key);

/* The error for an array that was taken for a namespace. */
Cell fail_no_namespace(Engine *engine, const Node *member);

/* Makes `space` the one that the names within A.( ) are members of, and gives the earlier one. */
static inline Cell swap_scope(const Node *within, Cell space)
{
    Cell *place = (Cell *)&within->value;
    Cell earlier = cell_move(place);

    *place = space;
    return earlier;
}

/* space⍎text */
Cell execute_within(Interpreter *apl, const Cell *axis, Cell space, Cell text);

/* member_assign.c: every assignment whose target is a member, a part of one, or a list with one. */
bool targets_member(const Node *target);
Run *choose_member_assignment(const Interpreter *apl, const Node *assignment);

/* Finishes a plain assignment of b, which may be UNWINDING, to a target of any kind. */
Cell finish_assigning_anything(Interpreter *apl, const Node *assignment, Cell b);

/* The place of the member that a pure node names in one namespace; NULL if there is none. */
Cell *place_of_member(Interpreter *apl, const Node *member);
