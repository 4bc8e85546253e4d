/* ragged.c: scalar functions of many short vectors. A slab of the vectors is joined into one, the
 * whole chain runs on that, and the result is cut up again. */
#include "kernel/mask.h"
#include "scalar/chain.h"
#include "value/outcome.h"
#include "value/pieces.h"

enum {
    FEWEST_PIECES = 16,
    SLAB_PIECES = 512,
    LONG_VECTOR = 128, /* A longer vector has work enough for a call of its own. */
};

/* Some items of the result, and the lengths that they are to have. */
typedef struct {
    size_t first, count;
    uint32_t lengths[SLAB_PIECES];
    size_t total, longest;
    const View *model;
    bool is_uniform; /* Whether the model has only pieces of one type here. */
} Slab;

static bool is_nested(const View *leaf)
{
    return leaf->type == RPT_CELLS;
}

/* False unless the items are short packed vectors. */
static bool measure(Slab *slab, const View *model)
{
    const Cell *items = view_cells(model) + slab->first;
    size_t total = 0;
    size_t longest = 0;
    bool is_usable = true;
    size_t i = 0;

    for (; i < slab->count && are_kindred_pieces(items, &items[i]); i++) {
        size_t length = piece_view(&items[i]).count;
        slab->lengths[i] = (uint32_t)length;
        total += length;
        longest = max_size(longest, length);
    }
    slab->model = model;
    slab->is_uniform = i == slab->count;
    for (; i < slab->count; i++) {
        View item = cell_view(&items[i]);
        is_usable &= item.rank == 1 && item.type != RPT_CELLS;
        slab->lengths[i] = (uint32_t)item.count;
        total += item.count;
        longest = max_size(longest, item.count);
    }
    slab->total = total;
    slab->longest = longest;
    return is_usable && total > 1 && total <= slab->count * LONG_VECTOR;
}

/* Integers of several widths are joined in the widest. None for any other mixture. */
static Cell joined_widening(Engine *engine, const Slab *slab, const Cell *items, unsigned types)
{
    RavelType widest = 31 - __builtin_clz(types);

    if (!type_is_integer(widest))
        return cell_none();
    Cell z = vector_new(engine, widest, slab->total);
    TRY(z);
    for (size_t i = 0, at = 0; i < slab->count; at += slab->lengths[i], i++) {
        View item = cell_view(&items[i]);
        ravel_copy(engine, ravel_to_fill(&z), widest, at, &item, 0, item.count);
    }
    return z;
}

/* Whether the items are pieces of one type, with the lengths of the slab. */
static bool are_like_model(const Slab *slab, const Cell *items)
{
    if (items == view_cells(slab->model) + slab->first)
        return slab->is_uniform;
    for (size_t i = 0; i < slab->count; i++)
        if (!are_kindred_pieces(items, &items[i]) ||
            piece_view(&items[i]).count != slab->lengths[i])
            return false;
    return true;
}

static Cell joined_items(Engine *engine, const Slab *slab, const View *leaf)
{
    const Cell *items = view_cells(leaf) + slab->first;
    unsigned types = 0; /* Bit t is set if some item has type t. */
    bool is_usable = true;

    if (are_like_model(slab, items))
        return pieces_joined(engine, items, slab->count, slab->total);
    for (size_t i = 0; i < slab->count; i++) {
        View item = cell_view(&items[i]);
        is_usable &= item.rank == 1 && item.count == slab->lengths[i];
        types |= 1U << item.type;
    }
    if (!is_usable || types >> RPT_CELLS)
        return cell_none();
    if (types & (types - 1))
        return joined_widening(engine, slab, items, types);
    return pieces_joined(engine, items, slab->count, slab->total);
}

/* Each item of a simple leaf meets a whole vector, so it is repeated to that length. */
static Cell repeated_items(Engine *engine, const Slab *slab, const View *leaf)
{
    int64_t counts[SLAB_PIECES];
    RavelType type = slab->longest <= INT8_MAX ? RPT_INT8 : RPT_INT64;
    OWNED Cell part = vector_slice(engine, leaf, slab->first, slab->count);
    TRY(part);
    Cell z = vector_new(engine, leaf->type, slab->total);
    TRY(z);

    for (size_t i = 0; i < slab->count; i++)
        ravel_store_integer(counts, type, i, slab->lengths[i]);
    mask_kernels()->repeat(ravel_to_fill(&z),
                           &(Counts){counts, type, slab->count, slab->longest, slab->total},
                           cell_view(&part).ravel, type_bytes(leaf->type));
    return array_done(engine, z);
}

/* An enclosed vector meets every item, all of which must have its length. */
static Cell tiled_item(Engine *engine, const Slab *slab, const View *leaf)
{
    View item = cell_view(view_cells(leaf));
    Cell copies[SLAB_PIECES];

    if (item.rank != 1 || item.type == RPT_CELLS || item.count != slab->longest ||
        item.count * slab->count != slab->total)
        return cell_none();
    for (size_t i = 0; i < slab->count; i++)
        copies[i] = *view_cells(leaf);
    return pieces_joined(engine, copies, slab->count, slab->total);
}

static Cell flat_leaf(Engine *engine, const Slab *slab, const Cell *leaf)
{
    View items = cell_view(leaf);

    if (items.rank == 0)
        return is_nested(&items) ? tiled_item(engine, slab, &items) : cell_share(leaf);
    return is_nested(&items) ? joined_items(engine, slab, &items)
                             : repeated_items(engine, slab, &items);
}

/* Runs the first *count steps backwards from their last. Gives an array, or else none or an error.
 */
static Cell flat_result(Engine *engine, const Slab *slab, const ChainStep *steps, int *count)
{
    const ChainStep *step = &steps[--*count];

    if (!step->function)
        return flat_leaf(engine, slab, step->leaf);
    OWNED Cell a = step->dyadic ? flat_result(engine, slab, steps, count) : cell_integer(0);
    Cell b = cell_is_value(&a) ? flat_result(engine, slab, steps, count) : cell_none();
    if (!cell_is_value(&b))
        return cell_none();
    return step->dyadic ? eval_VV(engine, step->function, cell_move(&a), b)
                        : eval_V(engine, step->function, b);
}

/* A nested leaf with many items, of which every other leaf has the shape or is a scalar. */
static const Cell *find_model(const Chain *chain)
{
    const Cell *model = NULL;

    for (int i = 0; i < chain->count; i++) {
        const Cell *leaf = chain->steps[i].leaf;
        if (leaf && cell_view(leaf).type == RPT_CELLS && cell_view(leaf).count >= FEWEST_PIECES)
            model = leaf;
    }
    for (int i = 0; model && i < chain->count; i++) {
        View shape = cell_view(model);
        View other = chain->steps[i].leaf ? cell_view(chain->steps[i].leaf) : shape;
        if (other.rank && !same_shape(&other, &shape))
            return NULL;
    }
    return model;
}

static bool fill_slab(Engine *engine, const Chain *chain, const Slab *slab, Cell *results)
{
    OWNED Cell flat = flat_result(engine, slab, chain->steps, &(int){chain->count});

    if (!cell_is_value(&flat) || engine->interrupted)
        return false;
    View items = cell_view(&flat);
    if (!type_is_numeric(items.type))
        return false;
    Cell outcome = pieces_cut(engine, results + slab->first, &items, slab->lengths, 1, slab->count);
    return !cell_failed(&outcome);
}

Cell chain_on_ragged(Engine *engine, const Chain *chain)
{
    const Cell *leaf = find_model(chain);
    Slab slab;

    if (!leaf)
        return cell_none();
    View model = cell_view(leaf);
    OWNED Cell z = cell_none();
    size_t slabs = (model.count + SLAB_PIECES - 1) / SLAB_PIECES;
    for (slab.first = 0; slabs > 0; slabs--) {
        slab.count = (model.count - slab.first) / slabs;
        if (!measure(&slab, &model))
            return cell_none();
        if (slab.first == 0)
            z = array_like(engine, RPT_CELLS, &model);
        if (cell_failed(&z) || !fill_slab(engine, chain, &slab, ravel_to_fill(&z)))
            return cell_none();
        slab.first += slab.count;
    }
    return cell_move(&z);
}
