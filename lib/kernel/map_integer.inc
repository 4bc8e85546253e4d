/* map_integer.inc: checked arithmetic and comparison of integers of BITS bits, and rounding to
 * them. */

#define SIGNED(lanes) ((SIMD_VECTOR(INT))(lanes))
#define UNSIGNED(lanes) ((SIMD_VECTOR(UINT))(lanes)) /* Wrapping is defined for these. */
#define BYTES (BITS / 8)
#define WHERE(a, relation, b, sign, predicate) \
    LANES_WHERE(a, relation, b, PASTE(ep, sign, BITS), _MM_CMPINT_##predicate)

#define TRUTHS(a, relation, b, sign, predicate) \
    LANES_TRUTHS(a, relation, b, PASTE(ep, sign, BITS), _MM_CMPINT_##predicate)

/* A sum has wrapped when its sign differs from that of both terms. */
OPERATION(TYPED(add))
{
    Lanes z = (Lanes)(UNSIGNED(a) + UNSIGNED(b));
    *faults = lanes_signs((z ^ a) & (z ^ b), BYTES);
    return z;
}
MAP_LOOP(TYPED(add), BYTES, BYTES)

OPERATION(TYPED(subtract))
{
    Lanes z = (Lanes)(UNSIGNED(a) - UNSIGNED(b));
    *faults = lanes_signs((a ^ b) & (a ^ z), BYTES);
    return z;
}
MAP_LOOP(TYPED(subtract), BYTES, BYTES)

#if BITS <= 16
/* Even and odd lanes are multiplied apart, at twice the width. The high half of a product that
 * fits repeats the sign of the low half. */
OPERATION(TYPED(multiply))
{
#if BITS == 8
    typedef SIMD_VECTOR(int16_t) Wide;
    typedef SIMD_VECTOR(uint16_t) Pairs;
#else
    typedef SIMD_VECTOR(int32_t) Wide;
    typedef SIMD_VECTOR(uint32_t) Pairs;
#endif
    Pairs even = (Pairs)(((Wide)((Pairs)a << BITS) >> BITS) * ((Wide)((Pairs)b << BITS) >> BITS));
    Pairs odd = (Pairs)(((Wide)a >> BITS) * ((Wide)b >> BITS));
    Pairs low = (even & (UINT)-1) | odd << BITS;
    Pairs high = even >> BITS | odd >> BITS << BITS;
    *faults = WHERE(SIGNED(high), !=, SIGNED(low) < 0, i, NE);
    return (Lanes)low;
}
MAP_LOOP(TYPED(multiply), BYTES, BYTES)
#elif BITS == 32
/* The product in floating point shows which lanes may have wrapped. */
OPERATION(multiply_32)
{
    Singles size =
        __builtin_convertvector(SIGNED(a), Singles) * __builtin_convertvector(SIGNED(b), Singles);
    *faults = WHERE(SIGNED(size) & INT32_MAX, >, SIGNED((Singles){0} + 0x1.fffffp30F), i, NLE);
    return (Lanes)(UNSIGNED(a) * UNSIGNED(b));
}
MAP_LOOP(multiply_32, 4, 4)
#elif defined(SIMD_AVX512)
OPERATION(multiply_64)
{
    Reals size =
        __builtin_convertvector(SIGNED(a), Reals) * __builtin_convertvector(SIGNED(b), Reals);
    *faults = reals_beyond(size, 0x1.ffffffffffffp62);
    return a * b;
}
MAP_LOOP(multiply_64, 8, 8)
#else
LANES_INLINE bool multiply_64(int64_t a, int64_t b, int64_t *z)
{
    return !__builtin_mul_overflow(a, b, z);
}
ITEM_LOOP(multiply_64, int64_t, int64_t)
#endif

/* Defines name_loop from an expression in a and b that cannot overflow. */
#define SAFE_LOOP(name, expression) \
    OPERATION(TYPED(name))          \
    {                               \
        return (Lanes)(expression); \
    }                               \
    MAP_LOOP(TYPED(name), BYTES, BYTES)

SAFE_LOOP(maximum, LANES_CHOOSE(SIGNED(a) > SIGNED(b), a, b))
SAFE_LOOP(minimum, LANES_CHOOSE(SIGNED(a) < SIGNED(b), a, b))
SAFE_LOOP(sign, (SIGNED(b) < 0) - (SIGNED(b) > 0))
SAFE_LOOP(bitwise, bitwise(a, b, terms, faults))

OPERATION(TYPED(magnitude))
{
    Lanes z = LANES_CHOOSE(SIGNED(b) < 0, -UNSIGNED(b), b);
    *faults = lanes_signs(z, BYTES);
    return z;
}
MAP_LOOP(TYPED(magnitude), BYTES, BYTES)

OPERATION(TYPED(logic))
{
    *faults = WHERE(UNSIGNED(a | b), >, UNSIGNED((Lanes){0}) + 1, u, NLE);
    return (Lanes)(UNSIGNED(bitwise(a, b, terms, faults)) & 1);
}
MAP_LOOP(TYPED(logic), BYTES, BYTES)

#define RELATION_LOOP(name, lanes) \
    RELATION(TYPED(name))          \
    {                              \
        return lanes;              \
    }                              \
    COMPARE_LOOP(TYPED(name), BYTES)

RELATION_LOOP(equal, TRUTHS(SIGNED(a), ==, SIGNED(b), i, EQ))
RELATION_LOOP(less, TRUTHS(SIGNED(a), <, SIGNED(b), i, LT))
#if BITS < 64
RELATION_LOOP(below, TRUTHS(UNSIGNED(a), <, UNSIGNED(b), u, LT))
#endif

/* The range is moved to start at the least integer, where one signed comparison tells. */
RELATION(TYPED(outside))
{
    UINT shift = ((UINT)1 << (BITS - 1)) - (UINT)terms->low;
    Lanes high = (Lanes)(UNSIGNED((Lanes){0}) + (UINT)((UINT)terms->high + shift));
    return TRUTHS(SIGNED(UNSIGNED(b) + shift), >, SIGNED(high), i, NLE);
}
COMPARE_LOOP(TYPED(outside), BYTES)

/* Defines name_loop from an expression that gives whole floats. */
#define ROUNDING_LOOP(name, whole)                     \
    OPERATION(TYPED(name))                             \
    {                                                  \
        return checked_integers(whole, BYTES, faults); \
    }                                                  \
    MAP_LOOP(TYPED(name), BYTES, 8)

ROUNDING_LOOP(floor, tolerant_floor((Reals)b, terms->ct))
ROUNDING_LOOP(ceiling, -tolerant_floor(-(Reals)b, terms->ct))

#if BITS >= 32
ROUNDING_LOOP(floor_quotient, tolerant_floor((Reals)ratio(a, b, terms, faults), terms->ct))

OPERATION(TYPED(exact_ratio))
{
    Reals quotient = (Reals)ratio(a, b, terms, faults);
    *faults |= reals_whole(quotient) ^ ((1 << REAL_LANES) - 1);
    return checked_integers(quotient, BYTES, faults);
}
MAP_LOOP(TYPED(exact_ratio), BYTES, 8)
#endif

#undef BITS
