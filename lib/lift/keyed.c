/* keyed.c: the groups of f⌸, left in the order in which their members came. Counts, sums and
 * extremes take one pass over the members, with no sorting and no array for each group. */
#include <math.h>

#include "fold/running.h"
#include "lift/put_off.h"
#include "lift/step.h"
#include "scalar/whole.h"
#include "structure/structure.h"

Cell fill_in_members(Lift *lift, Batch *batch)
{
    if (batch->kind != BATCH_KEYED || !cell_is_integer(&batch->array))
        return cell_none();
    return batch_set(lift, batch, BATCH_KEYED, interval(lift->engine, batch->array));
}

Cell settle_keyed(Lift *lift, Batch *batch)
{
    TRY(fill_in_members(lift, batch));
    Engine *engine = lift->engine;
    size_t members = cell_view(&batch->array).count;
    BATCH sorted = batch_absent();
    PARTS parts = {0};

    TRY(parts_by_number(engine, lift->keys->group_of, members, lift->n, &parts));
    TRY(batch_select(engine, &(Batch){batch->array, BATCH_FRAMED}, parts.order, members, &sorted));
    View items = cell_view(&sorted.array);
    return batch_set(lift, batch, BATCH_BOXED,
                     cut_runs(engine, &items, lift->keys->sizes, lift->n));
}

/* It is inlined for each type, so that the loops have no choice to make but that of `op`. */
static ALWAYS_INLINE void fold_integers(FoldOp op, int64_t *z, const View *b, RavelType type,
                                        const int32_t *group_of)
{
    View items = {type, .ravel = b->ravel};

    for (size_t i = 0; op == FOLD_ADD && i < b->count; i++)
        z[group_of[i]] += view_integer(&items, i);
    for (size_t i = 0; op != FOLD_ADD && i < b->count; i++) {
        int64_t item = view_integer(&items, i);
        int64_t best = z[group_of[i]];
        z[group_of[i]] = (item > best) == (op == FOLD_MAXIMUM) ? item : best;
    }
}

/* Fewer than 2*31 items of 32 bits cannot overflow a sum of 64. */
static Cell integer_folds(Lift *lift, FoldOp op, const View *b)
{
    const int64_t start[] = {[FOLD_MAXIMUM] = INT64_MIN, [FOLD_MINIMUM] = INT64_MAX};
    const int32_t *group_of = lift->keys->group_of;

    if (b->type == RPT_INT64 && op == FOLD_ADD)
        return cell_none();
    Cell z = vector_new(lift->engine, RPT_INT64, lift->n);
    TRY(z);
    int64_t *results = ravel_to_fill(&z);
    convert_kernels()->fill(results, &start[op], sizeof *start, lift->n);
    if (b->type == RPT_INT8)
        fold_integers(op, results, b, RPT_INT8, group_of);
    else if (b->type == RPT_INT16)
        fold_integers(op, results, b, RPT_INT16, group_of);
    else if (b->type == RPT_INT32)
        fold_integers(op, results, b, RPT_INT32, group_of);
    else
        fold_integers(op, results, b, b->type, group_of);
    return array_narrowed(lift->engine, z);
}

/* Sums run from the right, as +/ does. One that should be a large integer is left to +/ itself. */
static Cell float_folds(Lift *lift, FoldOp op, const View *b)
{
    const double start[] = {[FOLD_MAXIMUM] = -INFINITY, [FOLD_MINIMUM] = INFINITY};
    const int32_t *group_of = lift->keys->group_of;
    const double *items = b->ravel;
    OWNED Cell z = vector_new(lift->engine, RPT_FLOAT64, lift->n);
    TRY(z);
    double *results = ravel_to_fill(&z);

    convert_kernels()->fill(results, &start[op], sizeof *start, lift->n);
    for (size_t i = b->count; op == FOLD_ADD && i-- > 0;)
        results[group_of[i]] += items[i];
    for (size_t k = 0; op == FOLD_ADD && k < lift->n; k++)
        if (!isfinite(results[k]))
            return cell_none();
    for (size_t i = 0; op == FOLD_MAXIMUM && i < b->count; i++)
        results[group_of[i]] = results[group_of[i]] > items[i] ? results[group_of[i]] : items[i];
    for (size_t i = 0; op == FOLD_MINIMUM && i < b->count; i++)
        results[group_of[i]] = results[group_of[i]] < items[i] ? results[group_of[i]] : items[i];
    return op == FOLD_ADD && may_hide_integers(&z) ? cell_none() : cell_move(&z);
}

/* f/ of every group, or none. */
static Cell folds(Lift *lift, const Function *f, const View *b)
{
    bool reduces = is_derived_by(f, OPERATOR_REDUCE) || is_derived_by(f, OPERATOR_REDUCE_FIRST);

    if (!reduces || axis_of(f) || !f->left.function || !dyadic_scalar_of(f->left.function))
        return cell_none();
    FoldOp op = fold_op_of(dyadic_scalar_of(f->left.function)->id);
    if ((op != FOLD_ADD && !fold_is_extreme(op)) || !type_is_real(b->type))
        return cell_none();
    return b->type == RPT_FLOAT64 ? float_folds(lift, op, b) : integer_folds(lift, op, b);
}

static bool is_itemwise(const Batch *batch)
{
    if (batch->kind == BATCH_ABSENT)
        return true;
    return batch->kind == BATCH_KEYED ||
           (batch->kind == BATCH_WHOLE && cell_is_simple_scalar(&batch->array));
}

Cell lift_on_keyed(Lift *lift, const Function *f, Batch *a, Batch *b, Batch *z, bool *done)
{
    bool monadic = a->kind == BATCH_ABSENT;
    PrimitiveId id = monadic ? monad_of(f) : dyad_of(f);

    if (id != PRIMITIVE_TALLY) {
        TRY(fill_in_members(lift, a));
        TRY(fill_in_members(lift, b));
    }
    if (id == PRIMITIVE_SCALAR && is_itemwise(a) && is_itemwise(b)) {
        *done = true;
        return batch_set(
            lift, z, BATCH_KEYED,
            call_function(lift->engine, f, cell_move(&a->array), cell_move(&b->array)));
    }
    if (!monadic)
        return cell_none();
    View members = cell_view(&b->array);
    View sizes = {RPT_INT32, 1, lift->n, &lift->n, lift->keys->sizes};
    Cell results = id == PRIMITIVE_TALLY ? vector_slice(lift->engine, &sizes, 0, lift->n)
                                         : folds(lift, f, &members);
    *done = !cell_is_none(&results);
    return *done ? batch_set(lift, z, BATCH_FRAMED, results) : cell_none();
}
