/* ravel.h: writing items into a ravel. Slots of a CELLS ravel are overwritten, not released, so
 * they must be fresh. */
#pragma once

#include "value/view.h"

/* Whether a ravel of this type can hold the item unchanged. */
static inline bool ravel_fits(RavelType type, const Cell *item)
{
    RavelType needed = cell_item_type(item);
    if (needed == type || type == RPT_CELLS)
        return true;
    if (needed == RPT_INT64)
        return (type == RPT_FLOAT64 || type == RPT_COMPLEX) &&
               cell_integer_of(item) > -FLOAT_SAFE_INTEGER &&
               cell_integer_of(item) < FLOAT_SAFE_INTEGER;
    return needed < type && type_is_character(needed) == type_is_character(type);
}

/* Stores an integer or code point that fits a ravel of an integer or character type. */
static ALWAYS_INLINE void ravel_store_integer(void *ravel, RavelType type, size_t i, int64_t item)
{
    switch (type) {
    case RPT_BOOL:
        bit_set(ravel, i, item);
        break;
    case RPT_INT8:
    case RPT_UNICODE8:
        ((uint8_t *)ravel)[i] = (uint8_t)item;
        break;
    case RPT_INT16:
    case RPT_UNICODE16:
        ((uint16_t *)ravel)[i] = (uint16_t)item;
        break;
    case RPT_INT32:
    case RPT_UNICODE32:
        ((uint32_t *)ravel)[i] = (uint32_t)item;
        break;
    default:
        ((int64_t *)ravel)[i] = item;
    }
}

/* Stores an item that fits. */
static ALWAYS_INLINE void ravel_store(void *ravel, RavelType type, size_t i, Cell item)
{
    if (type == RPT_CELLS) {
        cell_store((Cell *)ravel + i, item);
    } else if (type == RPT_FLOAT64) {
        ((double *)ravel)[i] = cell_real_of(&item);
    } else if (type == RPT_COMPLEX) {
        ((Complex *)ravel)[i] = cell_complex_of(&item);
        cell_drop(item);
    } else {
        ravel_store_integer(ravel, type, i, (int64_t)item.body);
    }
}

/* Copies n items of b, from b_at, to position `at` of a ravel whose type holds them: usually b's
 * own or a wider one. b is packed unless `type` is CELLS. Only boxing complex items into CELLS
 * can fail, and then every slot is still set. */
Cell ravel_copy(Engine *engine, void *ravel, RavelType type, size_t at, const View *b, size_t b_at,
                size_t n);

/* Stores n copies of an item that fits. */
void ravel_fill(void *ravel, RavelType type, size_t at, const Cell *item, size_t n);
