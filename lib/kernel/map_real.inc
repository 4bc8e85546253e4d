/* map_real.inc: arithmetic, rounding and tolerant comparison of floats. */

/* Defines name_loop from an expression in x and y that takes integers to integers. Most results are
 * small, so the quick form looks only at their size. */
#define ARITHMETIC_LOOP(name, expression, bytes)               \
    OPERATION(name##_if_small)                                 \
    {                                                          \
        Reals x = (Reals)a, y = (Reals)b, z = expression;      \
        if ((bytes) == sizeof(double))                         \
            fault_if_large(z, faults);                         \
        else /* A complex product may not be a number. */      \
            *faults |= reals_reaching(z, MAP_SAFE_INTEGER);    \
        return (Lanes)z;                                       \
    }                                                          \
    OPERATION(name)                                            \
    {                                                          \
        Reals x = (Reals)a, y = (Reals)b;                      \
        return checked_whole(expression, x, y, terms, faults); \
    }                                                          \
    SCREENED_LOOP(name, name##_if_small, bytes, bytes)

/* Adding zero turns a negative zero into a plain one. */
ARITHMETIC_LOOP(add_real, x + y, 8)
ARITHMETIC_LOOP(subtract_real, x - y, 8)
ARITHMETIC_LOOP(multiply_real, (x * y) + 0.0, 8)

/* The integers that floats stand for. Any other float is a fault. */
LANES_INLINE Lanes integers_of(Reals b, Lanes *faults)
{
    Reals biased = b + INTEGER_BIAS;
    *faults |= reals_reaching(b, MAP_SAFE_INTEGER) | (Lanes)(biased - INTEGER_BIAS != b);
    return (Lanes)biased - (Lanes)INTEGER_BIAS;
}

OPERATION(exact_add)
{
    return integers_of((Reals)a, faults) + integers_of((Reals)b, faults);
}
MAP_LOOP(exact_add, 8, 8)

OPERATION(exact_subtract)
{
    return integers_of((Reals)a, faults) - integers_of((Reals)b, faults);
}
MAP_LOOP(exact_subtract, 8, 8)

OPERATION(exact_multiply)
{
    *faults |= reals_reaching((Reals)a * (Reals)b, 0x1.ffffffffffffp62);
    return integers_of((Reals)a, faults) * integers_of((Reals)b, faults);
}
MAP_LOOP(exact_multiply, 8, 8)

REAL_LOOP(MAP_LOOP, maximum_real, REALS_MAXIMUM(x, y))
REAL_LOOP(MAP_LOOP, minimum_real, REALS_MINIMUM(x, y))
REAL_LOOP(MAP_LOOP, magnitude_real, reals_magnitude(y))

/* 0÷0 is 1, unless the variant says that dividing by zero gives 0. */
LANES_INLINE Reals quotient_of(Reals a, Reals b, const MapTerms *terms)
{
    const uint64_t usual = terms->variant ? 0 : UINT64_MAX;
    Longs special = b == (Reals)((Lanes)a & usual);
    return (Reals)LANES_CHOOSE(special, (Lanes)reals_repeat(1) & usual, a / b + 0.0);
}

OPERATION(divide_real)
{
    return checked(quotient_of((Reals)a, (Reals)b, terms), terms, faults);
}

/* Division is slow, but with fused multiply-add a repeated divisor gives the very same bits by
 * multiplying. Its reciprocal, `factor`, and what rounding took from that make a first quotient
 * that is one of the two floats nearest the true one. By Markstein's theorem, correcting it by its
 * remainder then rounds properly. Dividends that might underflow on the way are faults, as are
 * those that may be large integers. */
#ifdef INTRINSIC
OPERATION(by_reciprocal)
{
    const Reals x = (Reals)a;
    const Reals y = (Reals)b;
    const Reals factor = reals_repeat(terms->factor);
    Reals lost = INTRINSIC(fnmadd_pd)(factor, y, reals_repeat(1)) * factor;
    Reals first = INTRINSIC(fmadd_pd)(x, factor, x * lost);
    Reals z = INTRINSIC(fmadd_pd)(INTRINSIC(fnmadd_pd)(first, y, x), factor, first);

    /* Taking 1 from the bits of a zero makes it seem large. */
    *faults |= ~reals_reaching((Reals)(a - 1), 0x1p-500) | reals_reaching(x, terms->limit);
    return (Lanes)(z + 0.0);
}
#endif

/* A MapLoop for a quotient. `largest` bounds the dividends, and the results, that need no care. */
LANES_INLINE size_t divide_by(Operation *exact, double largest, MAP_PARAMETERS)
{
#ifdef INTRINSIC
    double divisor = fabs(*(const double *)b);
    if (repeated == B_REPEATED && n >= GROUP * REAL_LANES && is_moderate(divisor)) {
        MapTerms quick = {.factor = 1 / *(const double *)b, .prefetches = terms->prefetches};
        quick.limit = fmin(largest, terms->limit) * fmin(divisor, 1) / 2;
        const Lanes copies = lanes_repeat(b, 8);
        Source x = {a, SIMD_BYTES};
        Source y = {(const char *)&copies, 0};
        size_t done = map_groups(by_reciprocal, 8, 8, z, &x, &y, n, &quick);
        return done + map(NULL, exact, 8, 8, MAP_ARGUMENTS_AFTER(done, 8));
    }
#endif
    (void)largest;
    return map(NULL, exact, 8, 8, MAP_ARGUMENTS);
}

#define QUOTIENT_LOOP(name, largest)                                        \
    __attribute__((noinline)) static size_t name##_any_loop(MAP_PARAMETERS) \
    {                                                                       \
        return divide_by(name, largest, MAP_ARGUMENTS);                     \
    }                                                                       \
    static size_t name##_loop(MAP_PARAMETERS)                               \
    {                                                                       \
        return map_short(name, name##_any_loop, 8, 8, MAP_ARGUMENTS);       \
    }
QUOTIENT_LOOP(divide_real, 0x1p500)

/* A dividend from 2*53 up was rounded on its way here, so if its quotient is anywhere near whole,
 * only the definition can tell whether it is exact. */
LANES_INLINE Reals integer_quotient(Reals a, Reals b, const MapTerms *terms, Lanes *faults)
{
    Reals z = quotient_of(a, b, terms);
    Lanes rounded = reals_reaching(a, 0x1p53);

    if (__builtin_expect(lanes_signs(rounded, 8) != 0, 0)) {
        Reals distance = reals_magnitude(z - REALS_FLOOR(z + 0.5));
        *faults |= rounded & (Lanes)(distance <= reals_magnitude(z) * 0x1p-50);
    }
    return z;
}

OPERATION(ratio)
{
    Reals z = integer_quotient((Reals)a, (Reals)b, terms, faults);
    *faults |= reals_reaching(z, MAP_SAFE_INTEGER) & reals_whole(z); /* Infinity too. */
    return (Lanes)z;
}
QUOTIENT_LOOP(ratio, MAP_SAFE_INTEGER)

/* Tolerance and rounding must not touch integers, so those that they might are faults. */
OPERATION(residue_real)
{
    Reals x = (Reals)a;
    Reals y = (Reals)b;
    Reals quotient = y / x;
    Reals whole = REALS_FLOOR(quotient);
    Reals rest = y - x * whole;
    Reals gap = REALS_MINIMUM(quotient - whole, whole + 1 - quotient);
    Longs leaves_some = ((gap >= terms->ct) & (quotient != whole)) | (quotient == 0);
    Longs kept =
        leaves_some & (reals_magnitude(rest) < reals_magnitude(x)) & ((rest < 0) == (x < 0));
    Lanes doubtful = (Lanes)(~kept & (rest != 0) & (x != 0)) |
                     reals_reaching(reals_larger_magnitude(x, y), MAP_SAFE_INTEGER);

    if (__builtin_expect(lanes_signs(doubtful, 8) != 0, 0))
        *faults |= doubtful & stand_for_integers(x, y, terms);
    return LANES_CHOOSE(x == 0, y, (Lanes)kept & (Lanes)rest);
}

/* With `factor` the reciprocal of a, for small numbers whose quotient is clear of any whole number
 * by more than ⎕CT or rounding can move it. */
OPERATION(plain_residue)
{
    Reals y = (Reals)b;
    Reals quotient = y * terms->factor;
    Reals whole = REALS_FLOOR(quotient);
    *faults |=
        reals_reaching(quotient, 0x1p20) | reals_reaching(quotient - whole - 0.5, 0.5 - 0x1p-28);
    return (Lanes)(y - (Reals)a * whole);
}

static size_t residue_real_loop(MAP_PARAMETERS)
{
    double modulus = *(const double *)a;
    if (!(repeated & A_REPEATED) || modulus < 0x1p-100 || modulus > 0x1p13)
        return map(NULL, residue_real, 8, 8, MAP_ARGUMENTS);
    MapTerms with_reciprocal = *terms;
    with_reciprocal.factor = 1 / modulus;
    return map(plain_residue, residue_real, 8, 8, z, a, b, n, repeated, &with_reciprocal);
}

OPERATION(sign_real)
{
    Reals one = (Reals)((b & (uint64_t)INT64_MIN) | (Lanes)reals_repeat(1));
    return reals_to_integers((Reals)((Lanes)one & (Lanes)((Reals)b != 0)), 1);
}
MAP_LOOP(sign_real, 1, 8)

/* Here ⎕CT is a distance, not a ratio. With none, the least float stands in for it. */
LANES_INLINE Reals tolerant_floor(Reals b, double ct)
{
    Reals above = REALS_CEILING(b);
    Longs too_far = above - b >= REALS_MAXIMUM(reals_repeat(ct), reals_repeat(0x1p-1074));
    return above - (Reals)(too_far & (Longs)reals_repeat(1));
}

/* Whole floats as integers of `bytes`; those that do not fit are faults. */
LANES_INLINE Lanes checked_integers(Reals whole, size_t bytes, Lanes *faults)
{
    *faults |= reals_reaching(whole, (double)((uint64_t)1 << (8 * bytes - 1)));
    return reals_to_integers(whole, bytes);
}

OPERATION(whole)
{
    Reals y = (Reals)b;
    Lanes is_integer = (Lanes)(reals_magnitude(y) < MAP_SAFE_INTEGER) & reals_whole(y);
    return LANES_CHOOSE(is_integer, small_of_reals(y), (Lanes){0} + (uint64_t)MAP_NOT_WHOLE);
}
MAP_LOOP(whole, 8, 8)

static bool has_whole(const double *b, size_t n, double least)
{
    size_t i = 0;

    /* Most often all are too small, which is quicker to see. */
    for (; i + GROUP * REAL_LANES <= n; i += GROUP * REAL_LANES) {
        const Reals *y = (const Reals *)(b + i);
        Reals largest =
            REALS_MAXIMUM(reals_larger_magnitude(y[0], y[1]), reals_larger_magnitude(y[2], y[3]));
        if (REALS_WHERE(largest, >=, reals_repeat(least), _CMP_GE_OQ))
            break;
    }
    Source source = {(const char *)(b + i), SIMD_BYTES};
    Lanes found = {0};
    for (; i < n; i += REAL_LANES) {
        Reals y = (Reals)source_take(&source, (n - i) * sizeof *b);
        Lanes here = reals_reaching(y, least) & ~reals_reaching(y, 0x1.000001p63) & reals_whole(y);
        if (n - i < REAL_LANES) /* The lanes past the end hold zeros, which are whole. */
            return lanes_signs(found, 8) || lanes_signs(here, 8) & low_bits(n - i);
        found |= here;
    }
    return lanes_signs(found, 8) != 0;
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
