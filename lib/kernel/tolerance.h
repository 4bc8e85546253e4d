/* tolerance.h: when two floats count as the same. */
#pragma once

#include <math.h>
#include <stdbool.h>

static inline bool within_tolerance(double a, double b, double ct)
{
    return a == b || fabs(a - b) < ct * (fabs(a) > fabs(b) ? fabs(a) : fabs(b));
}
