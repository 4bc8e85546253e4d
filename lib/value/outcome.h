/* outcome.h: the Cell that comes back from a call, which may be a value, none or an error. */
#pragma once

#include "value/cell.h"

/* Whether it is neither none nor an error. */
static ALWAYS_INLINE bool cell_is_value(const Cell *outcome)
{
    return !cell_is_none(outcome) && !cell_failed(outcome);
}

/* For a quick path, which declines where it fails and so leaves the error to the plain one. */
static inline Cell none_if_failed(Cell outcome)
{
    return cell_failed(&outcome) ? cell_none() : outcome;
}
