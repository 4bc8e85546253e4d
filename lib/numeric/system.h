/* system.h: a system of real linear equations, and the two ways of solving it. */
#pragma once

#include "value/array.h"

/* B and A, from A⌹B, stand side by side in one matrix, which is stored by columns: first one for
 * each unknown, then one for each of the `sides` of A. No item of either is as large as 2. */
typedef struct {
    size_t rows, unknowns, sides, stride;
    double *items;
} System;

static inline double *column_of(const System *system, size_t j)
{
    return system->items + j * system->stride;
}

/* Each of these replaces the top of each side by its solution. */

/* For a square system whose size is a multiple of LINEAR_UNIT. If B is nearly singular, or the
 * method proves unstable for it, *solved is false and the system is spoilt. */
Cell solve_by_elimination(Engine *engine, const System *system, bool *solved);

/* The least-squares solution; DOMAIN ERROR if B is singular. */
Cell solve_by_reflection(Engine *engine, const System *system);

/* Makes side k into row k of ⌹B. There is one side for each unknown, and all start as zeros. */
Cell invert_by_reflection(Engine *engine, const System *system);
