/* ends.c: parts and extensions of an array, in place, on the same store, or as a last resort in a
 * copy. Room is found first, so a failure changes nothing. */
#include "value/ends.h"

#include "value/late_copy.h"

enum {
    MOST_PINNED = 8,   /* A part keeps alive at most this many times its own size. */
    GROWING = 2,       /* An array copied this many times running is likely to go on changing. */
    DEEPEST_WALK = 32, /* Levels that are searched for a cycle. */
};

/* Parts. */

/* The memory that stays allocated while the array's items are in use. */
static size_t bytes_pinned(Value *value)
{
    if (!value->has_store)
        return value_block(value).bytes;
    return value->store->release ? value->store->host_bytes : value->store->block.bytes;
}

/* Whether so many items are enough to justify keeping the rest. Each part is at least half of the
 * one before, and when a dwindling array at last is copied, the cuts so far have paid for it. */
static bool is_large_part(Value *value, size_t count)
{
    return count == value->count ||
           (count >= value->count - count &&
            ravel_bytes(value->type, count) * MOST_PINNED >= bytes_pinned(value));
}

/* Cutting the only text off a column of numbers leaves CELLS that a copy would pack. One copy
 * settles that; after it, the array is taken to be mixed all through. */
static bool might_pack(const Value *value, size_t at, size_t count)
{
    const Cell *cells = value->ravel;

    return value->type == RPT_CELLS && count < value->count && value->end_copies == 0 &&
           cell_is_simple_scalar(&cells[at]) && cell_is_simple_scalar(&cells[at + count - 1]);
}

static bool can_be_part(Value *value, size_t at, const Shape *shape, size_t count)
{
    return count > 0 && shape->rank > 0 && shape->rank <= MAX_RANK &&
           (value->type != RPT_BOOL || at == 0) && is_large_part(value, count) &&
           !might_pack(value, at, count);
}

bool array_keep_part(Cell *place, size_t at, const Shape *shape)
{
    Value *value = cell_value(place);
    size_t count = shape_count(shape);

    if (place->head != TAG_ARRAY || !value_is_alone(value) ||
        !can_be_part(value, at, shape, count) || !value_has_room_for_rank(value, shape->rank))
        return false;

    if (value->type == RPT_CELLS) {
        const Cell *cells = value->ravel;
        cells_drop(cells, at);
        cells_drop(cells + at + count, value->count - at - count);
    }
    value->ravel = (char *)value->ravel + ravel_bytes(value->type, at);
    value->count = count;
    value->rank = shape->rank;
    for (int i = 0; i < shape->rank; i++)
        value->shape[i] = shape->axis[i];
    if (value->type == RPT_BOOL)
        bits_clear_tail(value->ravel, count);
    if (value->has_store)
        store_narrow_indexes(value->store, value_stretch(value));
    return true;
}

/* Notes that z is one more copy in the line that `from` is in. */
static void count_copy(Value *z, const Value *from)
{
    z->end_copies = min_size(from->end_copies + 1, GROWING);
}

Cell array_part(Engine *engine, Cell array, size_t at, const Shape *shape)
{
    OWNED Cell b = array;
    View items = cell_view(&b);

    if (!is_worth_sharing(&items))
        return array_slice(engine, &items, at, shape);
    if (array_keep_part(&b, at, shape))
        return cell_move(&b);

    Value *value = cell_value(&b);
    size_t count = shape_count(shape);
    if (can_be_part(value, at, shape, count) && (items.type != RPT_BOOL || count == items.count)) {
        char *start = (char *)value->ravel + ravel_bytes(items.type, at);
        return store_new_user(engine, value, start, shape, count);
    }
    Cell z = array_slice(engine, &items, at, shape);
    if (z.head == TAG_ARRAY && count >= items.count / 2)
        count_copy(cell_value(&z), value);
    return z;
}

Cell array_passing_part(Engine *engine, Cell array, size_t at, const Shape *shape)
{
    OWNED Cell b = array;
    View part = {cell_view(&b).type, .count = shape_count(shape)};

    if (part.type == RPT_BOOL || !is_worth_sharing(&part))
        return array_part(engine, cell_move(&b), at, shape);
    Value *value = cell_value(&b);
    char *start = (char *)value->ravel + ravel_bytes(part.type, at);
    return store_new_user(engine, value, start, shape, part.count);
}

/* Extensions. */

/* How many more items fit between that end of the ravel and the edge of its block. */
static ALWAYS_INLINE size_t room_at(const Value *value, End end)
{
    if (value->has_store && value->store->release)
        return 0;
    if (end == AT_BACK)
        return value_capacity(value) - value->count;
    if (value->type == RPT_BOOL)
        return 0;

    const Value *first = value->has_store ? value->store->block.start : value;
    const char *header_end = (const char *)(first->shape + first->rank);
    return ((char *)value->ravel - header_end) / type_bytes(value->type);
}

static ALWAYS_INLINE RavelType type_with(const View *array, const Cell *more)
{
    if (cell_is_simple_scalar(more) && ravel_fits(array->type, more))
        return array->type;
    View b = cell_view(more);
    return common_type(array, &b);
}

/* Whether copying items of one type into a ravel of the other allocates, and so may fail. */
static bool needs_boxing(RavelType from, RavelType to)
{
    return from == RPT_COMPLEX && to == RPT_CELLS;
}

/* Makes a header see n more items at one end. */
static ALWAYS_INLINE void widen_header(Value *value, End end, size_t n)
{
    value->shape[0] += value->rank == 1 ? n : n / (value->count / value->shape[0]);
    value->count += n;
    if (end == AT_FRONT)
        value->ravel = (char *)value->ravel - n * type_bytes(value->type);
}

/* Sets the items that have just been added at one end. They need no boxing. */
static ALWAYS_INLINE void fill_end(Value *value, End end, const Cell *more)
{
    View b = cell_view(more);
    size_t at = end == AT_FRONT ? 0 : value->count - b.count;

    if (cell_is_simple_scalar(more))
        ravel_store(value->ravel, value->type, at, cell_share(more));
    else
        ravel_copy(NULL, value->ravel, value->type, at, &b, 0, b.count);
    if (value->type == RPT_BOOL)
        bits_clear_tail(value->ravel, value->count);
}

/* A store owns the items that are added to it, so if one of them held a user of that store, neither
 * would ever be freed; A,⊂A is the simplest case. This looks for such a user inside an item. It
 * says yes where it cannot see, or when it has used up its budget of Cells to look at. */
static bool may_hold_user(const Cell *item, const Value *user, size_t *budget, int depth)
{
    const Value *value = cell_value(item);

    if (item->head != TAG_ARRAY || value->type != RPT_CELLS)
        return false;
    if (value == user || (value->has_store && value->store->users > 1))
        return true;

    size_t count = max_size(value->count, 1);
    if (count > *budget || depth == DEEPEST_WALK)
        return true;
    *budget -= count;
    for (size_t i = 0; i < count; i++)
        if (may_hold_user((const Cell *)value->ravel + i, user, budget, depth + 1))
            return true;
    return false;
}

/* How many of the items beyond one end of the array belong to its store, for other arrays. */
static size_t taken_beyond(const Value *value, End end)
{
    if (!value->has_store || value->store->users == 1)
        return 0;
    Stretch own = value_stretch(value);
    Stretch taken = value->store->taken;
    size_t bytes = end == AT_BACK ? taken.end - own.end : own.start - taken.start;
    return bytes ? bytes / type_bytes(value->type) : 0;
}

/* Whether an array that others can see may take the room at one end. */
static bool may_take_room(Engine *engine, const Cell *place, End end, const Cell *more)
{
    const Value *value = cell_value(place);
    size_t budget = value->count;

    if (value->type == RPT_BOOL || may_hold_user(more, value, &budget, 0))
        return false;
    if (value->has_store)
        store_reclaim(value);

    size_t n = min_size(taken_beyond(value, end), cell_view(more).count);
    if (n == 0)
        return true;
    Overwrite write = {place, end == AT_BACK ? (ptrdiff_t)value->count : -(ptrdiff_t)n, n};
    if (!others_make_way(engine, &write))
        return false;
    store_narrow_indexes(value->store, value_stretch(value));
    return true;
}

static Cell extend_on_store(Engine *engine, Cell *place, End end, const Cell *more)
{
    View b = cell_view(place);
    size_t n = cell_view(more).count;
    size_t overwritten = min_size(taken_beyond(cell_value(place), end), n);
    Shape shape = shape_of(&b);
    char *start = (char *)b.ravel - (end == AT_FRONT ? n * type_bytes(b.type) : 0);

    shape.axis[0] += n / view_product(&b, 1, b.rank);
    Cell z = store_new_user(engine, cell_value(place), start, &shape, b.count + n);
    TRY(z);
    if (b.type == RPT_CELLS)
        cells_drop(end == AT_BACK ? view_cells(&b) + b.count : view_cells(&b) - overwritten,
                   overwritten);
    fill_end(cell_value(&z), end, more);
    cell_replace(place, z);
    return cell_none();
}

/* Spare items at each end. */
typedef struct {
    size_t at[2];
} Room;

/* The room to give a copy that will have `count` items. An array with one holder is surely being
 * built up. A shared one gets less, and only once it has shown that it is growing. Some room at
 * the other end is kept, or adding to each end in turn would copy every time. */
static Room spare_room(const Cell *place, RavelType type, End end, size_t count)
{
    const Value *value = cell_value(place);
    End other = end == AT_BACK ? AT_FRONT : AT_BACK;
    Room room = {{0, 0}};

    if (place->head != TAG_ARRAY)
        return room;
    bool is_growing = value->end_copies == GROWING;
    if (value_is_alone(value) && (end == AT_BACK || is_growing))
        room.at[end] = count / 2;
    else if (is_growing)
        room.at[end] = count / 8;
    if (is_growing)
        room.at[other] = min_size(room_at(value, other), count / 8);
    if (type == RPT_BOOL)
        room.at[AT_FRONT] = 0;
    return room;
}

/* Moves or copies the items into a new array of `type`, and adds the others there. */
static Cell extend_in_copy(Engine *engine, Cell *place, RavelType type, End end, const Cell *more,
                           Room room)
{
    View b = cell_view(place);
    size_t n = cell_view(more).count;
    size_t capacity = room.at[AT_FRONT] + b.count + n + room.at[AT_BACK];
    Shape shape = shape_of(&b);

    shape.axis[0] += n / view_product(&b, 1, b.rank);
    Cell z = value_new(engine, type, shape.rank, shape.axis, b.count + n, capacity);
    TRY(z);
    Value *value = cell_value(&z);
    size_t at = end == AT_FRONT ? n : 0;
    value->ravel = (char *)value->ravel + ravel_bytes(type, room.at[AT_FRONT]);
    if (place->head == TAG_ARRAY) {
        count_copy(value, cell_value(place));
        store_pass_on_indexes(cell_value(place), value, at);
    }
    array_pass_on_items(engine, place, value, at);
    fill_end(value, end, more);
    cell_replace(place, z);
    return cell_none();
}

static NOINLINE Cell extend_slowly(Engine *engine, Cell *place, RavelType type, End end,
                                   const Cell *given)
{
    OWNED Cell more = cell_share(given); /* It may be the place itself. */

    if (needs_boxing(cell_view(&more).type, type) && !cell_is_simple_scalar(&more))
        more = array_converted(engine, cell_move(&more), type);
    TRY(more);
    if (needs_boxing(cell_view(place).type, type))
        TRY(array_make_writable(engine, place, type));

    View b = cell_view(place);
    size_t n = cell_view(&more).count;
    if (is_worth_sharing(&b) && b.type == type && n <= room_at(cell_value(place), end) &&
        may_take_room(engine, place, end, &more))
        return extend_on_store(engine, place, end, &more);

    Room room = spare_room(place, type, end, b.count + n);
    Cell outcome = extend_in_copy(engine, place, type, end, &more, room);
    if (cell_failed(&outcome))
        return extend_in_copy(engine, place, type, end, &more, (Room){{0, 0}});
    return outcome;
}

static ALWAYS_INLINE bool fits_at_end(const Value *value, RavelType type, End end, const View *more)
{
    return type == value->type && more->count <= room_at(value, end) &&
           !needs_boxing(more->type, type);
}

Cell array_extend(Engine *engine, Cell *place, End end, const Cell *more)
{
    View a = cell_view(place);
    View b = cell_view(more);
    Value *value = cell_value(place);

    if (b.count == 0)
        return cell_none();
    RavelType type = type_with(&a, more);
    if (place->head != TAG_ARRAY || !value_is_alone(value) || place == more ||
        !fits_at_end(value, type, end, &b))
        return extend_slowly(engine, place, type, end, more);
    widen_header(value, end, b.count);
    fill_end(value, end, more);
    return cell_none();
}

bool array_extends_without(const Cell *array, const Cell *rival, End end, const Cell *more)
{
    const Value *value = cell_value(array);
    const Value *other = cell_value(rival);

    if (array->head != TAG_ARRAY || rival->head != TAG_ARRAY || !value->has_store ||
        !other->has_store || value->store != other->store || value->store->users != 2 ||
        value->references != 1 || other->references != 1)
        return false;

    View a = cell_view(array);
    View b = cell_view(more);
    return fits_at_end(value, type_with(&a, more), end, &b);
}
