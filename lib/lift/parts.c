/* parts.c: dividing cells into parts by a counting sort, and putting their results together. */
#include "kernel/gather.h"
#include "kernel/mask.h"
#include "lift/lift.h"
#include "value/pieces.h"

Cell parts_by_number(Engine *engine, const int32_t *part_of, size_t n, size_t count, Parts *parts)
{
    int32_t *order = memory_new(engine, n + count + 2, sizeof *order);

    if (!order)
        return out_of_memory(engine);
    /* next[k] runs from the start of part k to its end, which is where starts[k+1] must end up. */
    int32_t *starts = memset(order + n, 0, (count + 2) * sizeof *order);
    int32_t *next = starts + 1;
    for (size_t i = 0; i < n; i++)
        next[part_of[i] + 1]++;
    for (size_t k = 1; k < count; k++)
        next[k] += next[k - 1];
    for (size_t i = 0; i < n; i++)
        order[next[part_of[i]]++] = (int32_t)i;
    *parts = (Parts){count, order, starts};
    return cell_none();
}

Cell parts_by_mask(Engine *engine, const Cell *mask, Parts *parts)
{
    View bits = cell_view(mask);
    size_t n = bits.count;
    OWNED Cell negated = eval_V(engine, &scalar_functions[SCALAR_NOT], cell_share(mask));
    TRY(negated);
    int32_t *order = memory_new(engine, n + 3, sizeof *order);
    size_t ones = convert_kernels()->count_ones(bits.ravel, 0, n);

    if (!order)
        return out_of_memory(engine);
    mask_kernels()->where(order, cell_view(&negated).ravel, 0, n, n - ones, sizeof *order);
    mask_kernels()->where(order + n - ones, bits.ravel, 0, n, ones, sizeof *order);
    *parts = (Parts){2, order, order + n};
    parts->starts[0] = 0;
    parts->starts[1] = (int32_t)(n - ones);
    parts->starts[2] = (int32_t)n;
    return cell_none();
}

/* Moves the items of a vector, which has z's type, to their places in z. */
static void put_back(Cell *z, Cell *part, const int32_t *cells)
{
    View items = cell_view(part);
    Indices places = {cells, RPT_INT32, items.count, 0, cell_view(z).count};

    if (items.type == RPT_BOOL)
        gather_kernels()->scatter_bits(ravel_to_fill(z), 0, items.ravel, 0, false, &places, 1);
    else
        gather_kernels()->scatter(ravel_to_fill(z), items.ravel, false, &places,
                                  type_bytes(items.type));
    if (items.type == RPT_CELLS && array_is_unique(part))
        memset(ravel_to_fill(part), 0, items.count * sizeof(Cell));
    else if (items.type == RPT_CELLS)
        cells_share(items.ravel, items.count);
}

/* The type that holds the items of every part that has any. A second pass lets the parts that came
 * before the first floats say whether they may become floats. */
static RavelType type_of_parts(const Parts *parts, const Cell *results)
{
    RavelType type = RPT_CELLS;
    bool is_first = true;

    for (size_t k = 0; k < 2 * parts->count; k++) {
        if (part_size(parts, k % parts->count) == 0)
            continue;
        View items = cell_view(&results[k % parts->count]);
        type = is_first ? items.type : type_joined(type, &items);
        is_first = false;
    }
    return type;
}

static bool is_matrix(const Cell *result)
{
    return cell_view(result).rank == 2;
}

/* The result of a part is a vector of its items, or a matrix whose rows are to be its items. */
static Cell put_together(Engine *engine, const Parts *parts, Cell *results, size_t n)
{
    bool has_rows = false;

    for (size_t k = 0; k < parts->count; k++)
        has_rows |= is_matrix(&results[k]);
    RavelType type = has_rows ? RPT_CELLS : type_of_parts(parts, results);
    OWNED Cell z = vector_new(engine, type, n);
    TRY(z);

    for (size_t k = 0; k < parts->count; k++) {
        if (part_size(parts, k) == 0)
            continue;
        if (is_matrix(&results[k])) {
            View rows = cell_view(&results[k]);
            TRY(pieces_dealt(engine, ravel_to_fill(&z), &rows, &(uint32_t){rows.shape[1]}, 0,
                             part_cells(parts, k), rows.shape[0]));
            continue;
        }
        OWNED Cell part = array_converted(engine, cell_move(&results[k]), type);
        TRY(part);
        put_back(&z, &part, part_cells(parts, k));
    }
    return array_done(engine, cell_move(&z));
}

static bool holds_packed_rows(const Batch *batch)
{
    return batch->kind == BATCH_FRAMED && is_matrix(&batch->array) &&
           cell_view(&batch->array).type != RPT_CELLS &&
           cell_view(&batch->array).shape[1] <= UINT32_MAX;
}

Cell lift_parts(Lift *lift, const Parts *parts, PartLifter *lifter, void *context, Batch *z)
{
    Engine *engine = lift->engine;

    for (size_t k = 0; k < parts->count; k++) {
        if (part_size(parts, k) == lift->n) {
            Lift all = lift_of_part(lift, lift->n);
            return lifter(&all, part_cells(parts, k), k, context, z);
        }
    }
    OWNED Cell holder = vector_new(engine, RPT_CELLS, parts->count);
    TRY(holder);
    Cell *results = ravel_to_fill(&holder);
    for (size_t k = 0; k < parts->count; k++) {
        Lift part = lift_of_part(lift, part_size(parts, k));
        BATCH values = batch_absent();
        if (part.n == 0)
            continue;
        TRY(lifter(&part, part_cells(parts, k), k, context, &values));
        Cell items = holds_packed_rows(&values)
                         ? cell_move(&values.array)
                         : batch_to_items(engine, batch_move(&values), part.n);
        TRY(items);
        results[k] = items;
    }
    return batch_set(lift, z, BATCH_BOXED, put_together(engine, parts, results, lift->n));
}
