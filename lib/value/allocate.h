/* allocate.h: the making of an array, inline for the code that makes many small ones. */
#pragma once

#include "value/array.h"

enum { ALIGNED_FROM = 1024 };           /* A ravel of this many bytes starts on a cache line. */
#define LARGEST_RAVEL ((size_t)1 << 43) /* In bytes. Value.block_units can count twice that. */

/* Writes the header of an array at the start of its block. Only ranks above 1 need `axes`. */
static ALWAYS_INLINE Cell value_begin(Heap *heap, Block block, size_t ravel_offset, RavelType type,
                                      int rank, const size_t *axes, size_t count)
{
    Value *value = block.start;

    value->references = 1;
    value->heap = heap;
    value->ravel = (char *)value + ravel_offset;
    value->count = count;
    /* The type, rank, flags and size share a word, which compilers would write a field at a time.
     */
    uint64_t word = type | (uint64_t)rank << 8 | block.bytes / BLOCK_UNIT << 24;
    memcpy(&value->type, &word, sizeof word);
    value->shape[0] = count; /* Even a scalar's header has room for it. */
    for (int i = 0; rank > 1 && i < rank; i++)
        value->shape[i] = axes[i];
    return (Cell){TAG_ARRAY, (uintptr_t)value};
}

/* An array in a tiny block that is waiting, with no call and no way to fail; else none. The last
 * unit is zeros, and so are the spare bits of a Boolean array, and the last item of a nested one.
 */
static ALWAYS_INLINE Cell value_from_list(Engine *engine, RavelType type, int rank,
                                          const size_t *axes, size_t count)
{
    enum { UNIT_BITS = 8 * BLOCK_UNIT };
    static const uint8_t item_bits[RPT_COUNT] = {1, 8, 16, 32, 64, 64, 128, 8, 16, 32, 128};

    if (count > 8 * HEAP_TINY)
        return cell_none();
    size_t header = value_header_bytes(rank);
    size_t units =
        header / BLOCK_UNIT + (max_size(count, 1) * item_bits[type] + UNIT_BITS - 1) / UNIT_BITS;
    char *start = heap_take_tiny(&engine->heap, units);
    if (!start)
        return cell_none();
    memset(start + (units - 1) * BLOCK_UNIT, 0, BLOCK_UNIT);
    return value_begin(&engine->heap, (Block){start, units * BLOCK_UNIT}, header, type, rank, axes,
                       count);
}

/* As value_new. */
static ALWAYS_INLINE Cell value_allocate(Engine *engine, RavelType type, int rank,
                                         const size_t *axes, size_t count, size_t capacity)
{
    /* Below this, the size in bytes cannot wrap, even for items of 16. */
    if (UNLIKELY(capacity >> 58))
        return fail(engine, WS_FULL, "the array has too many items to count");

    size_t header = value_header_bytes(rank);
    size_t bytes = ravel_bytes(type, capacity ? capacity : 1);
    /* Blocks start at multiples of 16, so the next cache line is at most 48 bytes on. */
    size_t slack = bytes >= ALIGNED_FROM ? 48 : 0;
    Block block = {NULL, 0};
    if (LIKELY(bytes < LARGEST_RAVEL))
        block = heap_allocate(&engine->heap, header + slack + bytes);
    if (UNLIKELY(!block.start))
        return fail(engine, WS_FULL, "no room for an array of %zu bytes", bytes);

    size_t offset = header + (-((uintptr_t)block.start + header) & slack);
    return value_begin(&engine->heap, block, offset, type, rank, axes, count);
}
