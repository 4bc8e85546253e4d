/* map_integer.inc: checked arithmetic and comparison of integers of BITS bits, and rounding to
 * them. */

#define SIGNED(lanes) ((SIMD_VECTOR(INT))(lanes))
#define UNSIGNED(lanes) ((SIMD_VECTOR(UINT))(lanes)) /* Wrapping is defined for these. */
#define BYTES (BITS / 8)
#define TRUTHS(a, relation, b, sign, predicate) \
    LANES_TRUTHS(a, relation, b, PASTE(ep, sign, BITS), _MM_CMPINT_##predicate)

/* A sum has wrapped when its sign differs from that of both terms. */
OPERATION(TYPED(add))
{
    Lanes z = (Lanes)(UNSIGNED(a) + UNSIGNED(b));
    *faults |= (z ^ a) & (z ^ b);
    return z;
}
MAP_LOOP(TYPED(add), BYTES, BYTES)

OPERATION(TYPED(subtract))
{
    Lanes z = (Lanes)(UNSIGNED(a) - UNSIGNED(b));
    *faults |= (a ^ b) & (a ^ z);
    return z;
}
MAP_LOOP(TYPED(subtract), BYTES, BYTES)

#if BITS == 16 && defined(INTRINSIC)
/* The high half of a product that fits repeats the sign of the low half. */
OPERATION(multiply_16)
{
    Lanes low = (Lanes)(UNSIGNED(a) * UNSIGNED(b));
    Lanes high = (Lanes)INTRINSIC(mulhi_epi16)((Register)a, (Register)b);
    *faults |= (Lanes)(SIGNED(high) != SIGNED(low) >> 15);
    return low;
}
MAP_LOOP(multiply_16, 2, 2)
#elif BITS <= 16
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
    *faults |= (Lanes)(SIGNED(high) != (SIGNED(low) < 0));
    return (Lanes)low;
}
MAP_LOOP(TYPED(multiply), BYTES, BYTES)
#elif BITS == 32
/* The product in floating point shows which lanes may have wrapped: those from just below 2*31,
 * found as in reals_reaching. */
OPERATION(multiply_32)
{
    Singles size =
        __builtin_convertvector(SIGNED(a), Singles) * __builtin_convertvector(SIGNED(b), Singles);
    Lanes gap = (Lanes)(((UINT)1 << 31) - UNSIGNED((Singles){0} + 0x1.fffffp30F));
    *faults |= (Lanes)((UNSIGNED(size) + UNSIGNED(gap)) ^ UNSIGNED(size));
    return (Lanes)(UNSIGNED(a) * UNSIGNED(b));
}
MAP_LOOP(multiply_32, 4, 4)
#elif defined(SIMD_AVX512)
OPERATION(multiply_64)
{
    Reals size =
        __builtin_convertvector(SIGNED(a), Reals) * __builtin_convertvector(SIGNED(b), Reals);
    *faults |= reals_reaching(size, 0x1.ffffffffffffp62);
    return a * b;
}
MAP_LOOP(multiply_64, 8, 8)
#else
LANES_INLINE bool long_product(int64_t a, int64_t b, int64_t *z)
{
    return !__builtin_mul_overflow(a, b, z);
}
ITEM_LOOP(long_product, int64_t, int64_t)

#ifdef SIMD_AVX2
/* AVX2 multiplies only halves of lanes. If b fits a half, each half of a takes one product. The low
 * half counts as signed, so its sign is carried into the high one. */
OPERATION(short_product)
{
    const uint64_t half = (uint64_t)1 << 31;
    Lanes high = (Lanes)_mm256_mul_epi32((Register)((a + half) >> 32), (Register)b);

    *faults |= -((b + half) >> 32 | (high + half / 2) >> 31);
    return (Lanes)_mm256_mul_epi32((Register)a, (Register)b) + (high << 32);
}
MAP_LOOP(short_product, 8, 8)

static size_t multiply_64_loop(MAP_PARAMETERS)
{
    int64_t first = n ? *(const int64_t *)b : 0;
    unsigned swapped =
        (repeated & A_REPEATED ? B_REPEATED : 0) | (repeated & B_REPEATED ? A_REPEATED : 0);
    size_t done = first == (int32_t)first ? short_product_loop(MAP_ARGUMENTS)
                                          : short_product_loop(z, b, a, n, swapped, terms);

    return done + long_product_loop(MAP_ARGUMENTS_AFTER(done, 8));
}
#else
#define multiply_64_loop long_product_loop
#endif
#endif

/* Defines name_loop from an expression in a and b that cannot overflow. */
#define SAFE_LOOP(name, expression) \
    OPERATION(TYPED(name))          \
    {                               \
        return (Lanes)(expression); \
    }                               \
    MAP_LOOP(TYPED(name), BYTES, BYTES)

#if defined(SIMD_AVX512) || (defined(SIMD_AVX2) && BITS < 64)
SAFE_LOOP(maximum, PASTE(INTRINSIC(max_epi), BITS, )((Register)a, (Register)b))
SAFE_LOOP(minimum, PASTE(INTRINSIC(min_epi), BITS, )((Register)a, (Register)b))
#else
SAFE_LOOP(maximum, LANES_CHOOSE(SIGNED(a) > SIGNED(b), a, b))
SAFE_LOOP(minimum, LANES_CHOOSE(SIGNED(a) < SIGNED(b), a, b))
#endif
SAFE_LOOP(alternate, -(UNSIGNED(b) & 1) | 1)
SAFE_LOOP(sign, (SIGNED(b) < 0) - (SIGNED(b) > 0))
SAFE_LOOP(bitwise, bitwise(a, b, terms, faults))

OPERATION(TYPED(magnitude))
{
#if defined(SIMD_AVX512) || (defined(SIMD_AVX2) && BITS < 64)
    Lanes z = (Lanes)PASTE(INTRINSIC(abs_epi), BITS, )((Register)b);
#else
    Lanes z = LANES_CHOOSE(SIGNED(b) < 0, -UNSIGNED(b), b);
#endif
    *faults |= z; /* The least integer is its own negation. */
    return z;
}
MAP_LOOP(TYPED(magnitude), BYTES, BYTES)

OPERATION(TYPED(logic))
{
    *faults |= (Lanes)(UNSIGNED(a | b) > 1);
    return (Lanes)(UNSIGNED(bitwise(a, b, terms, faults)) & 1);
}
MAP_LOOP(TYPED(logic), BYTES, BYTES)

/* ∧ and ∨ mostly meet zeros and ones, so they start as logic. */
DIVISOR_LOOP(TYPED(euclid), INT, BITS == 64 ? 0x1p50 : (double)((UINT)1 << (BITS - 1)))
static size_t PASTE(TYPED(divisor), _, loop)(MAP_PARAMETERS)
{
    size_t done = PASTE(TYPED(logic), _, loop)(MAP_ARGUMENTS);
    if (done == n)
        return n;
    return done + PASTE(TYPED(euclid), _, loop)(MAP_ARGUMENTS_AFTER(done, BYTES));
}

#define RELATION_LOOP(name, lanes) \
    RELATION(TYPED(name))          \
    {                              \
        return lanes;              \
    }                              \
    COMPARE_LOOP(TYPED(name), BYTES)

RELATION_LOOP(equal, TRUTHS(SIGNED(a), ==, SIGNED(b), i, EQ))
RELATION_LOOP(less, TRUTHS(SIGNED(a), <, SIGNED(b), i, LT))
RELATION_LOOP(odd, TRUTHS(SIGNED(b) & 1, ==, SIGNED((Lanes){0}) + 1, i, EQ))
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
#define ROUNDING_LOOP(LOOP, name, whole)               \
    OPERATION(TYPED(name))                             \
    {                                                  \
        return checked_integers(whole, BYTES, faults); \
    }                                                  \
    LOOP(TYPED(name), BYTES, 8)

ROUNDING_LOOP(MAP_LOOP, floor, tolerant_floor((Reals)b, terms->ct))
ROUNDING_LOOP(MAP_LOOP, ceiling, -tolerant_floor(-(Reals)b, terms->ct))

#if BITS >= 32
ROUNDING_LOOP(LONG_LOOP, floor_quotient,
              tolerant_floor(integer_quotient((Reals)a, (Reals)b, terms, faults), terms->ct))
ROUNDING_LOOP(LONG_LOOP, ceiling_quotient,
              -tolerant_floor(-integer_quotient((Reals)a, (Reals)b, terms, faults), terms->ct))

OPERATION(TYPED(exact_ratio))
{
    Reals quotient = integer_quotient((Reals)a, (Reals)b, terms, faults);
    *faults |= ~reals_whole(quotient);
    return checked_integers(quotient, BYTES, faults);
}
LONG_LOOP(TYPED(exact_ratio), BYTES, 8)
#endif

#undef BITS
