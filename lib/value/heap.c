/* heap.c: blocks up to 512 KiB come from malloc and wait on free lists by size class. Larger ones
 * are mapped, advised as huge pages, and kept in a bounded cache, because a fresh mapping costs
 * more than the kernel that fills it. */
#include "value/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define LARGEST_LISTED ((size_t)512 << 10)
#define HUGE_PAGE ((size_t)2 << 20)
#define SPARE_BYTES ((size_t)512 << 20) /* Kept beside a new mapping, at most. */
#define ENORMOUS ((size_t)100 << 20)    /* A new mapping this big empties the cache first. */

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

/* Tiny classes are 16 bytes apart; above them there are four to each power of two. */
static size_t class_of(size_t bytes)
{
    if (bytes <= HEAP_TINY)
        return (bytes + 15) / 16;
    size_t power = 63 - __builtin_clzll(bytes - 1);
    return HEAP_TINY / 16 + (power - 9) * 4 + ((bytes - 1) >> (power - 2)) - 3;
}

static size_t class_bytes(size_t size_class)
{
    if (size_class <= HEAP_TINY / 16)
        return size_class * 16;
    size_t step = size_class - HEAP_TINY / 16 - 1;
    return (5 + step % 4) << (7 + step / 4);
}

static Block take_spare(Heap *heap, size_t i)
{
    Block block = heap->spare[i];
    memmove(heap->spare + i, heap->spare + i + 1, (--heap->spare_count - i) * sizeof block);
    return block;
}

static void unmap_oldest(Heap *heap)
{
    Block block = take_spare(heap, 0);
    munmap(block.start, block.bytes);
    heap->held -= block.bytes;
}

void heap_trim(Heap *heap)
{
    while (heap->spare_count)
        unmap_oldest(heap);
    for (size_t size_class = 0; size_class < HEAP_CLASSES; size_class++) {
        for (void **start; (start = heap->free_lists[size_class]);) {
            heap->free_lists[size_class] = *start;
            heap->held -= class_bytes(size_class);
            free(start);
        }
    }
}

static void *map_aligned(size_t bytes)
{
    char *start =
        mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;

    size_t before = -(uintptr_t)start % HUGE_PAGE;
    if (before)
        munmap(start, before);
    munmap(start + before + bytes, HUGE_PAGE - before);
#ifdef MADV_HUGEPAGE
    madvise(start + before, bytes, MADV_HUGEPAGE);
#endif
    return start + before;
}

/* New memory from the system. What is kept for reuse gives way to it. */
static Block take_fresh(Heap *heap, size_t bytes)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        if (heap->held + bytes <= heap->limit) {
            bool mapped = !HEAP_CHECKED && bytes > LARGEST_LISTED;
            void *start = mapped ? map_aligned(bytes) : malloc(bytes);
            if (start) {
                heap->held += bytes;
                return (Block){start, bytes};
            }
        }
        heap_trim(heap);
    }
    return (Block){NULL, 0};
}

static Block take_listed(Heap *heap, size_t bytes)
{
    size_t size_class = class_of(bytes);
    void **start = heap->free_lists[size_class];

    if (!start)
        return take_fresh(heap, class_bytes(size_class));
    heap->free_lists[size_class] = *start;
    return (Block){start, class_bytes(size_class)};
}

static Block take_mapped(Heap *heap, size_t bytes)
{
    size_t best = heap->spare_count;

    /* Of equal fits the newest wins: it is the likeliest to be in the CPU's cache. */
    for (size_t i = 0; i < heap->spare_count; i++) {
        size_t size = heap->spare[i].bytes;
        if (size >= bytes && size - bytes <= bytes / 2 &&
            (best == heap->spare_count || size <= heap->spare[best].bytes))
            best = i;
    }
    if (best < heap->spare_count)
        return take_spare(heap, best);

    while (heap->spare_count && (bytes >= ENORMOUS || heap->held - heap->used > SPARE_BYTES))
        unmap_oldest(heap);
    return take_fresh(heap, bytes);
}

Block heap_allocate_slowly(Heap *heap, size_t bytes)
{
    if ((heap->fail_countdown && --heap->fail_countdown == 0) || bytes > heap->limit)
        return (Block){NULL, 0};

    Block block = HEAP_CHECKED              ? take_fresh(heap, bytes)
                  : bytes <= LARGEST_LISTED ? take_listed(heap, bytes)
                                            : take_mapped(heap, round_up(bytes, HUGE_PAGE));
    heap->used += block.bytes;
    return block;
}

void heap_free_slowly(Heap *heap, Block block)
{
    heap->used -= block.bytes;
    if (HEAP_CHECKED) {
        heap->held -= block.bytes;
        free(block.start);
    } else if (block.bytes <= LARGEST_LISTED) {
        void **list = &heap->free_lists[class_of(block.bytes)];
        *(void **)block.start = *list;
        *list = block.start;
    } else {
        if (heap->spare_count == HEAP_MAPPINGS)
            unmap_oldest(heap);
        heap->spare[heap->spare_count++] = block;
    }
}
