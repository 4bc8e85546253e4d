/* search.inc: searching by comparing a register of items at a time. For 64 bits, `real` chooses
 * between integers and tolerant floats. */
typedef SIMD_VECTOR(INT) TYPED(Items);
#define ITEMS TYPED(Items)
#define STEP (SIMD_BYTES / sizeof(INT))

LANES_INLINE ITEMS TYPED(load)(const INT *b, size_t n)
{
    return n >= STEP ? *(const ITEMS *)b : (ITEMS)lanes_load_part((const char *)b, n * sizeof *b);
}

/* All ones in the lanes that are the same. */
LANES_INLINE ITEMS TYPED(same)(ITEMS x, ITEMS y, bool real, double ct)
{
    if (!real)
        return x == y;
    Reals margin = REALS_MAXIMUM(reals_magnitude((Reals)x), reals_magnitude((Reals)y)) * ct;
    return (ITEMS)(reals_magnitude((Reals)x - (Reals)y) <
                   REALS_MAXIMUM(margin, reals_repeat(0x1p-1074)));
}

LANES_INLINE LaneMask TYPED(where_same)(ITEMS x, ITEMS y, bool real, double ct)
{
    return real ? lanes_signs((Lanes)TYPED(same)(x, y, real, ct), sizeof(INT))
                : LANES_WHERE(x, ==, y, PASTE(epi, BITS, ), _MM_CMPINT_EQ);
}

LANES_INLINE size_t TYPED(first)(const INT *b, size_t n, const INT *item, bool real, double ct)
{
    ITEMS wanted = (ITEMS){0} + *item;
    size_t i = 0;

    for (; i + 4 * STEP <= n; i += 4 * STEP) {
        LaneMask found = 0;
        for (int k = 0; k < 4; k++)
            found |= TYPED(where_same)(((const ITEMS *)(b + i))[k], wanted, real, ct);
        if (found)
            break;
    }
    for (; i < n; i += STEP) {
        LaneMask found = TYPED(where_same)(TYPED(load)(b + i, n - i), wanted, real, ct);
        if (found)
            return at_most(i + __builtin_ctzll(found), n);
    }
    return n;
}

/* Which of n ≤ 64 items are the same as one, as bits. */
LANES_INLINE uint64_t TYPED(word_of_same)(const INT *b, size_t n, INT item, bool real, double ct)
{
    uint64_t word = 0;

#pragma GCC unroll 8
    for (size_t i = 0; i < n; i += STEP)
        word |= TYPED(where_same)(TYPED(load)(b + i, n - i), (ITEMS){0} + item, real, ct) << i;
    return word;
}

/* Stopping as soon as no place is left would be mispredicted. So the first few items of the
 * pattern, which few places survive, are compared regardless. */
LANES_INLINE bool TYPED(keep_beginnings)(uint64_t *restrict z, const INT *b, size_t n,
                                         const INT *pattern, size_t k, bool real, double ct)
{
    const size_t regardless = BITS <= 16 ? 4 : 2;
    uint64_t left = 0;

    for (; n >= 64; n -= 64, b += 64, z++) {
        uint64_t word = *z;
#pragma GCC unroll 4
        for (size_t i = 0; i < regardless; i++)
            if (i < k)
                word &= TYPED(word_of_same)(b + i, 64, pattern[i], real, ct);
        for (size_t i = regardless; i < k && word; i++)
            word &= TYPED(word_of_same)(b + i, 64, pattern[i], real, ct);
        *z = word;
        left |= word;
    }
    for (size_t i = 0; i < k && n > 0 && (i < regardless || *z); i++)
        *z &= TYPED(word_of_same)(b + i, n, pattern[i], real, ct);
    return left || (n > 0 && *z);
}

/* Answers for up to four registers of needles, n in all. The haystack is gone through backwards, so
 * that the first match is the one that stays. */
LANES_INLINE void TYPED(among_four)(void *z, size_t at, const INT *a, size_t k, const INT *b,
                                    size_t n, bool real, double ct, int origin)
{
    ITEMS needles[4], found[4];

    for (size_t r = 0; r < 4; r++) {
        needles[r] = TYPED(load)(b + r * STEP, n - at_most(r * STEP, n));
        found[r] = (ITEMS){0} + (INT)(k + origin);
    }
    for (size_t j = k; j--;)
        for (size_t r = 0; r < 4; r++) {
            ITEMS item = (ITEMS){0} + a[j];
            ITEMS position = (ITEMS){0} + (INT)(j + origin);
#ifdef SIMD_AVX512
            found[r] = (ITEMS)PASTE(_mm512_mask_mov_epi, BITS, )(
                (Register)found[r], TYPED(where_same)(needles[r], item, real, ct),
                (Register)position);
#else
            found[r] =
                (ITEMS)LANES_CHOOSE(TYPED(same)(needles[r], item, real, ct), position, found[r]);
#endif
        }

    /* With an origin of -1, the lanes that found nothing hold k - 1 and all others hold less. */
    LaneMask bits[4] = {0};
    for (size_t r = 0; r < 4 && origin < 0; r++)
        bits[r * STEP / 64] |= lanes_signs((Lanes)(found[r] - (INT)(k - 1)), sizeof(INT))
                               << r * STEP % 64;
    if (origin < 0)
        memcpy((char *)z + at / 8, bits, (n + 7) / 8);
    for (size_t r = 0; r < 4 && origin >= 0 && r * STEP < n; r++)
        if (n == 4 * STEP)
            ((ITEMS *)((INT *)z + at))[r] = found[r];
        else
            lanes_store_part((char *)((INT *)z + at + r * STEP), (Lanes)found[r],
                             at_most(n - r * STEP, STEP) * sizeof(INT));
}

LANES_INLINE void TYPED(among_few)(void *z, const INT *a, size_t k, const INT *b, size_t n,
                                   bool real, double ct, int origin)
{
    size_t i = 0;
    for (; i + 4 * STEP <= n; i += 4 * STEP)
        TYPED(among_four)(z, i, a, k, b + i, 4 * STEP, real, ct, origin);
    if (i < n)
        TYPED(among_four)(z, i, a, k, b + i, n - i, real, ct, origin);
}
#undef BITS
