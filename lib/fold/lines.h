/* lines.h: what the folds share. An array is seen as lines of items along one axis. */
#pragma once

#include "fold/running.h"
#include "fold/fold.h"
#include "value/argument.h"
#include "value/builder.h"

static inline Lines lines_along(const View *b, int axis)
{
    return (Lines){view_product(b, 0, axis), b->rank ? b->shape[axis] : 1,
                   view_product(b, axis + 1, b->rank)};
}

/* The windows of `width` items in every line, as for N f/B. A negative width reverses them. */
static inline Windows windows_of(Lines lines, ptrdiff_t width)
{
    size_t n = width < 0 ? -width : width;
    return (Windows){lines.outer,
                     lines.length * lines.inner,
                     (lines.length - n + 1) * lines.inner,
                     width < 0 ? (n - 1) * lines.inner : 0,
                     n,
                     width < 0 ? -lines.inner : lines.inner};
}

/* The axis in brackets if there is one, else the first or the last. Returns none or an error. */
static inline Cell choose_axis(Engine *engine, const Cell *axis, bool first_axis, const View *b,
                               int *chosen)
{
    *chosen = first_axis || b->rank == 0 ? 0 : b->rank - 1;
    return axis ? read_axis(engine, axis, b->rank, chosen) : cell_none();
}

/* a f b, where either argument may be an error instead. */
static ALWAYS_INLINE Cell call_on_items(Engine *engine, const Function *f, Cell a, Cell b)
{
    if (cell_failed(&a) || cell_failed(&b)) {
        cell_drop(cell_failed(&a) ? b : a);
        return cell_failed(&a) ? a : b;
    }
    const ScalarFunction *scalar = dyadic_scalar_of(f);
    if (scalar && cell_is_real(&a) && cell_is_real(&b))
        return scalar->dyadic(engine, &a, &b);
    return call_dyadic(engine, f, a, b);
}

/* reduce.c */

/* f between n > 0 items of b, `step` apart from position `at`, evaluated from the right. */
Cell fold_items(Engine *engine, const Function *f, const View *b, size_t at, ptrdiff_t step,
                size_t n);

/* An array of f's identity element. */
Cell identities(Engine *engine, const Function *f, const Shape *shape);
