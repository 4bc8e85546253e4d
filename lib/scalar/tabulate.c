/* tabulate.c: a costly function of many integers from a short range is worked out once for each
 * integer in the range, or for each pair from two ranges, and the results are looked up. */
#include "kernel/gather.h"
#include "scalar/call.h"

enum { USES_OF_AN_ENTRY = 8 }; /* The fewest, on average, that pay for a table. */

/* The integers that one argument may have. A single item of any type is left as it is. */
typedef struct {
    bool varies;
    int64_t low;
    size_t length;
} Keys;

/* False if the items are not integers from a range of fewer than `most`. */
static bool find_keys(Keys *keys, const View *items, size_t most)
{
    *keys = (Keys){items && items->count > 1, 0, 1};
    if (!keys->varies)
        return !items || type_is_numeric(items->type);
    if (items->type == RPT_BOOL || !type_is_integer(items->type))
        return false;
    Range range = view_range(items);
    keys->low = range.low;
    keys->length = (size_t)range.high - (size_t)range.low + 1;
    return keys->length - 1 < most;
}

/* n keys in turn, each `copies` times running. */
static Cell list_keys(Engine *engine, Keys keys, size_t copies, size_t n)
{
    Cell z = vector_new(engine, RPT_INT64, n);
    TRY(z);
    for (size_t i = 0; i < n; i++)
        ((int64_t *)ravel_to_fill(&z))[i] = keys.low + (int64_t)(i / copies % keys.length);
    return z;
}

/* The function of each pair of keys, with a row for each left one. It fails if it does for any,
 * which need not be among the items. */
static Cell table_for(const Call *call, Keys left, Keys right)
{
    size_t n = left.length * right.length;
    OWNED Cell a = list_keys(call->engine, left, right.length, n);
    TRY(a);
    OWNED Cell b = list_keys(call->engine, right, 1, n);
    TRY(b);

    View x = cell_view(&a);
    View y = cell_view(&b);
    Call on_keys = {call->engine, call->function, left.varies ? &x : call->a,
                    right.varies ? &y : call->b, &y};
    return pervade(&on_keys, &(View){0});
}

/* The place of each pair of items in that table, counted from that of the two lowest keys. */
static Cell places_of_pairs(const Call *call, Keys right)
{
    Engine *engine = call->engine;
    OWNED Cell b = vector_slice(engine, call->b, 0, call->b->count);
    TRY(b);
    Cell rows = vector_slice(engine, call->a, 0, call->a->count);
    TRY(rows);
    rows = eval_VV(engine, &scalar_functions[SCALAR_MULTIPLY], cell_integer(right.length), rows);
    TRY(rows);
    return eval_VV(engine, &scalar_functions[SCALAR_ADD], rows, cell_move(&b));
}

static Cell look_up_results(const Call *call, const View *table, const View *places, int64_t origin)
{
    Indices indices = {places->ravel, places->type, places->count, origin, table->count};
    Cell z = array_like(call->engine, table->type, call->model);
    TRY(z);
    void *ravel = ravel_to_fill(&z);

    if (table->type == RPT_BOOL)
        gather_kernels()->gather_bits(ravel, 0, table->ravel, 0, &indices, 1);
    else
        gather_kernels()->gather(ravel, table->ravel, &indices, type_bytes(table->type));
    if (table->type == RPT_CELLS)
        cells_share(ravel, places->count);
    return array_done(call->engine, z);
}

Cell tabulate(const Call *call)
{
    size_t most = min_size(call->model->count / USES_OF_AN_ENTRY, INT32_MAX);
    Keys left, right;

    if (!find_keys(&left, call->a, most) || !find_keys(&right, call->b, most))
        return cell_none();
    /* Pairs take longer to look up, and ∧ and ∨ have kernels that are as quick. */
    bool has_pairs = left.varies && right.varies;
    if (has_pairs && (call->function->id != SCALAR_BINOMIAL || left.length * right.length > most ||
                      type_wider(call->a->type, call->b->type) > RPT_INT32))
        return cell_none();
    OWNED Cell table = table_for(call, left, right);
    OWNED Cell places = has_pairs ? places_of_pairs(call, right) : cell_none();
    if (cell_failed(&table) || cell_failed(&places))
        return cell_none();

    View results = cell_view(&table);
    View indices = has_pairs ? cell_view(&places) : *call->model;
    return look_up_results(call, &results, &indices, left.low * (int64_t)right.length + right.low);
}
