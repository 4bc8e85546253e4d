/* route.h: where the items of a selection come from, worked out without touching any of them.
 *
 * A route starts as a whole array. Each selecting function that is applied to it changes its shape
 * and the way from a position in that shape to a position in the array's ravel. So 3↑I↓⌽A costs a
 * few multiplications, and then only three items are read, or assigned to.
 *
 * Most functions just change an offset and a step for each axis. One that cannot, such as , after
 * ⍉, starts a new leg, whose positions are in the result of the leg before. */
#pragma once

#include "structure/box.h"

enum { MOST_LEGS = 4, MOST_LISTS = MAX_RANK };

/* Coordinate c along an axis stands for item c of a list, or for c plus a rotation. */
typedef struct {
    size_t length;
    ptrdiff_t step;
    size_t rotation;
    const Cell *list; /* Of indices from the route's `origin`, or NULL. */
} LegAxis;

typedef struct {
    int rank;
    size_t offset;
    size_t period; /* If it is not 0, positions wrap round at this, as when ⍴ repeats items. */
    LegAxis axis[MAX_RANK];
} Leg;

typedef struct {
    Engine *engine;
    int origin;
    Shape shape;
    size_t count;
    bool is_strided; /* The last leg has the axes of `shape`, with nothing but steps. */
    int leg_count, list_count;
    Leg legs[MOST_LEGS];
    Cell lists[MOST_LISTS];
} Route;

/* Makes a route of all the items of b. It must have been released, or have no lists. */
void route_start(Route *route, Engine *engine, const View *b);

static inline void route_release(Route *route)
{
    while (route->list_count)
        cell_drop(route->lists[--route->list_count]);
}

/* The shape so far, with no items. */
static inline View route_view(const Route *route)
{
    return (View){.rank = route->shape.rank, .count = route->count, .shape = route->shape.axis};
}

/* These apply a function. A NULL axis means that none was written; `k` is then the axis to use.
 * They give false, and leave the route selecting what it did, if the function would fail, would
 * need fill items, or is too much for a route: the caller then calls the function itself. */
bool route_cut(Route *route, const Cell *axis, bool dropping, const Cell *amounts);
bool route_reverse(Route *route, const Cell *axis, int k);
bool route_rotate(Route *route, const Cell *axis, int k, const Cell *amount);
bool route_compress(Route *route, const Cell *axis, int k, const Cell *mask);
bool route_transpose(Route *route, const Cell *a); /* a is NULL for monadic ⍉. */
bool route_reshape(Route *route, const Shape *shape);
bool route_index(Route *route, const Cell *indices, int count);
bool route_squad(Route *route, const Cell *axis, const Cell *a);

/* The position in the array's ravel, from 0, of item i of the selection. */
size_t route_position(const Route *route, size_t i);

/* Those of all its items, from ⎕IO, as a vector. */
Cell route_positions(const Route *route);

/* If the selection is evenly spaced along each axis, the leg that says how; else NULL. */
static inline const Leg *route_strides(const Route *route)
{
    return route->is_strided && route->leg_count == 1 ? route->legs : NULL;
}

/* Whether it is one run of neighbouring items, in order. */
bool route_is_run(const Route *route);

/* Whether it is evenly spaced rows of neighbouring items, which are copied as quickly as a run. */
bool route_is_rows(const Route *route);

/* The selected items of b, for a route that is not empty. */
Cell route_gather(const Route *route, const Cell *b);
