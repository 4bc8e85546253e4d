/* structure.h: functions that rearrange or nest an array without looking at its items.
 * A NULL axis means that none was written. */
#pragma once

#include "value/argument.h"

Cell shape(Engine *engine, Cell b);                                    /* ⍴B */
Cell reshape(Engine *engine, Cell a, Cell b);                          /* A⍴B */
Cell tally(Engine *engine, Cell b);                                    /* ≢B */
Cell depth(Engine *engine, Cell b);                                    /* ≡B */
Cell interval(Engine *engine, Cell b);                                 /* ⍳B */
Cell ravel(Engine *engine, const Cell *axis, Cell b);                  /* ,B */
Cell table(Engine *engine, Cell b);                                    /* ⍪B */
Cell catenate(Engine *engine, const Cell *axis, Cell a, Cell b);       /* A,B and laminate */
Cell catenate_first(Engine *engine, const Cell *axis, Cell a, Cell b); /* A⍪B */
Cell reverse(Engine *engine, const Cell *axis, Cell b);                /* ⌽B */
Cell reverse_first(Engine *engine, const Cell *axis, Cell b);          /* ⊖B */
Cell rotate(Engine *engine, const Cell *axis, Cell a, Cell b);         /* A⌽B */
Cell rotate_first(Engine *engine, const Cell *axis, Cell a, Cell b);   /* A⊖B */
Cell transpose(Engine *engine, Cell b);                                /* ⍉B */
Cell transpose_by(Engine *engine, Cell a, Cell b);                     /* A⍉B */
Cell first(Engine *engine, Cell b);                                    /* ↑B */
Cell first_along(Engine *engine, const Cell *axis, Cell b);  /* ↑[X]B; the axis is not NULL */
Cell take(Engine *engine, const Cell *axis, Cell a, Cell b); /* A↑B */
Cell drop(Engine *engine, const Cell *axis, Cell a, Cell b); /* A↓B */
Cell enclose(Engine *engine, const Cell *axis, Cell b);      /* ⊂B */
Cell partition(Engine *engine, const Cell *axis, Cell a, Cell b); /* A⊂B */
Cell disclose(Engine *engine, const Cell *axis, Cell b);          /* ⊃B */
Cell enlist(Engine *engine, Cell b);                              /* ∊B */

/* Axis k of b becomes axis destination[k], counted from 0. Axes sent to one place give their
 * diagonal, and no place may be skipped. */
Cell transpose_axes(Engine *engine, const int *destination, Cell b);

/* The destinations that put the given axes last, in their order, and keep the order of the rest. */
void axes_moved_last(const Axes *axes, int rank, int *destination);

/* Whether the axis is a fraction, and if so the axis, from 0, before which it falls. */
bool axis_is_fractional(const Engine *engine, const Cell *axis, int *before);

/* outer↓inner↓B in one copy; none for anything unusual. */
Cell drop_twice(Engine *engine, const Cell *outer, const Cell *inner, const Cell *b);
