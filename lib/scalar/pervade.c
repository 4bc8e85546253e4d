/* pervade.c: what no kernel does. Items go one at a time to the definition or, if they are arrays,
 * to the whole function again. */
#include "scalar/call.h"
#include "value/builder.h"
#include "value/outcome.h"

/* Items that the definition takes over from a hook that has stopped, before it is tried again. */
enum { DETOUR = 32 };

static ALWAYS_INLINE Cell argument_item(const Call *call, const View *items, size_t i)
{
    return view_item(call->engine, items, items->count == 1 ? 0 : i);
}

static ALWAYS_INLINE Cell item_by_definition(const Call *call, size_t i)
{
    Cell right = argument_item(call, call->b, i);
    TRY(right);
    if (!call->a)
        return eval_V(call->engine, call->function, right);

    Cell left = argument_item(call, call->a, i);
    if (cell_is_real(&left) && cell_is_real(&right))
        return call->function->dyadic(call->engine, &left, &right);
    if (cell_failed(&left)) {
        cell_drop(right);
        return left;
    }
    return eval_VV(call->engine, call->function, left, right);
}

Cell result_item(const Call *call, size_t i)
{
    return item_by_definition(call, i);
}

size_t run_hook_in_stints(const Call *call, const Hook *hook, Cell *z, size_t start)
{
    size_t at = start;

    while (at < call->model->count && !call->engine->interrupted) {
        size_t n = min_size(call->model->count - at, STINT);
        size_t made =
            hook_apply(hook, ravel_to_fill(z), at, items_of(call->a ? call->a : call->b, at),
                       items_of(call->b, at), n);
        at += made;
        if (made < n)
            break;
    }
    return at - start;
}

Cell pervade(const Call *call, const View *done)
{
    TRY(check_stack(call->engine));
    BUILDER z = builder_exact(call->engine, RPT_BOOL, call->model->count);
    if (done->count)
        builder_add_range(&z, done, 0, done->count);
    for (size_t i = done->count; i < call->model->count; i++) {
        TRY(check_interrupt(call->engine));
        Cell item = item_by_definition(call, i);
        TRY(item);
        if (z.type == RPT_CELLS && z.count < z.capacity) {
            cell_store((Cell *)z.ravel + z.count++, item);
            continue;
        }
        builder_add(&z, item);
        TRY(builder_status(&z));
    }
    Shape shape = shape_of(call->model);
    return builder_finish(&z, &shape);
}

/* The next item, `misfit`, is one that no hook holds. */
static Cell resume_unpacked(const Call *call, const View *done, const Cell *misfit)
{
    bool had_floats = call->a && (call->a->type == RPT_FLOAT64 || call->b->type == RPT_FLOAT64);
    Cell z = had_floats && cell_is_integer(misfit) ? resume_in_integers(call, done) : cell_none();
    return cell_is_none(&z) ? pervade(call, done) : z;
}

bool widen_to_hold(Hook *hook, const View *done, const Cell *item)
{
    while (hook_widen(hook) && type_joined(hook->result, done) == hook->result)
        if (ravel_fits(hook->result, item))
            return true;
    return false;
}

/* Where the hook stops, the definition says whether to fail, to widen the hook, or just to step
 * over a rare case. */
Cell resume(const Call *call, Hook *hook, Cell array, size_t count)
{
    OWNED Cell z = array;

    for (size_t detour = 1; count < call->model->count; detour++) {
        TRY(check_interrupt(call->engine));
        View done = {hook->result, 1, count, &count, ravel_to_fill(&z)};
        OWNED Cell item = result_item(call, count);
        TRY(item);
        if (ravel_fits(hook->result, &item)) {
            ravel_store(ravel_to_fill(&z), hook->result, count++, cell_move(&item));
            if (detour % DETOUR)
                continue;
        } else {
            if (!widen_to_hold(hook, &done, &item))
                return resume_unpacked(call, &done, &item);
            Cell wider = array_like(call->engine, hook->result, call->model);
            TRY(wider);
            ravel_copy(call->engine, ravel_to_fill(&wider), hook->result, 0, &done, 0, count);
            cell_replace(&z, wider);
        }
        count += run_hook(call, hook, &z, count);
    }
    return array_done(call->engine, cell_move(&z));
}
