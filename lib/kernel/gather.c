/* gather.c: gather and scatter, with a loop for each type of index and each common width. */
#include "kernel/gather.h"

#include "kernel/bit_writer.h"
#include "kernel/convert.h"
#include "kernel/map_lanes.h"

enum { BLOCK = 1024, MANY = 128 };

LANES_INLINE Indices typed(const Indices *indices, RavelType type)
{
    return (Indices){indices->items, type, indices->count, indices->origin, indices->length};
}

/* Calls a function with the indices, its first argument, in a type that is a constant. */
#define WITH_TYPE(function, indices, ...)                     \
    do {                                                      \
        if ((indices)->type == RPT_INT8)                      \
            function(typed(indices, RPT_INT8), __VA_ARGS__);  \
        else if ((indices)->type == RPT_INT16)                \
            function(typed(indices, RPT_INT16), __VA_ARGS__); \
        else if ((indices)->type == RPT_INT32)                \
            function(typed(indices, RPT_INT32), __VA_ARGS__); \
        else                                                  \
            function(typed(indices, RPT_INT64), __VA_ARGS__); \
    } while (0)

/* The bytes in a row. A short row is copied as one move of `part` bytes or, if `twice`, as two that
 * overlap. With a part of 0 it is left to memcpy. */
typedef struct {
    size_t bytes, part;
    bool twice;
} Width;

/* Calls a function with a Width as its last argument, all constant but for the bytes of odd rows.
 */
#define WITH_WIDTH(bytes, function, ...)                     \
    do {                                                     \
        if (bytes == 1)                                      \
            function(__VA_ARGS__, (Width){1, 1});            \
        else if (bytes == 2)                                 \
            function(__VA_ARGS__, (Width){2, 2});            \
        else if (bytes == 4)                                 \
            function(__VA_ARGS__, (Width){4, 4});            \
        else if (bytes == 8)                                 \
            function(__VA_ARGS__, (Width){8, 8});            \
        else if (bytes == 16)                                \
            function(__VA_ARGS__, (Width){16, 16});          \
        else if (bytes == 3)                                 \
            function(__VA_ARGS__, (Width){3, 2, true});      \
        else if (bytes < 8)                                  \
            function(__VA_ARGS__, (Width){bytes, 4, true});  \
        else if (bytes < 16)                                 \
            function(__VA_ARGS__, (Width){bytes, 8, true});  \
        else if (bytes <= 32)                                \
            function(__VA_ARGS__, (Width){bytes, 16, true}); \
        else if (bytes <= 64)                                \
            function(__VA_ARGS__, (Width){bytes, 32, true}); \
        else                                                 \
            function(__VA_ARGS__, (Width){bytes});           \
    } while (0)

LANES_INLINE void copy_row(char *z, const char *b, Width width)
{
    memcpy(z, b, width.part ? width.part : width.bytes);
    if (width.twice)
        memcpy(z + width.bytes - width.part, b + width.bytes - width.part, width.part);
}

static inline void copy_bit_row(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at, size_t n)
{
    if (n <= 64)
        bits_store(z, z_at, bits_load(b, b_at, n), n);
    else
        convert_kernels()->copy_bits(z, z_at, b, b_at, n);
}

/* It clears *valid at an index that is out of range. */
LANES_INLINE void gather_rows(Indices indices, bool *valid, char *z, const char *b, Width width)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < indices.count; i++) {
        size_t row = index_at(&indices, i);
        if (__builtin_expect(row >= indices.length, 0)) {
            *valid = false;
            return;
        }
        copy_row(z + i * width.bytes, b + row * width.bytes, width);
    }
}

LANES_INLINE void gather_of_width(const Indices *indices, bool *valid, char *z, const char *b,
                                  Width width)
{
    WITH_TYPE(gather_rows, indices, valid, z, b, width);
}

#include "kernel/gather_small.inc"

static bool gather(void *z, const void *b, const Indices *indices, size_t bytes)
{
    Indices rest = *indices;
    bool valid = true;
#ifdef INTRINSIC
    if (rest.count >= MANY && bytes <= 8 && !(bytes & (bytes - 1)) &&
        (rest.type == RPT_INT8 || rest.length <= 256)) {
        size_t done = gather_small(z, b, indices, bytes);
        z = (char *)z + done * bytes;
        rest.items = (const char *)rest.items + done * type_bytes(rest.type);
        rest.count -= done;
    }
#endif
    WITH_WIDTH(bytes, gather_of_width, &rest, &valid, z, b);
    return valid;
}

/* Goes down a band of tables for one index after another, so that the inner loop is long and
 * simple. */
LANES_INLINE void copy_columns(char *z, const char *b, size_t tables, const Indices *indices,
                               Width width)
{
    const size_t in = indices->length * width.bytes;
    const size_t out = indices->count * width.bytes;
    const size_t band = 8192 / (in > out ? in : out) + 4;

    for (size_t top = 0; top < tables; top += band) {
        size_t n = tables - top < band ? tables - top : band;
        for (size_t i = 0; i < indices->count; i++) {
            char *to = z + top * out + i * width.bytes;
            const char *from = b + top * in + index_at(indices, i) * width.bytes;
#pragma GCC unroll 4
            for (size_t t = 0; t < n; t++, to += out, from += in)
                copy_row(to, from, width);
        }
    }
}

static size_t gather_columns(void *z, const void *b, size_t tables, const Indices *indices,
                             size_t bytes)
{
    size_t done = shuffle_columns(z, b, tables, indices, bytes);
    char *to = (char *)z + done * indices->count * bytes;
    const char *from = (const char *)b + done * indices->length * bytes;

    WITH_WIDTH(bytes, copy_columns, to, from, tables - done, indices);
    return tables;
}

LANES_INLINE void gather_single_bits(Indices indices, bool *valid, uint64_t *z, size_t z_at,
                                     const uint64_t *b, size_t b_at)
{
    for (size_t done = 0; done < indices.count; done += 64) {
        size_t n = indices.count - done < 64 ? indices.count - done : 64;
        uint64_t word = 0;
        for (size_t i = n; i--;) {
            size_t row = index_at(&indices, done + i);
            if (__builtin_expect(row >= indices.length, 0)) {
                *valid = false;
                return;
            }
            word = 2 * word + bit_get(b, b_at + row);
        }
        bits_store(z, z_at + done, word, n);
    }
}

/* For rows of up to a word. */
LANES_INLINE void gather_short_bit_rows(Indices indices, bool *valid, uint64_t *z, size_t z_at,
                                        const uint64_t *b, size_t b_at, size_t bits)
{
    BitWriter writer = {z, z_at % 64 ? z[z_at / 64] & low_bits(z_at % 64) : 0, z_at};

    for (size_t i = 0; i < indices.count; i++) {
        size_t row = index_at(&indices, i);
        if (__builtin_expect(row >= indices.length, 0)) {
            *valid = false;
            return;
        }
        write_bits(&writer, bits_load(b, b_at + row * bits, bits), bits);
    }
    flush_bits(&writer);
}

/* A short table of bits is quicker to gather from as bytes, which can be shuffled. */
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
    if (bits == 1) {
        bool valid = true;
        WITH_TYPE(gather_single_bits, indices, &valid, z, z_at, b, b_at);
        return valid;
    }
    if (bits <= 64) {
        bool valid = true;
        WITH_TYPE(gather_short_bit_rows, indices, &valid, z, z_at, b, b_at, bits);
        return valid;
    }
    for (size_t i = 0; i < indices->count; i++) {
        size_t row = index_at(indices, i);
        if (row >= indices->length)
            return false;
        convert_kernels()->copy_bits(z, z_at + i * bits, b, b_at + row * bits, bits);
    }
    return true;
}

LANES_INLINE void scatter_rows(Indices indices, char *z, const char *b, size_t step, Width width)
{
    for (size_t i = 0; i < indices.count; i++, b += step)
        copy_row(z + index_at(&indices, i) * width.bytes, b, width);
}

LANES_INLINE void scatter_of_width(const Indices *indices, char *z, const char *b, size_t step,
                                   Width width)
{
    WITH_TYPE(scatter_rows, indices, z, b, step, width);
}

static void scatter(void *z, const void *b, bool single, const Indices *indices, size_t bytes)
{
    WITH_WIDTH(bytes, scatter_of_width, indices, z, b, single ? 0 : bytes);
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
