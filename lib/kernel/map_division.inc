/* map_division.inc: residues and quotients of integers. A repeated positive divisor becomes a
 * multiplication by its reciprocal, scaled and rounded up. A negative dividend is complemented
 * first, and its quotient after, which rounds down. */

typedef SIMD_VECTOR(uint32_t) Words;

/* The least k for which 2*k is no less than the divisor. */
LANES_INLINE int bits_of_divisor(uint64_t divisor)
{
    return divisor > 1 ? 64 - __builtin_clzll(divisor - 1) : 0;
}

/* Keeps the reciprocal in `low` and its scale in `high`. */
LANES_INLINE MapTerms reciprocal_32(uint32_t divisor)
{
    int scale = 31 + bits_of_divisor(divisor);
    return (MapTerms){.low = {(int64_t)((((uint64_t)1 << scale) - 1) / divisor + 1)},
                      .high = {scale}};
}

OPERATION(scaled_quotient)
{
    Lanes sign = (Lanes)((SIMD_VECTOR(int32_t))a >> 31);
    Lanes reciprocal = lanes_repeat(&terms->low, 8);
    Lanes scale = lanes_repeat(&terms->high, 8);
    Lanes even = lanes_multiply_halves(a ^ sign, reciprocal) >> scale;
    Lanes odd = lanes_multiply_halves((a ^ sign) >> 32, reciprocal) >> scale;
    (void)b;
    return (even | odd << 32) ^ sign;
}

static size_t shares_32_loop(MAP_PARAMETERS)
{
    MapTerms reciprocal = reciprocal_32(*(const int32_t *)b);
    terms = &reciprocal;
    return map(scaled_quotient, 4, 4, MAP_ARGUMENTS);
}

OPERATION(scaled_residue)
{
    return (Lanes)((Words)b - (Words)a * (Words)scaled_quotient(b, a, terms, faults));
}

/* Floats divide 32-bit integers exactly enough. */
OPERATION(residue_32)
{
    typedef int32_t Half __attribute__((vector_size(SIMD_BYTES / 2)));
    union {
        Lanes whole;
        Half halves[2];
    } x = {a}, y = {b}, z;

    for (int i = 0; i < 2; i++) {
        Reals divisor = __builtin_convertvector(x.halves[i], Reals);
        Reals dividend = __builtin_convertvector(y.halves[i], Reals);
        Reals quotient =
            dividend / __builtin_convertvector(x.halves[i] | (x.halves[i] == 0), Reals);
        z.halves[i] = __builtin_convertvector(dividend - divisor * REALS_FLOOR(quotient), Half);
    }
    return z.whole;
}

static size_t residue_32_loop(MAP_PARAMETERS)
{
    if (!(repeated & A_REPEATED) || *(const int32_t *)a <= 0)
        return map(residue_32, 4, 4, MAP_ARGUMENTS);
    MapTerms reciprocal = reciprocal_32(*(const int32_t *)a);
    terms = &reciprocal;
    return map(scaled_residue, 4, 4, MAP_ARGUMENTS);
}

LANES_INLINE bool long_residue(int64_t a, int64_t b, int64_t *z)
{
    *z = integer_residue(a, b);
    return true;
}
ITEM_LOOP(long_residue, int64_t, int64_t)

static size_t residue_64_loop(MAP_PARAMETERS)
{
    if (repeated != A_REPEATED || *(const int64_t *)a <= 1 || n < 8)
        return long_residue_loop(MAP_ARGUMENTS);

    uint64_t divisor = *(const int64_t *)a;
    int scale = bits_of_divisor(divisor) - 1;
    uint64_t reciprocal = (((unsigned __int128)1 << (64 + scale)) - 1) / divisor + 1;
    for (size_t i = 0; i < n; i++) {
        uint64_t dividend = ((const uint64_t *)b)[i];
        uint64_t sign = (int64_t)dividend >> 63;
        uint64_t high = (unsigned __int128)(dividend ^ sign) * reciprocal >> 64;
        ((uint64_t *)z)[i] = dividend - (high >> scale ^ sign) * divisor;
    }
    return n;
}
