/* numerals.h: the kernel that writes short numbers as text. */
#pragma once

#include "kernel/kernel.h"

enum { MOST_SHORT_PLACES = 6 };

#define EACH_BYTE(byte) ((uint64_t)(byte)*0x0101010101010101)
#define EIGHT_BLANKS EACH_BYTE(' ')

typedef struct {
    /* Each number as eight characters, the first in the low byte: blanks, a ¯ if it is negative,
     * and its digits, rounded to so many places. With places, no 0 stands before the point. The
     * word is 0 for a number that is too long, or near a tie, or negative and rounded to nothing.
     * Both arrays have room for n rounded up to a multiple of 8. */
    void (*write)(uint64_t *z, const double *b, size_t n, int places);
} NumeralKernels;

KERNEL_FAMILY(NumeralKernels, numeral_kernels)
