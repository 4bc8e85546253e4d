/* pick.c: reading and replacing the item at the end of a path into a nested array. */
#include "structure/keyed.h"
#include "structure/selection.h"
#include "value/argument.h"
#include "value/late_copy.h"
#include "value/namespace.h"

Cell locate_item(Engine *engine, const Cell *coordinates, const View *b, size_t *position)
{
    View given = cell_view(coordinates);
    int64_t index[MAX_RANK];
    int count = b->rank;

    if (given.rank > 1 || given.count != (size_t)b->rank)
        return fail(engine, RANK_ERROR, "an index of shape %s was given for an array of rank %d",
                    describe_shape(&given).text, b->rank);
    if (type_is_integer(given.type))
        for (int k = 0; k < count; k++)
            index[k] = view_integer(&given, k);
    else
        TRY(read_integers(engine, coordinates, index, MAX_RANK, &count));
    *position = 0;
    for (int k = 0; k < count; k++) {
        size_t offset = (size_t)index[k] - engine->io;
        if (offset >= b->shape[k])
            return fail_index(engine, index[k], b->shape[k]);
        *position = *position * b->shape[k] + offset;
    }
    return cell_none();
}

/* The ravel position in b that step i of a path names. */
static Cell locate(Engine *engine, const View *path, size_t i, const View *b, size_t *position)
{
    OWNED Cell step = view_item(engine, path, i);
    TRY(step);
    if (i > 0 && b->rank == 0 && b->type != RPT_CELLS && cell_view(&step).count)
        return fail(engine, RANK_ERROR, "the path is longer than the array is deep");
    return locate_item(engine, &step, b, position);
}

static Cell check_path(Engine *engine, const View *path)
{
    if (path->rank > 1)
        return fail(engine, RANK_ERROR, "a path is a scalar or vector, not shape %s",
                    describe_shape(path).text);
    return cell_none();
}

/* Whether step i of a path is a key into b. */
static bool is_key_step(const View *path, size_t i, const Cell *b)
{
    if (!cell_is_namespace(b))
        return false;
    View step = path->type == RPT_CELLS ? cell_view(&view_cells(path)[i]) : *path;
    return type_is_character(step.type);
}

static Cell take_step(Engine *engine, const View *path, size_t i, const Cell *b)
{
    if (is_key_step(path, i, b)) {
        OWNED Cell key = view_item(engine, path, i);
        return keyed_get(engine, b, &key);
    }
    View items = cell_view(b);
    size_t position;
    TRY(locate(engine, path, i, &items, &position));
    return view_item(engine, &items, position);
}

static Cell follow(Engine *engine, const View *path, Cell array)
{
    OWNED Cell b = array;

    TRY(check_path(engine, path));
    for (size_t i = 0; i < path->count; i++) {
        cell_replace(&b, take_step(engine, path, i, &b));
        TRY(b);
    }
    return cell_move(&b);
}

Cell pick(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    View path = cell_view(&a);
    return follow(engine, &path, right);
}

static Cell assign_from(Engine *engine, Cell *place, const View *path, size_t i, const Cell *b);

static Cell assign_by_key(Engine *engine, const Cell *space, const View *path, size_t i,
                          const Cell *b)
{
    OWNED Cell key = namespace_key(engine, view_item(engine, path, i));
    TRY(key);
    if (i + 1 == path->count)
        return keyed_set(engine, space, &key, b);

    Cell *member = namespace_member(space, &key);
    return member ? assign_from(engine, member, path, i + 1, b)
                  : fail_no_member(engine, INDEX_ERROR, space, &key);
}

/* Making a level writable leaves its value as it was, so only the last step changes anything. */
static Cell assign_from(Engine *engine, Cell *place, const View *path, size_t i, const Cell *b)
{
    View items = cell_view(place);
    size_t position;

    TRY(check_stack(engine));
    if (is_key_step(path, i, place))
        return assign_by_key(engine, place, path, i, b);
    TRY(locate(engine, path, i, &items, &position));
    if (i + 1 == path->count)
        return array_set(engine, place, position, cell_share(b));
    if (items.type != RPT_CELLS)
        return fail(engine, RANK_ERROR, "the path is longer than the array is deep");
    TRY(array_open_item(engine, place, position));

    Cell *item = (Cell *)ravel_to_fill(place) + position;
    TRY(assign_from(engine, item, path, i + 1, b));
    if (items.rank == 0 && cell_is_simple_scalar(item)) /* Such a scalar is never enclosed. */
        cell_replace(place, cell_share(item));
    return cell_none();
}

Cell pick_assign(Engine *engine, Cell *place, const Cell *path, const Cell *b)
{
    /* Either may be the array in the place, or a part of it. */
    OWNED Cell steps = cell_share(path);
    OWNED Cell item = cell_share(b);
    View way = cell_view(&steps);

    TRY(check_path(engine, &way));
    if (way.count > 0)
        return assign_from(engine, place, &way, 0, &item);
    cell_replace(place, cell_move(&item));
    return cell_none();
}
