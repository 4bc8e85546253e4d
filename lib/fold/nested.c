/* nested.c: simple items of one shape are mixed, and the result is reduced along its first axis.
 * That spares a call and an array for each item, and lets bits be counted as bits. */
#include "fold/nested.h"

#include "fold/fold.h"
#include "structure/structure.h"
#include "value/pieces.h"

enum {
    FEWEST_ITEMS = 5,
    LARGEST_MIXED =
        512, /* Bytes. Copying a larger item costs more than a call, unless it is bits. */
};

static bool are_alike(const View *b, const View *first)
{
    for (size_t i = 1; i < b->count; i++) {
        View item = view_in_turn(view_cells(b), i, b->count);
        bool is_same_kind =
            item.type == first->type || type_is_integer(type_wider(item.type, first->type));
        if (!is_same_kind || !same_shape(&item, first))
            return false;
    }
    return true;
}

Cell reduce_like_items(Engine *engine, const Function *f, const Cell *b)
{
    View items = cell_view(b);
    View first = cell_view(view_cells(&items));

    if (items.count < FEWEST_ITEMS || !type_is_real(first.type) || first.count < 2 ||
        first.rank == MAX_RANK || first.count * type_bytes(first.type) > LARGEST_MIXED ||
        !are_alike(&items, &first))
        return cell_none();
    Cell mixed = disclose(engine, NULL, cell_share(b));
    TRY(mixed);
    return reduce(engine, f, NULL, true, mixed);
}

Cell catenate_windows(Engine *engine, const View *b, const Windows *w, const Shape *shape)
{
    enum { BATCH = 1024 };
    size_t edges[2 * BATCH];

    if (b->type == RPT_CELLS || w->step != 1 || w->n < 2 || !shape || shape->rank == 0)
        return cell_none();
    OWNED Cell z = array_new(engine, RPT_CELLS, shape);
    TRY(z);
    Cell *next = ravel_to_fill(&z);
    size_t count = 0;

    for (size_t i = 0; i < w->outer; i++) {
        for (size_t j = 0; j < w->run; j++) {
            edges[2 * count] = w->start + i * w->stride + j;
            edges[2 * count + 1] = edges[2 * count] + w->n;
            count++;
            if (count == BATCH) {
                TRY(pieces_between(engine, next, b, 0, edges, count));
                next += count;
                count = 0;
            }
        }
    }
    TRY(pieces_between(engine, next, b, 0, edges, count));
    return cell_move(&z);
}
