/* integers.h: the commonest scalar functions on two integers, inline. */
#pragma once

#include "scalar/scalar.h"

/* Each function that stores in *z gives false if the answer needs the full definition. */

/* a|b for a > 0. C's % keeps the sign of b, so a negative b is left to the definition, unless a is
 * a power of two: then the low bits are the residue whatever the sign. */
static ALWAYS_INLINE bool residue_of_integers(int64_t a, int64_t b, int64_t *z)
{
    if (a <= 0)
        return false;
    if ((a & (a - 1)) == 0) {
        *z = b & (a - 1);
        return true;
    }
    /* Many CPUs divide 32 bits three times as fast as 64. */
    bool is_narrow = (uint64_t)(a | b) <= UINT32_MAX;
    *z = is_narrow ? (uint32_t)b % (uint32_t)a : b % a;
    return b >= 0;
}

/* For a comparison, given which of the three orders its arguments are in. */
static ALWAYS_INLINE bool holds(ScalarId id, bool less, bool equal, bool greater)
{
    switch (id) {
    case SCALAR_LESS:
        return less;
    case SCALAR_LESS_EQUAL:
        return !greater;
    case SCALAR_EQUAL:
        return equal;
    case SCALAR_GREATER_EQUAL:
        return !less;
    case SCALAR_GREATER:
        return greater;
    default:
        return !equal;
    }
}

static ALWAYS_INLINE bool on_integers(ScalarId id, int64_t a, int64_t b, int64_t *z)
{
    switch (id) {
    case SCALAR_ADD:
        return !__builtin_add_overflow(a, b, z);
    case SCALAR_SUBTRACT:
        return !__builtin_sub_overflow(a, b, z);
    case SCALAR_MULTIPLY:
        return !__builtin_mul_overflow(a, b, z);
    case SCALAR_MAXIMUM:
        *z = a > b ? a : b;
        return true;
    case SCALAR_MINIMUM:
        *z = a < b ? a : b;
        return true;
    case SCALAR_RESIDUE:
        return residue_of_integers(a, b, z);
    case SCALAR_AND:
    case SCALAR_OR:
        *z = id == SCALAR_AND ? a & b : a | b;
        return (uint64_t)(a | b) <= 1;
    case SCALAR_LESS ... SCALAR_UNEQUAL:
        *z = holds(id, (a < b), a == b, (a > b));
        return true;
    default:
        return false;
    }
}
