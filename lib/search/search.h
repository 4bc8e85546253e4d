/* search.h: functions that compare items for sameness, within ⎕CT. */
#pragma once

#include "value/array.h"

Cell match(Engine *engine, Cell a, Cell b);        /* A≡B */
Cell mismatch(Engine *engine, Cell a, Cell b);     /* A≢B */
Cell index_of(Engine *engine, Cell a, Cell b);     /* A⍳B */
Cell member(Engine *engine, Cell a, Cell b);       /* A∊B */
Cell find(Engine *engine, Cell a, Cell b);         /* A⍷B */
Cell unique(Engine *engine, Cell b);               /* ∪B */
Cell unique_mask(Engine *engine, Cell b);          /* ≠B */
Cell set_union(Engine *engine, Cell a, Cell b);    /* A∪B */
Cell intersection(Engine *engine, Cell a, Cell b); /* A∩B */
Cell without(Engine *engine, Cell a, Cell b);      /* A~B */

/* Dyalog's A∪B, which keeps the repetitions on each side: A,B~A. */
Cell append_new(Engine *engine, Cell a, Cell b);

/* Dyalog's A∩B, which keeps the prototype of A. */
Cell keep_members(Engine *engine, Cell a, Cell b);
