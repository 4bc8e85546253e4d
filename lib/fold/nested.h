/* nested.h: reductions whose items or results are arrays, done for all of them at once.
 * Each gives none where the definition must be followed. */
#pragma once

#include "function/function.h"
#include "kernel/fold.h"

/* The item of f/B, for a nested vector B and a scalar f. */
Cell reduce_like_items(Engine *engine, const Function *f, const Cell *b);

/* ,/ of each window of b, in this shape. */
Cell catenate_windows(Engine *engine, const View *b, const Windows *w, const Shape *shape);
