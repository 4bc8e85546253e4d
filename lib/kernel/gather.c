/* gather.c: gather and scatter, with a loop for each type of index and each common width. */
#include "kernel/gather.h"

#include "kernel/bits.h"
#include "kernel/convert.h"
#include "kernel/map_lanes.h"

enum { BLOCK = 1024, PIECES = 4, MANY = 128 };

LANES_INLINE Indices typed(const Indices *indices, RavelType type)
{
    return (Indices){indices->items, type, indices->count, indices->origin, indices->length};
}

/* Calls a function with the indices, its first argument, in a type that is a constant. */
#define WITH_TYPE(function, indices, ...)                                            \
    (indices->type == RPT_INT8    ? function(typed(indices, RPT_INT8), __VA_ARGS__)  \
     : indices->type == RPT_INT16 ? function(typed(indices, RPT_INT16), __VA_ARGS__) \
     : indices->type == RPT_INT32 ? function(typed(indices, RPT_INT32), __VA_ARGS__) \
                                  : function(typed(indices, RPT_INT64), __VA_ARGS__))

/* The same, with the width, its last argument, as a constant too where it is that of an item. */
#define WITH_TYPE_AND_WIDTH(bytes, function, indices, ...)         \
    (bytes == 1    ? WITH_TYPE(function, indices, __VA_ARGS__, 1)  \
     : bytes == 2  ? WITH_TYPE(function, indices, __VA_ARGS__, 2)  \
     : bytes == 4  ? WITH_TYPE(function, indices, __VA_ARGS__, 4)  \
     : bytes == 8  ? WITH_TYPE(function, indices, __VA_ARGS__, 8)  \
     : bytes == 16 ? WITH_TYPE(function, indices, __VA_ARGS__, 16) \
                   : function(*indices, __VA_ARGS__, bytes))

/* Copies from `part` to twice `part` bytes as two moves that overlap. */
LANES_INLINE void copy_ends(char *z, const char *b, size_t bytes, size_t part)
{
    memcpy(z, b, part);
    memcpy(z + bytes - part, b + bytes - part, part);
}

LANES_INLINE void copy_row(char *z, const char *b, size_t bytes)
{
    if (__builtin_constant_p(bytes) || bytes > 64)
        memcpy(z, b, bytes);
    else if (bytes > 32)
        copy_ends(z, b, bytes, 32);
    else if (bytes > 16)
        copy_ends(z, b, bytes, 16);
    else if (bytes > 8)
        copy_ends(z, b, bytes, 8);
    else if (bytes > 4)
        copy_ends(z, b, bytes, 4);
    else if (bytes > 1)
        copy_ends(z, b, bytes, 2);
    else
        *z = *b;
}

static inline void copy_bit_row(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, size_t n)
{
    if (n <= 64)
        bits_store(z, z_at, bits_load(b, b_at, n), n);
    else
        convert_kernels()->copy_bits(z, z_at, b, b_at, n);
}

LANES_INLINE bool gather_rows(Indices indices, char *z, const char *b, size_t bytes)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < indices.count; i++) {
        size_t row = index_at(&indices, i);
        if (__builtin_expect(row >= indices.length, 0))
            return false;
        copy_row(z + i * bytes, b + row * bytes, bytes);
    }
    return true;
}

#if defined(SIMD_VBMI)
#define SHUFFLE_BYTES 64
#define shuffle_bytes(b, order) (Lanes) _mm512_permutexvar_epi8((Register)(order), (Register)(b))
#else
#define SHUFFLE_BYTES 16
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
#define PIECE_BYTES(bytes) (bytes == 1 ? 16 : bytes == 4 ? 32 : 0)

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
    RavelType type = RPT_INT8 + __builtin_ctzll(bytes);
    size_t reach = bytes == 1 && SHUFFLE_BYTES == 64 ? 256 : PIECES * PIECE_BYTES(bytes) / bytes;
    size_t done = 0;

    if ((size_t)indices->origin >= reach)
        return 0;
    if (indices->length + indices->origin < reach)
        reach = indices->length + indices->origin;
    memcpy(table + indices->origin * bytes, b, (reach - indices->origin) * bytes);
    for (size_t n; (n = (indices->count - done) / 64 * 64); done += n, z += n * bytes) {
        const char *part = (const char *)indices->items + done * type_bytes(indices->type);
        Range range = convert_kernels()->range[indices->type](part, n = n < BLOCK ? n : BLOCK);
        if (range.low < indices->origin || range.high >= (int64_t)reach)
            break;
        if (type != indices->type) {
            convert_kernels()->convert[type][indices->type](converted, part, n);
            part = converted;
        }
        bytes == 1   ? look_up_block(z, table, range.high + 1, part, n, 1)
        : bytes == 2 ? look_up_block(z, table, range.high + 1, part, n, 2)
        : bytes == 4 ? look_up_block(z, table, range.high + 1, part, n, 4)
                     : look_up_block(z, table, range.high + 1, part, n, 8);
    }
    return done;
}
#endif

static bool gather(void *z, const void *b, const Indices *indices, size_t bytes)
{
    Indices rest = *indices;
#ifdef INTRINSIC
    if (rest.count >= MANY && bytes <= 8 && !(bytes & (bytes - 1)) &&
        (rest.type == RPT_INT8 || rest.length <= 256)) {
        size_t done = gather_small(z, b, indices, bytes);
        z = (char *)z + done * bytes;
        rest.items = (const char *)rest.items + done * type_bytes(rest.type);
        rest.count -= done;
    }
#endif
    return WITH_TYPE_AND_WIDTH(bytes, gather_rows, (&rest), z, b);
}

static size_t gather_columns(void *z, const void *b, size_t tables, const Indices *indices,
                             size_t bytes)
{
    size_t done = 0;
#ifdef INTRINSIC
    size_t in = indices->length * bytes;
    size_t out = indices->count * bytes;
    size_t step = SHUFFLE_BYTES / (in > out ? in : out); /* Tables in one register. */
    size_t margin = SIMD_BYTES / (in < out ? in : out) + 1;
    SIMD_VECTOR(uint8_t) order = {0};

    for (size_t t = 0, at = 0; t < step; t++)
        for (size_t i = 0; i < indices->count; i++)
            for (size_t k = 0; k < bytes; k++)
                order[at++] = (uint8_t)(t * in + index_at(indices, i) * bytes + k);
    for (; step && done + margin <= tables; done += step) {
        Lanes items = shuffle_bytes(*(const Lanes *)((const char *)b + done * in), order);
        memcpy((char *)z + done * out, &items, SHUFFLE_BYTES);
    }
#else
    (void)z, (void)b, (void)tables, (void)indices, (void)bytes;
#endif
    return done;
}

LANES_INLINE bool gather_single_bits(Indices indices, uint64_t *z, size_t z_at, const uint64_t *b,
                                     size_t b_at)
{
    for (size_t done = 0; done < indices.count; done += 64) {
        size_t n = indices.count - done < 64 ? indices.count - done : 64;
        uint64_t word = 0;
        for (size_t i = n; i--;) {
            size_t row = index_at(&indices, done + i);
            if (__builtin_expect(row >= indices.length, 0))
                return false;
            word = 2 * word + bit_get(b, b_at + row);
        }
        bits_store(z, z_at + done, word, n);
    }
    return true;
}

static bool gather_bits_as_bytes(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at,
                                 Indices part)
{
    int8_t table[256];
    _Alignas(64) int8_t items[4 * BLOCK];

    convert_kernels()->from_bits(table, RPT_INT8, b, b_at, part.length);
    for (size_t left = part.count; left; left -= part.count, z_at += part.count) {
        part.count = left < sizeof items ? left : sizeof items;
        if (!gather(items, table, &part, 1))
            return false;
        convert_kernels()->to_bits(z, z_at, items, RPT_INT8, part.count);
        part.items = (const char *)part.items + part.count * type_bytes(part.type);
    }
    return true;
}

static bool gather_bits(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at,
                        const Indices *indices, size_t bits)
{
    if (bits == 1 && indices->count >= MANY && indices->length - 1 < 256)
        return gather_bits_as_bytes(z, z_at, b, b_at, *indices);
    if (bits == 1)
        return WITH_TYPE(gather_single_bits, indices, z, z_at, b, b_at);
    for (size_t i = 0; i < indices->count; i++) {
        size_t row = index_at(indices, i);
        if (row >= indices->length)
            return false;
        copy_bit_row(z, z_at + i * bits, b, b_at + row * bits, bits);
    }
    return true;
}

LANES_INLINE void scatter_rows(Indices indices, char *z, const char *b, size_t step, size_t bytes)
{
    for (size_t i = 0; i < indices.count; i++, b += step)
        copy_row(z + index_at(&indices, i) * bytes, b, bytes);
}

static void scatter(void *z, const void *b, bool single, const Indices *indices, size_t bytes)
{
    WITH_TYPE_AND_WIDTH(bytes, scatter_rows, indices, z, b, single ? 0 : bytes);
}

/* Neighbouring indices often share a byte, and each would wait for the one before. So one bit for
 * all goes to four stretches of the indices side by side. */
LANES_INLINE void scatter_one_bit(Indices indices, uint8_t *z, size_t z_at, bool bit)
{
    size_t quarter = indices.count / 4;

    for (size_t i = 0; i < quarter + indices.count % 4; i++)
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++) {
            static const uint8_t masks[2][8] = {{254, 253, 251, 247, 239, 223, 191, 127},
                                                {1, 2, 4, 8, 16, 32, 64, 128}};
            size_t at = z_at + index_at(&indices, i + k * quarter);
            z[at / 8] = bit ? z[at / 8] | masks[1][at % 8] : z[at / 8] & masks[0][at % 8];
        }
}

LANES_INLINE void scatter_single_bits(Indices indices, uint64_t *z, size_t z_at, const uint64_t *b,
                                      size_t b_at, size_t step)
{
    if (step == 0 && bit_get(b, b_at))
        scatter_one_bit(indices, (uint8_t *)z, z_at, true);
    else if (step == 0)
        scatter_one_bit(indices, (uint8_t *)z, z_at, false);
    else
        for (size_t i = 0; i < indices.count; i++)
            bit_set(z, z_at + index_at(&indices, i), bit_get(b, b_at + i));
}

static void scatter_bits(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, bool single,
                         const Indices *indices, size_t bits)
{
    size_t step = single ? 0 : bits;

    if (bits == 1)
        WITH_TYPE(scatter_single_bits, indices, z, z_at, b, b_at, step);
    else
        for (size_t i = 0; i < indices->count; i++)
            copy_bit_row(z, z_at + index_at(indices, i) * bits, b, b_at + i * step, bits);
}

const GatherKernels KERNEL_TABLE(gather_kernels) = {gather, gather_bits, gather_columns, scatter,
                                                    scatter_bits};
