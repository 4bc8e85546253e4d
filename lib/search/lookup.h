/* lookup.h: finds items among those of another array, whatever the shapes. Every search and set
 * function is one of these three questions. */
#pragma once

#include "kernel/search.h"
#include "value/array.h"

/* The needles are the items that are looked for, and the haystack is where. */
typedef enum {
    LOOKUP_POSITIONS, /* Where each needle first occurs, from ⎕IO; just past the end if nowhere. */
    LOOKUP_MEMBERS,   /* Whether it occurs. */
    LOOKUP_FIRSTS, /* Whether it differs from every earlier first. The haystack is the needles. */
} Lookup;

/* The answers, in the shape of the needles. */
Cell look_up(Engine *engine, Lookup question, const Cell *haystack, const Cell *needles);

/* The rest is for the ways of searching. */

typedef struct {
    Engine *engine;
    Lookup question;
    View haystack, needles;
    RavelType type; /* Of the answers. */
    void *answers;
} Search;

/* Where a kernel should put a block of answers: in place, unless they need converting. */
static inline void *answers_at(const Search *search, size_t at, RavelType type, void *otherwise)
{
    return type == search->type ? (char *)search->answers + ravel_bytes(type, at) : otherwise;
}

/* Records n positions for the needles from `at`. They are of this type, and counted from ⎕IO. */
void store_positions(const Search *search, size_t at, const void *positions, RavelType type,
                     size_t n);

/* Records the answers for a block of needles from `at`, given their positions from 0, which it may
 * overwrite. A first is a needle that is found at its own position. */
void search_answer(const Search *search, size_t at, uint32_t *positions, size_t n);

/* For integers or characters, not bits, given the range of the haystack. For the first, both sides
 * have one type, and unless that is of one byte the range has at most 255 values. The second is for
 * positions, and the third for the other questions. */
Cell search_bytes(const Search *search, Range range);
Cell search_by_position_table(const Search *search, Range range);
Cell search_by_flag_table(const Search *search, Range range);

/* The same for any question, if neither side has more than a block of items, and the range has no
 * more than SMALL_TABLE values. */
enum { SMALL_TABLE = 16384 };
void search_by_small_table(const Search *search, Range range);

/* A grid whose squares are wider than the tolerance by 2 to the power `margin`. That should leave
 * few numbers near a line, and few in one square. */
Grid grid_for(double ct, int margin);

/* Why hashing gave up. */
typedef enum { HASH_DONE, HASH_MET_FLOAT, HASH_CROWDED, HASH_LOPSIDED } HashOutcome;

/* Both sides have one type: CELLS, or one of 32 or 64 bits. It is lopsided if the haystack has more
 * than `most` different items, and crowded if floats lie too close together to be told apart. */
Cell search_by_hash(const Search *search, size_t most, HashOutcome *outcome);

/* For floats, and for CELLS, however close their numbers are. */
Cell search_by_sorting(const Search *search);
Cell search_crowded(const Search *search);
