/* parted.h: reducing a long vector in parts, which threads may take in any order.
 *
 * A sum of floats depends on how it is grouped. So one of more than FOLD_SPAN items is always cut
 * into parts, on one thread too, at places that depend on its length alone. */
#pragma once

#include "fold/running.h"
#include "value/threads.h"

/* What is kept of a part's Fold. */
typedef struct {
    __int128 integer;
    double real;
    uint64_t magnitudes;
    BitMap map;
} FoldPart;

typedef struct {
    const ScalarFunction *function;
    RavelType type;
    Split split; /* A part is a chunk. */
    FoldPart parts[MOST_CHUNKS];
} PartedFold;

/* Plans f/ of `total` items, which take this much work to produce and reduce. */
void parted_start(PartedFold *whole, const ScalarFunction *function, RavelType type, size_t total,
                  size_t work);

/* These go before and after the calls of fold_add for one part. */
void parted_open(const PartedFold *whole, Chunk part, Fold *fold);
void parted_close(PartedFold *whole, Chunk part, const Fold *fold);

/* Reduces every part of b. False if fold_add cannot. */
bool parted_add_all(PartedFold *whole, const View *b);

/* As fold_result, once all parts are closed. */
Cell parted_result(const PartedFold *whole);
