/* whole.h: integers that are stored as floats.
 *
 * An integer beside a fraction is kept in a FLOAT64 ravel, where nothing marks it. So every whole
 * float below FLOAT_SAFE_INTEGER stands for an integer, and must compute as one: X×X is exact for
 * X←1999999999 0.5. A larger float, such as 1E15, is never an integer.
 *
 * Small results are the same either way. Float kernels therefore run as usual, and only a result
 * that is large and whole sends anyone back to look at the arguments. */
#pragma once

#include "kernel/map.h"
#include "value/array.h"

_Static_assert(FLOAT_SAFE_INTEGER == (int64_t)MAP_SAFE_INTEGER, "kernels use the same bound");

static inline bool is_below_safe_integer(double real)
{
    return fabs(real) < MAP_SAFE_INTEGER;
}

/* An integer, or a float that stands for one. */
static inline bool is_whole(const Cell *scalar)
{
    if (!cell_is_float(scalar))
        return cell_is_integer(scalar);
    double real = cell_float_of(scalar);
    return is_below_safe_integer(real) && real == (double)(int64_t)real;
}

static inline bool both_whole(const Cell *a, const Cell *b)
{
    return is_whole(a) && is_whole(b);
}

/* The value of a scalar for which is_whole is true. */
static inline int64_t whole_of(const Cell *scalar)
{
    return cell_is_integer(scalar) ? cell_integer_of(scalar) : (int64_t)cell_float_of(scalar);
}

/* Whether item i of a packed numeric view is whole. */
bool is_whole_at(const View *b, size_t i);

/* Whether any item is a float with no fraction, from `least` in magnitude up to where integers end.
 */
bool has_whole_float(const View *b, double least);

/* Whether a result that was worked out in floats may have items that should be large integers.
 * False for none or an error. */
static inline bool may_hide_integers(const Cell *z)
{
    if (cell_is_float(z) ? is_below_safe_integer(cell_float_of(z))
                         : cell_is_none(z) || cell_failed(z))
        return false;
    View items = cell_view(z);
    return !type_is_integer(items.type) && has_whole_float(&items, MAP_SAFE_INTEGER);
}

/* Items at..at+n-1 of a real view as a vector of integers; none unless all of them are whole. */
Cell slice_as_integers(Engine *engine, const View *b, size_t at, size_t n);

/* A FLOAT64 or COMPLEX array split in two, both of its shape: its whole items as integers, with 0
 * for the others, and a Boolean mask of those others. Release it with wholes_release. */
typedef struct {
    Cell integers, others;
} Wholes;

/* Returns none or an error. */
Cell wholes_split(Engine *engine, const View *b, Wholes *wholes);

static inline void wholes_release(Wholes *wholes)
{
    cell_release(&wholes->integers);
    cell_release(&wholes->others);
}
#define WHOLES __attribute__((cleanup(wholes_release))) Wholes

/* Joins two results of one operation: `inexact` where the mask is not 0, and `exact` elsewhere. Any
 * of the three may be an error, which is passed on. */
Cell wholes_joined(Engine *engine, Cell mask, Cell inexact, Cell exact);
