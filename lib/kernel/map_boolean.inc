/* map_boolean.inc: any function of two bits, by whole registers, and Booleans as masks. */

/* All ones if an odd number of these rows of the truth table hold a 1. Bit k of 0x6996 is the
 * parity of k. */
LANES_INLINE uint64_t parity_of(const MapTerms *terms, unsigned rows)
{
    return -(uint64_t)(0x6996 >> (terms->variant & rows) & 1);
}

/* Any truth table is c ≠ (p∧a) ≠ (q∧b) ≠ r∧a∧b, for four constant bits, each of which is the
 * parity of some of its rows. So one loop serves all sixteen functions. */
OPERATION(bitwise)
{
    return parity_of(terms, 0x1) ^ (a & parity_of(terms, 0x5)) ^
           (b & (parity_of(terms, 0x3) ^ (a & parity_of(terms, 0xF))));
}

static size_t bitwise_64_loop(MAP_PARAMETERS);

static size_t boolean_loop(MAP_PARAMETERS)
{
    size_t words = n / 64;

    if (n % 64) {
        Lanes x = {((const uint64_t *)a)[repeated & A_REPEATED ? 0 : words]};
        Lanes y = {((const uint64_t *)b)[repeated & B_REPEATED ? 0 : words]};
        bits_store(z, words * 64, bitwise(x, y, terms, NULL)[0], n % 64);
    }
    if (!repeated && terms->variant == TABLE_AND)
#pragma GCC unroll 4
        for (size_t i = 0; i < words; i++)
            ((uint64_t *)z)[i] = ((const uint64_t *)a)[i] & ((const uint64_t *)b)[i];
    else if (!repeated && terms->variant == TABLE_OR)
#pragma GCC unroll 4
        for (size_t i = 0; i < words; i++)
            ((uint64_t *)z)[i] = ((const uint64_t *)a)[i] | ((const uint64_t *)b)[i];
    else if (words)
        bitwise_64_loop(z, a, b, words, repeated, terms);
    return n;
}

/* Bits times items of `bytes`: each item, or zero. */
LANES_INLINE size_t mask(size_t bytes, MAP_PARAMETERS)
{
    const size_t step = SIMD_BYTES / bytes;
    const uint64_t *words = a;
    _Alignas(SIMD_BYTES) Lanes copies;
    Source y = source_of(b, repeated & B_REPEATED, bytes, &copies);
    char *out = z;

    for (size_t i = 0; i < n / 64; i++, words += !(repeated & A_REPEATED)) {
        uint64_t word = *words;
        if (terms->prefetches) {
            prefetch_ahead(y.next, 64 * bytes);
            prefetch_ahead(out, 64 * bytes);
        }
        for (size_t k = 0; k < 64; k += step, out += SIMD_BYTES)
            *(Lanes *)out = lanes_keep(word >> k, source_take(&y, SIMD_BYTES), bytes);
    }
#pragma GCC unroll 1
    for (size_t k = 0; k < n % 64; k += step, out += SIMD_BYTES) {
        size_t size = n % 64 - k < step ? (n % 64 - k) * bytes : SIMD_BYTES;
        lanes_store_part(out, lanes_keep(*words >> k, source_take(&y, size), bytes), size);
    }
    return n;
}

static size_t mask_8_loop(MAP_PARAMETERS)
{
    return mask(1, MAP_ARGUMENTS);
}

static size_t mask_16_loop(MAP_PARAMETERS)
{
    return mask(2, MAP_ARGUMENTS);
}

static size_t mask_32_loop(MAP_PARAMETERS)
{
    return mask(4, MAP_ARGUMENTS);
}

static size_t mask_64_loop(MAP_PARAMETERS)
{
    return mask(8, MAP_ARGUMENTS);
}
