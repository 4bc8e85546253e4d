/* tacit.c */
#include "workspace/tacit.h"

#include "io/bytes.h"

Cell spell_function(Interpreter *apl, const Callable *callable, Dialect dialect)
{
    (void)callable;
    (void)dialect;
    return fail(&apl->engine, VALENCE_ERROR, "the function has no argument");
}
