/* dealing.h: how sorting and searching are shared among threads. All the threads deal the items
 * into bins, by their size or their hash; then each bin is a job for one. */
#pragma once

#include "value/threads.h"

enum { MOST_BINS = 1024, DEAL_BLOCK = 1024 };

/* Gives the bin of each of n items from `at`, where n is at most DEAL_BLOCK. Unless `room` is NULL
 * it also returns what is to be dealt for them, in that room or elsewhere. It runs as a task. */
typedef const void *DealSource(const void *context, uint32_t *bins, void *room, size_t at,
                               size_t n);

typedef struct {
    DealSource *source;
    const void *context;
    size_t count; /* Of items: fewer than 2*32. */
    size_t bytes; /* Of each: 4 or 8. */
    size_t bins;
    uint32_t starts[MOST_BINS + 1]; /* Where each bin is, once they are dealt, and the end. */
} Dealing;

/* Fills z with the bins in order, each with its items in the order they came. False for lack of
 * memory, or on an interrupt. */
bool deal_into_bins(Engine *engine, Dealing *dealing, void *z);
