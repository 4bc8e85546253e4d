/* lookup.h: finds items among those of another array, whatever the shapes. Every search and set
 * function is one of these three questions. */
#pragma once

#include "value/array.h"

typedef enum {
    LOOKUP_POSITIONS, /* Where each needle first occurs, from ⎕IO; just past the end if nowhere. */
    LOOKUP_MEMBERS,   /* Whether it occurs. */
    LOOKUP_FIRSTS, /* Whether it differs from every earlier first. The haystack is the needles. */
} Lookup;

/* The answers, in the shape of the needles. */
Cell look_up(Engine *engine, Lookup question, const Cell *haystack, const Cell *needles);
