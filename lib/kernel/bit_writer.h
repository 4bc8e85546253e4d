/* bit_writer.h: writes runs of bits one after another, with no branch. */
#pragma once

#include "kernel/bits.h"

typedef struct {
    uint64_t *z, pending;
    size_t at;
} BitWriter;

/* Adds n ≤ 64 bits, with zeros above them. The ravel must not be full yet. */
static inline void write_bits(BitWriter *writer, uint64_t run, size_t n)
{
    size_t used = writer->at % 64;
    uint64_t word = writer->pending | run << used;
    uint64_t full = -((used + n) / 64); /* All ones if the word is complete. */

    writer->z[writer->at / 64] = word;
    writer->pending = (word & ~full) | run >> 1 >> (63 - used);
    writer->at += n;
}

static inline void flush_bits(BitWriter *writer)
{
    if (writer->at % 64)
        writer->z[writer->at / 64] = writer->pending;
}
