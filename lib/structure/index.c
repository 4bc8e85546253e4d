/* index.c: bracket indexing, ⌷ and indexed assignment. It reads and checks the indices, and leaves
 * the moving of items to selected_rows.c, unless they are those of a vector. */
#include <inttypes.h>

#include "kernel/gather.h"
#include "kernel/mask.h"
#include "structure/keyed.h"
#include "structure/box.h"
#include "structure/left.h"
#include "structure/selected_rows.h"
#include "structure/selection.h"
#include "structure/shared_moves.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/late_copy.h"

static void selection_release(Selection *selection)
{
    for (int k = 0; k < selection->rank; k++)
        cell_release(&selection->held[k]);
}

#define SELECTION __attribute__((cleanup(selection_release))) Selection

/* The index in a type that the kernels take. */
static ALWAYS_INLINE Cell as_indices(Engine *engine, const Cell *index)
{
    RavelType type = cell_view(index).type;
    if (cell_is_integer(index) || (type != RPT_BOOL && type_is_integer(type)))
        return cell_share(index);

    Cell z = as_integers(engine, cell_share(index));
    TRY(z);
    return cell_view(&z).type == RPT_BOOL ? array_converted(engine, z, RPT_INT8) : z;
}

static ALWAYS_INLINE Indices indices_of(Engine *engine, const View *index, size_t length)
{
    return (Indices){index->ravel, type_wider(index->type, RPT_INT8), index->count, engine->io,
                     length};
}

Cell fail_index(Engine *engine, int64_t index, size_t length)
{
    return fail(engine, INDEX_ERROR, "index %" PRId64 " is outside an axis of length %zu (⎕IO←%d)",
                index, length, engine->io);
}

static Cell check_indices(Engine *engine, const Indices *index)
{
    if (index->count > SHORT_INDEX) {
        Range range = view_range(&(View){index->type, 1, index->count, NULL, index->items});
        if (range.low >= index->origin && (size_t)(range.high - index->origin) < index->length)
            return cell_none();
    }
    for (size_t i = 0; i < index->count; i++)
        if (index_at(index, i) >= index->length)
            return fail_index(engine, (int64_t)(index_at(index, i) + index->origin), index->length);
    return cell_none();
}

/* Reads and checks one index for each axis of b. The selection's rank starts at 0. */
static Cell read_selection(Engine *engine, Selection *selection, const View *b, const Cell *indices,
                           int count)
{
    if (count != b->rank)
        return fail(engine, RANK_ERROR, "%d indices were given for shape %s", count,
                    describe_shape(b).text);
    selection->last = -1;
    selection->shape.rank = 0;
    for (int k = 0; k < count; k++) {
        Cell *held = &selection->held[selection->rank++];
        if (cell_is_none(&indices[k])) {
            *held = cell_none();
            selection->index[k] = (Indices){NULL, RPT_INT64, b->shape[k], 0, b->shape[k]};
            shape_append(&selection->shape, &b->shape[k], 1);
            continue;
        }
        *held = as_indices(engine, &indices[k]);
        TRY(*held);
        View index = cell_view(held);
        selection->index[k] = indices_of(engine, &index, b->shape[k]);
        selection->last = k;
        shape_append(&selection->shape, index.shape, index.rank);
        TRY(check_indices(engine, &selection->index[k]));
    }
    return cell_none();
}

/* Releases a result whose items own nothing yet. */
static Cell abandon(Cell array, Cell error)
{
    array_retype(&array, RPT_BOOL);
    cell_drop(array);
    return error;
}

/* b[bits] in origin 0, for items that are not bits: a blend of the first two. */
static Cell choose_by_bits(Engine *engine, const View *b, const View *bits)
{
    _Alignas(64) char firsts[8192];
    const size_t bytes = type_bytes(b->type);
    const size_t block = sizeof firsts / bytes;
    Cell z = array_like(engine, b->type, bits);

    TRY(z);
    convert_kernels()->fill(firsts, b->ravel, bytes, min_size(bits->count, block));
    for (size_t at = 0; at < bits->count; at += block)
        mask_kernels()->blend((char *)ravel_to_fill(&z) + at * bytes,
                              (const uint64_t *)bits->ravel + at / 64, view_at(b, 1), true, firsts,
                              min_size(bits->count - at, block), bytes);
    return moved_done(engine, z);
}

/* The kernels check these indices as they use them. */
Cell index_ravel(Engine *engine, const View *b, const Cell *indices)
{
    View given = cell_view(indices);
    if (given.type == RPT_BOOL && given.count >= 64 && engine->io == 0 && b->count >= 2 &&
        b->type != RPT_BOOL)
        return choose_by_bits(engine, b, &given);

    OWNED Cell held = as_indices(engine, indices);
    TRY(held);
    View index = cell_view(&held);
    if (index.count == 0) {
        Shape shape = shape_of(&index);
        return empty_like(engine, &shape, b);
    }

    Cell z = array_like(engine, b->type, &index);
    TRY(z);
    const GatherKernels *kernels = gather_kernels();
    size_t bytes = type_bytes(b->type);
    for (size_t at = 0; at < index.count; at += STINT) {
        View part = {index.type, 1, min_size(index.count - at, STINT), NULL, view_at(&index, at)};
        Indices rows = indices_of(engine, &part, b->count);
        char *items = ravel_to_fill(&z);
        bool in_range = b->type == RPT_BOOL
                            ? kernels->gather_bits((uint64_t *)items, at, b->ravel, 0, &rows, 1)
                            : shared_gather(items + at * bytes, b->ravel, &rows, bytes);
        if (!in_range)
            return abandon(z, check_indices(engine, &rows));
        if (at && engine->interrupted)
            return abandon(z, check_interrupt(engine));
    }
    return moved_done(engine, z);
}

/* Item i of b, enclosed. */
static ALWAYS_INLINE Cell item_as_scalar(Engine *engine, const View *b, size_t i)
{
    if (b->type != RPT_CELLS)
        return view_item(engine, b, i);
    return enclose(engine, NULL, cell_share(&view_cells(b)[i]));
}

/* The position that an index chooses, if it is a scalar, as in M[⊂2 3]; otherwise SIZE_MAX. */
static size_t one_choice(const Engine *engine, const Cell *index, const View *b)
{
    View given = cell_view(index);

    if (given.rank > 0 || b->rank == 0)
        return SIZE_MAX;
    return position_of_coordinates(engine, view_cells(&given), b);
}

Cell index_array(Engine *engine, const Cell *b, const Cell *indices, int count)
{
    View items = cell_view(b);

    if (count == 1 && cell_is_none(indices))
        return cell_share(b);
    if (is_keyed_index(b, indices, count))
        return keyed_index(engine, b, indices, count);
    if (is_choice(indices, count, &items)) {
        size_t position = one_choice(engine, indices, &items);
        return position == SIZE_MAX ? index_chosen(engine, b, indices)
                                    : item_as_scalar(engine, &items, position);
    }
    if (count == 1 && items.rank == 1)
        return index_ravel(engine, &items, indices);

    SELECTION selection;
    selection.rank = 0;
    TRY(read_selection(engine, &selection, &items, indices, count));
    if (selection.last < 0)
        return cell_share(b);
    if (shape_count(&selection.shape) == 0)
        return empty_like(engine, &selection.shape, &items);

    Cell z = array_new(engine, items.type, &selection.shape);
    TRY(z);
    Cell moved = transfer_selection(engine, &selection, &items, ravel_to_fill(&z), false, false);
    return cell_failed(&moved) ? abandon(z, moved) : moved_done(engine, z);
}

Cell read_squad(Engine *engine, const Cell *axis, const Cell *a, const View *b, Cell *indices)
{
    View given = cell_view(a);
    int rank = b->rank;
    int leading = (int)min_size(given.count, rank); /* With no axis, the rest are taken whole. */
    Axes axes = {.count = leading, .mask = (1U << leading) - 1};

    if (axis)
        TRY(read_axes(engine, axis, rank, &axes));
    if (given.rank > 1 || given.count != (size_t)axes.count)
        return fail(engine, RANK_ERROR, "%d indices are needed, not shape %s", axes.count,
                    describe_shape(&given).text);
    /* The indices go to the axes in ascending order, whatever order they were named in. */
    for (int k = 0, i = 0; k < rank; k++) {
        if (!(axes.mask >> k & 1))
            indices[k] = cell_none();
        else if (given.type == RPT_CELLS)
            indices[k] = view_cells(&given)[i++];
        else
            indices[k] = view_item(engine, &given, i++);
    }
    return cell_none();
}

Cell squad(Engine *engine, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    View items = cell_view(&b);
    Cell indices[MAX_RANK];

    size_t position = axis ? SIZE_MAX : position_of_coordinates(engine, &a, &items);
    if (position != SIZE_MAX && items.rank)
        return item_as_scalar(engine, &items, position);
    if (cell_view(&a).type == RPT_COMPLEX)
        a = array_converted(engine, cell_move(&a), RPT_CELLS);
    TRY(a);
    TRY(read_squad(engine, axis, &a, &items, indices));
    return index_array(engine, &b, indices, items.rank);
}

/* The shape without its axes of length 1. */
static Shape long_axes(const size_t *axes, int rank)
{
    Shape shape;

    shape.rank = 0;
    for (int k = 0; k < rank; k++)
        if (axes[k] != 1)
            shape.axis[shape.rank++] = axes[k];
    return shape;
}

/* A vector takes any value with enough items. Otherwise the shapes must agree, apart from axes of
 * length 1. */
static Cell check_assigned_shape(Engine *engine, const Selection *selection, const View *b)
{
    const Shape *wanted = &selection->shape;
    size_t count = shape_count(wanted);
    bool is_vector = selection->rank == 1;

    if (count == SIZE_MAX)
        return fail(engine, wanted->rank > MAX_RANK ? RANK_LIMIT : WS_FULL, "too much is selected");
    if (b->count == 1 || (is_vector ? b->count == count : count == 0))
        return cell_none();

    Shape places = long_axes(wanted->axis, wanted->rank);
    Shape values = long_axes(b->shape, b->rank);
    bool same_rank = places.rank == values.rank;
    if (same_rank && memcmp(places.axis, values.axis, places.rank * sizeof *places.axis) == 0)
        return cell_none();
    View target = {.rank = wanted->rank, .shape = wanted->axis};
    return fail(engine, is_vector || same_rank ? LENGTH_ERROR : RANK_ERROR,
                "shape %s is assigned to shape %s", describe_shape(b).text,
                describe_shape(&target).text);
}

/* Takes each selected row through the gate, from axis k on, within cell number `cell`. */
static bool may_overwrite_rows(Engine *engine, const Cell *place, const Selection *selection,
                               size_t row, int k, size_t cell)
{
    if (k > selection->last)
        return array_may_overwrite(engine, place, cell * row, row);

    const Indices *index = &selection->index[k];
    for (size_t i = 0; i < index->count; i++) {
        size_t next = cell * index->length + (index->items ? index_at(index, i) : i);
        if (!may_overwrite_rows(engine, place, selection, row, k + 1, next))
            return false;
    }
    return true;
}

/* Whether a few items can be written where they are, in an array that is shared or has an index. */
static bool may_overwrite(Engine *engine, const Cell *place, const Selection *selection, size_t row)
{
    return !array_is_unique(place) && cell_view(place).count > SHORT_LENGTH &&
           shape_count(&selection->shape) <= most_notes(cell_value(place)) &&
           may_overwrite_rows(engine, place, selection, row, 0, 0);
}

/* Assigns to a selection of *place, seen in this shape, whose axes the selection has. */
static Cell assign_selection(Engine *engine, Cell *place, const Shape *seen_as,
                             const Selection *selection, const Cell *b)
{
    View target = cell_view(place);
    View given = cell_view(b);

    TRY(check_assigned_shape(engine, selection, &given));
    if (shape_count(&selection->shape) == 0)
        return cell_none();

    bool single = given.count == 1;
    bool replaces_all = selection->last < 0;
    View rows = {.rank = seen_as->rank, .shape = seen_as->axis};
    size_t row = view_product(&rows, selection->last + 1, rows.rank);
    RavelType type = replaces_all ? given.type : type_for_update(&target, &given);
    OWNED Cell source = single ? copies_of_first(engine, &given, type, row)
                               : array_converted(engine, cell_share(b), type);
    TRY(source);
    if (replaces_all) {
        Cell whole = array_reshaped(engine, cell_move(&source), &selection->shape);
        TRY(whole);
        cell_replace(place, whole);
        return cell_none();
    }
    if (type != target.type || !may_overwrite(engine, place, selection, row))
        TRY(array_make_writable(engine, place, type));
    rows.type = type;
    rows.ravel = ravel_to_fill(place);
    return transfer_selection(engine, selection, &rows, cell_view(&source).ravel, true, single);
}

Cell index_assign(Engine *engine, Cell *place, const Cell *indices, int count, const Cell *b)
{
    View target = cell_view(place);

    if (count == 1 && is_keyed_index(place, indices, count))
        return keyed_set(engine, place, indices, b);
    if (is_choice(indices, count, &target)) {
        size_t position = one_choice(engine, indices, &target);
        if (position == SIZE_MAX || !(cell_is_real(b) || cell_is_character(b)))
            return assign_chosen(engine, place, indices, b);
        return array_set(engine, place, position, *b);
    }

    Shape shape = shape_of(&target);
    SELECTION selection;
    selection.rank = 0;
    TRY(read_selection(engine, &selection, &target, indices, count));
    return assign_selection(engine, place, &shape, &selection, b);
}

Cell assign_in_ravel(Engine *engine, Cell *place, const Cell *positions, const Cell *b)
{
    Shape flat = {1, {cell_view(place).count}};
    SELECTION selection;

    selection.rank = 0;
    TRY(read_selection(engine, &selection, &(View){.rank = 1, .shape = flat.axis}, positions, 1));
    return assign_selection(engine, place, &flat, &selection, b);
}

RavelType type_for_update(const View *target, const View *b)
{
    if (b->type > target->type && type_is_integer(b->type)) {
        Range range = view_range(b);
        return type_wider(target->type, type_of_range(range.low, range.high));
    }
    return common_type(target, b);
}
