/* grade.h: the ways of grading, and what sorting shares with them. */
#pragma once

#include "kernel/order.h"
#include "value/array.h"

enum { SHORT_VECTOR = 64 }; /* A shorter one is sorted without a look at its trend or its range. */

/* Of a vector that is neither BOOL, COMPLEX nor CELLS. */
static inline unsigned trend_of(const View *b)
{
    if (b->count < SHORT_VECTOR)
        return TREND_RISES | TREND_FALLS;
    return order_kernels()->trend[b->type](b->ravel, b->count, 0);
}

/* How often each integer of the range occurs in b, for memory_free; NULL if there is no room. */
uint32_t *histogram(Engine *engine, const View *b, Range range);

/* n packed items from `at` as INT32 or INT64 keys in the same order: in `room` or, if they are
 * such keys already, where they are. The keys of floats are INT64. */
const void *order_keys(void *room, RavelType type, const View *b, size_t at, size_t n);

/* A grade to be made: `order` gets the positions, from ⎕IO, of the `rows` major cells of b. */
typedef struct {
    Engine *engine;
    View b;
    size_t rows;
    bool descending;
    int32_t *order;
} Grade;

/* Chooses among the ways below. Complex numbers go by real part, then by imaginary part. */
Cell fill_grade(const Grade *grade);

/* For a vector of bits. */
Cell grade_booleans(const Grade *grade);

/* For a vector of integers or characters. It clears *done if their range is too wide. */
Cell grade_by_counting(const Grade *grade, bool *done);

/* For at least two rows, which have items. */
Cell grade_by_keys(const Grade *grade);

/* For a nested matrix, or a vector of vectors. It clears *done for anything else. */
Cell grade_by_columns(const Grade *grade, bool *done);
