/* packed.h: the operators' paths for a scalar operand and packed arguments that are not empty.
 * Where a function may give none, the caller then goes item by item. A NULL shape is a vector's. */
#pragma once

#include "fold/lines.h"
#include "scalar/rows.h"

enum {
    SHORT_RUN = 16,    /* Fewer items do not repay a call of a hook. */
    BLOCK_ITEMS = 4096 /* As many as stay in the cache between two passes. */
};

/* A vector of n items of b, which is not BOOL unless `at` is 0. The view keeps the pointer n. */
static inline View view_part(const View *b, size_t at, const size_t *n)
{
    return (View){b->type, 1, *n, n, view_at(b, at)};
}

/* The largest size of any integer in b. */
static inline double view_magnitude(const View *b)
{
    Range range = view_range(b);
    return -(double)range.low > (double)range.high ? -(double)range.low : (double)range.high;
}

/* rows.c: b's items as a matrix of so many rows, transposed; as a vector of so many copies; and as
 * a vector of another packed type, in which characters become their code points. */
Cell transposed(Engine *engine, const View *b, size_t rows);
Cell repeated(Engine *engine, const View *b, size_t copies);
Cell converted(Engine *engine, const View *b, RavelType type);

/* reduce_packed.c: f/ of a vector, and of the windows of every line. Both may
 * give none. */
Cell reduce_vector(const ScalarFunction *f, const View *b);
Cell reduce_packed(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                   ptrdiff_t width, const Shape *shape);

/* scan_packed.c: it may give none, and may overwrite *b if that is unique. */
Cell scan_packed(Engine *engine, const ScalarFunction *f, const Cell *b, Lines lines);

/* inner_packed.c: A f.g B for matrices of rows×depth and depth×columns. */
typedef struct {
    const ScalarFunction *f, *g;
    const View *a, *b;
    size_t rows, depth, columns;
    const Shape *shape;
} Inner;
Cell inner_packed(Engine *engine, const Inner *inner, const Function *f);
