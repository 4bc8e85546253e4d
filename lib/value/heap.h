/* heap.h: the one allocator. It counts every byte against a limit and recycles freed blocks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#if defined(__SANITIZE_ADDRESS__)
#define HEAP_CHECKED 1
#elif defined(__has_feature)
#define HEAP_CHECKED __has_feature(address_sanitizer)
#else
#define HEAP_CHECKED 0 /* When set, each block is malloc's own, so that sanitizers see it. */
#endif

enum { HEAP_TINY = 512, HEAP_CLASSES = 73, HEAP_MAPPINGS = 32 };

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
    size_t held;           /* Bytes taken from the system, live or kept for reuse. */
    size_t fail_countdown; /* For tests: the allocation that takes it to zero fails. */
} Heap;

Block heap_allocate_slowly(Heap *heap, size_t bytes);
void heap_free_slowly(Heap *heap, Block block);

/* Hands the blocks kept for reuse back to the system. */
void heap_trim(Heap *heap);

/* At least `bytes` > 0, aligned to 16; `start` is NULL if there is no room. */
static inline Block heap_allocate(Heap *heap, size_t bytes)
{
    size_t size_class = (bytes + 15) / 16;
    if (bytes > HEAP_TINY || !heap->free_lists[size_class] || heap->fail_countdown)
        return heap_allocate_slowly(heap, bytes);

    void **start = heap->free_lists[size_class];
    heap->free_lists[size_class] = *start;
    heap->used += size_class * 16;
    return (Block){start, size_class * 16};
}

/* Takes a block exactly as heap_allocate gave it. */
static inline void heap_free(Heap *heap, Block block)
{
    if (HEAP_CHECKED || block.bytes > HEAP_TINY) {
        heap_free_slowly(heap, block);
        return;
    }
    *(void **)block.start = heap->free_lists[block.bytes / 16];
    heap->free_lists[block.bytes / 16] = block.start;
    heap->used -= block.bytes;
}
