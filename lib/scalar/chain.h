/* chain.h: an expression made of scalar functions, to be run a cache-sized block at a time. */
#pragma once

#include "scalar/scalar.h"

enum {
    CHAIN_STEPS = 48,      /* In one chain, at most. */
    FEWEST_CHAINED = 1000, /* Items, if they are of the widest type. */
};

/* Whether passes over this array take longer than setting a chain up does. */
static inline bool is_worth_chaining(const View *b)
{
    enum { LEAST_ITEMS = 4096, LEAST_BYTES = FEWEST_CHAINED * sizeof(Complex) };
    return b->count >= LEAST_ITEMS || b->count * type_bytes(b->type) >= LEAST_BYTES;
}

/* Steps run in APL's order, on a stack: a right argument is pushed before its left one. */
typedef struct {
    const ScalarFunction *function; /* NULL to push the leaf. */
    bool dyadic;
    const Cell *leaf;
} ChainStep;

typedef struct {
    const ChainStep *steps;
    int count;
} Chain;

/* The chain's value, in fresh storage. Speculative: it gives none for anything unusual, errors
 * included, and the caller then takes the plain path. */
Cell chain_evaluate(Engine *engine, const Chain *chain);

/* The same where a leaf is nested, and its items are many short vectors. */
Cell chain_on_ragged(Engine *engine, const Chain *chain);
