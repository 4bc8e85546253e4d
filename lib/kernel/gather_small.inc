/* gather_small.inc: gathering from a table that fits in a few registers. A piece is as much of the
 * table as one shuffle can reach, for items of some width; it is 0 if there is no such shuffle. */

enum { PIECES = 4 };

#if defined(SIMD_VBMI)
#define SHUFFLE_BYTES 64
#define load_reach(b) (*(const Lanes *)(b))
#define shuffle_bytes(b, order) (Lanes) _mm512_permutexvar_epi8((Register)(order), (Register)(b))
#else
#define SHUFFLE_BYTES 16
#define load_reach(b) simd_repeat_sixteen(b)
#define shuffle_bytes(b, order) simd_shuffle_sixteens(b, (Lanes)(order))
#endif

#if defined(SIMD_AVX512)
#define PIECE_BYTES(bytes) (bytes == 1 && SHUFFLE_BYTES == 16 ? 16 : 128)

/* Replaces the lanes of z whose index is `first` or more by items of a piece of a table. */
LANES_INLINE Lanes look_up(Lanes z, const char *piece, Lanes indices, int first, size_t bytes)
{
    Register low = _mm512_loadu_si512(piece);
    Register high = _mm512_loadu_si512(piece + 64);
    Register index = (Register)indices;
#define LOOK_UP(n)                                                                           \
    (Lanes) _mm512_mask_mov_epi##n(                                                          \
        (Register)z,                                                                         \
        _mm512_cmpge_epu##n##_mask(index, (Register)lanes_repeat(&(int64_t){first}, bytes)), \
        _mm512_permutex2var_epi##n(low, index, high))
    if (bytes == 8)
        return LOOK_UP(64);
    if (bytes == 4)
        return LOOK_UP(32);
    if (bytes == 2)
        return LOOK_UP(16);
#ifdef SIMD_VBMI
    return LOOK_UP(8);
#else
    __mmask64 reached = _mm512_cmpge_epu8_mask(index, _mm512_set1_epi8((char)first));
    Register items = (Register)simd_repeat_sixteen(piece);
    return (Lanes)_mm512_mask_shuffle_epi8((Register)z, reached, items, index);
#endif
}
#elif defined(SIMD_AVX2)
#define PIECE_BYTES(bytes) (bytes == 1 ? 16 : 32 * (bytes == 4))

LANES_INLINE Lanes look_up(Lanes z, const char *piece, Lanes indices, int first, size_t bytes)
{
    Register index = (Register)indices;
    Register items = bytes == 1 ? _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)piece))
                                : _mm256_loadu_si256((const void *)piece);
    return (Lanes)_mm256_blendv_epi8(
        (Register)z,
        bytes == 1 ? _mm256_shuffle_epi8(items, index) : _mm256_permutevar8x32_epi32(items, index),
        bytes == 1 ? _mm256_cmpgt_epi8(index, _mm256_set1_epi8(first - 1))
                   : _mm256_cmpgt_epi32(index, _mm256_set1_epi32(first - 1)));
}
#endif

#ifdef INTRINSIC
/* n items, a multiple of 64, by indices as wide as they are, from the first `reach` of a table. */
LANES_INLINE void look_up_block(char *z, const char *table, size_t reach, const char *indices,
                                size_t n, size_t bytes)
{
    const size_t step = PIECE_BYTES(bytes) / bytes;

    for (size_t at = 0; at < n * bytes; at += SIMD_BYTES) {
        Lanes index = *(const Lanes *)(indices + at);
        Lanes items = look_up(index, table, index, 0, bytes);
        for (size_t p = 1; p < PIECES && p * step < reach; p++)
            items = look_up(items, table + p * step * bytes, index, (int)(p * step), bytes);
        *(Lanes *)(z + at) = items;
    }
}

/* Gathers from registers for as long as the indices stay small. Returns how many it did.
 * The table is laid out from index 0, so that the origin need not be subtracted. */
static size_t gather_small(char *z, const char *b, const Indices *indices, size_t bytes)
{
    _Alignas(64) char table[PIECES * 128] = {0};
    _Alignas(64) char converted[BLOCK * 8];
    static const RavelType types[] = {
        [1] = RPT_INT8, [2] = RPT_INT16, [4] = RPT_INT32, [8] = RPT_INT64};
    RavelType type = types[bytes];
    size_t reach = bytes == 1 && SHUFFLE_BYTES == 64 ? 256 : PIECES * PIECE_BYTES(bytes) / bytes;
    size_t done = 0;

    if ((size_t)indices->origin >= reach)
        return 0;
    if (indices->length + indices->origin < reach)
        reach = indices->length + indices->origin;
    memcpy(table + indices->origin * bytes, b, (reach - indices->origin) * bytes);
    while (indices->count - done >= 64) {
        size_t n = indices->count - done < BLOCK ? (indices->count - done) / 64 * 64 : BLOCK;
        const char *part = (const char *)indices->items + done * type_bytes(indices->type);
        Range range = convert_kernels()->range[indices->type](part, n);
        if (range.low < indices->origin || range.high >= (int64_t)reach)
            break;
        if (type != indices->type) {
            convert_kernels()->convert[type][indices->type](converted, part, n);
            part = converted;
        }
        if (bytes == 1)
            look_up_block(z, table, range.high + 1, part, n, 1);
        else if (bytes == 2)
            look_up_block(z, table, range.high + 1, part, n, 2);
        else if (bytes == 4)
            look_up_block(z, table, range.high + 1, part, n, 4);
        else
            look_up_block(z, table, range.high + 1, part, n, 8);
        done += n;
        z += n * bytes;
    }
    return done;
}
#endif

/* Gathers from as many tables as fit one register at a time, and returns how many it did. */
static size_t shuffle_columns(char *z, const char *b, size_t tables, const Indices *indices,
                              size_t bytes)
{
    size_t done = 0;
#ifdef INTRINSIC
    size_t in = indices->length * bytes;
    size_t out = indices->count * bytes;
    /* The tables that one shuffle can reach, and whose results fit a register. */
    size_t step = SHUFFLE_BYTES / in < SIMD_BYTES / out ? SHUFFLE_BYTES / in : SIMD_BYTES / out;
    if (step == 0)
        return 0;
    /* Tables that a load or a store may reach into. */
    size_t margin =
        (SHUFFLE_BYTES / in > SIMD_BYTES / out ? SHUFFLE_BYTES / in : SIMD_BYTES / out) + 1;
    SIMD_VECTOR(uint8_t) order = {0};

    for (size_t i = 0, at = 0; i < indices->count; i++)
        for (size_t k = 0; k < bytes; k++)
            order[at++] = (uint8_t)(index_at(indices, i) * bytes + k);
    for (size_t at = out; at < step * out; at++)
        order[at] = (uint8_t)(order[at - out] + in);

    const size_t turns = tables >= margin ? (tables - margin) / step + 1 : 0;
    if (step * out <= SHUFFLE_BYTES) {
        for (size_t i = 0; i < turns; i++, b += step * in, z += step * out) {
            Lanes items = shuffle_bytes(load_reach(b), order);
            memcpy(z, &items, SHUFFLE_BYTES);
        }
    } else {
#pragma GCC unroll 4
        for (size_t i = 0; i < turns; i++, b += step * in, z += step * out)
            *(Lanes *)z = shuffle_bytes(load_reach(b), order);
    }
    done = turns * step;
#else
    (void)z, (void)b, (void)tables, (void)indices, (void)bytes;
#endif
    return done;
}
