/* search_idiom.h: quicker ways with phrases that grade or search. */
#pragma once

#include "syntax/tree.h"

/* NULL if the node has none. */
Run *choose_search_idiom(const Node *node);

/* Whether the node is B[⍋B] or B[⍒B], for a variable B. */
bool is_sort_phrase(const Node *node);
