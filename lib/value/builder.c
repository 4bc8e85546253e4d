/* builder.c: the paths of a RavelBuilder that allocate. */
#include "value/builder.h"

static View items_so_far(const RavelBuilder *builder)
{
    return (View){builder->type, 1, builder->count, &builder->count, builder->ravel};
}

/* Takes the array out, with a header that tells the truth about its items. */
static Cell take_array(RavelBuilder *builder)
{
    if (builder->array.head == TAG_ARRAY) {
        /* An empty nested array would be taken to own a prototype. */
        if (builder->count == 0 && builder->type == RPT_CELLS)
            array_retype(&builder->array, RPT_BOOL);
        vector_truncate(&builder->array, builder->count);
    }
    builder->count = builder->capacity = 0;
    return cell_move(&builder->array);
}

void builder_release(RavelBuilder *builder)
{
    cell_drop(take_array(builder));
}

/* Makes the builder fail, and gives false for its caller to return. */
static bool give_up(RavelBuilder *builder, Cell error)
{
    if (!cell_failed(&builder->array)) { /* The first error is the one to keep. */
        builder_release(builder);
        builder->array = error;
    }
    return false;
}

bool builder_reserve(RavelBuilder *builder, RavelType type, size_t n)
{
    size_t count = builder->count;
    size_t needed = n > SIZE_MAX - count ? SIZE_MAX : count + n;

    if (cell_failed(&builder->array))
        return false;
    if (type == builder->type && builder->capacity && needed <= builder->capacity)
        return true;

    size_t room =
        needed <= builder->announced ? builder->announced : max_size(needed, 2 * count + 8);
    Cell z = value_new(builder->engine, type, 1, &count, count, room);
    if (cell_failed(&z))
        return give_up(builder, z);

    View old = items_so_far(builder);
    Cell copied = cell_none();
    if (type == RPT_CELLS && old.type == RPT_CELLS && count) {
        memcpy(ravel_to_fill(&z), old.ravel, count * sizeof(Cell));
        builder->count = 0; /* The items have moved. */
    } else {
        copied = ravel_copy(builder->engine, ravel_to_fill(&z), type, 0, &old, 0, count);
    }
    builder_release(builder);
    builder->array = z;
    builder->ravel = ravel_to_fill(&z);
    builder->type = type;
    builder->count = count;
    builder->capacity = value_capacity(cell_value(&z));
    return cell_failed(&copied) ? give_up(builder, copied) : true;
}

/* Room for n items like those of b. */
static bool admit(RavelBuilder *builder, const View *b, size_t n)
{
    View old = items_so_far(builder);
    RavelType type = common_type(&old, b);

    if (old.count == 0 && builder->type != RPT_BOOL)
        type = type_joined(builder->type, b);
    return builder_reserve(builder, type, n);
}

static bool admit_item(RavelBuilder *builder, const Cell *item, size_t n)
{
    if (cell_failed(item))
        return give_up(builder, *item);
    if (cell_is_none(item))
        return give_up(builder, fail(builder->engine, VALUE_ERROR, "a function gave no result"));
    if (!cell_is_simple_scalar(item))
        return builder_reserve(builder, RPT_CELLS, n);
    View scalar = cell_view(item);
    return admit(builder, &scalar, n);
}

void builder_add_slowly(RavelBuilder *builder, Cell item)
{
    if (admit_item(builder, &item, 1))
        ravel_store(builder->ravel, builder->type, builder->count++, item);
    else
        cell_drop(item);
}

void builder_add_repeat(RavelBuilder *builder, const Cell *item, size_t n)
{
    if (n && admit_item(builder, item, n)) {
        ravel_fill(builder->ravel, builder->type, builder->count, item, n);
        builder->count += n;
    }
}

void builder_add_range(RavelBuilder *builder, const View *b, size_t at, size_t n)
{
    if (b->type != builder->type || n > builder->capacity - builder->count) {
        View range = {b->type, 1, n, &n, view_at(b, at)};
        if (n == 0 || !admit(builder, &range, n))
            return;
    }
    Cell copied =
        ravel_copy(builder->engine, builder->ravel, builder->type, builder->count, b, at, n);
    builder->count += n;
    if (cell_failed(&copied))
        give_up(builder, copied);
}

Cell builder_finish(RavelBuilder *builder, const Shape *shape)
{
    Engine *engine = builder->engine;
    size_t count = builder->count;
    OWNED Cell z = take_array(builder);

    TRY(z);
    if (count == 0 && (!shape || shape_count(shape) == 0 || shape->rank > MAX_RANK)) {
        RavelType type = type_is_character(builder->type) ? RPT_UNICODE8 : RPT_BOOL;
        return shape ? array_new(engine, type, shape) : vector_new(engine, type, 0);
    }
    if (shape && shape->rank <= MAX_RANK && shape_count(shape) != count)
        return fail(engine, LENGTH_ERROR, "%zu items do not fill the result", count);
    if (shape && shape->rank != 1)
        return array_reshaped(engine, cell_move(&z), shape);
    return array_done(engine, cell_move(&z));
}
