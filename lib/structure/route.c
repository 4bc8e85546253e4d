/* route.c: applying the selecting functions to an offset and steps, and following the result. */
#include "structure/route.h"

#include "structure/left.h"
#include "structure/selection.h"
#include "value/argument.h"
#include "value/ends.h"
#include "value/outcome.h"

static bool failed(Cell outcome)
{
    return cell_failed(&outcome);
}

static Leg *last_leg(Route *route)
{
    return &route->legs[route->leg_count - 1];
}

/* Gives a leg the axes of an array of this shape, whose items are in order. */
static void lay_out(Leg *leg, const Shape *shape)
{
    size_t step = 1;

    leg->rank = shape->rank;
    for (int k = shape->rank - 1; k >= 0; k--) {
        leg->axis[k] = (LegAxis){shape->axis[k], (ptrdiff_t)step};
        step *= shape->axis[k];
    }
}

/* NULL if there are too many. */
static Leg *add_leg(Route *route)
{
    if (route->leg_count == MOST_LEGS)
        return NULL;
    Leg *leg = &route->legs[route->leg_count++];
    leg->offset = leg->period = 0;
    lay_out(leg, &route->shape);
    route->is_strided = true;
    return leg;
}

/* A last leg that a function can change axis by axis, or NULL. */
static Leg *strided_leg(Route *route)
{
    return route->is_strided ? last_leg(route) : add_leg(route);
}

/* Sets the route's shape from a last leg that is strided. */
static void adopt_shape(Route *route, const Leg *leg)
{
    route->shape.rank = leg->rank;
    route->count = 1;
    for (int k = 0; k < leg->rank; k++) {
        route->shape.axis[k] = leg->axis[k].length;
        route->count *= leg->axis[k].length;
    }
}

void route_start(Route *route, Engine *engine, const View *b)
{
    route->engine = engine;
    route->origin = engine->io;
    route->shape.rank = b->rank;
    for (int k = 0; k < b->rank; k++)
        route->shape.axis[k] = b->shape[k];
    route->count = b->count;
    route->leg_count = route->list_count = 0;
    add_leg(route);
}

/* Applying functions. */

bool route_cut(Route *route, const Cell *axis, bool dropping, const Cell *amounts)
{
    View b = route_view(route);
    Span spans[MAX_RANK];

    if (failed(read_spans(route->engine, axis, dropping, amounts, &b, spans)))
        return false;
    for (int k = 0; k < b.rank; k++)
        if (spans[k].length > spans[k].kept)
            return false;

    Leg *leg = strided_leg(route);
    if (!leg)
        return false;
    for (int k = 0; k < b.rank; k++) {
        leg->offset += spans[k].from * leg->axis[k].step;
        leg->axis[k].length = spans[k].length;
    }
    adopt_shape(route, leg);
    return true;
}

/* The axis of a strided last leg that was written, or else axis k; NULL if there is none. */
static LegAxis *chosen_axis(Route *route, const Cell *axis, int *k)
{
    int rank = route->shape.rank;

    if (rank == 0 || failed(read_axis(route->engine, axis, rank, k)))
        return NULL;
    Leg *leg = strided_leg(route);
    return leg ? &leg->axis[*k] : NULL;
}

bool route_reverse(Route *route, const Cell *axis, int k)
{
    LegAxis *along = chosen_axis(route, axis, &k);

    if (!along)
        return false;
    last_leg(route)->offset += (along->length - 1) * along->step;
    along->step = -along->step;
    return true;
}

bool route_rotate(Route *route, const Cell *axis, int k, const Cell *amount)
{
    int64_t shift;

    if (route->count == 0 || failed(read_integer(route->engine, amount, &shift)))
        return false;
    LegAxis *along = chosen_axis(route, axis, &k);
    if (!along)
        return false;
    along->rotation = least_rotation(shift, along->length);
    route->is_strided = false;
    return true;
}

bool route_compress(Route *route, const Cell *axis, int k, const Cell *mask)
{
    View bits = cell_view(mask);
    Cell indices[MAX_RANK];

    if (bits.type != RPT_BOOL || bits.rank != 1 || !chosen_axis(route, axis, &k) ||
        bits.count != route->shape.axis[k])
        return false;
    OWNED Cell chosen = where(route->engine, cell_share(mask));
    for (int i = 0; i < route->shape.rank; i++)
        indices[i] = i == k ? chosen : cell_none();
    return !cell_failed(&chosen) && route_index(route, indices, route->shape.rank);
}

bool route_transpose(Route *route, const Cell *a)
{
    View b = route_view(route);
    int destination[MAX_RANK];
    LegAxis axes[MAX_RANK];
    int rank = 0;

    for (int k = 0; k < b.rank; k++)
        destination[k] = b.rank - 1 - k;
    if (a && failed(read_destinations(route->engine, a, &b, destination)))
        return false;
    Leg *leg = strided_leg(route);
    if (!leg)
        return false;

    /* A diagonal is as long as its shortest axis, and a step along it is a step along them all. */
    for (int k = 0; k < b.rank; k++) {
        while (rank <= destination[k])
            axes[rank++] = (LegAxis){SIZE_MAX};
        LegAxis *to = &axes[destination[k]];
        to->length = min_size(to->length, leg->axis[k].length);
        to->step += leg->axis[k].step;
    }
    leg->rank = rank;
    memcpy(leg->axis, axes, rank * sizeof *axes);
    adopt_shape(route, leg);
    return true;
}

/* Whether a strided leg's items are neighbours, in order. */
static bool is_in_order(const Leg *leg)
{
    size_t step = 1;

    for (int k = leg->rank - 1; k >= 0; k--) {
        if (leg->axis[k].length != 1 && (size_t)leg->axis[k].step != step)
            return false;
        step *= leg->axis[k].length;
    }
    return true;
}

bool route_reshape(Route *route, const Shape *shape)
{
    size_t count = shape_count(shape);
    bool repeats = count > route->count;

    if (count == 0 || count > INT64_MAX || route->count == 0)
        return false;
    if (shape->rank == 1 && route->shape.rank == 1 && count == route->count)
        return true;

    bool needs_leg = repeats || !route->is_strided || !is_in_order(last_leg(route));
    Leg *leg = needs_leg ? add_leg(route) : last_leg(route);
    if (!leg)
        return false;
    lay_out(leg, shape);
    if (repeats) {
        leg->period = route->count;
        route->is_strided = false;
    }
    adopt_shape(route, leg);
    return true;
}

/* Keeps an index, as integers, if they are all on an axis of this length. Else NULL. */
static const Cell *add_list(Route *route, const Cell *index, size_t length)
{
    if (route->list_count == MOST_LISTS)
        return NULL;
    OWNED Cell list = as_integers(route->engine, cell_share(index));
    if (cell_failed(&list))
        return NULL;

    View items = cell_view(&list);
    Range range = view_range(&items);
    if (items.count &&
        (range.low < route->origin || (size_t)(range.high - route->origin) >= length))
        return NULL;
    route->lists[route->list_count] = cell_move(&list);
    return &route->lists[route->list_count++];
}

/* What brackets leave of a leg, and the shape of the result. */
typedef struct {
    size_t offset;
    int rank;
    LegAxis axis[MAX_RANK];
    Shape shape;
    bool has_lists;
} Indexed;

/* A scalar index moves the offset and takes its axis away; any other becomes the axis's list. */
static bool index_axis(Route *route, Indexed *z, LegAxis axis, const Cell *index)
{
    int64_t scalar;

    if (cell_is_none(index)) {
        shape_append(&z->shape, &axis.length, 1);
    } else if (cell_is_real(index)) {
        if (!cell_to_integer(index, &scalar) || (size_t)scalar - route->origin >= axis.length)
            return false;
        z->offset += ((size_t)scalar - route->origin) * axis.step;
        return true;
    } else {
        axis.list = add_list(route, index, axis.length);
        if (!axis.list)
            return false;
        View items = cell_view(axis.list);
        axis.length = items.count;
        shape_append(&z->shape, items.shape, items.rank);
        z->has_lists = true;
    }
    z->axis[z->rank++] = axis;
    return true;
}

static bool index_each_axis(Route *route, const Cell *indices)
{
    Leg *leg = strided_leg(route);
    Indexed z;

    if (!leg)
        return false;
    z.offset = leg->offset;
    z.rank = z.shape.rank = 0;
    z.has_lists = false;
    for (int k = 0; k < leg->rank; k++)
        if (!index_axis(route, &z, leg->axis[k], &indices[k]))
            return false;
    size_t count = shape_count(&z.shape);
    if (count > INT64_MAX)
        return false;

    leg->offset = z.offset;
    leg->rank = z.rank;
    for (int k = 0; k < z.rank; k++)
        leg->axis[k] = z.axis[k];
    route->shape = z.shape;
    route->count = count;
    route->is_strided = !z.has_lists;
    return true;
}

/* Choosing is indexing the ravel. */
static bool choose(Route *route, const Cell *index)
{
    View b = route_view(route);
    View items = cell_view(index);

    if (route->leg_count == MOST_LEGS || route->list_count == MOST_LISTS)
        return false;
    OWNED Cell positions = chosen_positions(route->engine, &items, &b);
    return cell_is_value(&positions) && route_reshape(route, &(Shape){1, {b.count}}) &&
           index_each_axis(route, &positions);
}

bool route_index(Route *route, const Cell *indices, int count)
{
    View b = route_view(route);

    if (is_choice(indices, count, &b))
        return choose(route, indices);
    return count == b.rank && index_each_axis(route, indices);
}

bool route_squad(Route *route, const Cell *axis, const Cell *a)
{
    View b = route_view(route);
    Cell indices[MAX_RANK];

    return cell_view(a).type != RPT_COMPLEX &&
           !failed(read_squad(route->engine, axis, a, &b, indices)) &&
           route_index(route, indices, b.rank);
}

/* Following. */

/* How far coordinate c along an axis is from the leg's offset. */
static ALWAYS_INLINE size_t distance_along(const LegAxis *axis, size_t c, int origin)
{
    if (axis->list) {
        View list = cell_view(axis->list);
        return (size_t)(view_integer(&list, c) - origin) * axis->step;
    }
    c += axis->rotation;
    return (c < axis->length ? c : c - axis->length) * axis->step;
}

/* Where item i of the first `rank` axes of a leg starts, before any wrapping. */
static size_t follow_axes(const Leg *leg, int rank, size_t i, int origin)
{
    size_t position = leg->offset;

    for (int k = rank - 1; k > 0; k--) {
        position += distance_along(&leg->axis[k], i % leg->axis[k].length, origin);
        i /= leg->axis[k].length;
    }
    return rank ? position + distance_along(&leg->axis[0], i, origin) : position;
}

/* Follows a position through the first n legs, from the last of them. */
static size_t follow_legs(const Route *route, int n, size_t position)
{
    for (const Leg *leg = route->legs + n; leg-- > route->legs;) {
        position = follow_axes(leg, leg->rank, position, route->origin);
        if (leg->period)
            position %= leg->period;
    }
    return position;
}

size_t route_position(const Route *route, size_t i)
{
    return follow_legs(route, route->leg_count, i);
}

/* Lists the positions of a route with one leg, a row at a time, which saves dividing. */
static void list_rows(const Route *route, int64_t *z)
{
    const Leg *leg = route->legs;
    LegAxis last = leg->axis[leg->rank - 1];

    for (size_t row = 0; row * last.length < route->count; row++) {
        size_t start = follow_axes(leg, leg->rank - 1, row, route->origin) + route->origin;
        for (size_t c = 0; c < last.length; c++)
            *z++ = (int64_t)(start + distance_along(&last, c, route->origin));
    }
}

/* Whether the route is a vector of indices into the whole ravel. */
static bool is_one_list(const Route *route)
{
    const Leg *leg = route->legs;

    return route->leg_count == 1 && leg->rank == 1 && leg->offset == 0 && leg->axis->step == 1 &&
           leg->axis->list && cell_view(leg->axis->list).rank == 1;
}

Cell route_positions(const Route *route)
{
    if (is_one_list(route))
        return cell_share(route->legs->axis->list);

    Cell z = vector_new(route->engine, RPT_INT64, route->count);
    TRY(z);
    int64_t *positions = ravel_to_fill(&z);

    if (route->leg_count == 1 && route->count > 1) {
        list_rows(route, positions);
        return z;
    }
    for (size_t i = 0; i < route->count; i++)
        positions[i] = (int64_t)route_position(route, i) + route->origin;
    return z;
}

bool route_is_run(const Route *route)
{
    return route_strides(route) && is_in_order(route->legs);
}

static Cell gather_rows(const Route *route, const View *b)
{
    const Leg *leg = route->legs;
    ptrdiff_t z_steps[MAX_RANK];
    Box box;
    Cell z = array_new(route->engine, b->type, &route->shape);

    TRY(z);
    box.rank = 0;
    steps_of(route->shape.axis, leg->rank, z_steps);
    for (int k = 0; k < leg->rank; k++)
        box_add(&box, leg->axis[k].length, z_steps[k], leg->axis[k].step);
    move_box(ravel_to_fill(&z), 0, b, leg->offset, &box);
    return moved_done(route->engine, z);
}

bool route_is_rows(const Route *route)
{
    const Leg *leg = route_strides(route);
    return leg && leg->rank && leg->axis[leg->rank - 1].step == 1;
}

Cell route_gather(const Route *route, const Cell *b)
{
    Engine *engine = route->engine;
    View items = cell_view(b);

    if (route->count == 1)
        return array_slice(engine, &items, route_position(route, 0), &route->shape);
    if (route_is_run(route))
        return array_part(engine, cell_share(b), route->legs->offset, &route->shape);
    if (route_is_rows(route))
        return gather_rows(route, &items);

    OWNED Cell positions = route_positions(route);
    TRY(positions);
    Cell z = index_ravel(engine, &items, &positions);
    TRY(z);
    return array_reshaped(engine, z, &route->shape);
}
