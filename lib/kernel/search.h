/* search.h: kernels that look items up: by comparing them all, in a table with a slot for every
 * value, or in a hash table of 32-bit tags. */
#pragma once

#include "kernel/convert.h"

/* Items are answered a block at a time. It is a multiple of 64, so blocks of bits are whole words.
 */
enum { SEARCH_BLOCK = 1024, BUCKET_SLOTS = 8 };

/* A tag is an item of 32 bits, or a hash of a larger one. A table of tags is an array of buckets,
 * each one cache line, filled from the front. A place is a position plus one, or 0 if the slot is
 * free.
 */
typedef struct {
    uint32_t tags[BUCKET_SLOTS], places[BUCKET_SLOTS];
} Bucket;

typedef struct {
    Bucket *buckets;
    size_t size, entries;
} TagTable;

/* A set of bytes. Byte 16r+c is bit r%8 of column c, or of column 16+c if r is 8 or more. */
typedef struct {
    uint8_t columns[32];
} ByteSet;

static inline bool byte_set_has(const ByteSet *set, uint8_t byte)
{
    return set->columns[byte % 16 + byte / 128 * 16] >> byte / 16 % 8 & 1;
}

static inline void byte_set_add(ByteSet *set, uint8_t byte)
{
    set->columns[byte % 16 + byte / 128 * 16] |= 1 << byte / 16 % 8;
}

/* What each byte becomes or, if `is_relative`, what is added to it. Bit r of `rows` is set if any
 * of the 16 entries from 16r is not the `usual` one; the fewer are, the faster the map. */
typedef struct {
    uint8_t table[256];
    unsigned rows;
    uint8_t usual;
    bool is_relative;
} ByteMap;

static inline void byte_map_clear(ByteMap *map, uint8_t usual, bool is_relative)
{
    __builtin_memset(map->table, usual, sizeof map->table);
    map->rows = 0;
    map->usual = usual;
    map->is_relative = is_relative;
}

static inline void byte_map_set(ByteMap *map, uint8_t byte, uint8_t entry)
{
    map->table[byte] = entry;
    map->rows |= (unsigned)(entry != map->usual) << byte / 16;
}

/* Floats that match within ⎕CT need not have the same bits, so they cannot simply be hashed. A grid
 * cuts the 64-bit patterns into squares of 2 to the power `shift`, and it is the square that is
 * hashed. Matching floats are at most `reach` patterns apart, so they share a square unless they
 * are that near to a line between two. */
typedef struct {
    uint64_t reach;
    int shift;
    bool floats;
} Grid;

/* Where an item lies. The lines are shifted, so that round numbers do not fall on them. */
static inline uint64_t grid_position(Grid grid, uint64_t bits)
{
    bool is_zero = grid.floats && bits << 1 == 0; /* Of either sign. */
    return (is_zero ? 0 : bits) + ((uint64_t)1 << grid.shift) / 3;
}

static inline bool grid_near_line(Grid grid, uint64_t position)
{
    return (position - grid.reach) >> grid.shift != (position + grid.reach) >> grid.shift;
}

/* A position on the other side of the line that this one is near. */
static inline uint64_t grid_across(Grid grid, uint64_t position)
{
    bool below = (position - grid.reach) >> grid.shift != position >> grid.shift;
    return below ? position - grid.reach : position + grid.reach;
}

static inline uint32_t grid_tag(Grid grid, uint64_t position)
{
    uint64_t square = position >> grid.shift;
    return (square ^ square >> 29) * 0x9E3779B97F4A7C15 >> 32;
}

/* The tables of kernels by type have no entry for BOOL or COMPLEX. From write_positions on, n is at
 * most SEARCH_BLOCK. */
typedef struct {
    /* The position of the first of n items that is the same as *item, or n. */
    size_t (*first[RPT_CELLS])(const void *b, size_t n, const void *item, double ct);

    /* Clears the bits of z for those of n places in b at which the k > 0 items of the pattern do
     * not begin, and tells whether any are left. b has n + k - 1 items, and z no ones after n bits.
     */
    bool (*keep_beginnings[RPT_CELLS])(uint64_t *z, const void *b, size_t n, const void *pattern,
                                       size_t k, double ct);

    /* Where each item of b first is among the k of a, or k, counted from `origin`, as
     * integers as wide as the items, which must hold k + 1. With an origin of -1, whether it is
     * there, as bits. */
    void (*among_few[RPT_CELLS])(void *z, const void *a, size_t k, const void *b, size_t n,
                                 double ct, int origin);

    /* Whether each byte is in the set, as bits; where the first that is not is, or n; and what each
     * byte is mapped to. */
    void (*bytes_in_set)(uint64_t *z, const ByteSet *set, const uint8_t *b, size_t n);
    size_t (*first_outside_set)(const ByteSet *set, const uint8_t *b, size_t n);
    void (*map_bytes)(uint8_t *z, const ByteMap *map, const uint8_t *b, size_t n);

    /* How far each integer or code point is into the range; one past its end if outside it. */
    void (*offsets[RPT_CELLS])(uint32_t *z, const void *b, size_t n, Range range);

    /* Tables by offset. The first position that is written to a slot stays if blocks go backwards.
     */
    void (*write_positions)(uint32_t *table, const uint32_t *offsets, size_t n, uint32_t origin);
    void (*read_positions)(uint32_t *z, const uint32_t *table, const uint32_t *offsets, size_t n);

    /* Tables of flags: a byte each or, if `packed`, a bit. Unless NULL, `fresh` gets a bit for each
     * item that tells whether its flag was still clear. */
    void (*write_flags)(uint64_t *fresh, void *table, bool packed, const uint32_t *offsets,
                        size_t n);
    void (*read_flags)(uint64_t *z, const void *table, bool packed, const uint32_t *offsets,
                       size_t n);

    /* z gets the position first entered with each tag; a new tag is entered with origin + i. The
     * table must have room to spare. */
    void (*enter_tags)(uint32_t *z, TagTable *table, const uint32_t *tags, size_t n,
                       uint32_t origin);
    void (*find_tags)(uint32_t *z, const TagTable *table, const uint32_t *tags, size_t n,
                      uint32_t absent);
    void (*move_tags)(TagTable *to, const TagTable *from);

    /* For 64-bit items: their tags; and, as bits, whether each is near a line of the grid or is not
     * the very item of a at the position found for it. */
    void (*grid_tags)(uint32_t *z, const uint64_t *b, size_t n, Grid grid);
    void (*doubts)(uint64_t *z, const uint64_t *a, const uint32_t *positions, uint32_t absent,
                   const uint64_t *b, size_t n, Grid grid);

    /* Whether b[i] is base + i × step, or whether it is not. */
    void (*compare_ramp)(uint64_t *z, const uint32_t *b, size_t n, uint32_t base, uint32_t step,
                         bool equal);
    void (*add_origin)(uint32_t *z, const uint32_t *b, size_t n, uint32_t origin);
} SearchKernels;

VBMI_KERNEL_FAMILY(SearchKernels, search_kernels)
