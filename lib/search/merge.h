/* merge.h: a stable merge sort, for the rows that only comparing them in pairs can put in order. */
#pragma once

#include "search/compare.h"

typedef int CompareRuns(Comparison *comparison, const View *a, size_t a_at, const View *b,
                        size_t b_at, size_t n);

typedef struct {
    CompareRuns *compare;
    Comparison *comparison;
    const View *b;
    size_t width; /* Items in a row of b. */
    bool descending;
    bool is_nearly_sorted; /* Then even the shortest halves are first tested for being in order. */
    int32_t *spare;        /* Room for half of the positions. */
} Merging;

/* Sorts n positions of rows, which count from ⎕IO. Returns none or an error. */
Cell merge_sort(const Merging *merging, int32_t *order, size_t n);
