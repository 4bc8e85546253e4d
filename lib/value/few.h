/* few.h: reading and writing a few integers, such as a pair of coordinates, with one test of their
 * type. */
#pragma once

#include "value/ravel.h"

static ALWAYS_INLINE bool view_integers_as(RavelType type, const View *view, size_t n,
                                           int64_t *integers)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < n; i++)
        integers[i] = view_integer(&(View){type, .ravel = view->ravel}, i);
    return true;
}

/* The first n items. False if they are not stored as integers. */
static ALWAYS_INLINE bool view_integers(const View *view, size_t n, int64_t *integers)
{
    if (view->type == RPT_INT8)
        return view_integers_as(RPT_INT8, view, n, integers);
    if (view->type == RPT_INT16)
        return view_integers_as(RPT_INT16, view, n, integers);
    if (view->type == RPT_BOOL)
        return view_integers_as(RPT_BOOL, view, n, integers);
    if (view->type == RPT_INT32)
        return view_integers_as(RPT_INT32, view, n, integers);
    return view->type == RPT_INT64 && view_integers_as(RPT_INT64, view, n, integers);
}

static ALWAYS_INLINE void store_integers_as(RavelType type, void *ravel, size_t n,
                                            const int64_t *integers)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < n; i++)
        ravel_store_integer(ravel, type, i, integers[i]);
}

/* Sets the first n items of a ravel of integers, which they fit. */
static ALWAYS_INLINE void ravel_store_integers(void *ravel, RavelType type, size_t n,
                                               const int64_t *integers)
{
    if (type == RPT_INT8)
        store_integers_as(RPT_INT8, ravel, n, integers);
    else if (type == RPT_INT16)
        store_integers_as(RPT_INT16, ravel, n, integers);
    else
        store_integers_as(type, ravel, n, integers);
}
