/* heap.c: blocks up to 512 KiB wait on free lists by size class. Tiny ones are cut from slabs,
 * those of a few pages come from malloc, and the rest are mapped and advised as huge pages. Fresh
 * pages cost more than the kernel that fills them, so several blocks share a huge page, and spare
 * mappings are split, joined and moved to fit. */
#include "value/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "value/store.h"

#define LARGEST_LISTED ((size_t)512 << 10)
#define HUGE_PAGE ((size_t)2 << 20)
#define SMALL_HEAP ((size_t)512 << 10)
#define MAPPED_UNIT ((size_t)64 << 10) /* A whole number of small pages, on any system. */
#define SLAB MAPPED_UNIT /* So that a slab cut from a mapping is aligned to its size. */

/* The start of a slab, which is aligned to its size. */
typedef struct Slab {
    struct Slab *older;
    size_t live; /* Bytes that have been cut from it; heap_trim takes off those that are free. */
} Slab;

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

enum {
    TINY_CLASSES = HEAP_TINY / BLOCK_UNIT, /* They are numbered from 1, by their units. */
    TINY_POWER = 10,                       /* HEAP_TINY is 2 to this power. */
};

/* Above the tiny classes, each power of two has four: 5, 6, 7 and 8 times a quarter of the power
 * below. So after 1024 come 1280, 1536, 1792, 2048 and 2560. */
static size_t class_of(size_t bytes)
{
    if (bytes <= HEAP_TINY)
        return (bytes + BLOCK_UNIT - 1) / BLOCK_UNIT;
    size_t power_below = 63 - __builtin_clzll(bytes - 1);
    size_t quarters = ((bytes - 1) >> (power_below - 2)) + 1;
    return TINY_CLASSES + (power_below - TINY_POWER) * 4 + (quarters - 4);
}

static size_t class_bytes(size_t size_class)
{
    if (size_class <= TINY_CLASSES)
        return size_class * BLOCK_UNIT;
    size_t above_tiny = size_class - TINY_CLASSES - 1;
    size_t quarters = 5 + above_tiny % 4;
    return quarters << (TINY_POWER + above_tiny / 4 - 2);
}

/* Whether the blocks of a size class are mapped. From four pages up, each is a whole number of
 * them, and so can be unmapped by itself. */
static bool is_mapped_class(size_t bytes)
{
    return bytes >= 4 * (size_t)getpagesize();
}

static void list_block(Heap *heap, Block block)
{
    void **list = &heap->free_lists[class_of(block.bytes)];

    *(void **)block.start = *list;
    *list = block.start;
}

static Block take_spare(Heap *heap, size_t i)
{
    Block block = heap->spare[i];
    heap->spare_count--;
    memmove(heap->spare + i, heap->spare + i + 1, (heap->spare_count - i) * sizeof block);
    return block;
}

static void unmap_oldest(Heap *heap)
{
    Block block = take_spare(heap, 0);
    munmap(block.start, block.bytes);
    heap->held -= block.bytes;
}

static Slab *slab_of(const void *block)
{
    return (Slab *)((uintptr_t)block & -SLAB);
}

/* Takes the blocks of slabs that are wholly free off the free lists, leaving those slabs with no
 * live bytes. A free block holds the address of the next on its list. */
static void unlist_free_slabs(Heap *heap)
{
    for (size_t size_class = 1; size_class <= TINY_CLASSES; size_class++)
        for (void **block = heap->free_lists[size_class]; block; block = *block)
            slab_of(block)->live -= class_bytes(size_class);

    for (size_t size_class = 1; size_class <= TINY_CLASSES; size_class++) {
        void **link = &heap->free_lists[size_class];
        while (*link) {
            void **block = *link;
            if (slab_of(block)->live == 0) {
                *link = *block;
            } else {
                slab_of(block)->live += class_bytes(size_class);
                link = block;
            }
        }
    }
}

/* The same when nothing at all is in use, with no walk over the blocks. */
static void unlist_all_slabs(Heap *heap)
{
    for (Slab *slab = heap->slabs; slab; slab = slab->older)
        slab->live = 0;
    for (size_t size_class = 1; size_class <= TINY_CLASSES; size_class++)
        heap->free_lists[size_class] = NULL;
}

/* Unmaps the slabs that hold nothing but free blocks. */
static void trim_slabs(Heap *heap)
{
    Slab **link = &heap->slabs;

    if (heap->used == 0)
        unlist_all_slabs(heap);
    else
        unlist_free_slabs(heap);
    while (*link) {
        Slab *slab = *link;
        if (slab->live) {
            link = &slab->older;
            continue;
        }
        if (slab == heap->slabs)
            heap->uncut = 0;
        *link = slab->older;
        heap->held -= SLAB;
        munmap(slab, SLAB);
    }
}

void heap_trim(Heap *heap)
{
    while (heap->spare_count)
        unmap_oldest(heap);
    trim_slabs(heap);
    for (size_t size_class = TINY_CLASSES + 1; size_class < HEAP_CLASSES; size_class++) {
        size_t bytes = class_bytes(size_class);
        while (heap->free_lists[size_class]) {
            void **block = heap->free_lists[size_class];
            heap->free_lists[size_class] = *block;
            heap->held -= bytes;
            if (is_mapped_class(bytes))
                munmap(block, bytes);
            else
                free(block);
        }
    }
}

static void *map_aligned(size_t bytes, size_t alignment)
{
    char *start =
        mmap(NULL, bytes + alignment, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;

    /* Of the extra bytes, those below are cut off for choice. Mappings are handed out downwards, so
     * this one then touches the one before, and the two can be joined when both are spare. */
    size_t before = alignment - (uintptr_t)start % alignment;
    munmap(start, before);
    if (before < alignment)
        munmap(start + before + bytes, alignment - before);
#ifdef MADV_HUGEPAGE
    if (alignment == HUGE_PAGE)
        madvise(start + before, bytes, MADV_HUGEPAGE);
#endif
    return start + before;
}

/* New memory from the system, mapped if it has an alignment. What is kept for reuse gives way to
 * it. */
static Block take_fresh(Heap *heap, size_t bytes, size_t alignment)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        if (heap->held + bytes <= heap->limit) {
            void *start = alignment ? map_aligned(bytes, alignment) : malloc(bytes);
            if (start) {
                heap->held += bytes;
                return (Block){start, bytes};
            }
        }
        heap_trim(heap);
    }
    return (Block){NULL, 0};
}

static Block take_mapped(Heap *heap, size_t bytes);

/* Whole pages: so many bytes, or a multiple of that. A small heap keeps to small pages. A larger
 * one takes them from huge pages, which cost less to get and for the CPU to keep track of. Those
 * are cut in units, so the size is doubled until it is a whole number of them. */
static Block take_pages(Heap *heap, size_t bytes, size_t alignment)
{
    size_t whole_units = bytes;

    while (whole_units % MAPPED_UNIT)
        whole_units *= 2;
    Block block = heap->held >= SMALL_HEAP ? take_mapped(heap, whole_units) : (Block){NULL, 0};
    if (block.start)
        return block;
    block = take_fresh(heap, bytes, alignment);
#ifdef MADV_POPULATE_WRITE
    if (block.start && heap->slabs) /* One call costs less than a fault for each page. */
        madvise(block.start, bytes, MADV_POPULATE_WRITE);
#endif
    return block;
}

static Block cut_from_slab(Heap *heap, size_t bytes)
{
    if (heap->uncut < bytes) {
        Slab *slab = take_pages(heap, SLAB, SLAB).start;
        if (!slab)
            return (Block){NULL, 0};
        *slab = (Slab){heap->slabs, 0};
        heap->slabs = slab;
        heap->uncut = SLAB - sizeof *slab;
    }
    heap->slabs->live += bytes;
    heap->uncut -= bytes;
    return (Block){(char *)heap->slabs + SLAB - heap->uncut - bytes, bytes};
}

/* A new block of a size class. Any more that come with it are listed. */
static __attribute__((noinline)) Block take_unlisted(Heap *heap, size_t bytes)
{
    if (bytes <= HEAP_TINY)
        return cut_from_slab(heap, bytes);
    if (!is_mapped_class(bytes))
        return take_fresh(heap, bytes, 0);

    Block pages = take_pages(heap, bytes, (size_t)getpagesize());
    for (; pages.bytes > bytes; pages.bytes -= bytes)
        list_block(heap, (Block){(char *)pages.start + pages.bytes - bytes, bytes});
    return pages;
}

static inline Block take_listed(Heap *heap, size_t bytes)
{
    size_t size_class = class_of(bytes);
    void **start = heap->free_lists[size_class];

    bytes = class_bytes(size_class);
    if (!start)
        return take_unlisted(heap, bytes);
    heap->free_lists[size_class] = *start;
    return (Block){start, bytes};
}

/* The last `bytes` of a spare mapping. */
static Block split_spare(Heap *heap, size_t i, size_t bytes)
{
    Block *spare = &heap->spare[i];

    if (spare->bytes == bytes)
        return take_spare(heap, i);
    spare->bytes -= bytes;
    return (Block){(char *)spare->start + spare->bytes, bytes};
}

/* Keeps a mapping for reuse, joined to any spare ones that it touches. */
static void keep_spare(Heap *heap, Block block)
{
    for (size_t i = heap->spare_count; i--;) {
        Block spare = heap->spare[i];
        bool is_below = (char *)spare.start + spare.bytes == block.start;
        bool is_above = (char *)block.start + block.bytes == spare.start;
        if (is_below)
            block.start = spare.start;
        if (is_below || is_above)
            block.bytes += take_spare(heap, i).bytes;
    }
    if (heap->spare_count == HEAP_MAPPINGS)
        unmap_oldest(heap);
    heap->spare[heap->spare_count++] = block;
}

/* Only Linux can move a page. Otherwise it is given up, and `to` keeps its own fresh one. */
static void move_page(void *to, void *from)
{
#ifdef MREMAP_FIXED
    if (mremap(from, HUGE_PAGE, HUGE_PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, to) != MAP_FAILED)
        return;
#endif
    (void)to;
    munmap(from, HUGE_PAGE);
}

/* Cuts a whole huge page out of some spare mapping. NULL if none has one. */
static void *take_huge_page(Heap *heap)
{
    for (size_t i = 0; i < heap->spare_count; i++) {
        size_t before = -(uintptr_t)heap->spare[i].start % HUGE_PAGE;
        if (before + HUGE_PAGE > heap->spare[i].bytes)
            continue;
        Block spare = take_spare(heap, i);
        char *page = (char *)spare.start + before;
        if (before)
            keep_spare(heap, (Block){spare.start, before});
        if (before + HUGE_PAGE < spare.bytes)
            keep_spare(heap, (Block){page + HUGE_PAGE, spare.bytes - before - HUGE_PAGE});
        return page;
    }
    return NULL;
}

/* A block from a fresh mapping, into which the pages of the spare ones move. It takes the top, so
 * that the rest of its lowest page lies next to where the system puts the next mapping. */
static Block gather_spares(Heap *heap, size_t bytes)
{
    Block fresh = take_fresh(heap, round_up(bytes, HUGE_PAGE), HUGE_PAGE);

    if (!fresh.start)
        return fresh;
    for (size_t at = 0; at < fresh.bytes; at += HUGE_PAGE) {
        void *page = take_huge_page(heap);
        if (!page)
            break;
        move_page((char *)fresh.start + at, page);
        heap->held -= HUGE_PAGE;
    }
    size_t rest = fresh.bytes - bytes;
    if (rest)
        keep_spare(heap, (Block){fresh.start, rest});
    return (Block){(char *)fresh.start + rest, bytes};
}

static Block take_mapped(Heap *heap, size_t bytes)
{
    size_t best = heap->spare_count;

    /* Of equal fits the newest wins: it is the likeliest to be in the CPU's cache. */
    for (size_t i = 0; i < heap->spare_count; i++) {
        size_t size = heap->spare[i].bytes;
        if (size >= bytes && (best == heap->spare_count || size <= heap->spare[best].bytes))
            best = i;
    }
    if (best < heap->spare_count)
        return split_spare(heap, best, bytes);

    return gather_spares(heap, bytes);
}

static inline Block take_block(Heap *heap, size_t bytes)
{
    if (HEAP_CHECKED)
        return take_fresh(heap, round_up(bytes, BLOCK_UNIT), 0);
    if (bytes <= LARGEST_LISTED)
        return take_listed(heap, bytes);
    return take_mapped(heap, round_up(bytes, MAPPED_UNIT));
}

Block heap_allocate_slowly(Heap *heap, size_t bytes)
{
    bool must_fail = heap->fail_countdown == 1;

    if (heap->fail_countdown)
        heap->fail_countdown--;
    if (must_fail || bytes > heap->limit) {
        heap->refusals++;
        return (Block){NULL, 0};
    }

    Block block = take_block(heap, bytes);
    if (!block.start && heap_drop_indexes(heap))
        block = take_block(heap, bytes);
    heap->used += block.bytes;
    heap->refusals += !block.start;
    return block;
}

void heap_free_slowly(Heap *heap, Block block)
{
    heap->used -= block.bytes;
    if (HEAP_CHECKED) {
        heap->held -= block.bytes;
        free(block.start);
    } else if (block.bytes <= LARGEST_LISTED) {
        list_block(heap, block);
    } else {
        keep_spare(heap, block);
    }
}
