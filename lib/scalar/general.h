/* general.h: scalar.c's way to apply a scalar function, which suits any arguments. Private to
 * lib/scalar. */
#pragma once

#include "scalar/scalar.h"

/* b is no real number or character. */
Cell eval_V_generally(Engine *engine, const ScalarFunction *function, Cell b);
Cell eval_VV_generally(Engine *engine, const ScalarFunction *function, Cell a, Cell b);
