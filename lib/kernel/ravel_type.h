/* ravel_type.h: the ways in which the items of an array are stored. */
#pragma once

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#undef I /* The name is too short to reserve; CMPLX makes complex numbers. */
#ifndef CMPLX
#define CMPLX(re, im) __builtin_complex((double)(re), (double)(im))
#endif

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(size_t) == 8,
               "cells and bit ravels assume a 64-bit little-endian machine");

typedef double _Complex Complex;

/* Numbers, then characters, each from narrow to wide. Floats are always finite. */
typedef enum {
    RPT_BOOL, /* Item i is bit i%64 of word i/64. Bits after the last item are zero. */
    RPT_INT8,
    RPT_INT16,
    RPT_INT32,
    RPT_INT64,
    RPT_FLOAT64,
    RPT_COMPLEX,
    RPT_UNICODE8,
    RPT_UNICODE16,
    RPT_UNICODE32,
    RPT_CELLS,
} RavelType;

enum { RPT_COUNT = RPT_CELLS + 1 };

static inline bool type_is_integer(RavelType type)
{
    return type <= RPT_INT64;
}

static inline bool type_is_real(RavelType type)
{
    return type <= RPT_FLOAT64;
}

static inline bool type_is_numeric(RavelType type)
{
    return type <= RPT_COMPLEX;
}

static inline bool type_is_character(RavelType type)
{
    return type >= RPT_UNICODE8 && type <= RPT_UNICODE32;
}

/* Bytes in one item; 0 for RPT_BOOL. */
static inline size_t type_bytes(RavelType type)
{
    static const uint8_t bytes[RPT_COUNT] = {0, 1, 2, 4, 8, 8, 16, 1, 2, 4, 16};
    return bytes[type];
}

/* Bytes in a ravel of n items. Booleans take whole words. */
static inline size_t ravel_bytes(RavelType type, size_t n)
{
    return type == RPT_BOOL ? (n + 63) / 64 * 8 : n * type_bytes(type);
}

/* The narrowest type that holds the value. */
static inline RavelType type_of_integer(int64_t value)
{
    if ((uint64_t)value <= 1)
        return RPT_BOOL;
    if (value == (int8_t)value)
        return RPT_INT8;
    if (value == (int16_t)value)
        return RPT_INT16;
    return value == (int32_t)value ? RPT_INT32 : RPT_INT64;
}

static inline RavelType type_of_character(uint32_t code)
{
    if (code <= UINT8_MAX)
        return RPT_UNICODE8;
    return code <= UINT16_MAX ? RPT_UNICODE16 : RPT_UNICODE32;
}

/* Both must be numeric, or both character types. */
static inline RavelType type_wider(RavelType a, RavelType b)
{
    return a > b ? a : b;
}

/* The narrowest type for the integers from low to high. */
static inline RavelType type_of_range(int64_t low, int64_t high)
{
    return type_wider(type_of_integer(low), type_of_integer(high));
}
