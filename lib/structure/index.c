/* index.c: bracket indexing, ⌷ and indexed assignment.
 *
 * The elided axes at the end make rows that move whole. The index before them goes to the gather
 * or scatter kernel, once for each combination of the earlier ones; when it is short, the row
 * numbers of many combinations are collected first. */
#include <inttypes.h>

#include "kernel/gather.h"
#include "kernel/mask.h"
#include "structure/keyed.h"
#include "structure/box.h"
#include "structure/left.h"
#include "structure/selection.h"
#include "structure/shared_moves.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/late_copy.h"

enum {
    BATCH = 512,      /* Row numbers collected for one call of a kernel. */
    SHORT_INDEX = 24, /* An index this short does not pay for a call of its own. */
};

/* The checked indices for every axis of an array, and the shape of what they select. */
typedef struct {
    int rank;                /* Of the indices read so far. */
    int last;                /* The last axis with an index; -1 if all are elided. */
    Cell held[MAX_RANK];     /* The indices as integers. */
    Indices index[MAX_RANK]; /* `items` is NULL for an elided one. */
    Shape shape;
} Selection;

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

/* Whether a long index is i, i+1, i+2 and so on. Most that are not show it at their ends. */
static bool is_consecutive(const Indices *index)
{
    size_t n = index->count;
    bool consecutive = n > SHORT_INDEX && index_at(index, n - 1) - index_at(index, 0) == n - 1;

    for (size_t i = 1; consecutive && i < n; i++)
        consecutive = index_at(index, i) == index_at(index, 0) + i;
    return consecutive;
}

/* Moves the selected rows of `array` to or from consecutive rows of `other`. */
typedef struct {
    const Selection *selection;
    RavelType type;
    void *array, *other;
    bool assigning;
    bool single;  /* `other` has one row, which serves for all. */
    bool in_runs; /* The last index is consecutive, so its rows move as one. */
    size_t row;   /* Items in a row. */
    size_t done;  /* Items of `other` that have been passed. */
    size_t collected;
    size_t rows[BATCH];
} Transfer;

static void scatter_cells(Cell *z, const Cell *b, bool single, const Indices *index, size_t row)
{
    for (size_t i = 0; i < index->count; i++) {
        const Cell *from = single ? b : b + i * row;
        Cell *to = z + index_at(index, i) * row;
        for (size_t j = 0; j < row; j++)
            cell_replace(&to[j], cell_share(&from[j]));
    }
}

/* Moves the rows that an index names, counting from row `base`. */
static void transfer_rows(Transfer *t, size_t base, const Indices *index)
{
    const GatherKernels *kernels = gather_kernels();
    size_t bytes = type_bytes(t->type);
    size_t at = base * t->row;
    void *array = (char *)t->array + at * bytes;
    void *other = (char *)t->other + t->done * bytes;

    if (t->in_runs) {
        char *run = (char *)array + index_at(index, 0) * t->row * bytes;
        memcpy(t->assigning ? run : other, t->assigning ? other : run,
               index->count * t->row * bytes);
    } else if (t->type == RPT_BOOL && t->assigning)
        kernels->scatter_bits(array, at, other, t->done, t->single, index, t->row);
    else if (t->type == RPT_BOOL)
        kernels->gather_bits(other, t->done, array, at, index, t->row);
    else if (!t->assigning)
        shared_gather(other, array, index, t->row * bytes);
    else if (t->type == RPT_CELLS)
        scatter_cells(array, other, t->single, index, t->row);
    else
        kernels->scatter(array, other, t->single, index, t->row * bytes);
    t->done += t->single ? 0 : index->count * t->row;
}

static void transfer_collected(Transfer *t)
{
    if (t->collected)
        transfer_rows(t, 0, &(Indices){t->rows, RPT_INT64, t->collected, 0, SIZE_MAX});
    t->collected = 0;
}

/* Collects the rows for every pair of an index and the short one after it. */
static void collect_rows(Transfer *t, size_t base, Indices outer, const Indices *inner)
{
    size_t n = inner->count;
    size_t bytes = t->row * type_bytes(t->type);
    size_t done = 0;
    bool takes_columns = !outer.items && outer.count > SHORT_INDEX && !t->assigning;

    if (takes_columns && t->type == RPT_BOOL && n == 1) {
        transfer_collected(t);
        size_t first = (base * inner->length + index_at(inner, 0)) * t->row;
        Rows column = {outer.count, t->row, t->row, inner->length * t->row};
        move_kernels()->copy_bit_rows(t->other, t->done, t->array, first, &column);
        t->done += outer.count * t->row;
        return;
    }
    if (takes_columns && bytes) {
        transfer_collected(t);
        done = gather_kernels()->gather_columns((char *)t->other + t->done * type_bytes(t->type),
                                                (char *)t->array + base * inner->length * bytes,
                                                outer.count, inner, bytes);
        t->done += done * n * t->row;
    }
    for (size_t part; done < outer.count; done += part) {
        if (t->collected + n > BATCH)
            transfer_collected(t);
        part = outer.count - done;
        if (t->collected + part * n > BATCH)
            part = (BATCH - t->collected) / n;
        for (size_t j = 0, length = inner->length; j < n; j++) {
            size_t *z = t->rows + t->collected + j;
            size_t first = base * length + index_at(inner, j);
            for (size_t i = done; i < done + part; i++, z += n)
                *z = first + (outer.items ? index_at(&outer, i) : i) * length;
        }
        t->collected += part * n;
    }
}

/* Goes through axis k and those after it, within cell number `cell` of the axes before. */
static Cell transfer_from(Engine *engine, Transfer *t, int k, size_t cell)
{
    const Indices *index = &t->selection->index[k];
    size_t base = cell * index->length;

    if (!t->assigning) /* An assignment must not stop half done. */
        TRY(check_interrupt(engine));
    if (k == t->selection->last)
        transfer_rows(t, base, index);
    else if (k + 1 == t->selection->last && index[1].count <= SHORT_INDEX)
        collect_rows(t, base, *index, &index[1]);
    else
        for (size_t i = 0; i < index->count; i++)
            TRY(transfer_from(engine, t, k + 1, base + (index->items ? index_at(index, i) : i)));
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

/* Moves a selection that is not empty and has at least one index. An assignment cannot fail. */
static Cell transfer(Engine *engine, const Selection *selection, const View *array,
                     const void *other, bool assigning, bool single)
{
    Transfer t; /* An initialiser would clear `rows`. */

    t.selection = selection;
    t.type = array->type;
    t.array = (void *)array->ravel;
    t.other = (void *)other;
    t.assigning = assigning;
    t.single = single;
    t.row = view_product(array, selection->last + 1, array->rank);
    t.in_runs = selection->last > 0 && !single && t.type != RPT_BOOL && t.type != RPT_CELLS &&
                is_consecutive(&selection->index[selection->last]);
    t.done = 0;
    t.collected = 0;
    TRY(transfer_from(engine, &t, 0, 0));
    transfer_collected(&t);
    return cell_none();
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
    Cell moved = transfer(engine, &selection, &items, ravel_to_fill(&z), false, false);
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

/* A vector of n copies of b's first item, in a type that holds it. */
static Cell copies_of(Engine *engine, const View *b, RavelType type, size_t n)
{
    OWNED Cell item = view_item(engine, b, 0);
    TRY(item);
    Cell z = vector_new(engine, type, n);
    TRY(z);
    ravel_fill(ravel_to_fill(&z), type, 0, &item, n);
    return z;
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
    OWNED Cell source = single ? copies_of(engine, &given, type, row)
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
    return transfer(engine, selection, &rows, cell_view(&source).ravel, true, single);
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
