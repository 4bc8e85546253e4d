/* collate.c: A⍋B and A⍒B, which order text by where its characters lie in the array A.
 *
 * Along each axis of A a character has a key: the least index at which it occurs. Rows of B are
 * ordered by their keys for the last axis, then by those for the axis before it, and so on. So with
 * 'abc' above 'ABC' as A, letters decide first, and case only where the letters are the same. */
#include "search/lookup.h"
#include "search/order.h"
#include "value/argument.h"

/* `firsts` is A⍳A, which numbers each character by the position where it first occurs. Sets keys[i]
 * for each such position i, and keys[count] for the characters that are absent. */
static void keys_along(Engine *engine, size_t *keys, const View *firsts, int axis)
{
    size_t length = firsts->shape[axis];
    size_t stride = view_product(firsts, axis + 1, firsts->rank);

    for (size_t i = 0; i <= firsts->count; i++)
        keys[i] = firsts->count ? length : 0;
    for (size_t i = 0; i < firsts->count; i++) {
        size_t *key = keys + view_integer(firsts, i) - engine->io;
        *key = min_size(*key, i / stride % length);
    }
}

/* A matrix whose rows are in the same order as those of b are under the sequence a. */
static Cell collation_keys(Engine *engine, const Cell *a, const Cell *b)
{
    OWNED Cell positions = look_up(engine, LOOKUP_POSITIONS, a, b);
    TRY(positions);
    View found = cell_view(&positions);
    if (cell_view(a).rank == 1 || found.count == 0)
        return cell_move(&positions);

    OWNED Cell own_positions = look_up(engine, LOOKUP_POSITIONS, a, a);
    TRY(own_positions);
    View firsts = cell_view(&own_positions);
    size_t rows = found.shape[0];
    size_t width = found.count / rows;
    RavelType type = type_of_range(-1, firsts.count);
    OWNED Cell z = matrix_new(engine, type, rows, width * firsts.rank);
    TRY(z);
    SCRATCH size_t *keys = memory_new(engine, firsts.count + 1, sizeof *keys);
    if (!keys)
        return out_of_memory(engine);

    for (int k = 0; k < firsts.rank; k++) {
        keys_along(engine, keys, &firsts, firsts.rank - 1 - k);
        for (size_t row = 0; row < rows; row++)
            for (size_t i = 0; i < width; i++)
                ravel_store_integer(ravel_to_fill(&z), type, (row * firsts.rank + k) * width + i,
                                    keys[view_integer(&found, row * width + i) - engine->io]);
    }
    return cell_move(&z);
}

/* Unlike as_characters, this refuses an empty array of numbers. */
static Cell as_text(Engine *engine, Cell array)
{
    OWNED Cell b = array;
    View view = cell_view(&b);
    bool starts_with_character = view.type == RPT_CELLS ? cell_is_character(view_cells(&view))
                                                        : type_is_character(view.type);
    if (!starts_with_character)
        return fail(engine, DOMAIN_ERROR, "only characters can be collated");
    return as_characters(engine, cell_move(&b));
}

static Cell collate(Engine *engine, Cell left, Cell right, Cell (*grade)(Engine *, Cell))
{
    OWNED Cell a = left;
    OWNED Cell b = right;

    if (cell_view(&a).rank == 0)
        return fail(engine, RANK_ERROR, "a collating sequence cannot be a scalar");
    a = as_text(engine, a);
    TRY(a);
    b = as_text(engine, b);
    TRY(b);
    if (cell_view(&b).rank == 0)
        return cell_integer(engine->io);

    Cell keys = collation_keys(engine, &a, &b);
    TRY(keys);
    return grade(engine, keys);
}

Cell grade_up_collated(Engine *engine, Cell a, Cell b)
{
    return collate(engine, a, b, grade_up);
}

Cell grade_down_collated(Engine *engine, Cell a, Cell b)
{
    return collate(engine, a, b, grade_down);
}
