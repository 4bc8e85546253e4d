/* heap.h: the one allocator. It counts every byte against a limit and recycles freed blocks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__SANITIZE_ADDRESS__)
#define HEAP_CHECKED 1
#elif defined(__has_feature)
#define HEAP_CHECKED __has_feature(address_sanitizer)
#else
#define HEAP_CHECKED 0 /* When set, each block is malloc's own, so that sanitizers see it. */
#endif

enum {
    BLOCK_UNIT = 16,    /* Every block's address and size are multiples of this. */
    HEAP_TINY = 1024,   /* Blocks up to this size have a size class for each number of units. */
    HEAP_CLASSES = 101, /* Size classes, each with a list of free blocks. */
    HEAP_MAPPINGS = 32, /* Larger blocks that may wait for reuse. */
};

typedef struct {
    void *start;
    size_t bytes;
} Block;

typedef struct {
    size_t used;  /* Bytes in live blocks: zero once everything is released. */
    size_t limit; /* `used` never passes it. */
    void *free_lists[HEAP_CLASSES];
    struct Slab *slabs;         /* Newest first. */
    size_t uncut;               /* Bytes left in the newest. */
    Block spare[HEAP_MAPPINGS]; /* Large blocks kept for reuse, oldest first. */
    size_t spare_count;
    size_t held;                  /* Bytes taken from the system, live or kept for reuse. */
    struct Store *indexed_stores; /* Their indexes are given up when room runs out. */
    struct Namespace *namespaces; /* All that exist. */
    size_t collect_at;            /* The `used` at which to look for rings among them. */
    uint64_t walks;               /* How many walks over them have begun. */
    size_t refusals;              /* How many allocations have failed. */
    size_t fail_countdown;        /* For tests: the allocation that takes it to zero fails. */
} Heap;

Block heap_allocate_slowly(Heap *heap, size_t bytes);
void heap_free_slowly(Heap *heap, Block block);

/* Hands the blocks kept for reuse back to the system. */
void heap_trim(Heap *heap);

/* A free block of so many units, if they are few and one is waiting; else NULL. */
static inline void *heap_take_tiny(Heap *heap, size_t units)
{
    if (units > HEAP_TINY / BLOCK_UNIT || !heap->free_lists[units] || heap->fail_countdown)
        return NULL;

    void **start = heap->free_lists[units];
    heap->free_lists[units] = *start;
    heap->used += units * BLOCK_UNIT;
    return start;
}

/* At least `bytes` > 0; `start` is NULL if there is no room. */
static inline Block heap_allocate(Heap *heap, size_t bytes)
{
    size_t units = (bytes - 1) / BLOCK_UNIT + 1;
    void *start = heap_take_tiny(heap, units);

    return start ? (Block){start, units * BLOCK_UNIT} : heap_allocate_slowly(heap, bytes);
}

/* Takes a block exactly as heap_allocate gave it. */
static inline void heap_free(Heap *heap, Block block)
{
    if (HEAP_CHECKED || block.bytes > HEAP_TINY) {
        heap_free_slowly(heap, block);
        return;
    }
    *(void **)block.start = heap->free_lists[block.bytes / BLOCK_UNIT];
    heap->free_lists[block.bytes / BLOCK_UNIT] = block.start;
    heap->used -= block.bytes;
}
