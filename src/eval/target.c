/* target.c: assigning to a selection at the cost of what is selected.
 *
 * The steps are followed on a route, which goes down into an item wherever one is picked. Only
 * then is anything written, in place at every level that has one owner. Whatever a route cannot
 * follow, errors included, is left to selective.c. */
#include "eval/target.h"

#include "eval/assign.h"
#include "operator/accumulate.h"
#include "structure/selection.h"

enum { DEEPEST = 16 };

/* Where the selected items are: all in one array, at any depth in the variable. */
typedef struct {
    size_t path[DEEPEST]; /* The position, in each ravel, of the item that leads to that array. */
    int depth;
    View array;
    size_t picked; /* If one item is selected as a whole, its position; else NOT_PICKED. */
    Route route;
} Location;

#define NOT_PICKED SIZE_MAX

static void location_release(Location *location)
{
    route_release(&location->route);
}

/* Evaluating. */

static bool is_step(const Node *node)
{
    return node->kind == NODE_INDEX || node->kind == NODE_MONADIC || node->kind == NODE_DYADIC;
}

const Node *source_of(const Node *node)
{
    while (is_step(node))
        node = argument_of(node);
    return node;
}

void target_release(Target *target)
{
    for (size_t i = 0; i < target->count; i++)
        step_release(&target->steps[i]);
    if (target->steps != target->near)
        memory_free(target->steps);
}

Cell target_evaluate(Interpreter *apl, const Node *node, Target *target)
{
    size_t count = 0;

    for (target->variable = node; is_step(target->variable); count++)
        target->variable = argument_of(target->variable);
    target->count = 0;
    target->steps =
        count <= NEAR_STEPS ? target->near : memory_new(&apl->engine, count, sizeof(Step));
    if (!target->steps)
        return raise_in_statement(apl, node->token, out_of_memory(&apl->engine));

    target->count = count;
    for (size_t i = count; i-- > 0; node = argument_of(node))
        step_open(&target->steps[i], node);
    for (size_t i = count; i-- > 0;)
        TRY(step_evaluate_before(apl, &target->steps[i]));
    for (size_t i = 0; i < count; i++)
        TRY(step_evaluate_after(apl, &target->steps[i]));
    return cell_none();
}

/* Locating. These give false for anything that is left to the plain way. */

/* Selects all of an array. A scalar is left out, since assigning to its item may unwrap it. */
static bool select_all(Engine *engine, Location *location, const Cell *array)
{
    location->array = cell_view(array);
    location->picked = NOT_PICKED;
    route_release(&location->route);
    route_start(&location->route, engine, &location->array);
    return location->array.rank > 0;
}

/* If an item has been picked, the next step applies to that item. */
static bool enter_picked(Location *location)
{
    size_t picked = location->picked;

    if (picked == NOT_PICKED)
        return true;
    if (location->array.type != RPT_CELLS || location->depth == DEEPEST)
        return false;
    location->path[location->depth++] = picked;
    return select_all(location->route.engine, location, &view_cells(&location->array)[picked]);
}

static bool pick_path(Location *location, const Cell *given)
{
    View path = cell_view(given);

    for (size_t i = 0; i < path.count; i++) {
        if (!enter_picked(location))
            return false;
        location->picked = picked_position(&location->route, &path, i);
        if (location->picked == NOT_PICKED)
            return false;
    }
    return path.rank <= 1 && path.count > 0;
}

static bool pick_first(Location *location)
{
    if (location->route.count == 0)
        return false;
    location->picked = route_position(&location->route, 0);
    return true;
}

static bool follow(Location *location, const Step *step)
{
    Route *route = &location->route;

    if (!enter_picked(location))
        return false;
    switch (step_meaning(step)) {
    case PRIMITIVE_PICK:
        return pick_path(location, &step->left);
    case PRIMITIVE_FIRST:
        return pick_first(location);
    case PRIMITIVE_DISCLOSE: /* Of a scalar, it selects all the items of the array inside. */
        return route->shape.rank == 0 && pick_first(location) && enter_picked(location);
    case PRIMITIVE_ENLIST:
        return location->array.type != RPT_CELLS &&
               route_reshape(route, &(Shape){1, {route->count}});
    default:
        return step_follow(step, route);
    }
}

/* Writing. */

/* Finds the place of the located array, and makes it and those around it their holders' own. That
 * changes no value, so a later failure still leaves the variable as it was. */
static Cell reach_array(Engine *engine, const Location *location, Cell **place)
{
    for (int i = 0; i < location->depth; i++) {
        TRY(array_make_writable(engine, *place, RPT_CELLS));
        *place = (Cell *)ravel_to_fill(*place) + location->path[i];
    }
    return cell_none();
}

/* The position of the one item that is selected, or NOT_PICKED if there are more, or none. */
static size_t lone_position(const Location *location)
{
    if (location->picked == NOT_PICKED && location->route.count == 1)
        return route_position(&location->route, 0);
    return location->picked;
}

/* What a value puts in the one selected item. */
static Cell lone_item(Engine *engine, const Location *location, const Cell *value)
{
    View items = cell_view(value);
    return location->picked == NOT_PICKED ? view_item(engine, &items, 0) : cell_share(value);
}

static Cell write_item(Engine *engine, const Location *location, Cell *place, size_t position,
                       Cell given)
{
    OWNED Cell item = given;
    TRY(item);
    TRY(reach_array(engine, location, &place));
    return array_set(engine, place, position, cell_move(&item));
}

static Cell write_items(Engine *engine, const Location *location, Cell *place,
                        const Cell *positions, const Cell *items)
{
    TRY(reach_array(engine, location, &place));
    return assign_in_ravel(engine, place, positions, items);
}

static Cell assign_located(Engine *engine, const Location *location, Cell *place, const Cell *value)
{
    size_t position = lone_position(location);

    if (position != NOT_PICKED)
        return write_item(engine, location, place, position, lone_item(engine, location, value));
    OWNED Cell positions = route_positions(&location->route);
    TRY(positions);
    return write_items(engine, location, place, &positions, value);
}

/* The new items are all worked out before any is written. The function may be the user's, and may
 * assign to the variable meanwhile; the value that was located is held, and then put back. */
static Cell modify_located(Interpreter *apl, const Location *location, const Node *variable,
                           const Function *f, const Cell *value)
{
    Engine *engine = &apl->engine;
    size_t position = lone_position(location);
    OWNED Cell held = cell_share(place_of(variable));
    OWNED Cell positions = position == NOT_PICKED ? route_positions(&location->route) : cell_none();
    TRY(positions);

    OWNED Cell items = cell_none();
    if (position == NOT_PICKED)
        items = accumulate(engine, f, &location->array, &positions, value);
    else
        items = modified_by(engine, f, view_item(engine, &location->array, position),
                            lone_item(engine, location, value));
    TRY(items);
    TRY(symbol_assign(apl, variable->symbol, cell_move(&held)));

    if (position == NOT_PICKED)
        return write_items(engine, location, place_of(variable), &positions, &items);
    return write_item(engine, location, place_of(variable), position, cell_move(&items));
}

/* Whether the step is mask/ on all the items of the located array, in order. */
static bool is_mask_of_all(const Location *location, const Step *step)
{
    if (step_meaning(step) != PRIMITIVE_REPLICATE || location->picked != NOT_PICKED)
        return false;
    const Route *route = &location->route;
    View mask = cell_view(&step->left);
    return mask.type == RPT_BOOL && mask.rank == 1 && mask.count && route->shape.rank == 1 &&
           mask.count == route->count && mask.count == location->array.count && route_is_run(route);
}

/* One scalar under a mask needs no positions. */
static Cell blend_located(Engine *engine, const Location *location, Cell *place, const Cell *mask,
                          const Cell *value)
{
    TRY(reach_array(engine, location, &place));
    if (location->array.rank > 1) /* If it is shared, mask_assign would make a vector. */
        TRY(array_make_writable(engine, place, location->array.type));
    return mask_assign(engine, place, mask, value);
}

Cell target_assign(Interpreter *apl, const Target *target, const Function *f, const Cell *value)
{
    Engine *engine = &apl->engine;
    Cell *place = place_of(target->variable);
    const Step *last = &target->steps[target->count - 1];
    View given = cell_view(value);
    __attribute__((cleanup(location_release))) Location location;

    location.depth = location.route.list_count = 0;
    if (is_keyed_target(target))
        return assign_keyed(apl, target, f, value);
    bool is_located = !apl->plain && place && select_all(engine, &location, place);
    for (const Step *step = target->steps; is_located && step < last; step++)
        is_located = follow(&location, step);
    if (is_located && !f && given.rank == 0 && is_mask_of_all(&location, last))
        return blend_located(engine, &location, place, &last->left, value);
    if (!is_located || !follow(&location, last))
        return assign_by_numbers(apl, target, f, value);

    View selection = route_view(&location.route);
    if (location.picked == NOT_PICKED && !value_suits(&given, &selection))
        return assign_by_numbers(apl, target, f, value);
    if (location.picked == NOT_PICKED && selection.count == 0)
        return cell_none();
    if (f)
        return modify_located(apl, &location, target->variable, f, value);
    return assign_located(engine, &location, place, value);
}
