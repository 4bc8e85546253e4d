/* chain.c: runs a chain of scalar functions a block at a time. */
#include "scalar/chain.h"

Cell chain_evaluate(Engine *engine, const Chain *chain)
{
    (void)engine, (void)chain;
    return cell_none();
}
