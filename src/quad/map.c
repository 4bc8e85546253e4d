/* map.c: A ⎕MAP B, which replaces the items of B that are in the first column of A by their
 * neighbours in the second. If A is enclosed, the items of nested items are replaced too. */
#include "io/system.h"
#include "search/search.h"
#include "value/builder.h"

static Cell column_of(Engine *engine, const View *pairs, size_t column)
{
    BUILDER z = builder_exact(engine, RPT_BOOL, pairs->count / 2);

    for (size_t i = column; i < pairs->count; i += 2)
        builder_add(&z, view_item(engine, pairs, i));
    return builder_finish(&z, NULL);
}

static Cell map_items(Engine *engine, const Cell *keys, const View *values, const Cell *array,
                      bool descends)
{
    View b = cell_view(array);
    if (b.count == 0)
        return cell_share(array);
    TRY(check_stack(engine));
    OWNED Cell found = index_of(engine, cell_share(keys), cell_share(array));
    TRY(found);
    View positions = cell_view(&found);
    BUILDER z = builder_exact(engine, RPT_BOOL, b.count);

    for (size_t i = 0; i < b.count; i++) {
        size_t row = view_integer(&positions, i) - engine->io;
        bool is_key = row < values->count;
        OWNED Cell item = is_key ? view_item(engine, values, row) : view_item(engine, &b, i);
        TRY(item);
        if (descends && !is_key && !cell_is_simple_scalar(&item))
            cell_replace(&item, map_items(engine, keys, values, &item, true));
        builder_add(&z, cell_move(&item));
        TRY(builder_status(&z));
        TRY(check_interrupt(engine));
    }
    Shape shape = shape_of(&b);
    return builder_finish(&z, &shape);
}

static Cell map(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = right;
    View pairs = cell_view(&a);
    bool descends = pairs.rank == 0 && pairs.type == RPT_CELLS;

    (void)axis;
    if (descends)
        pairs = cell_view(view_cells(&pairs));
    if (pairs.rank != 1 && pairs.rank != 2)
        return fail(engine, RANK_ERROR, "the map must be a matrix or a vector");
    if (pairs.count == 0 || pairs.count % 2 || (pairs.rank == 2 && pairs.shape[1] != 2))
        return fail(engine, LENGTH_ERROR, "the map must be pairs of an old item and a new one");
    OWNED Cell keys = column_of(engine, &pairs, 0);
    TRY(keys);
    OWNED Cell distinct = unique(engine, cell_share(&keys));
    TRY(distinct);
    if (cell_view(&distinct).count < pairs.count / 2)
        return fail(engine, DOMAIN_ERROR, "an item is mapped twice");
    OWNED Cell replacements = column_of(engine, &pairs, 1);
    TRY(replacements);
    View values = cell_view(&replacements);
    return map_items(engine, &keys, &values, &b, descends);
}

static const SystemName names[] = {{"⎕MAP", .dyadic = map}};
const SystemNames map_names = {names, COUNT_OF(names)};
