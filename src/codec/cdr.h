/* cdr.h: arrays in the Common Data Representation, as GNU APL writes it for 11 ⎕CR and 3 ⎕TF. */
#pragma once

#include "value/array.h"

/* To and from a vector of bytes, which encoding gives as characters. */
Cell cdr_encode(Engine *engine, const Cell *array);
Cell cdr_decode(Engine *engine, const Cell *bytes);

/* Four bytes, the highest first. */
static inline uint32_t load_big_endian(const void *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return __builtin_bswap32(word);
}

static inline void store_big_endian(void *bytes, uint32_t word)
{
    word = __builtin_bswap32(word);
    memcpy(bytes, &word, sizeof word);
}
