/* deferred.h: reading a little of a large array through functions that would copy much of it, as
 * in ↑⌽A, ⍴⍉M, 3↑I↓A, (V,0)[I] and M[;1]⍳x. */
#pragma once

#include "eval/node.h"

/* How to run a node that reads in such a way, or NULL. */
Run *choose_deferred(const Node *node);
