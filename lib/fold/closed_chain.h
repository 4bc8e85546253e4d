/* closed_chain.h: a chain of scalar functions that is consumed as it is made.
 * Like chain_evaluate, each gives none when the caller should take the plain path. */
#pragma once

#include "scalar/chain.h"

/* f/chain, or f⌿chain. */
Cell chain_reduce(Engine *engine, const ScalarFunction *function, bool first_axis,
                  const Chain *chain);

/* mask/items, for vectors. Either chain may be a single leaf. */
Cell chain_compress(Engine *engine, const Chain *mask, const Chain *items);
