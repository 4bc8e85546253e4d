/* update.c: changing an array where it stands. Room is found first, so a failure changes nothing.
 */
#include "value/ends.h"
#include "value/late_copy.h"

Cell array_pass_on_items(Engine *engine, Cell *place, Value *z, size_t at)
{
    View b = cell_view(place);

    if (b.type != RPT_CELLS || place->head != TAG_ARRAY || !value_is_alone(cell_value(place)))
        return ravel_copy(engine, z->ravel, z->type, at, &b, 0, b.count);
    memcpy((Cell *)z->ravel + at, b.ravel, b.count * sizeof(Cell));
    array_retype(place, RPT_COMPLEX); /* Items of the same size that own nothing. */
    return cell_none();
}

/* Replaces *place by a unique copy of `type`. */
static Cell reallocate(Engine *engine, Cell *place, RavelType type)
{
    View b = cell_view(place);
    OWNED Cell z = value_new(engine, type, b.rank, b.shape, b.count, b.count);
    TRY(z);
    void *ravel = ravel_to_fill(&z);

    if (type == RPT_BOOL)
        ((uint64_t *)ravel)[b.count ? (b.count - 1) / 64 : 0] = 0;
    if (type == RPT_CELLS && b.count == 0)
        ravel_store(ravel, type, 0, prototype_of(engine, &b));
    else
        TRY(array_pass_on_items(engine, place, cell_value(&z), 0));
    cell_replace(place, cell_move(&z));
    return cell_none();
}

Cell array_make_writable(Engine *engine, Cell *place, RavelType type)
{
    Value *value = cell_value(place);

    if (place->head != TAG_ARRAY || !value_is_alone(value) || value->type != type)
        return reallocate(engine, place, type);
    if (value->has_store)
        store_drop_indexes(value->store);
    return cell_none();
}

bool array_may_overwrite(Engine *engine, const Cell *place, size_t at, size_t n)
{
    Value *value = cell_value(place);

    if (place->head != TAG_ARRAY)
        return false;
    if (!value_is_alone(value) && !others_make_way(engine, &(Overwrite){place, (ptrdiff_t)at, n}))
        return false;
    for (size_t i = 0; value->has_store && i < n; i++)
        store_note_write(value, at + i);
    return true;
}

/* An item that is noted for a late copy is shared, and so is copied in its turn. That is a saving
 * only if it is small. */
Cell array_open_item(Engine *engine, Cell *place, size_t i)
{
    View items = cell_view(place);
    View item = cell_view(&view_cells(&items)[i]);

    if (!is_worth_sharing(&item) && array_may_overwrite(engine, place, i, 1))
        return cell_none();
    return array_make_writable(engine, place, RPT_CELLS);
}

static View view_as_item(const Cell *item)
{
    if (cell_is_simple_scalar(item))
        return cell_view(item);
    return (View){RPT_CELLS, 0, 1, &short_lengths[1], item};
}

Cell array_set_slowly(Engine *engine, Cell *place, size_t i, Cell item)
{
    OWNED Cell b = item;
    View target = cell_view(place);
    View source = view_as_item(&b);

    if (target.rank == 0 && cell_is_simple_scalar(&b)) {
        cell_replace(place, cell_move(&b));
        return cell_none();
    }
    RavelType type = common_type(&target, &source);
    if (type != target.type || !array_may_overwrite(engine, place, i, 1))
        TRY(array_make_writable(engine, place, type));
    if (type == RPT_CELLS)
        cell_release((Cell *)ravel_to_fill(place) + i);
    ravel_store(ravel_to_fill(place), type, i, cell_move(&b));
    return cell_none();
}

void vector_truncate(Cell *vector, size_t n)
{
    Value *value = cell_value(vector);
    value->count = value->shape[0] = n;
    if (value->type == RPT_BOOL)
        bits_clear_tail(value_ravel(value), n);
}
