/* windows.h: moving sums and extremes of real numbers, a cache-sized block at a time. */
#pragma once

#include "fold/lines.h"

/* N f/B for a width N of at least 2 either way, and a result that is not empty. None for other
 * functions and types, for a few results, or if a float sum may have to be an exact integer. */
Cell slide_windows(Engine *engine, const ScalarFunction *f, const View *b, Lines lines,
                   ptrdiff_t width, const Shape *shape);
