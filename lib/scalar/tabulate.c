/* tabulate.c: a costly function of many integers from a short range is worked out once for each
 * integer in the range, and the results are looked up. */
#include "kernel/gather.h"
#include "scalar/call.h"
#include "value/outcome.h"

enum { USES_OF_AN_ENTRY = 8 }; /* The fewest, on average, that pay for a table. */

/* The function of each integer in the range. None if it fails for one, which need not be among the
 * items. */
static Cell table_for(const Call *call, Range range)
{
    RavelType type = call->model->type;
    size_t length = (size_t)(range.high - range.low) + 1;
    OWNED Cell keys = vector_new(call->engine, type, length);

    if (cell_failed(&keys))
        return cell_none();
    for (size_t i = 0; i < length; i++)
        ravel_store_integer(ravel_to_fill(&keys), type, i, range.low + (int64_t)i);

    View items = cell_view(&keys);
    Call on_keys = *call;
    *(call->model == call->b ? &on_keys.b : &on_keys.a) = &items;
    on_keys.model = &items;
    Cell table = pervade(&on_keys, &(View){0});
    return none_if_failed(table);
}

Cell tabulate(const Call *call)
{
    const View *many = call->model;
    const View *other = many == call->b ? call->a : call->b;

    if (many->type == RPT_BOOL || !type_is_integer(many->type))
        return cell_none();
    if (other && (other->count > 1 || !type_is_numeric(other->type)))
        return cell_none();
    Range range = view_range(many);
    if ((uint64_t)range.high - range.low >= many->count / USES_OF_AN_ENTRY)
        return cell_none();
    OWNED Cell table = table_for(call, range);
    if (cell_is_none(&table))
        return cell_none();

    View results = cell_view(&table);
    Indices indices = {many->ravel, many->type, many->count, range.low, results.count};
    Cell z = array_like(call->engine, results.type, many);
    TRY(z);
    void *ravel = ravel_to_fill(&z);
    if (results.type == RPT_BOOL)
        gather_kernels()->gather_bits(ravel, 0, results.ravel, 0, &indices, 1);
    else
        gather_kernels()->gather(ravel, results.ravel, &indices, type_bytes(results.type));
    if (results.type == RPT_CELLS)
        cells_share(ravel, many->count);
    return array_done(call->engine, z);
}
