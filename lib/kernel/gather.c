/* gather.c: gather and scatter, with a loop for each type of index and each common width. */
#include "kernel/gather.h"

#include "kernel/bits.h"
#include "kernel/convert.h"
#include "kernel/simd.h"

#define INLINE static inline __attribute__((always_inline))

INLINE Indices typed(const Indices *indices, RavelType type)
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
INLINE void copy_ends(char *z, const char *b, size_t bytes, size_t part)
{
    memcpy(z, b, part);
    memcpy(z + bytes - part, b + bytes - part, part);
}

INLINE void copy_row(char *z, const char *b, size_t bytes)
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

INLINE bool gather_rows(Indices indices, char *z, const char *b, size_t bytes)
{
    for (size_t i = 0; i < indices.count; i++) {
        size_t row = index_at(&indices, i);
        if (__builtin_expect(row >= indices.length, 0))
            return false;
        copy_row(z + i * bytes, b + row * bytes, bytes);
    }
    return true;
}

static bool gather(void *z, const void *b, const Indices *indices, size_t bytes)
{
    return WITH_TYPE_AND_WIDTH(bytes, gather_rows, indices, z, b);
}

INLINE bool gather_single_bits(Indices indices, uint64_t *z, size_t z_at, const uint64_t *b,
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

static bool gather_bits(uint64_t *z, size_t z_at, const uint64_t *b, size_t b_at,
                        const Indices *indices, size_t bits)
{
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

INLINE void scatter_rows(Indices indices, char *z, const char *b, size_t step, size_t bytes)
{
    for (size_t i = 0; i < indices.count; i++, b += step)
        copy_row(z + index_at(&indices, i) * bytes, b, bytes);
}

static void scatter(void *z, const void *b, bool single, const Indices *indices, size_t bytes)
{
    WITH_TYPE_AND_WIDTH(bytes, scatter_rows, indices, z, b, single ? 0 : bytes);
}

INLINE void scatter_single_bits(Indices indices, uint64_t *z, size_t z_at, const uint64_t *b,
                                size_t b_at, size_t step)
{
    for (size_t i = 0; i < indices.count; i++, b_at += step)
        bit_set(z, z_at + index_at(&indices, i), bit_get(b, b_at));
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

const GatherKernels KERNEL_TABLE(gather_kernels) = {gather, gather_bits, scatter, scatter_bits};
