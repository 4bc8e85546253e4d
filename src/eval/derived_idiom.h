/* derived_idiom.h: a derived function next to one that only rearranges its argument or its result,
 * where the array between them need not be made. */
#pragma once

#include "syntax/tree.h"

/* NULL if the node is no such phrase. */
Run *choose_derived_idiom(const Node *node);
