/* identity.h: functions that give back an argument. */
#pragma once

#include "value/array.h"

Cell same(Engine *engine, Cell b);                                 /* ⊢B */
Cell hide(Engine *engine, Cell b);                                 /* ⊣B, which is 0 */
Cell left_tack(Engine *engine, Cell a, Cell b);                    /* A⊣B */
Cell right_tack(Engine *engine, const Cell *axis, Cell a, Cell b); /* A⊢B, and A⊢[mask]B */
