/* lookup.h: finds items among those of another array, whatever the shapes. Every search and set
 * function is one of these three questions. */
#pragma once

#include "kernel/search.h"
#include "value/array.h"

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

/* Records the answers for a block of needles from `at`, given their positions from 0, which it may
 * overwrite. A first is a needle that is found at its own position. */
void search_answer(const Search *search, size_t at, uint32_t *positions, size_t n);

/* Squares 2*margin times as wide as the tolerance: few numbers are near a line, and few share one.
 */
Grid grid_for(double ct, int margin);

/* Why hashing gave up. */
typedef enum { HASH_DONE, HASH_MET_FLOAT, HASH_CROWDED, HASH_LOPSIDED } HashOutcome;

/* Both sides have one type: CELLS, or one of 32 or 64 bits. It is lopsided if the haystack has more
 * than `most` different items, and crowded if floats lie too close together to be told apart. */
Cell search_by_hash(const Search *search, size_t most, HashOutcome *outcome);

/* For floats, however close. */
Cell search_by_sorting(const Search *search);
