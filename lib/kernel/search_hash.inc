/* search_hash.inc: the table of tags. A whole bucket is compared at once and fetched ahead of time,
 * so that no branch depends on the data until a bucket overflows into the next. */
#include "kernel/tag_table.h"

enum { AHEAD = 32 };

/* Where the tag is or belongs. Its place is BUCKET_SLOTS further on. */
LANES_INLINE uint32_t *slot_for(TagTable table, size_t home, uint32_t tag)
{
    unsigned usable = usable_slots(table.buckets + home, tag);

    while (__builtin_expect(!usable, 0)) {
        home = home + 1 < table.size ? home + 1 : 0;
        usable = usable_slots(table.buckets + home, tag);
    }
    return (uint32_t *)(table.buckets + home) + __builtin_ctz(usable);
}

LANES_INLINE void find_homes(uint32_t *restrict homes, TagTable table, const uint32_t *tags,
                             size_t n)
{
    for (size_t i = 0; i < n; i++)
        homes[i] = home_of(table, tags[i]);
    memset(homes + n, 0, AHEAD * sizeof *homes);
    for (size_t i = 0; i < at_most(n, AHEAD); i++)
        __builtin_prefetch(table.buckets + homes[i]);
}

static void enter_tags(uint32_t *z, TagTable *shared, const uint32_t *tags, size_t n,
                       uint32_t origin)
{
    TagTable table = *shared;
    uint32_t homes[SEARCH_BLOCK + AHEAD];
    Bucket unused;

    find_homes(homes, table, tags, n);
    for (size_t i = 0; i < n; i++) {
        __builtin_prefetch(table.buckets + homes[i + AHEAD]);
        uint32_t tag = tags[i];
        uint32_t *slot = slot_for(table, homes[i], tag);
        uint32_t old = slot[BUCKET_SLOTS] - 1;
        uint32_t own = origin + i;
        /* Whether the tag is new cannot be predicted, and rewriting a slot that is in use would
         * stall the next reading of its bucket. So the store always happens, but goes to `unused`
         * unless the slot was free. Then `old` is all ones, and so is `fresh`. */
        uintptr_t fresh = (int32_t)old >> 31;
        slot = (uint32_t *)(((uintptr_t)slot & fresh) | ((uintptr_t)&unused & ~fresh));
        slot[0] = tag;
        slot[BUCKET_SLOTS] = own + 1;
        table.entries -= fresh;
        z[i] = old < own ? old : own;
    }
    shared->entries = table.entries;
}

static void find_tags(uint32_t *z, const TagTable *shared, const uint32_t *tags, size_t n,
                      uint32_t absent)
{
    TagTable table = *shared;
    uint32_t homes[SEARCH_BLOCK + AHEAD];

    find_homes(homes, table, tags, n);
    for (size_t i = 0; i < n; i++) {
        __builtin_prefetch(table.buckets + homes[i + AHEAD]);
        z[i] = slot_for(table, homes[i], tags[i])[BUCKET_SLOTS];
    }
    for (size_t i = 0; i < n; i++)
        z[i] = z[i] - 1 < absent ? z[i] - 1 : absent;
}

static void move_tags(TagTable *to, const TagTable *from)
{
    for (const Bucket *old = from->buckets; old < from->buckets + from->size; old++)
        for (int i = 0; i < BUCKET_SLOTS && old->places[i]; i++) {
            uint32_t *slot = slot_for(*to, home_of(*to, old->tags[i]), old->tags[i]);
            slot[0] = old->tags[i];
            slot[BUCKET_SLOTS] = old->places[i];
        }
    to->entries = from->entries;
}

static void grid_tags(uint32_t *restrict z, const uint64_t *b, size_t n, Grid grid)
{
    for (size_t i = 0; i < n; i++)
        z[i] = grid_tag(grid, grid_position(grid, b[i]));
}

static void doubts(uint64_t *z, const uint64_t *a, const uint32_t *positions, uint32_t absent,
                   const uint64_t *b, size_t n, Grid grid)
{
    uint64_t found[SEARCH_BLOCK];
    int8_t flags[SEARCH_BLOCK + 64];

#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++)
        found[i] = a[at_most(positions[i], absent - 1)];
    for (size_t i = 0; i < n; i++)
        flags[i] = ((found[i] != b[i]) & (positions[i] != absent)) |
                   grid_near_line(grid, grid_position(grid, b[i]));
    pack_flags(z, flags, n, false);
}
