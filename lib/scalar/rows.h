/* rows.h: a scalar function between rows that lie anywhere in two ravels. This is what outer
 * products, f[axis], f⍤k and moving windows have in common. */
#pragma once

#include "scalar/scalar.h"

/* Row i starts at item at + i×step, or is that one item repeated. */
typedef struct {
    const View *items;
    size_t at, step;
    bool repeated;
} RowSource;

/* A new array of the shape, or a vector of `count` items if the shape is NULL. */
static inline Cell result_new(Engine *engine, RavelType type, const Shape *shape, size_t count)
{
    return shape ? array_new(engine, type, shape) : vector_new(engine, type, count);
}

/* f between `rows` pairs of rows of n > 0 items, of any type. The shape is as for result_new. */
Cell combine_rows(Engine *engine, const ScalarFunction *f, RowSource a, RowSource b, size_t rows,
                  size_t n, const Shape *shape);
