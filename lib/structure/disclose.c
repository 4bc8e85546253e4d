/* disclose.c: disclose, mix and enlist, which bring the items of items up into one array. Each
 * looks at the items once to settle the result's size and type, and again to copy them. */
#include "structure/box.h"
#include "structure/structure.h"
#include "value/ends.h"
#include "value/pieces.h"
#include "value/short_text.h"

/* What a look at several arrays has found. */
typedef struct {
    uint32_t types; /* Bit t is set when one of them has type t. */
    bool inexact;   /* One holds an integer that a float cannot stand for. */
    size_t count;
} Survey;

static inline void survey_type(Survey *survey, const View *b)
{
    survey->types |= 1U << b->type;
    if (b->type == RPT_INT64 && !survey->inexact)
        survey->inexact =
            type_joined(RPT_FLOAT64, &(View){b->type, 1, b->count, NULL, b->ravel}) == RPT_CELLS;
}

/* The narrowest type that holds them all. */
static RavelType surveyed_type(const Survey *survey)
{
    RavelType narrowest = __builtin_ctz(survey->types);
    RavelType widest = 31 - __builtin_clz(survey->types);

    if (type_is_character(narrowest) != type_is_character(widest))
        return RPT_CELLS;
    return survey->inexact && !type_is_integer(widest) ? RPT_CELLS : widest;
}

/* Copies all the items of b to a ravel of cells. */
static Cell box_items(Engine *engine, void *z, size_t at, const Cell *b)
{
    View items = cell_view(b);
    return ravel_copy(engine, z, RPT_CELLS, at, &items, 0, items.count);
}

/* The frame is the shape that every item is padded to. This widens it to hold one more, whose axes
 * line up with its last ones. A scalar asks for no room. */
static inline void widen_frame(Shape *frame, const View *item)
{
    if (UNLIKELY(item->rank > frame->rank)) {
        int added = item->rank - frame->rank;
        memmove(frame->axis + added, frame->axis, frame->rank * sizeof *frame->axis);
        for (int k = 0; k < added; k++)
            frame->axis[k] = frame->rank > 0;
        frame->rank = item->rank;
    }
    if (LIKELY(item->rank == 1 && frame->rank == 1)) {
        frame->axis[0] = max_size(frame->axis[0], item->count);
        return;
    }
    int lacking = frame->rank - item->rank;
    for (int k = 0; item->rank && k < frame->rank; k++)
        frame->axis[k] = max_size(frame->axis[k], k < lacking ? 1 : item->shape[k - lacking]);
}

/* Copies an item of z's type into the corner of a frame that starts at position `at`. */
static void place_in_frame(void *z, size_t at, const Shape *frame, const View *item)
{
    ptrdiff_t z_steps[MAX_RANK], b_steps[MAX_RANK];
    Box box;

    box.rank = 0;
    steps_of(frame->axis + frame->rank - item->rank, item->rank, z_steps);
    steps_of(item->shape, item->rank, b_steps);
    for (int k = 0; k < item->rank; k++)
        box_add(&box, item->shape[k], z_steps[k], b_steps[k]);
    move_box(z, at, item, 0, &box);
}

/* Places an item of any type and rank. In a nested result it is padded with its own fill. */
static Cell place_item(Engine *engine, void *z, RavelType type, size_t at, const Shape *frame,
                       const Cell *item)
{
    View items = cell_view(item);
    size_t size = shape_count(frame);
    OWNED Cell fill =
        type == RPT_CELLS && items.count < size ? prototype_of(engine, &items) : cell_none();
    TRY(fill);
    OWNED Cell converted =
        items.count ? array_converted(engine, cell_share(item), type) : cell_none();
    TRY(converted);

    if (!cell_is_none(&fill))
        move_fill(z, type, at, &fill, size);
    if (items.count) {
        items = cell_view(&converted);
        place_in_frame(z, at, frame, &items);
    }
    if (type == RPT_CELLS)
        cells_share((Cell *)z + at, size);
    return cell_none();
}

/* Fills the result with the items of b, each in its frame. If `ragged`, some need padding. */
static Cell place_items(Engine *engine, Cell result, const View *b, const Shape *frame, bool ragged)
{
    OWNED Cell z = result;
    void *ravel = ravel_to_fill(&z);
    View all = cell_view(&z);
    size_t size = all.count / b->count;
    Cell fill = type_is_character(all.type) ? cell_character(' ') : cell_integer(0);
    MoveQueue queue;

    queue.count = 0;
    if (ragged && all.type != RPT_CELLS)
        ravel_fill(ravel, all.type, 0, &fill, all.count);
    for (size_t i = 0; i < b->count; i++) {
        View item = cell_view(&view_cells(b)[i]);
        TRY(check_interrupt(engine));
        if (item.count != size && (item.rank > 1 || all.type == RPT_CELLS))
            TRY(place_item(engine, ravel, all.type, i * size, frame, &view_cells(b)[i]));
        else if (all.type != RPT_CELLS && item.type == all.type)
            queue_run(&queue, ravel, i * size, &item, 0, item.count);
        else if (all.type != RPT_CELLS)
            move_widened(ravel, all.type, i * size, &item);
        else
            TRY(box_items(engine, ravel, i * size, &view_cells(b)[i]));
    }
    queue_flush(&queue);
    return array_done(engine, cell_move(&z));
}

/* The items of a nested b, side by side. As in GNU APL, scalars among empty items are lost, unless
 * they are to be kept. */
static Cell side_by_side(Engine *engine, const View *b, bool keeps_scalars)
{
    Survey survey = {0};
    Shape shape = shape_of(b);
    Shape frame = {0};
    bool has_scalar = false;

    for (size_t i = 0; i < max_size(b->count, 1); i++) {
        View item = cell_view(&view_cells(b)[i]);
        survey_type(&survey, &item);
        widen_frame(&frame, &item);
        survey.count += item.count;
        has_scalar |= item.rank == 0;
    }
    for (int k = 0; keeps_scalars && has_scalar && k < frame.rank; k++)
        frame.axis[k] = max_size(frame.axis[k], 1);
    shape_append(&shape, frame.axis, frame.rank);
    size_t count = shape_count(&shape);
    if (count == 0) {
        View item = cell_view(view_cells(b));
        return empty_like(engine, &shape, &item);
    }
    Cell z = array_new(engine, surveyed_type(&survey), &shape);
    TRY(z);
    return place_items(engine, z, b, &frame, survey.count < count);
}

/* The same for short pieces of one type; none for any other items. */
static Cell pieces_side_by_side(Engine *engine, const View *b)
{
    PieceSurvey survey;

    if (b->count == 0 || b->rank == MAX_RANK || !pieces_survey(view_cells(b), b->count, &survey) ||
        !can_pad_pieces(&survey, survey.longest))
        return cell_none();
    Cell fill = type_is_character(survey.type) ? cell_character(' ') : cell_integer(0);
    Cell z = pieces_padded(engine, view_cells(b), b->count, survey.longest, &fill);
    TRY(z);
    Shape shape = shape_of(b);
    shape_append(&shape, &survey.longest, 1);
    return array_reshaped(engine, z, &shape);
}

static Cell open_items(Engine *engine, const Cell *b, bool keeps_scalars)
{
    View items = cell_view(b);

    if (items.type != RPT_CELLS)
        return cell_share(b);
    if (items.rank == 0)
        return cell_share(view_cells(&items));
    Cell z = pieces_side_by_side(engine, &items);
    return cell_is_none(&z) ? side_by_side(engine, &items, keeps_scalars) : z;
}

/* Moves the items' axes, which follow the first `outer_rank` of the array, to the places given. */
static Cell place_item_axes(Engine *engine, const Axes *axes, int outer_rank, Cell array)
{
    OWNED Cell z = array;
    int rank = cell_view(&z).rank;
    int from[MAX_RANK], destination[MAX_RANK];

    if (rank == outer_rank)
        return cell_move(&z);
    if (axes->count != rank - outer_rank)
        return fail(engine, AXIS_ERROR, "%d axes were given for items of rank %d", axes->count,
                    rank - outer_rank);
    axes_moved_last(axes, rank, from);
    for (int k = 0; k < rank; k++)
        destination[from[k]] = k;
    return transpose_axes(engine, destination, cell_move(&z));
}

Cell disclose(Engine *engine, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    OWNED Cell z = open_items(engine, &b, false);
    Axes axes;

    if (!axis || cell_failed(&z))
        return cell_move(&z);
    TRY(read_axes(engine, axis, cell_view(&z).rank, &axes));
    return place_item_axes(engine, &axes, cell_view(&b).rank, cell_move(&z));
}

/* Mix takes a place for each of the items' axes, or else one place at which all of them go in: the
 * number of the first, or a fraction just below that. */
static Cell read_mix_axes(Engine *engine, const Cell *axis, int outer_rank, int rank, Axes *axes)
{
    int first = 0;

    if (cell_view(axis).count != 1)
        return read_axes(engine, axis, rank, axes);
    if (!axis_is_fractional(engine, axis, &first))
        TRY(read_axis(engine, axis, MAX_RANK, &first));
    if (first < 0 || first > outer_rank)
        return fail(engine, INDEX_ERROR, "the items' axes must go next to one that exists");
    *axes = (Axes){.count = rank - outer_rank};
    for (int i = 0; i < axes->count; i++) {
        axes->axis[i] = first + i;
        axes->mask |= 1U << (first + i);
    }
    return cell_none();
}

Cell mix(Engine *engine, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    OWNED Cell z = open_items(engine, &b, true);
    int outer_rank = cell_view(&b).rank;
    Axes axes;

    if (!axis || cell_failed(&z))
        return cell_move(&z);
    TRY(read_mix_axes(engine, axis, outer_rank, cell_view(&z).rank, &axes));
    return place_item_axes(engine, &axes, outer_rank, cell_move(&z));
}

Cell mix_of_none(Engine *engine, const Shape *frame, Cell sample)
{
    OWNED Cell item = sample;
    TRY(item);
    View items = cell_view(&item);
    Shape shape = *frame;

    shape_append(&shape, items.shape, items.rank);
    return empty_like(engine, &shape, &items);
}

/* Whether b is best joined as a whole. Wide integers are left out, since each must be looked at
 * before it can go among floats. */
static bool are_many_pieces(const View *b, PieceSurvey *pieces)
{
    return b->count >= 16 && pieces_survey(view_cells(b), b->count, pieces) && pieces->total &&
           pieces->type != RPT_INT64;
}

/* Adds b's leaves, the simple arrays at any depth in it, to the total. The loop works on a copy of
 * that, which can stay in registers. */
static Cell survey_leaves(Engine *engine, Survey *total, const View *b)
{
    Survey survey = *total;
    PieceSurvey pieces;

    TRY(check_stack(engine));
    TRY(check_interrupt(engine));
    if (are_many_pieces(b, &pieces)) {
        total->types |= 1U << pieces.type;
        total->count += pieces.total;
        return cell_none();
    }
    for (const Cell *cell = view_cells(b), *end = cell + b->count; cell < end; cell++) {
        if (cell_is_short_text(cell) && short_text_length(cell)) {
            survey.types |= 1U << RPT_UNICODE8;
            survey.count += short_text_length(cell);
            continue;
        }
        View item = cell_view(cell);
        if (item.type == RPT_CELLS && !cell_is_namespace(cell)) {
            *total = survey;
            TRY(survey_leaves(engine, total, &item));
            survey = *total;
        } else if (item.count) {
            survey_type(&survey, &item);
            survey.count += item.count;
        }
    }
    *total = survey;
    return cell_none();
}

/* The same as copy_leaves, for pieces that have so many items. */
static Cell copy_pieces(Engine *engine, const View *z, size_t at, const View *b, size_t total)
{
    OWNED Cell joined = pieces_joined(engine, view_cells(b), b->count, total);
    TRY(joined);
    View items = cell_view(&joined);

    TRY(ravel_copy(engine, (void *)z->ravel, z->type, at, &items, 0, total));
    return cell_integer((int64_t)(at + total));
}

/* Copies the leaves of b to z from position `at`, and gives the position after them. */
static Cell copy_leaves(Engine *engine, MoveQueue *queue, const View *z, size_t at, const View *b)
{
    char *ravel = (char *)z->ravel;
    /* Before this position a short text can be stored whole, padding and all. */
    size_t roomy = z->type == RPT_UNICODE8 ? z->count - min_size(z->count, sizeof(ShortBytes)) : 0;
    PieceSurvey pieces;

    TRY(check_stack(engine));
    TRY(check_interrupt(engine));
    if (are_many_pieces(b, &pieces))
        return copy_pieces(engine, z, at, b, pieces.total);
    for (const Cell *cell = view_cells(b), *end = cell + b->count; cell < end; cell++) {
        if (cell_is_short_text(cell) && at < roomy) {
            Cell text = *cell;
            ShortBytes bytes = short_text_bytes(&text);
            memcpy(ravel + at, &bytes, sizeof bytes);
            at += short_text_length(&text);
            continue;
        }
        View item = cell_view(cell);
        if (cell_is_namespace(cell)) {
            ravel_store(ravel, RPT_CELLS, at++, cell_share(cell));
            continue;
        }
        if (item.type == RPT_CELLS) {
            Cell after = copy_leaves(engine, queue, z, at, &item);
            TRY(after);
            at = cell_integer_of(&after);
            continue;
        }
        if (z->type == RPT_CELLS)
            TRY(box_items(engine, ravel, at, cell));
        else if (item.type == z->type)
            queue_run(queue, ravel, at, &item, 0, item.count);
        else
            move_widened(ravel, z->type, at, &item);
        at += item.count;
    }
    return cell_integer((int64_t)at);
}

/* Whether item i is a simple vector that has nearly all of so many leaves. */
static bool has_most_leaves(const View *b, size_t i, size_t leaves)
{
    View item = cell_view(&view_cells(b)[i]);
    return item.rank == 1 && item.type != RPT_CELLS &&
           is_worth_extending(&item, leaves - item.count);
}

/* Adds the leaves of the other items to one end of such a vector, as in A←∊A x. */
static Cell enlist_by_extending(Engine *engine, const View *b, End end)
{
    Cell others = vector_slice(engine, b, end == AT_BACK ? 1 : 0, b->count - 1);
    TRY(others);
    OWNED Cell more = enlist(engine, others);
    TRY(more);
    OWNED Cell z = cell_share(&view_cells(b)[end == AT_BACK ? 0 : b->count - 1]);
    TRY(array_extend(engine, &z, end, &more));
    return cell_move(&z);
}

Cell enlist(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    Survey survey = {0};

    if (items.type != RPT_CELLS)
        return ravel(engine, NULL, cell_move(&b));
    PieceSurvey pieces;
    if (items.count && pieces_survey(view_cells(&items), items.count, &pieces))
        return pieces_joined(engine, view_cells(&items), items.count, pieces.total);
    TRY(survey_leaves(engine, &survey, &items));
    if (survey.count == 0) {
        while (items.type == RPT_CELLS)
            items = cell_view(view_cells(&items));
        return vector_new(engine, items.type, 0);
    }
    if (has_most_leaves(&items, 0, survey.count))
        return enlist_by_extending(engine, &items, AT_BACK);
    if (has_most_leaves(&items, items.count - 1, survey.count))
        return enlist_by_extending(engine, &items, AT_FRONT);

    OWNED Cell z = vector_new(engine, surveyed_type(&survey), survey.count);
    TRY(z);
    View leaves = cell_view(&z);
    MoveQueue queue;
    queue.count = 0;
    TRY(copy_leaves(engine, &queue, &leaves, 0, &items));
    queue_flush(&queue);
    return array_done(engine, cell_move(&z));
}
