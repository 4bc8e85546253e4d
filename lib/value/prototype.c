/* prototype.c: fill items, and empty arrays that remember them. */
#include "value/array.h"

static Cell simple_fill(RavelType type)
{
    return type_is_character(type) ? cell_character(' ') : cell_integer(0);
}

Cell type_of_item(Engine *engine, const Cell *item)
{
    View b = cell_view(item);
    Cell fill = simple_fill(b.type);

    if (cell_is_simple_scalar(item))
        return fill;
    if (b.count == 0)
        return cell_share(item);
    TRY(check_stack(engine));
    TRY(check_interrupt(engine));

    RavelType type = b.type == RPT_CELLS ? RPT_CELLS : cell_item_type(&fill);
    OWNED Cell z = array_like(engine, type, &b);
    TRY(z);
    if (type != RPT_CELLS) {
        ravel_fill(ravel_to_fill(&z), type, 0, &fill, b.count);
        return cell_move(&z);
    }
    for (size_t i = 0; i < b.count; i++) {
        Cell inner = type_of_item(engine, &view_cells(&b)[i]);
        TRY(inner);
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i, inner);
    }
    return array_done(engine, cell_move(&z));
}

Cell prototype_of(Engine *engine, const View *b)
{
    if (b->type != RPT_CELLS)
        return simple_fill(b->type);
    return b->count ? type_of_item(engine, view_cells(b)) : cell_share(view_cells(b));
}

static Cell empty_with(Engine *engine, const Shape *shape, Cell fill)
{
    OWNED Cell prototype = fill;
    TRY(prototype);
    RavelType type = cell_item_type(&prototype);
    Cell z = array_new(engine, type, shape);
    TRY(z);
    if (type == RPT_CELLS)
        ravel_store(ravel_to_fill(&z), type, 0, cell_move(&prototype));
    return z;
}

Cell empty_like(Engine *engine, const Shape *shape, const View *b)
{
    return empty_with(engine, shape, prototype_of(engine, b));
}

Cell empty_of_item(Engine *engine, const Shape *shape, const Cell *item)
{
    return empty_with(engine, shape, type_of_item(engine, item));
}
