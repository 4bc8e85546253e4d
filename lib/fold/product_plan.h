/* product_plan.h: the inner products that have kernels. */
#pragma once

#include "fold/packed.h"

static inline bool is_sum_of_products(const Inner *p)
{
    return p->f->id == SCALAR_ADD && p->g->id == SCALAR_MULTIPLY;
}

/* None if no kernel suits, or if a float overflows. Real floats are not checked for integers that
 * have grown too large for them. */
Cell product_by_kernel(Engine *engine, const Inner *p);
