/* identity.c: ⊢ and ⊣. */
#include "structure/identity.h"

#include "value/argument.h"
#include "value/builder.h"

Cell same(Engine *engine, Cell b)
{
    (void)engine;
    return b;
}

Cell hide(Engine *engine, Cell b)
{
    return left_tack(engine, cell_integer(0), b);
}

Cell left_tack(Engine *engine, Cell a, Cell b)
{
    (void)engine;
    cell_drop(b);
    return a;
}

/* Items of a where the mask is 0 and of b where it is 1. A single item serves every position. */
static Cell choose_sides(Engine *engine, const View *mask, const View *a, const View *b)
{
    const View *sides[] = {a, b};

    for (int i = 0; i < 2; i++)
        if (sides[i]->count != 1 && !same_shape(sides[i], mask))
            return fail_shapes(engine, mask, sides[i]);

    Shape shape = shape_of(mask);
    BUILDER z = builder_exact(engine, RPT_BOOL, mask->count);
    for (size_t i = 0; i < mask->count; i++) {
        const View *side = sides[bit_get(mask->ravel, i)];
        builder_add(&z, view_item(engine, side, side->count == 1 ? 0 : i));
    }
    return builder_finish(&z, &shape);
}

Cell right_tack(Engine *engine, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    if (!axis)
        return cell_move(&b);

    OWNED Cell bits = as_booleans(engine, cell_share(axis));
    TRY(bits);
    View mask = cell_view(&bits);
    if (mask.count == 1)
        return cell_move(bit_get(mask.ravel, 0) ? &b : &a);
    View zeros = cell_view(&a);
    View ones = cell_view(&b);
    return choose_sides(engine, &mask, &zeros, &ones);
}
