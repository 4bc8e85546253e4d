/* array.c: allocating arrays, and bringing them into their settled form. */
#include "value/array.h"

#include "value/allocate.h"
#include "value/ends.h"
#include "value/short_text.h"
#include "value/store.h"

Cell value_new(Engine *engine, RavelType type, int rank, const size_t *axes, size_t count,
               size_t capacity)
{
    return value_allocate(engine, type, rank, axes, count, capacity);
}

size_t value_capacity(const Value *value)
{
    Block block = value->has_store ? value->store->block : value_block((Value *)value);
    size_t bytes = (char *)block.start + block.bytes - (char *)value->ravel;

    if (value->type == RPT_BOOL)
        return bytes / 8 * 64; /* Only whole words count. */
    return bytes >> __builtin_ctzll(type_bytes(value->type));
}

/* An array that is safe to release before it is filled: its CELLS are 0, as are its spare bits. */
static NOINLINE Cell allocate_any(Engine *engine, RavelType type, int rank, const size_t *axes,
                                  size_t count)
{
    Cell z = value_allocate(engine, type, rank, axes, count, count);
    TRY(z);
    if (type == RPT_CELLS)
        memset(ravel_to_fill(&z), 0, max_size(count, 1) * sizeof(Cell));
    else if (type == RPT_BOOL)
        ((uint64_t *)ravel_to_fill(&z))[count ? (count - 1) / 64 : 0] = 0;
    return z;
}

static NOINLINE Cell with_zero_items(Cell nested)
{
    memset(ravel_to_fill(&nested), 0, cell_value(&nested)->count * sizeof(Cell));
    return nested;
}

/* allocate_any, but quicker for a small array. */
static ALWAYS_INLINE Cell allocate_valid(Engine *engine, RavelType type, int rank,
                                         const size_t *axes, size_t count)
{
    Cell z = value_from_list(engine, type, rank, axes, count);

    if (cell_is_none(&z))
        return allocate_any(engine, type, rank, axes, count);
    return type == RPT_CELLS && count > 1 ? with_zero_items(z) : z;
}

static NOINLINE Cell array_of_any_shape(Engine *engine, RavelType type, const Shape *shape)
{
    if (shape->rank > MAX_RANK)
        return fail(engine, RANK_LIMIT, "rank %d is over the limit of %d", shape->rank, MAX_RANK);
    for (int i = 0; i < shape->rank; i++)
        if (shape->axis[i] > INT64_MAX)
            return fail(engine, WS_FULL, "an axis is too long to count");
    return allocate_valid(engine, type, shape->rank, shape->axis, shape_count(shape));
}

Cell array_new(Engine *engine, RavelType type, const Shape *shape)
{
    const size_t *axis = shape->axis;

    /* Lengths below 2*31 need no checks. */
    if (shape->rank == 1 && axis[0] <= INT32_MAX)
        return vector_new(engine, type, axis[0]);
    if (shape->rank == 2 && (axis[0] | axis[1]) <= INT32_MAX)
        return allocate_valid(engine, type, 2, axis, axis[0] * axis[1]);
    return array_of_any_shape(engine, type, shape);
}

Cell array_like(Engine *engine, RavelType type, const View *model)
{
    return allocate_valid(engine, type, model->rank, model->shape, model->count);
}

Cell vector_new(Engine *engine, RavelType type, size_t count)
{
    return allocate_valid(engine, type, 1, NULL, count);
}

Cell matrix_new(Engine *engine, RavelType type, size_t rows, size_t columns)
{
    return array_new(engine, type, &(Shape){2, {rows, columns}});
}

Cell cell_complex(Engine *engine, Complex number)
{
    if (cimag(number) == 0)
        return cell_float(creal(number));
    Cell z = value_allocate(engine, RPT_COMPLEX, 0, NULL, 1, 1);
    TRY(z);
    *(Complex *)ravel_to_fill(&z) = number;
    z.head = TAG_COMPLEX;
    return z;
}

/* The narrowest type for n > 0 cells. It stops at the first that rules packing out. */
static RavelType packed_type(const Cell *cells, size_t n)
{
    RavelType type = cell_item_type(&cells[0]);

    for (size_t i = 1; i < n && type != RPT_CELLS; i++) {
        RavelType next = cell_item_type(&cells[i]);
        bool is_same_kind = type_is_character(next) == type_is_character(type);
        type = is_same_kind ? type_wider(type, next) : RPT_CELLS;
    }
    /* A large integer would not survive among floats. */
    if (type == RPT_FLOAT64 || type == RPT_COMPLEX)
        for (size_t i = 0; i < n; i++)
            if (!ravel_fits(type, &cells[i]))
                return RPT_CELLS;
    return type;
}

Cell array_settle(Engine *engine, Cell array)
{
    OWNED Cell b = array;
    View items = cell_view(&b);

    if (items.type != RPT_CELLS)
        return view_item(engine, &items, 0);
    if (items.rank == 0 && cell_is_simple_scalar(view_cells(&items)))
        return cell_share(view_cells(&items));
    RavelType type = packed_type(view_cells(&items), max_size(items.count, 1));
    if (type == RPT_CELLS)
        return cell_move(&b);

    Cell z = array_like(engine, type, &items);
    TRY(z);
    for (size_t i = 0; i < items.count; i++)
        ravel_store(ravel_to_fill(&z), type, i, cell_share(&view_cells(&items)[i]));
    return z;
}

/* Fills a new array from b's items, starting at `at`. */
static Cell filled_from(Engine *engine, Cell array, const View *b, size_t at)
{
    OWNED Cell z = array;
    TRY(z);
    Value *value = cell_value(&z);
    TRY(ravel_copy(engine, value_ravel(value), value->type, 0, b, at, value->count));
    return cell_move(&z);
}

Cell vector_slice(Engine *engine, const View *b, size_t at, size_t n)
{
    if (b->type == RPT_UNICODE8 && n <= SHORT_LENGTH)
        return short_text_slice(b->ravel, b->count, at, n);
    if (n == 0 && b->type == RPT_CELLS)
        return empty_like(engine, &(Shape){1, {0}}, b);
    if (b->type == RPT_CELLS || b->type == RPT_BOOL)
        return array_done(engine, filled_from(engine, vector_new(engine, b->type, n), b, at));

    Cell z = vector_new(engine, b->type, n);
    TRY(z);
    memcpy(ravel_to_fill(&z), view_at(b, at), n * type_bytes(b->type));
    return z;
}

Cell array_slice(Engine *engine, const View *b, size_t at, const Shape *shape)
{
    if (shape->rank == 1)
        return vector_slice(engine, b, at, shape->axis[0]);
    if (shape->rank == 0 && b->type != RPT_CELLS)
        return view_item(engine, b, at);
    if (shape_count(shape) == 0)
        return empty_like(engine, shape, b);
    return array_done(engine, filled_from(engine, array_new(engine, b->type, shape), b, at));
}

Cell vector_of_integers(Engine *engine, const int64_t *items, size_t n)
{
    RavelType type = RPT_BOOL;
    for (size_t i = 0; i < n; i++)
        type = type_wider(type, type_of_integer(items[i]));
    View view = {RPT_INT64, 1, n, &n, items};
    return filled_from(engine, vector_new(engine, type, n), &view, 0);
}

Cell vector_of_cells(Engine *engine, Cell *items, size_t n)
{
    Cell z = cell_none();
    RavelType type = RPT_BOOL;

    for (size_t i = 0; i < n; i++)
        if (cell_failed(&items[i]))
            z = items[i];
    if (!cell_failed(&z)) {
        type = n ? packed_type(items, n) : RPT_BOOL;
        z = vector_new(engine, type, n);
    }
    for (size_t i = 0; i < n; i++) {
        if (cell_failed(&z))
            cell_release(&items[i]);
        else
            ravel_store(ravel_to_fill(&z), type, i, cell_move(&items[i]));
    }
    return z;
}

bool value_has_room_for_rank(Value *value, int rank)
{
    size_t needed = sizeof(Value) + rank * sizeof(size_t);
    bool is_apart = value->has_store && value->store->block.start != value;

    if (is_apart)
        return needed <= value_block(value).bytes;
    return (char *)value + needed <= (char *)value->ravel;
}

Cell array_reshaped(Engine *engine, Cell array, const Shape *shape)
{
    OWNED Cell b = array;
    Value *value = cell_value(&b);

    if (array_is_unique(&b) && shape->rank <= MAX_RANK && value->count &&
        value_has_room_for_rank(value, shape->rank)) {
        value->rank = shape->rank;
        memcpy(value->shape, shape->axis, shape->rank * sizeof(size_t));
        return array_done(engine, cell_move(&b));
    }
    if (array_is_unique(&b)) /* It may be unfinished. */
        return array_done(engine, array_part(engine, cell_move(&b), 0, shape));
    return array_part(engine, cell_move(&b), 0, shape);
}

Cell array_converted(Engine *engine, Cell array, RavelType type)
{
    OWNED Cell b = array;
    TRY(b);
    if (cell_view(&b).type != type)
        TRY(array_make_writable(engine, &b, type));
    return cell_move(&b);
}

Cell array_narrowed(Engine *engine, Cell array)
{
    if (array.head != TAG_ARRAY && !cell_is_piece(&array))
        return array;
    View b = cell_view(&array);
    if (b.rank == 0 || b.type == RPT_BOOL ||
        !(type_is_integer(b.type) || type_is_character(b.type)))
        return array_done(engine, array);

    Range range = view_range(&b);
    RavelType type = type_is_integer(b.type) ? type_of_range(range.low, range.high)
                                             : type_of_character(range.high);
    return array_converted(engine, array, type);
}
