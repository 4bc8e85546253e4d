/* disclose.c: ⊃ and ∊, which bring the items of items up into one array. Each looks at the items
 * once to settle the result's size and type, and again to copy them. */
#include "structure/box.h"
#include "structure/structure.h"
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

/* Widens `frame` to hold the item, whose axes line up with its last ones. */
static inline void widen_frame(Shape *frame, const View *item)
{
    if (UNLIKELY(item->rank > frame->rank)) {
        int added = item->rank - frame->rank;
        memmove(frame->axis + added, frame->axis, frame->rank * sizeof *frame->axis);
        for (int k = 0; k < added; k++)
            frame->axis[k] = frame->rank > 0;
        frame->rank = item->rank;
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

/* Fills z with the items of b, each in a frame of `size` items. */
static Cell place_items(Engine *engine, Cell result, const View *b, const Shape *frame, bool ragged)
{
    OWNED Cell z = result;
    void *ravel = ravel_to_fill(&z);
    View all = cell_view(&z);
    size_t size = all.count / b->count;
    Cell fill = type_is_character(all.type) ? cell_character(' ') : cell_integer(0);

    if (ragged && all.type != RPT_CELLS)
        ravel_fill(ravel, all.type, 0, &fill, all.count);
    for (size_t i = 0; i < b->count; i++) {
        View item = cell_view(&view_cells(b)[i]);
        if (item.count != size && (item.rank > 1 || all.type == RPT_CELLS))
            TRY(place_item(engine, ravel, all.type, i * size, frame, &view_cells(b)[i]));
        else if (all.type != RPT_CELLS)
            move_widened(ravel, all.type, i * size, &item);
        else
            TRY(box_items(engine, ravel, i * size, &view_cells(b)[i]));
    }
    return array_done(engine, cell_move(&z));
}

static Cell mix(Engine *engine, const View *b)
{
    Survey survey = {0};
    Shape shape = shape_of(b), frame = {0};

    for (size_t i = 0; i < max_size(b->count, 1); i++) {
        View item = cell_view(&view_cells(b)[i]);
        survey_type(&survey, &item);
        widen_frame(&frame, &item);
        survey.count += item.count;
    }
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

Cell disclose(Engine *engine, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    OWNED Cell z = items.type != RPT_CELLS ? cell_share(&b)
                   : items.rank == 0       ? cell_share(view_cells(&items))
                                           : mix(engine, &items);
    TRY(z);
    if (!axis)
        return cell_move(&z);

    int rank = cell_view(&z).rank;
    int from[MAX_RANK], destination[MAX_RANK];
    Axes axes;
    TRY(read_axes(engine, axis, rank, &axes));
    if (rank == items.rank)
        return cell_move(&z);
    if (axes.count != rank - items.rank)
        return fail(engine, AXIS_ERROR, "%d axes were given for items of rank %d", axes.count,
                    rank - items.rank);
    axes_moved_last(&axes, rank, from);
    for (int k = 0; k < rank; k++)
        destination[from[k]] = k;
    return transpose_axes(engine, destination, cell_move(&z));
}

static Cell survey_leaves(Engine *engine, Survey *total, const View *b)
{
    Survey survey = *total;

    TRY(check_stack(engine));
    TRY(check_interrupt(engine));
    for (const Cell *cell = view_cells(b), *end = cell + b->count; cell < end; cell++) {
        if (cell_is_short_text(cell) && short_text_length(cell)) {
            survey.types |= 1U << RPT_UNICODE8;
            survey.count += short_text_length(cell);
            continue;
        }
        View item = cell_view(cell);
        if (item.type == RPT_CELLS) {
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

/* Copies the leaves of b to z from position `at`, and gives the position after them. */
static Cell copy_leaves(Engine *engine, const View *z, size_t at, const View *b)
{
    char *ravel = (char *)z->ravel;
    /* Before this position a short text can be stored whole, padding and all. */
    size_t roomy = z->type == RPT_UNICODE8 ? z->count - min_size(z->count, sizeof(ShortBytes)) : 0;

    TRY(check_stack(engine));
    TRY(check_interrupt(engine));
    for (const Cell *cell = view_cells(b), *end = cell + b->count; cell < end; cell++) {
        if (cell_is_short_text(cell) && at < roomy) {
            Cell text = *cell;
            ShortBytes bytes = short_text_bytes(&text);
            memcpy(ravel + at, &bytes, sizeof bytes);
            at += short_text_length(&text);
            continue;
        }
        View item = cell_view(cell);
        if (item.type == RPT_CELLS) {
            Cell after = copy_leaves(engine, z, at, &item);
            TRY(after);
            at = cell_integer_of(&after);
            continue;
        }
        if (z->type == RPT_CELLS)
            TRY(box_items(engine, ravel, at, cell));
        else
            move_widened(ravel, z->type, at, &item);
        at += item.count;
    }
    return cell_integer((int64_t)at);
}

Cell enlist(Engine *engine, Cell right)
{
    OWNED Cell b = right;
    View items = cell_view(&b);
    Survey survey = {0};

    if (items.type != RPT_CELLS)
        return ravel(engine, NULL, cell_move(&b));
    TRY(survey_leaves(engine, &survey, &items));
    if (survey.count == 0) {
        while (items.type == RPT_CELLS)
            items = cell_view(view_cells(&items));
        return vector_new(engine, items.type, 0);
    }
    OWNED Cell z = vector_new(engine, surveyed_type(&survey), survey.count);
    TRY(z);
    View leaves = cell_view(&z);
    TRY(copy_leaves(engine, &leaves, 0, &items));
    return array_done(engine, cell_move(&z));
}
