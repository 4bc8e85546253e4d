/* bits.h: single bits and short runs of a Boolean ravel, at any offset. */
#pragma once

#include "kernel/ravel_type.h"

/* The words that n bits take. */
static inline size_t bit_words(size_t n)
{
    return (n + 63) / 64;
}

/* A word whose low n bits are set, for n from 1 to 64. */
static inline uint64_t low_bits(size_t n)
{
    return UINT64_MAX >> (64 - n);
}

static inline bool bit_get(const uint64_t *words, size_t i)
{
    return words[i / 64] >> i % 64 & 1;
}

static inline void bit_set(uint64_t *words, size_t i, bool bit)
{
    words[i / 64] = (words[i / 64] & ~((uint64_t)1 << i % 64)) | (uint64_t)bit << i % 64;
}

/* The n bits from position `at`, for n from 1 to 64. */
static inline uint64_t bits_load(const uint64_t *words, size_t at, size_t n)
{
    uint64_t low = words[at / 64] >> at % 64;
    /* Two shifts, since one of 64 is undefined. If all n bits are in one word, the mask drops this.
     */
    uint64_t high = words[(at + n - 1) / 64] << 1 << (63 - at % 64);
    return (low | high) & low_bits(n);
}

/* Stores the low n bits of `run`, for n from 1 to 64, and keeps their neighbours. */
static inline void bits_store(uint64_t *words, size_t at, uint64_t run, size_t n)
{
    uint64_t *word = words + at / 64;
    uint64_t mask = low_bits(n);
    size_t shift = at % 64;

    run &= mask;
    word[0] = (word[0] & ~(mask << shift)) | run << shift;
    if (shift + n > 64)
        word[1] = (word[1] & ~(mask >> (64 - shift))) | run >> (64 - shift);
}

/* Zeroes the bits after the last of n items. */
static inline void bits_clear_tail(uint64_t *words, size_t n)
{
    if (n % 64)
        words[n / 64] &= low_bits(n % 64);
}
