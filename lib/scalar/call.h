/* call.h: one call of a scalar function on whole arrays, and the ways to finish it. Private
 * to lib/scalar. */
#pragma once

#include "scalar/hook.h"
#include "value/threads.h"

/* The arguments agree, and are not empty. */
typedef struct {
    Engine *engine;
    const ScalarFunction *function;
    const View *a, *b; /* a is NULL for the monadic function. */
    const View *model; /* The one whose shape the result takes. */
} Call;

/* pervade.c: run_hook for more than a STINT. */
size_t run_hook_in_stints(const Call *call, const Hook *hook, Cell *z, size_t at);

/* Runs the hook from item `at` of z until it stops or there is an interrupt, and returns how many
 * items it did. */
static ALWAYS_INLINE size_t run_hook(const Call *call, const Hook *hook, Cell *z, size_t at)
{
    size_t n = call->model->count - at;

    if (UNLIKELY(n > STINT))
        return run_hook_in_stints(call, hook, z, at);
    return hook_apply(hook, ravel_to_fill(z), at, items_of(call->a ? call->a : call->b, at),
                      items_of(call->b, at), n);
}

static inline size_t call_work(const Call *call, const Hook *hook)
{
    size_t n = call->model->count;
    size_t work = ravel_bytes(hook->result, n) + ravel_bytes(call->b->type, call->b->count);

    if (call->a)
        work += ravel_bytes(call->a->type, call->a->count);
    return work + n * arithmetic_work(call->function, call->b);
}

/* shared_hook.c: fills z, which may be an argument, on several threads, and finishes it. */
Cell apply_shared(const Call *call, Hook *hook, Cell z);

/* pervade.c: the result, item by item, after those that are `done` already. */
Cell pervade(const Call *call, const View *done);

/* pervade.c: item i of the result, by the definition. */
Cell result_item(const Call *call, size_t i);

/* pervade.c: widens the hook until it holds both the item and those that are done, if it can. */
bool widen_to_hold(Hook *hook, const View *done, const Cell *item);

/* pervade.c: finishes a result of which the hook made only the first `count` items. Those items of
 * the arguments may have been overwritten. */
Cell resume(const Call *call, Hook *hook, Cell array, size_t count);

/* exact.c: finishes a dyadic call on floats in integers, after the results that are `done`. None
 * unless those and the remaining items are all whole. */
Cell resume_in_integers(const Call *call, const View *done);

/* tabulate.c: the result by way of a table, or none if that would not pay. */
Cell tabulate(const Call *call);
