/* compare.h: the one order on all values, which also says when two are the same.
 *
 * Characters come before numbers, and numbers before arrays. Complex numbers go by real part, then
 * by imaginary part. Arrays go by rank, then shape, then items; empty ones by prototype. */
#pragma once

#include <math.h>

#include "value/array.h"
#include "value/pieces.h"
#include "value/short_text.h"

/* Each function gives a negative number, zero or a positive one. If it has to give up, for lack of
 * stack or on an interrupt, it leaves the error in `status` for the caller to TRY at the end. */
typedef struct {
    Engine *engine;
    double ct;
    Cell status;
    uint64_t walk; /* While records are being compared, the walk that notes them; else 0. */
} Comparison;

/* In place of a tolerance: not even an integer and the float nearest to it are the same. */
#define COMPARE_EXACTLY (-1.0)

static inline Comparison comparison_within(Engine *engine, double ct)
{
    return (Comparison){engine, ct, cell_none()};
}

/* Items this long are worth asking before each: an array may hold the same one a million times. */
enum { LONG_ITEM = 1024 };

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
    if (are_kindred_pieces(a, b) && piece_view(a).type != RPT_FLOAT64)
        return are_identical_pieces(a, b);
    if ((cell_is_short_text(a) && cell_is_short_text(b)) ||
        (cell_is_integer(a) && cell_is_integer(b)) || cell_is_character(a) || cell_is_character(b))
        return false;
    return cell_view(a).count == cell_view(b).count && compare_items(comparison, a, b) == 0;
}

/* The position of the first of n cells that is the same as the item, or n. */
size_t first_same_item(Comparison *comparison, const Cell *cells, size_t n, const Cell *item);

/* The one type in which kernels can compare items of these two; CELLS if there is none. */
static inline RavelType comparing_type(RavelType a, RavelType b)
{
    RavelType type = type_wider(type_wider(a, b), RPT_INT8);
    return type == RPT_COMPLEX || type_is_character(a) != type_is_character(b) ? RPT_CELLS : type;
}

/* Makes the view show its items in a wider type, by a copy that *holder owns. */
Cell view_converted(Engine *engine, View *view, RavelType type, Cell *holder);
