/* accumulate.h: the new items of a modified assignment, such as A[I]+←B. */
#pragma once

#include "function/function.h"

/* For each of a vector of positions in a's ravel in turn, the item there becomes that item f the
 * matching item of b, or b's only one. So a position that is repeated has f applied repeatedly.
 * The result has the final item for each position; a itself is not changed. */
Cell accumulate(Engine *engine, const Function *f, const View *a, const Cell *positions,
                const Cell *b);
