/* fold.h: reducing a vector of packed items that arrives a block at a time. */
#pragma once

#include "scalar/scalar.h"

enum { LONG_FOLD = 64 }; /* Float sums of fewer items run strictly from the right. */

static inline bool is_associative(ScalarId id)
{
    return id == SCALAR_ADD || id == SCALAR_MULTIPLY || id == SCALAR_MAXIMUM ||
           id == SCALAR_MINIMUM || id == SCALAR_AND || id == SCALAR_OR || id == SCALAR_BIT_AND ||
           id == SCALAR_BIT_OR || id == SCALAR_BIT_EQUAL || id == SCALAR_BIT_UNEQUAL;
}
