/* call.h: one call of a scalar function on whole arrays, and the ways to finish it. Private
 * to lib/scalar. */
#pragma once

#include "scalar/hook.h"

/* The arguments agree, and are not empty. */
typedef struct {
    Engine *engine;
    const ScalarFunction *function;
    const View *a, *b; /* a is NULL for the monadic function. */
    const View *model; /* The one whose shape the result takes. */
} Call;

/* Runs the hook from item `at` of z, for at most a STINT, and returns how many items it did. */
static ALWAYS_INLINE size_t run_hook(const Call *call, const Hook *hook, Cell *z, size_t at)
{
    return hook_apply(hook, ravel_to_fill(z), at, items_of(call->a ? call->a : call->b, at),
                      items_of(call->b, at), min_size(call->model->count - at, STINT));
}

/* direct.c: A f B for short and plain arguments, either of which it may overwrite if that is
 * unique. None for others. */
Cell eval_directly(Engine *engine, const ScalarFunction *function, const Cell *a, const Cell *b);

/* pervade.c: the result, item by item, after those that are `done` already. */
Cell pervade(const Call *call, const View *done);

/* pervade.c: finishes a result of which the hook made only the first `count` items. Those items of
 * the arguments may have been overwritten. */
Cell resume(const Call *call, Hook *hook, Cell array, size_t count);

/* tabulate.c: the result by way of a table, or none if that would not pay. */
Cell tabulate(const Call *call);
