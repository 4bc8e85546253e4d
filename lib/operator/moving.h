/* moving.h: applying a Function to a route, in place of the array that the route is of. */
#pragma once

#include "function/function.h"
#include "structure/route.h"

/* The meaning of a function that is a primitive, with or without an axis; else PRIMITIVE_NONE.
 * *axis gets the axis or NULL. */
PrimitiveId meaning_of(const Function *f, bool dyadic, const Cell **axis);

/* a f route, or f route if `a` is none. False, and the route selects what it did, if f does more
 * than move items, or the route declines. */
bool route_apply(Route *route, const Function *f, const Cell *a);

/* ⍴ or ≢ of what a route selects; none for any other meaning. */
Cell route_measure(const Route *route, PrimitiveId meaning);

/* f a g b, where g only moves the items of a large b, and f wants only the first, or the shape, as
 * in the train ↑⌽. None for anything else. */
Cell glance_through(Engine *engine, const Function *f, const Function *g, const Cell *a,
                    const Cell *b);
