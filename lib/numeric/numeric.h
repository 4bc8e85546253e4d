/* numeric.h: arithmetic that is not item by item. A NULL axis means that none was written. */
#pragma once

#include "value/array.h"

Cell encode(Engine *engine, const Cell *axis, Cell a, Cell b); /* A⊤B */
Cell decode(Engine *engine, Cell a, Cell b);                   /* A⊥B */
Cell roll(Engine *engine, Cell b);                             /* ?B */
Cell deal(Engine *engine, Cell a, Cell b);                     /* A?B */
Cell matrix_inverse(Engine *engine, Cell b);                   /* ⌹B */
Cell matrix_divide(Engine *engine, Cell a, Cell b);            /* A⌹B */
Cell domino(Engine *engine, const Cell *axis, Cell b);         /* ⌹B and ⌹[1]B */
