/* shared_hook.c: one scalar function on a large array, shared among threads.
 *
 * A hook may stop anywhere, so each chunk records how far it got. The first stop of all is then
 * dealt with as it would be on one thread. Most often it is an overflow, and every chunk goes on
 * from where it was with a wider hook. */
#include "scalar/call.h"
#include "value/builder.h"

typedef struct {
    const Call *call;
    const Hook *hook;
    Split split;
    void *z;
    View earlier;             /* Results in a narrower type, to be copied to z first; or empty. */
    size_t done[MOST_CHUNKS]; /* How many items of each chunk have their results. */
} Pass;

static bool continue_chunk(void *context, Chunk chunk)
{
    Pass *pass = context;
    const Call *call = pass->call;
    size_t done = pass->done[chunk.index];
    size_t at = chunk.at + done;

    if (pass->earlier.count)
        ravel_copy(NULL, pass->z, pass->hook->result, chunk.at, &pass->earlier, chunk.at, done);
    if (done < chunk.n)
        pass->done[chunk.index] +=
            hook_apply(pass->hook, pass->z, at, items_of(call->a ? call->a : call->b, at),
                       items_of(call->b, at), chunk.n - done);
    return true;
}

/* The position of the first item that has no result, or the count. */
static size_t first_stop(const Pass *pass)
{
    size_t at = 0;

    for (size_t k = 0; k < pass->split.chunks && at == k * pass->split.grain; k++)
        at += pass->done[k];
    return at;
}

static Cell argument_slice(const Call *call, const View *items, size_t at, size_t n)
{
    if (items->count == 1)
        return view_item(call->engine, items, 0);
    return vector_slice(call->engine, items, at, n);
}

static Cell result_slice(const Call *call, size_t at, size_t n)
{
    OWNED Cell b = argument_slice(call, call->b, at, n);
    TRY(b);
    if (!call->a)
        return eval_V(call->engine, call->function, cell_move(&b));
    Cell a = argument_slice(call, call->a, at, n);
    TRY(a);
    return eval_VV(call->engine, call->function, a, cell_move(&b));
}

/* Results have overwritten an argument here and there, so only the gaps between them can still be
 * worked out. */
static Cell fill_gaps(const Pass *pass, const View *results)
{
    const Call *call = pass->call;
    Shape shape = shape_of(call->model);
    BUILDER z = builder_exact(call->engine, results->type, results->count);

    for (size_t k = 0; k < pass->split.chunks; k++) {
        Chunk chunk = chunk_of(&pass->split, k, 0);
        size_t done = pass->done[k];
        if (done)
            builder_add_range(&z, results, chunk.at, done);
        if (done == chunk.n)
            continue;
        OWNED Cell rest = result_slice(call, chunk.at + done, chunk.n - done);
        TRY(rest);
        View items = cell_view(&rest);
        builder_add_range(&z, &items, 0, items.count);
        TRY(builder_status(&z));
    }
    return builder_finish(&z, &shape);
}

/* Moves on to a hook for wider integers, if that is what the item at the stop needs. */
static bool widen_integers(const Call *call, Hook *hook, const View *results, size_t stop)
{
    OWNED Cell item = result_item(call, stop);
    Hook wider = *hook;

    if (!cell_is_integer(&item) || ravel_fits(hook->result, &item) ||
        !type_is_integer(hook->result))
        return false;
    if (!widen_to_hold(&wider, &(View){results->type, 1, stop, &stop, results->ravel}, &item) ||
        !type_is_integer(wider.result))
        return false;
    *hook = wider;
    return true;
}

static Cell run_passes(const Call *call, Hook *hook, Cell array, bool overwrites)
{
    Engine *engine = call->engine;
    size_t count = call->model->count;
    OWNED Cell z = array;
    OWNED Cell narrower = cell_none();
    Pass pass = {call, hook, split_work(count, call_work(call, hook), CHUNK_ITEMS)};

    for (;;) {
        pass.z = ravel_to_fill(&z);
        if (!share_out(engine, pass.split, continue_chunk, &pass))
            return check_interrupt(engine);
        cell_release(&narrower);

        size_t stop = first_stop(&pass);
        pass.earlier = cell_view(&z);
        if (stop == count)
            return array_done(engine, cell_move(&z));
        if (!widen_integers(call, hook, &pass.earlier, stop))
            return overwrites ? fill_gaps(&pass, &pass.earlier)
                              : resume(call, hook, cell_move(&z), stop);
        narrower = cell_move(&z);
        z = array_like(engine, hook->result, call->model);
        TRY(z);
    }
}

/* Whether every way of working an item out gives the same bits. */
static bool is_exact(const Call *call, const Hook *hook)
{
    ScalarId id = call->function->id;
    bool has_complex = call->b->type == RPT_COMPLEX || hook->result == RPT_COMPLEX ||
                       (call->a && call->a->type == RPT_COMPLEX);

    return !has_complex && id != SCALAR_POWER && id != SCALAR_LOGARITHM && id != SCALAR_CIRCLE &&
           id != SCALAR_BINOMIAL;
}

Cell apply_shared(const Call *call, Hook *hook, Cell z)
{
    const void *ravel = ravel_to_fill(&z);
    bool overwrites = ravel == call->b->ravel || (call->a && ravel == call->a->ravel);

    if (!overwrites || is_exact(call, hook))
        return run_passes(call, hook, z, overwrites);

    /* fill_gaps might differ from one thread's work in the last bits, so the arguments are kept. */
    Cell fresh = array_like(call->engine, hook->result, call->model);
    if (cell_failed(&fresh))
        return resume(call, hook, z, run_hook(call, hook, &z, 0));
    cell_drop(z);
    return run_passes(call, hook, fresh, false);
}
