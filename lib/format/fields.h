/* fields.h: dyadic ⍕, which gives each column of an array a field of its own. */
#pragma once

#include "value/array.h"

/* `a` is a scalar or vector, of an integer type for the first and a character type for the second.
 */
Cell format_by_specification(Engine *engine, const View *a, const View *b);
Cell format_by_example(Engine *engine, const View *a, const View *b);

/* ⍕B for integers that are shown in full: each column is as wide as it needs, with one blank
 * between. B is not empty. */
Cell format_integer_columns(Engine *engine, const View *b);

/* RANK ERROR unless the left argument of ⍕ is a scalar or a vector. */
static inline Cell check_format_rank(Engine *engine, const View *a)
{
    if (a->rank > 1)
        return fail(engine, RANK_ERROR, "the format must be a vector, not shape %s",
                    describe_shape(a).text);
    return cell_none();
}

/* An unfilled result, with a line of this width for each row of b. */
static inline Cell lines_for(Engine *engine, RavelType type, const View *b, size_t width)
{
    Shape shape = shape_of(b);
    shape.rank += shape.rank == 0;
    shape.axis[shape.rank - 1] = width;
    return array_new(engine, type, &shape);
}
