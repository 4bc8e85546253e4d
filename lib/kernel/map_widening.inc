/* map_widening.inc: sums, differences and products that are twice as wide as their arguments, and
 * so cannot overflow. They save converting both arguments first. */

/* Half a register of integers of `bytes`, as a whole one. */
LANES_INLINE Lanes load_widened(const char *b, size_t bytes)
{
#ifdef INTRINSIC
#ifdef SIMD_AVX512
    __m256i half = _mm256_loadu_si256((const void *)b);
#else
    __m128i half = _mm_loadu_si128((const void *)b);
#endif
    if (bytes == 1)
        return (Lanes)INTRINSIC(cvtepi8_epi16)(half);
    return (Lanes)(bytes == 2 ? INTRINSIC(cvtepi16_epi32)(half) : INTRINSIC(cvtepi32_epi64)(half));
#else
#define HALF(Item) (*(const Item __attribute__((vector_size(SIMD_BYTES / 2), aligned(1))) *)b)
    if (bytes == 1)
        return (Lanes) __builtin_convertvector(HALF(int8_t), SIMD_VECTOR(int16_t));
    if (bytes == 2)
        return (Lanes) __builtin_convertvector(HALF(int16_t), SIMD_VECTOR(int32_t));
    return (Lanes) __builtin_convertvector(HALF(int32_t), Longs);
#endif
}

/* The operation works on the wide lanes, and its faults are ignored. */
LANES_INLINE size_t map_widening(Operation *operation, size_t bytes, MAP_PARAMETERS)
{
    const size_t step = SIMD_BYTES / 2 / bytes;
    const bool prefetches = terms->prefetches;
    _Alignas(SIMD_BYTES) Lanes copies[2];
    Source x = source_of(a, repeated & A_REPEATED, bytes, &copies[0]);
    Source y = source_of(b, repeated & B_REPEATED, bytes, &copies[1]);
    Lanes *out = z;
    Lanes ignored = {0};

#pragma GCC unroll 2
    for (size_t i = n / step; i > 0; i--, x.next += x.stride / 2, y.next += y.stride / 2) {
        if (prefetches)
            prefetch_ahead(out, 1);
        *out++ =
            operation(load_widened(x.next, bytes), load_widened(y.next, bytes), terms, &ignored);
    }
    if (n % step) {
        size_t size = n % step * bytes;
        Lanes last[] = {source_take(&x, size), source_take(&y, size)};
        Lanes results = operation(load_widened((const char *)&last[0], bytes),
                                  load_widened((const char *)&last[1], bytes), terms, &ignored);
        lanes_store_part((char *)out, results, 2 * size);
    }
    return n;
}

OPERATION(multiply_halves)
{
#ifdef INTRINSIC
    return (Lanes)INTRINSIC(mul_epi32)((Register)a, (Register)b);
#else
    return a * b;
#endif
}

#define WIDENING_LOOP(name, operation, bytes)                 \
    static size_t name##_loop(MAP_PARAMETERS)                 \
    {                                                         \
        return map_widening(operation, bytes, MAP_ARGUMENTS); \
    }
WIDENING_LOOP(wide_add_8, add_16, 1)
WIDENING_LOOP(wide_add_16, add_32, 2)
WIDENING_LOOP(wide_add_32, add_64, 4)
WIDENING_LOOP(wide_subtract_8, subtract_16, 1)
WIDENING_LOOP(wide_subtract_16, subtract_32, 2)
WIDENING_LOOP(wide_subtract_32, subtract_64, 4)
WIDENING_LOOP(wide_multiply_8, multiply_16, 1)
WIDENING_LOOP(wide_multiply_16, multiply_32, 2)
WIDENING_LOOP(wide_multiply_32, multiply_halves, 4)
