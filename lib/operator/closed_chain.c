/* closed_chain.c: reduces or compresses a chain's blocks as they are made. */
#include "operator/closed_chain.h"

Cell chain_reduce(Engine *engine, const ScalarFunction *function, bool first_axis,
                  const Chain *chain)
{
    (void)engine, (void)function, (void)first_axis, (void)chain;
    return cell_none();
}

Cell chain_compress(Engine *engine, const Chain *mask, const Chain *items)
{
    (void)engine, (void)mask, (void)items;
    return cell_none();
}
