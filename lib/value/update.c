/* update.c: changing an array where it stands. Room is found first, so a failure changes nothing.
 */
#include "value/store.h"

/* Replaces *place by a unique copy of `type`, with room for `capacity` items. */
static Cell reallocate(Engine *engine, Cell *place, RavelType type, size_t capacity)
{
    View b = cell_view(place);
    OWNED Cell z = value_new(engine, type, b.rank, b.shape, b.count, capacity);
    TRY(z);
    void *ravel = ravel_to_fill(&z);

    if (type == RPT_BOOL)
        ((uint64_t *)ravel)[b.count ? (b.count - 1) / 64 : 0] = 0;
    if (type == RPT_CELLS && b.count == 0) {
        ravel_store(ravel, type, 0, prototype_of(engine, &b));
    } else if (type == RPT_CELLS && b.type == RPT_CELLS && array_is_unique(place)) {
        memcpy(ravel, b.ravel, b.count * sizeof(Cell));
        array_retype(place, RPT_COMPLEX); /* The items have moved: free only the block. */
    } else {
        TRY(ravel_copy(engine, ravel, type, 0, &b, 0, b.count));
    }
    cell_replace(place, cell_move(&z));
    return cell_none();
}

Cell array_make_writable(Engine *engine, Cell *place, RavelType type)
{
    Value *value = cell_value(place);

    if (place->head == TAG_ARRAY && value->references == 1) {
        value->searches = 0;
        if (value->has_store && value->store->users == 1)
            store_drop_index(value->store);
    }
    if (array_is_unique(place) && value->type == type)
        return cell_none();
    return reallocate(engine, place, type, cell_view(place).count);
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
    TRY(array_make_writable(engine, place, type));
    if (type == RPT_CELLS)
        cell_release((Cell *)ravel_to_fill(place) + i);
    ravel_store(ravel_to_fill(place), type, i, cell_move(&b));
    return cell_none();
}

Cell vector_append(Engine *engine, Cell *place, const Cell *tail)
{
    View a = cell_view(place);
    View b = cell_view(tail);
    bool single = cell_is_simple_scalar(tail);
    RavelType type = single && ravel_fits(a.type, tail) ? a.type : common_type(&a, &b);
    size_t count = a.count + b.count;

    if (!array_is_unique(place) || type != a.type || count > value_capacity(cell_value(place))) {
        /* Spare room is for a vector that is growing: one that others share gets none yet. */
        Cell grown =
            reallocate(engine, place, type, count + (array_is_unique(place) ? count / 2 : 0));
        if (cell_failed(&grown))
            TRY(reallocate(engine, place, type, count));
    }
    Value *value = cell_value(place);
    if (single)
        ravel_store(value_ravel(value), type, a.count, cell_share(tail));
    else {
        Cell copied = ravel_copy(engine, value_ravel(value), type, a.count, &b, 0, b.count);
        if (cell_failed(&copied)) {
            cells_drop((Cell *)value_ravel(value) + a.count, b.count);
            return copied;
        }
    }
    value->count = count;
    value->shape[0] += value->rank == 1 ? b.count : 1;
    if (type == RPT_BOOL)
        bits_clear_tail(value_ravel(value), count);
    return cell_none();
}

void vector_truncate(Cell *vector, size_t n)
{
    Value *value = cell_value(vector);
    value->count = value->shape[0] = n;
    if (value->type == RPT_BOOL)
        bits_clear_tail(value_ravel(value), n);
}
