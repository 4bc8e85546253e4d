/* allocate.h: value_new, inline for the loops of lib/value that make many small arrays. */
#pragma once

#include "value/array.h"

enum { ALIGNED_FROM = 1024 };           /* A ravel of this many bytes starts on a cache line. */
#define LARGEST_RAVEL ((size_t)1 << 43) /* In bytes. Value.block_units can count twice that. */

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
    Value *value = block.start;
    if (UNLIKELY(!value))
        return fail(engine, WS_FULL, "no room for an array of %zu bytes", bytes);

    size_t offset = header + (-((uintptr_t)value + header) & slack);
    *value = (Value){.references = 1,
                     .heap = &engine->heap,
                     .ravel = (char *)value + offset,
                     .count = count,
                     .type = type,
                     .rank = rank,
                     .block_units = block.bytes / BLOCK_UNIT};
    for (int i = 0; i < rank; i++)
        value->shape[i] = axes[i];
    return (Cell){TAG_ARRAY, (uintptr_t)value};
}
