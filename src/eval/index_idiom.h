/* index_idiom.h: brackets after a name that are quicker as a whole: V[i], X[⍋X] and A[K+⍳N]. */
#pragma once

#include "eval/node.h"

/* How to run a NODE_INDEX of such a form, or NULL. */
Run *choose_index_idiom(const Node *node);
