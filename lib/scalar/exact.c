/* exact.c: floats have given an integer that they cannot hold. Often they are all whole, as in a
 * column of time stamps cut from a table, and the rest of the result can be made in integers. */
#include "scalar/call.h"
#include "scalar/hook_choice.h"
#include "scalar/whole.h"
#include "value/builder.h"
#include "value/outcome.h"

/* The items of a result from position `start`. */
typedef struct {
    const Call *call;
    Hook hook;
    void *z;
    size_t start;
} Rest;

static bool fill_chunk(void *context, Chunk chunk)
{
    const Rest *rest = context;
    size_t at = rest->start + chunk.at;

    return hook_apply(&rest->hook, rest->z, at, items_of(rest->call->a, at),
                      items_of(rest->call->b, at), chunk.n) == chunk.n;
}

/* + - and × have kernels that read the floats where they lie. */
static bool choose_exact_hook(Hook *hook, const Call *call)
{
    static const uint8_t operations[] = {[SCALAR_ADD] = MAP_EXACT_ADD,
                                         [SCALAR_SUBTRACT] = MAP_EXACT_SUBTRACT,
                                         [SCALAR_MULTIPLY] = MAP_EXACT_MULTIPLY};

    return call->function->id < COUNT_OF(operations) &&
           type_wider(call->a->type, call->b->type) == RPT_FLOAT64 &&
           hook_choose(hook, call->engine, call->function, call->a, call->b) &&
           use_between(hook, operations[call->function->id], RPT_INT64, RPT_INT64);
}

static Cell by_exact_kernel(const Call *call, const View *first)
{
    Rest rest = {call, .start = first->count};

    if (!choose_exact_hook(&rest.hook, call))
        return cell_none();
    OWNED Cell z = array_like(call->engine, RPT_INT64, call->model);
    TRY(z);
    rest.z = ravel_to_fill(&z);
    ravel_copy(call->engine, rest.z, RPT_INT64, 0, first, 0, first->count);
    Split split = split_if_worthwhile(call->model->count - first->count,
                                      call_work(call, &rest.hook), CHUNK_ITEMS);
    bool done = share_out(call->engine, split, fill_chunk, &rest);
    return done ? array_done(call->engine, cell_move(&z)) : cell_none();
}

static Cell rest_as_integers(const Call *call, const View *items, size_t at)
{
    if (items->count == 1)
        return slice_as_integers(call->engine, items, 0, 1);
    return slice_as_integers(call->engine, items, at, items->count - at);
}

Cell resume_in_integers(const Call *call, const View *done)
{
    Engine *engine = call->engine;
    OWNED Cell first = slice_as_integers(engine, done, 0, done->count);
    if (!cell_is_value(&first))
        return cell_none();
    View start = cell_view(&first);
    Cell whole = by_exact_kernel(call, &start);
    if (!cell_is_none(&whole))
        return whole;

    OWNED Cell b = rest_as_integers(call, call->b, done->count);
    OWNED Cell a = cell_is_value(&b) ? rest_as_integers(call, call->a, done->count) : cell_none();
    if (!cell_is_value(&a))
        return cell_none();
    OWNED Cell rest = eval_VV(engine, call->function, cell_move(&a), cell_move(&b));
    TRY(rest);
    View end = cell_view(&rest);
    Shape shape = shape_of(call->model);
    if (done->count == 0)
        return array_reshaped(engine, cell_move(&rest), &shape);
    BUILDER z = builder_exact(engine, RPT_BOOL, call->model->count);
    builder_add_range(&z, &start, 0, start.count);
    builder_add_range(&z, &end, 0, end.count);
    return builder_finish(&z, &shape);
}
