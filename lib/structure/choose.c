/* choose.c: indexing by one nested index, each of whose items names one item of the result.
 *
 * To *choose* is to give a coordinate for every axis: M[⊂2 3] is M[2;3]. To *reach* is to give a
 * path, as for ⊃: V[⊂2 3] is ⊂2 3⊃V. An index that only chooses becomes positions in the ravel,
 * which ordinary indexing then moves in bulk. */
#include "structure/left.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/builder.h"

/* Whether the item has one simple index for each axis of an array of this rank. */
static inline bool is_coordinates(const View *item, int rank)
{
    return item->rank <= 1 && item->count == (size_t)rank &&
           (item->type != RPT_CELLS || view_is_simple(item));
}

Cell chosen_positions(Engine *engine, const View *index, const View *b)
{
    OWNED Cell z = array_like(engine, RPT_INT64, index);
    TRY(z);
    int64_t *positions = ravel_to_fill(&z);

    for (size_t i = 0; i < index->count; i++) {
        const Cell *item = &view_cells(index)[i];
        View coordinates = cell_view(item);
        size_t position;
        if (!is_coordinates(&coordinates, b->rank))
            return cell_none();
        TRY(locate_item(engine, item, b, &position));
        positions[i] = (int64_t)position + engine->io;
    }
    return array_done(engine, cell_move(&z));
}

Cell chosen_path(Engine *engine, const View *index, size_t i, int rank)
{
    const Cell *item = &view_cells(index)[i];
    View steps = cell_view(item);

    if (is_coordinates(&steps, rank))
        return enclose(engine, NULL, cell_share(item));
    return cell_share(item);
}

static Cell reach(Engine *engine, const Cell *b, const View *index)
{
    BUILDER z = builder_exact(engine, RPT_BOOL, index->count);
    Shape shape = shape_of(index);

    for (size_t i = 0; i < index->count; i++) {
        Cell path = chosen_path(engine, index, i, cell_view(b).rank);
        TRY(path);
        builder_add(&z, pick(engine, path, cell_share(b)));
        TRY(builder_status(&z));
        TRY(check_interrupt(engine));
    }
    return builder_finish(&z, &shape);
}

Cell index_chosen(Engine *engine, const Cell *b, const Cell *indices)
{
    View items = cell_view(b);
    View index = cell_view(indices);
    OWNED Cell positions = chosen_positions(engine, &index, &items);

    TRY(positions);
    if (cell_is_none(&positions))
        return reach(engine, b, &index);
    return index_ravel(engine, &items, &positions);
}

/* Every path is followed before any is assigned, so that a bad one changes nothing. Only where one
 * path leads through the end of an earlier one can a later failure leave part of the change. */
static Cell reach_assign(Engine *engine, Cell *place, const View *index, const View *b)
{
    int rank = cell_view(place).rank;
    OWNED Cell old_items = reach(engine, place, index);

    TRY(old_items);
    cell_release(&old_items);
    for (size_t i = 0; i < index->count; i++) {
        OWNED Cell path = chosen_path(engine, index, i, rank);
        TRY(path);
        OWNED Cell item = view_item(engine, b, b->count == 1 ? 0 : i);
        TRY(item);
        TRY(pick_assign(engine, place, &path, &item));
    }
    return cell_none();
}

Cell assign_chosen(Engine *engine, Cell *place, const Cell *indices, const Cell *b)
{
    /* Either may be the array in the place, or a part of it. */
    OWNED Cell held_index = cell_share(indices);
    OWNED Cell value = cell_share(b);
    View index = cell_view(&held_index);
    View given = cell_view(&value);
    View target = cell_view(place);

    if (given.count != 1 && !same_shape(&given, &index))
        return fail_shapes(engine, &index, &given);
    OWNED Cell positions = chosen_positions(engine, &index, &target);
    TRY(positions);
    if (cell_is_none(&positions) || target.rank == 0)
        return reach_assign(engine, place, &index, &given);
    return assign_in_ravel(engine, place, &positions, &value);
}
