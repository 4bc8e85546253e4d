/* lift_node.h: lifting the trees of a defined function, whose local names stand for batches. */
#pragma once

#include "eval/definition.h"
#include "eval/node.h"
#include "lift/lift.h"

enum { MOST_LIFTED_LOCALS = 16 };

/* No name is really bound while a function is lifted, so a name is sought in these first. */
typedef struct Locals {
    struct Locals *caller;
    const Definition *definition;
    const Lift *lift;                 /* The cells that the batches belong to. */
    Batch values[MOST_LIFTED_LOCALS]; /* Of the definition's locals; absent until assigned. */
} Locals;

/* The place of one of the function's own locals, or NULL. */
Batch *local_named(Locals *locals, const Symbol *symbol);

/* Sets *z to the values of an array node in the scope lift->scope. Returns none or declines. */
Cell lift_node(Lift *lift, const Node *node, Batch *z);
