/* argument.c: the one place where a value becomes a count or an axis. */
#include "value/argument.h"

#include <inttypes.h>
#include <math.h>

bool real_to_integer(double real, int64_t *integer)
{
    if (!(real >= -0x1p63 && real < 0x1p63))
        return false;
    int64_t truncated = (int64_t)real;
    double rest = real - (double)truncated;
    *integer = truncated + (rest > 0.5) - (rest < -0.5);
    return fabs(real - (double)*integer) < INTEGER_TOLERANCE;
}

bool cell_to_integer(const Cell *scalar, int64_t *integer)
{
    if (cell_is_integer(scalar)) {
        *integer = cell_integer_of(scalar);
        return true;
    }
    if (!cell_is_number(scalar))
        return false;
    Complex number = cell_complex_of(scalar);
    return fabs(cimag(number)) < INTEGER_TOLERANCE && real_to_integer(creal(number), integer);
}

/* What an item that is no real number is, for a message. */
static const char *kind_of(const Cell *item)
{
    if (cell_is_character(item))
        return "a character";
    if (cell_is_namespace(item))
        return "a namespace";
    return cell_is_complex(item) ? "a complex number" : "a nested item";
}

static Cell item_as_integer(Engine *engine, const View *b, size_t i, int64_t *integer)
{
    OWNED Cell item = view_item(engine, b, i);
    TRY(item);
    if (cell_to_integer(&item, integer))
        return cell_none();
    if (cell_is_float(&item))
        return fail(engine, DOMAIN_ERROR, "%.10g is not an integer of 64 bits",
                    cell_float_of(&item));
    return fail(engine, DOMAIN_ERROR, "an integer is needed, not %s", kind_of(&item));
}

Cell as_integers(Engine *engine, Cell array)
{
    OWNED Cell b = array;
    TRY(b);
    View items = cell_view(&b);
    if (type_is_integer(items.type))
        return cell_move(&b);

    OWNED Cell z = array_like(engine, RPT_INT64, &items);
    TRY(z);
    int64_t *integers = ravel_to_fill(&z);
    for (size_t i = 0; i < items.count; i++)
        if (items.type != RPT_FLOAT64 || !real_to_integer(view_real(&items, i), &integers[i]))
            TRY(item_as_integer(engine, &items, i, &integers[i]));
    return array_narrowed(engine, cell_move(&z));
}

Cell as_booleans(Engine *engine, Cell array)
{
    OWNED Cell b = array_narrowed(engine, as_integers(engine, array));
    TRY(b);
    if (cell_view(&b).type != RPT_BOOL)
        return fail(engine, DOMAIN_ERROR, "only 0 and 1 are allowed");
    return cell_move(&b);
}

/* Numbers that stay CELLS are large integers beside floats: here they become floats. */
static Cell cells_as_numbers(Engine *engine, const View *b)
{
    RavelType type = RPT_FLOAT64;

    for (size_t i = 0; i < b->count; i++) {
        if (b->type != RPT_CELLS || !cell_is_number(&view_cells(b)[i]))
            return fail(engine, DOMAIN_ERROR, "a simple array of numbers is needed");
        type = type_wider(type, cell_item_type(&view_cells(b)[i]));
    }
    Cell z = array_like(engine, b->count ? type : RPT_BOOL, b);
    TRY(z);
    for (size_t i = 0; i < b->count; i++)
        ravel_store(ravel_to_fill(&z), type, i, cell_share(&view_cells(b)[i]));
    return z;
}

Cell as_numbers(Engine *engine, Cell array)
{
    OWNED Cell b = array_done(engine, array);
    TRY(b);
    View items = cell_view(&b);
    return type_is_numeric(items.type) ? cell_move(&b) : cells_as_numbers(engine, &items);
}

Cell as_characters(Engine *engine, Cell array)
{
    OWNED Cell b = array_done(engine, array);
    TRY(b);
    View items = cell_view(&b);
    if (type_is_character(items.type))
        return cell_move(&b);
    if (items.count)
        return fail(engine, DOMAIN_ERROR, "a simple array of characters is needed");
    return array_like(engine, RPT_UNICODE8, &items);
}

Cell read_integers(Engine *engine, const Cell *array, int64_t *integers, int room, int *count)
{
    View b = cell_view(array);

    if (b.rank > 1)
        return fail(engine, RANK_ERROR, "a scalar or vector is needed, not shape %s",
                    describe_shape(&b).text);
    if (b.count > (size_t)room)
        return fail(engine, LENGTH_ERROR, "%zu items were given where %d fit", b.count, room);
    *count = (int)b.count;
    for (size_t i = 0; i < b.count; i++) {
        if (type_is_integer(b.type))
            integers[i] = view_integer(&b, i);
        else
            TRY(item_as_integer(engine, &b, i, &integers[i]));
    }
    return cell_none();
}

Cell read_integer(Engine *engine, const Cell *array, int64_t *integer)
{
    int count = 0;
    TRY(read_integers(engine, array, integer, 1, &count));
    return count ? cell_none() : fail(engine, LENGTH_ERROR, "one integer is needed, not none");
}

Cell read_number(Engine *engine, const Cell *array, double *real)
{
    View b = cell_view(array);

    if (b.rank > 1 || b.count != 1)
        return fail(engine, b.rank > 1 ? RANK_ERROR : LENGTH_ERROR,
                    "one number is needed, not shape %s", describe_shape(&b).text);
    OWNED Cell item = view_item(engine, &b, 0);
    TRY(item);
    if (!cell_is_real(&item))
        return fail(engine, DOMAIN_ERROR, "a real number is needed");
    *real = cell_real_of(&item);
    return cell_none();
}

Cell read_axes(Engine *engine, const Cell *axis, int rank, Axes *axes)
{
    int64_t given[MAX_RANK];
    Cell read = read_integers(engine, axis, given, MAX_RANK, &axes->count);

    if (cell_failed(&read))
        return cell_error_of(&read) == WS_FULL ? read : cell_error(AXIS_ERROR);
    axes->mask = 0;
    for (int i = 0; i < axes->count; i++) {
        uint64_t k = (uint64_t)given[i] - engine->io;
        if (k >= (uint64_t)rank || k >= MAX_RANK)
            return fail(engine, AXIS_ERROR, "rank %d has no axis %" PRId64, rank, given[i]);
        if (axes->mask >> k & 1)
            return fail(engine, AXIS_ERROR, "axis %" PRId64 " is named twice", given[i]);
        axes->axis[i] = (int)k;
        axes->mask |= 1U << k;
    }
    return cell_none();
}

Cell read_axis(Engine *engine, const Cell *axis, int rank, int *chosen)
{
    Axes axes;

    if (!axis)
        return cell_none();
    TRY(read_axes(engine, axis, rank, &axes));
    if (axes.count != 1)
        return fail(engine, AXIS_ERROR, "one axis is needed, not %d", axes.count);
    *chosen = axes.axis[0];
    return cell_none();
}
