/* map_division.inc: residues and quotients of integers. A repeated positive divisor becomes a
 * multiplication by its reciprocal, scaled and rounded up. A negative dividend is complemented
 * first, and its quotient after, which rounds down. */

typedef SIMD_VECTOR(uint32_t) Words;

/* The least k for which 2*k is no less than the divisor. */
LANES_INLINE int bits_of_divisor(uint64_t divisor)
{
    return divisor > 1 ? 64 - __builtin_clzll(divisor - 1) : 0;
}

/* The terms for dividends of `bits` besides their sign: a÷divisor is a×low shifted down by `high`
 * bits. */
LANES_INLINE MapTerms reciprocal_of(uint32_t divisor, int bits, const MapTerms *terms)
{
    int scale = bits + bits_of_divisor(divisor);
    uint64_t one = (uint64_t)1 << scale;
    uint64_t nearly =
        (uint64_t)(int64_t)((double)(int64_t)one / divisor); /* Quicker than in integers. */
    return (MapTerms){
        .low = nearly + (nearly * divisor < one), .high = scale, .prefetches = terms->prefetches};
}

OPERATION(shares_32)
{
    Lanes sign = (Lanes)((SIMD_VECTOR(int32_t))a >> 31);
    Lanes reciprocal = lanes_repeat(&terms->low, 8);
    Lanes scale = lanes_repeat(&terms->high, 8);
    Lanes even = lanes_multiply_halves(a ^ sign, reciprocal) >> scale;
    Lanes odd = lanes_multiply_halves((a ^ sign) >> 32, reciprocal) >> scale;
    (void)b;
    return (even | odd << 32) ^ sign;
}

/* Defines name_loop for an operation whose repeated `divisor`, a or b, is an integer of `bits`. */
#define RECIPROCAL_LOOP(name, divisor, bits)                                                     \
    static size_t name##_loop(MAP_PARAMETERS)                                                    \
    {                                                                                            \
        MapTerms reciprocal = reciprocal_of(*(const int##bits##_t *)(divisor), (bits)-1, terms); \
        terms = &reciprocal;                                                                     \
        return map(name, name, (bits) / 8, (bits) / 8, MAP_ARGUMENTS);                           \
    }
RECIPROCAL_LOOP(shares_32, b, 32)

/* A comparison gives ¯1 where it holds. */
OPERATION(shares_up_32)
{
    Words down = (Words)shares_32(a, b, terms, faults);
    return (Lanes)(down - (Words)(down * (Words)b != (Words)a));
}
RECIPROCAL_LOOP(shares_up_32, b, 32)

OPERATION(leftover_32)
{
    return (Lanes)((Words)b - (Words)a * (Words)shares_32(b, a, terms, faults));
}
RECIPROCAL_LOOP(leftover_32, a, 32)

typedef SIMD_VECTOR(uint16_t) Shorts;

/* The divisor is at least 2. */
OPERATION(shares_16)
{
    Lanes sign = (Lanes)((SIMD_VECTOR(int16_t))a >> 15);
    Shorts high = (Shorts)lanes_multiply_high(a ^ sign, lanes_repeat(&terms->low, 2));
    (void)b;
    return (Lanes)(high >> (int)(terms->high - 16)) ^ sign;
}
RECIPROCAL_LOOP(shares_16, b, 16)

OPERATION(shares_up_16)
{
    Shorts down = (Shorts)shares_16(a, b, terms, faults);
    return (Lanes)(down - (Shorts)(down * (Shorts)b != (Shorts)a));
}
RECIPROCAL_LOOP(shares_up_16, b, 16)

OPERATION(leftover_16)
{
    return (Lanes)((Shorts)b - (Shorts)a * (Shorts)shares_16(b, a, terms, faults));
}
RECIPROCAL_LOOP(leftover_16, a, 16)

typedef SIMD_VECTOR(int32_t) SignedWords;

/* a÷b, rounded towards 0. For integers of 16 bits, floats of 32 are precise enough. */
LANES_INLINE Words truncated_quotient(SignedWords a, SignedWords b)
{
    typedef SIMD_VECTOR(float) Singles;
    Singles quotient = __builtin_convertvector(a, Singles) / __builtin_convertvector(b, Singles);
    return (Words) __builtin_convertvector(quotient, SignedWords);
}

/* The items in the low and in the high halves of words are divided in turn. Where a is 0 the
 * divisor is 1, and nothing is then taken from b. */
OPERATION(residue_16)
{
    typedef SIMD_VECTOR(int16_t) SignedShorts;
    Words divisors = (Words)((Shorts)a - (Shorts)((Shorts)a == 0));
    Words low = truncated_quotient((SignedWords)((Words)b << 16) >> 16,
                                   (SignedWords)(divisors << 16) >> 16);
    Words high = truncated_quotient((SignedWords)b >> 16, (SignedWords)divisors >> 16);
    Shorts rest = (Shorts)b - (Shorts)a * (Shorts)((low & 0xFFFF) | high << 16);
    Shorts has_wrong_sign = (Shorts)((SignedShorts)(rest ^ (Shorts)a) < 0) & (Shorts)(rest != 0);

    (void)terms;
    (void)faults;
    return (Lanes)(rest + (has_wrong_sign & (Shorts)a));
}

static size_t residue_16_loop(MAP_PARAMETERS)
{
    return map(residue_16, residue_16, 2, 2, MAP_ARGUMENTS);
}

/* Exact for whole numbers below 2*51. */
LANES_INLINE Reals whole_residue(Reals a, Reals b)
{
    return b - a * REALS_FLOOR(b / (Reals)LANES_CHOOSE(a == 0, reals_repeat(1), a));
}

OPERATION(residue_32)
{
    return reals_to_integers(whole_residue((Reals)a, (Reals)b), 4);
}
LONG_LOOP(residue_32, 4, 8)

OPERATION(small_residue)
{
    *faults |= integers_not_small(a) | integers_not_small(b);
    return small_of_reals(whole_residue(reals_of_small(a), reals_of_small(b)));
}

/* With `factor` the reciprocal of a positive a, the quotient may be one out either way. */
OPERATION(small_leftover)
{
    Reals x = reals_of_small(a);
    Reals y = reals_of_small(b);
    Longs rest = (Longs)small_of_reals(y - x * REALS_FLOOR(y * terms->factor));

    *faults |= integers_not_small(b);
    rest += (rest < 0) & (Longs)a;
    return (Lanes)(rest - ((rest >= (Longs)a) & (Longs)a));
}

enum { LEAST_WORD_MODULUS = 1 << 14, DROPPED_BITS = 11 };

/* For a repeated a from LEAST_WORD_MODULUS that fits 32 bits, as in most modular arithmetic. A
 * float holds all but the low DROPPED_BITS of a b below 2*62, and `factor` takes that to a quotient
 * that is less than 1 out. The remainder is then smaller than a, so the low halves of the lanes are
 * enough to find it. */
OPERATION(word_leftover)
{
    Lanes positive = b + ((uint64_t)1 << 62);
    Reals top = (Reals)(positive >> DROPPED_BITS | (Lanes)reals_repeat(0x1p52)) - INTEGER_BIAS;
    Lanes quotient = (Lanes)(top * terms->factor + INTEGER_BIAS);
    Words rest = (Words)b - (Words)lanes_multiply_halves(quotient, a);

    *faults |= positive;
    return (Lanes)(rest + ((Words)((SignedWords)rest >> 31) & (Words)a)) & UINT32_MAX;
}

LANES_INLINE bool long_residue(int64_t a, int64_t b, int64_t *z)
{
    *z = integer_residue(a, b);
    return true;
}
ITEM_LOOP(long_residue, int64_t, int64_t)

/* A repeated divisor gets a reciprocal of 64 bits, if there are items enough to pay for it. */
static size_t large_residue_loop(MAP_PARAMETERS)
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

static size_t residue_64_loop(MAP_PARAMETERS)
{
    int64_t modulus = *(const int64_t *)a;
    size_t done;
    MapTerms with_reciprocal = {.prefetches = terms->prefetches};

    if (repeated == A_REPEATED && modulus >= LEAST_WORD_MODULUS && modulus <= INT32_MAX) {
        with_reciprocal.factor = (1 << DROPPED_BITS) / (double)modulus;
        done = map(word_leftover, word_leftover, 8, 8, z, a, b, n, A_REPEATED, &with_reciprocal);
    } else if (repeated == A_REPEATED && modulus > 0 && modulus < (int64_t)1 << 50) {
        with_reciprocal.factor = 1 / (double)modulus;
        done = map(small_leftover, small_leftover, 8, 8, z, a, b, n, A_REPEATED, &with_reciprocal);
    } else {
        done = map(NULL, small_residue, 8, 8, MAP_ARGUMENTS);
    }
    return done + large_residue_loop(MAP_ARGUMENTS_AFTER(done, 8));
}
