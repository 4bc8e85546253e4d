/* map.c: the kernels of arithmetic, logic and comparison, and the table of them. */
#include "kernel/fold.h"
#include "kernel/map_loop.h"

#include "kernel/map_boolean.inc"
#include "kernel/map_real.inc"

#include "kernel/map_divisor.inc"

#define BITS 8
#include "kernel/map_integer.inc"
#define BITS 16
#include "kernel/map_integer.inc"
#define BITS 32
#include "kernel/map_integer.inc"
#define BITS 64
#include "kernel/map_integer.inc"

#include "kernel/map_complex.inc"
#include "kernel/map_division.inc"
#include "kernel/map_series.inc"
#include "kernel/map_widening.inc"

/* clang-format off */
#define TEST(type, name) ENTRY(type, name, BOOL, type, type)
#define ROUNDED(type, name) ENTRY(type, name, type, FLOAT64, FLOAT64)
#define INTEGERS(KIND, name) \
    KIND(INT8, name##_8), KIND(INT16, name##_16), KIND(INT32, name##_32), KIND(INT64, name##_64)
#define CHARACTERS(name) \
    TEST(UNICODE8, name##_8), TEST(UNICODE16, name##_16), TEST(UNICODE32, name##_32)
#define REALS(KIND, name) INTEGERS(KIND, name), KIND(FLOAT64, name##_real)
#define WIDENING(name) ENTRY(INT8, wide_##name##_8, INT16, INT8, INT8), \
    ENTRY(INT16, wide_##name##_16, INT32, INT16, INT16), ENTRY(INT32, wide_##name##_32, INT64, INT32, INT32)
#define NUMBERS(KIND, name) REALS(KIND, name), KIND(COMPLEX, name##_complex)

const MapKernels KERNEL_TABLE(map_kernels) = {{[RPT_INT32] = series_32, [RPT_FLOAT64] = series_real},
                                              series_sum, has_whole, {
    [MAP_ADD] = {NUMBERS(SAME, add)},
    [MAP_SUBTRACT] = {NUMBERS(SAME, subtract)},
    [MAP_MULTIPLY] = {NUMBERS(SAME, multiply)},
    [MAP_WIDE_ADD] = {WIDENING(add)},
    [MAP_WIDE_SUBTRACT] = {WIDENING(subtract)},
    [MAP_WIDE_MULTIPLY] = {WIDENING(multiply)},
    [MAP_EXACT_ADD] = {ROUNDED(INT64, exact_add)},
    [MAP_EXACT_SUBTRACT] = {ROUNDED(INT64, exact_subtract)},
    [MAP_EXACT_MULTIPLY] = {ROUNDED(INT64, exact_multiply)},
    [MAP_MASK] = {ENTRY(INT8, mask_8, INT8, BOOL, INT8), ENTRY(INT16, mask_16, INT16, BOOL, INT16),
                  ENTRY(INT32, mask_32, INT32, BOOL, INT32),
                  ENTRY(INT64, mask_64, INT64, BOOL, INT64),
                  ENTRY(FLOAT64, mask_64, FLOAT64, BOOL, FLOAT64)},
    [MAP_DIVIDE] = {SAME(FLOAT64, divide_real), SAME(COMPLEX, divide_complex)},
    [MAP_RATIO] = {ROUNDED(INT32, exact_ratio_32), ROUNDED(INT64, exact_ratio_64),
                   SAME(FLOAT64, ratio)},
    [MAP_FLOOR_QUOTIENT] = {ROUNDED(INT32, floor_quotient_32), ROUNDED(INT64, floor_quotient_64)},
    [MAP_SHARES] = {SAME(INT16, shares_16), SAME(INT32, shares_32)},
    [MAP_CEILING_QUOTIENT] = {ROUNDED(INT32, ceiling_quotient_32),
                              ROUNDED(INT64, ceiling_quotient_64)},
    [MAP_SHARES_UP] = {SAME(INT16, shares_up_16), SAME(INT32, shares_up_32)},
    [MAP_RESIDUE] = {SAME(INT16, residue_16),ROUNDED(INT32, residue_32), SAME(INT64, residue_64),
                     SAME(FLOAT64, residue_real)},
    [MAP_LEFTOVER] = {SAME(INT16, leftover_16), SAME(INT32, leftover_32), SAME(INT64, residue_64)},
    [MAP_ODD] = {INTEGERS(TEST, odd)},
    [MAP_ALTERNATE] = {INTEGERS(SAME, alternate)},
    [MAP_DIVISOR] = {REALS(SAME, divisor)},
    [MAP_MAXIMUM] = {REALS(SAME, maximum)},
    [MAP_MINIMUM] = {REALS(SAME, minimum)},
    [MAP_MAGNITUDE] = {REALS(SAME, magnitude),
                       ENTRY(COMPLEX, magnitude_complex, FLOAT64, COMPLEX, COMPLEX)},
    [MAP_SIGN] = {INTEGERS(SAME, sign), ENTRY(FLOAT64, sign_real, INT8, FLOAT64, FLOAT64),
                  SAME(COMPLEX, direction)},
    [MAP_FLOOR] = {INTEGERS(ROUNDED, floor)},
    [MAP_CEILING] = {INTEGERS(ROUNDED, ceiling)},
    [MAP_WHOLE] = {ROUNDED(INT64, whole)},
    [MAP_BITWISE] = {INTEGERS(SAME, bitwise)},
    [MAP_LOGIC] = {SAME(BOOL, boolean), INTEGERS(SAME, logic)},
    [MAP_EQUAL] = {NUMBERS(TEST, equal), CHARACTERS(equal)},
    [MAP_LESS] = {NUMBERS(TEST, less), CHARACTERS(below)},
    [MAP_OUTSIDE] = {INTEGERS(TEST, outside), TEST(FLOAT64, outside_64)},
    [MAP_CONJUGATE] = {SAME(COMPLEX, conjugate)},
    [MAP_PART] = {ENTRY(COMPLEX, part, FLOAT64, COMPLEX, COMPLEX)},
}};
/* clang-format on */
