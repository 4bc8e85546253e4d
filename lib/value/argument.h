/* argument.h: reading counts, flags and axes out of APL values, whatever their storage.
 * A float counts as an integer when it is within INTEGER_TOLERANCE of one. */
#pragma once

#include "value/array.h"

#define INTEGER_TOLERANCE 1e-10

/* False unless the number is near an integer that fits 64 bits. */
bool real_to_integer(double real, int64_t *integer);
bool cell_to_integer(const Cell *scalar, int64_t *integer);

/* The same array in an integer type, in BOOL, in a numeric type or in a character type; else
 * DOMAIN ERROR. An empty array always converts, and errors pass through. */
Cell as_integers(Engine *engine, Cell array);
Cell as_booleans(Engine *engine, Cell array);
Cell as_numbers(Engine *engine, Cell array);
Cell as_characters(Engine *engine, Cell array);

/* The rest return none or an error. */

/* A scalar or one-item vector. */
Cell read_integer(Engine *engine, const Cell *array, int64_t *integer);
Cell read_number(Engine *engine, const Cell *array, double *real);

/* A scalar or vector of at most `room` items, else LENGTH ERROR. */
Cell read_integers(Engine *engine, const Cell *array, int64_t *integers, int room, int *count);

/* One axis of an array of this rank, counted from 0; else AXIS ERROR. If `axis` is NULL, *chosen
 * keeps the default that the caller put there. */
Cell read_axis(Engine *engine, const Cell *axis, int rank, int *chosen);

/* Distinct axes, counted from 0, in the order given; else AXIS ERROR. */
typedef struct {
    int count;
    int axis[MAX_RANK];
    uint32_t mask; /* Bit k is set when axis k is among them. */
} Axes;
Cell read_axes(Engine *engine, const Cell *axis, int rank, Axes *axes);
