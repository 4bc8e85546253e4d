/* radix.h: what encode and decode share. */
#pragma once

#include <math.h>

#include "value/argument.h"

/* DOMAIN ERROR unless all the items are numbers. Unlike as_numbers, it converts nothing, so large
 * integers that stand beside floats stay exact. */
static inline Cell check_numbers(Engine *engine, const Cell *array)
{
    if (type_is_numeric(cell_view(array).type))
        return cell_none();
    OWNED Cell numbers = as_numbers(engine, cell_share(array));
    TRY(numbers);
    return cell_none();
}

static inline double largest_size(Range range)
{
    return fmax(fabs((double)range.low), fabs((double)range.high));
}
