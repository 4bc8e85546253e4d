/* inverse.h: what the inverses of primitives give to those of derived functions.
 * `axis` is NULL if none was written. Each function lends its arguments. */
#pragma once

#include "operator/operator.h"

/* The x for which f x is b, for which a f x is b, and for which x f a is b. */
Cell invert_monadic(Engine *engine, const Function *f, const Cell *axis, const Cell *b);
Cell invert_dyadic(Engine *engine, const Function *f, const Cell *axis, const Cell *a,
                   const Cell *b);
Cell invert_on_left(Engine *engine, const ScalarFunction *f, const Cell *a, const Cell *b);

/* The x for which x f x is b. */
Cell invert_selfie(Engine *engine, const ScalarFunction *f, const Cell *b);

/* The x for which the scan of x with f is b. */
Cell invert_scan(Engine *engine, const ScalarFunction *f, const Cell *axis, bool first_axis,
                 const Cell *b);

static inline Cell fail_no_inverse(Engine *engine)
{
    return fail(engine, DOMAIN_ERROR, "the operand has no inverse");
}
