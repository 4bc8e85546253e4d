/* empty_frame.h: f⍤ranks where there are no cells to apply f to. */
#pragma once

#include "lift/operators.h"

/* An empty array whose shape is the frame's, followed by that of f's result on cells of fill items.
 * If that result is an error, or cannot be had without effects, it is `otherwise`. The array of `a`
 * is none in a monadic call. */
Cell over_no_cells(Engine *engine, const Function *f, Framed a, Framed b, const Shape *frame,
                   const Cell *otherwise);
