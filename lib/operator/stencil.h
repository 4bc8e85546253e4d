/* stencil.h: where the windows of f⌺sizes lie. */
#pragma once

#include "function/function.h"

/* How the window goes along one axis. */
typedef struct {
    size_t size, move;
    size_t length; /* Of the axis, before padding. */
    size_t margin; /* The padding at each end. */
} Slide;

typedef struct {
    Slide slide[MAX_RANK];
    Shape frame; /* The number of windows along each axis that has a slide. */
} Stencil;

/* The shape of one window of b. */
static inline Shape window_shape(const Stencil *stencil, const View *b)
{
    Shape shape = shape_of(b);

    for (int k = 0; k < stencil->frame.rank; k++)
        shape.axis[k] = stencil->slide[k].size;
    return shape;
}

/* How much padding a window has on one axis: before the items if positive, else after them. */
static inline int64_t padding_along(const Slide *slide, size_t window)
{
    int64_t start = (int64_t)(window * slide->move - slide->margin);
    int64_t overhang = start + (int64_t)slide->size - (int64_t)slide->length;

    if (start < 0)
        return -start;
    return overhang > 0 ? -overhang : 0;
}

/* Some major cells of b as it is with fill items all round. They include at least one of its own.
 */
Cell padded_rows(Engine *engine, const Stencil *stencil, const View *b, size_t first, size_t count);

/* f on all the windows of b at once; none if that cannot be done. */
Cell lifted_windows(Engine *engine, const Function *f, const Stencil *stencil, const View *b);
