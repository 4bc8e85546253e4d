/* map_real.inc: arithmetic, rounding and tolerant comparison of floats. */

LANES_INLINE Lanes checked(Reals z, const MapTerms *terms, LaneMask *faults)
{
    *faults |= reals_beyond(z, terms->limit);
    return (Lanes)z;
}

/* Defines name_loop from an expression in the floats x and y. */
#define REAL_LOOP(name, expression)                 \
    OPERATION(name)                                 \
    {                                               \
        __attribute__((unused)) Reals x = (Reals)a; \
        Reals y = (Reals)b;                         \
        return checked(expression, terms, faults);  \
    }                                               \
    MAP_LOOP(name, 8, 8)

/* Adding zero turns a negative zero into a plain one. */
REAL_LOOP(add_real, x + y)
REAL_LOOP(subtract_real, x - y)
REAL_LOOP(multiply_real, (x * y) + 0.0)
REAL_LOOP(maximum_real, REALS_MAXIMUM(x, y))
REAL_LOOP(minimum_real, REALS_MINIMUM(x, y))
REAL_LOOP(magnitude_real, reals_magnitude(y))
REAL_LOOP(root, REALS_ROOT(y))

LANES_INLINE Reals quotient_of(Reals a, Reals b)
{
    return (Reals)LANES_CHOOSE(a == b, reals_repeat(1), a / b + 0.0);
}
REAL_LOOP(divide_real, quotient_of(x, y))

LANES_INLINE LaneMask reals_whole(Reals b)
{
    return REALS_WHERE(b, ==, REALS_FLOOR(b), _CMP_EQ_OQ);
}

/* Whether a quotient is exact can be told only if the dividend is. */
OPERATION(ratio)
{
    Reals z = quotient_of((Reals)a, (Reals)b);
    *faults = reals_beyond((Reals)a, 0x1p53) | (reals_beyond(z, terms->limit) & reals_whole(z));
    return (Lanes)z;
}
MAP_LOOP(ratio, 8, 8)

OPERATION(residue_real)
{
    Reals x = (Reals)a;
    Reals y = (Reals)b;
    Reals quotient = y / x;
    Reals whole = REALS_FLOOR(quotient);
    Reals rest = y - x * whole;
    Reals gap = REALS_MINIMUM(quotient - whole, whole + 1 - quotient);
    Longs kept = (gap >= terms->ct) & (quotient != whole) &
                 (reals_magnitude(rest) < reals_magnitude(x)) & ((rest < 0) == (x < 0));
    return checked((Reals)LANES_CHOOSE(x == 0, y, (Lanes)kept & (Lanes)rest), terms, faults);
}
MAP_LOOP(residue_real, 8, 8)

OPERATION(sign_real)
{
    Reals one = (Reals)((b & (uint64_t)INT64_MIN) | (Lanes)reals_repeat(1));
    return reals_to_integers((Reals)((Lanes)one & (Lanes)((Reals)b != 0)), 1);
}
MAP_LOOP(sign_real, 1, 8)

LANES_INLINE Reals tolerant_floor(Reals b, double ct)
{
    Reals above = REALS_CEILING(b);
    Longs too_far = above - b >= REALS_MAXIMUM(reals_repeat(ct), reals_repeat(0x1p-1074));
    return above - (Reals)(too_far & (Longs)reals_repeat(1));
}

LANES_INLINE Lanes checked_integers(Reals whole, size_t bytes, LaneMask *faults)
{
    *faults |= reals_beyond(whole, (double)((uint64_t)1 << (8 * bytes - 1)));
    return reals_to_integers(whole, bytes);
}

/* The least difference that tells a from b, given the larger of their magnitudes. */
LANES_INLINE Reals tolerance(Reals magnitude, const MapTerms *terms)
{
    Reals margin = magnitude * terms->ct;
    return REALS_MAXIMUM(margin, reals_repeat(0x1p-1074));
}

RELATION(equal_real)
{
    Reals x = (Reals)a;
    Reals y = (Reals)b;
    Reals margin = tolerance(reals_larger_magnitude(x, y), terms);
    return REALS_TRUTHS(reals_magnitude(x - y), <, margin, _CMP_LT_OQ);
}
COMPARE_LOOP(equal_real, 8)

/* If a is the lesser, the larger magnitude is that of -a or b. */
RELATION(less_real)
{
    Reals x = (Reals)a;
    Reals y = (Reals)b;
    Reals larger = SIMD_BYTES == 64 ? reals_larger_magnitude(x, y) : (Reals)REALS_MAXIMUM(-x, y);
    return REALS_TRUTHS(y - x, >=, tolerance(larger, terms), _CMP_GE_OQ);
}
COMPARE_LOOP(less_real, 8)
