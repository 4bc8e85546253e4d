/* compare.h: the one order on all values, which also says when two are the same.
 *
 * Characters come before numbers, and numbers before arrays. Complex numbers go by real part, then
 * by imaginary part. Arrays go by rank, then shape, then items; empty ones by prototype. */
#pragma once

#include <math.h>

#include "value/array.h"

/* Each function gives a negative number, zero or a positive one. If it has to give up, for lack of
 * stack or on an interrupt, it leaves the error in `status` for the caller to TRY at the end. */
typedef struct {
    Engine *engine;
    double ct;
    Cell status;
} Comparison;

static inline Comparison comparison_within(Engine *engine, double ct)
{
    return (Comparison){engine, ct, cell_none()};
}

/* Ask before going a level deeper. */
static inline bool comparison_may_go_on(Comparison *comparison)
{
    if (!cell_failed(&comparison->status))
        comparison->status = check_stack(comparison->engine);
    if (!cell_failed(&comparison->status))
        comparison->status = check_interrupt(comparison->engine);
    return !cell_failed(&comparison->status);
}

#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

int compare_items(Comparison *comparison, const Cell *a, const Cell *b);

/* n items of a from a_at, with n of b from b_at. */
int compare_runs(Comparison *comparison, const View *a, size_t a_at, const View *b, size_t b_at,
                 size_t n);

static ALWAYS_INLINE bool same_items(Comparison *comparison, const Cell *a, const Cell *b)
{
    if (cell_identical(a, b))
        return true;
    View left = cell_view(a);
    View right = cell_view(b);
    if (left.count != right.count)
        return false;
    if (left.type == RPT_UNICODE8 && right.type == RPT_UNICODE8 && left.count &&
        *(const char *)left.ravel != *(const char *)right.ravel)
        return false;
    return compare_items(comparison, a, b) == 0;
}
