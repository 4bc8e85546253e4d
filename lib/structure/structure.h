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
Cell partition(Engine *engine, const Cell *axis, Cell a, Cell b); /* A⊂B and A⊆B */
Cell disclose(Engine *engine, const Cell *axis, Cell b);          /* ⊃B */
Cell enlist(Engine *engine, Cell b);                              /* ∊B */

Cell split(Engine *engine, const Cell *axis, Cell b); /* ↓B */
Cell nest(Engine *engine, Cell b);                    /* ⊆B */

/* Dyalog's meanings of ↑B, A⊂B and ≡B. Mix differs from disclose in its axis, and in that a scalar
 * item is never lost among empty ones. The depth is negative where the items' depths differ. */
Cell mix(Engine *engine, const Cell *axis, Cell b);
Cell partitioned_enclose(Engine *engine, const Cell *axis, Cell a, Cell b);
Cell signed_depth(Engine *engine, Cell b);

/* What mixing gives for an empty frame whose items would be like the sample, which may be an error.
 */
Cell mix_of_none(Engine *engine, const Shape *frame, Cell sample);

/* Dyalog's A,B and A⍪B: two empty arrays give one with the prototype of A, not of B. */
Cell catenate_like_left(Engine *engine, const Cell *axis, Cell a, Cell b);
Cell catenate_first_like_left(Engine *engine, const Cell *axis, Cell a, Cell b);

/* The subarrays on the last `rank` axes of b, as the items of an array. */
Cell enclose_trailing(Engine *engine, int rank, const View *b);

/* An empty array of the outer shape, whose prototype has the inner shape and is full of b's fill.
 */
Cell empty_of_arrays(Engine *engine, const Shape *outer, const Shape *inner, const View *b);

/* Axis k of b becomes axis destination[k], counted from 0. Axes sent to one place give their
 * diagonal, and no place may be skipped. */
Cell transpose_axes(Engine *engine, const int *destination, Cell b);

/* The destinations that put the given axes last, in their order, and keep the order of the rest. */
void axes_moved_last(const Axes *axes, int rank, int *destination);

/* Whether the axis is a fraction, and if so the axis, from 0, before which it falls. */
bool axis_is_fractional(const Engine *engine, const Cell *axis, int *before);

/* A vector of n copies of the first item of b, in a type that holds it. */
Cell copies_of_first(Engine *engine, const View *b, RavelType type, size_t n);
