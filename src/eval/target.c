/* target.c: assigning to a selection at the cost of what is selected.
 *
 * The steps are followed on a route, which goes down into an item wherever one is picked. Only
 * then is anything written, in place at every level that has one owner. Steps that a route cannot
 * follow, such as ¨, are left to selective.c, with just the items that the earlier steps select. */
#include "eval/target.h"

#include "eval/assign.h"
#include "eval/dormant.h"
#include "operator/accumulate.h"
#include "search/lookup.h"
#include "structure/left.h"
#include "structure/selection.h"
#include "value/late_copy.h"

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

/* Selects all the items of an array. */
static bool select_all(Engine *engine, Location *location, const Cell *array)
{
    location->array = cell_view(array);
    location->picked = NOT_PICKED;
    route_release(&location->route);
    route_start(&location->route, engine, &location->array);
    return !cell_is_simple_scalar(array);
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

/* Brackets that hold one path select the item at its end, in the shape of the index. */
static bool reach_one(Location *location, const Cell *given)
{
    Route *route = &location->route;
    View index = cell_view(given);
    OWNED Cell path = chosen_path(route->engine, &index, 0, route->shape.rank);

    if (cell_failed(&path) || !pick_path(location, &path))
        return false;
    route_release(route);
    route_start(route, route->engine, &index);
    route->legs->offset = location->picked;
    location->picked = NOT_PICKED;
    return true;
}

static bool holds_one_path(const Location *location, const Brackets *brackets)
{
    View selection = route_view(&location->route);
    return is_choice(brackets->items, brackets->count, &selection) &&
           cell_view(brackets->items).count == 1;
}

/* After a failure the location is of no use. */
static bool follow(Location *location, const Step *step)
{
    Route *route = &location->route;

    if (!enter_picked(location))
        return false;
    if (!step->callable && holds_one_path(location, &step->brackets))
        return reach_one(location, step->brackets.items);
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

/* Follows the first n steps, or as many as it can, and gives how many. */
static size_t locate(Engine *engine, Location *location, const Cell *variable, const Step *steps,
                     size_t n)
{
    size_t followed = 0;

    location->depth = 0;
    select_all(engine, location, variable);
    while (followed < n && follow(location, &steps[followed]))
        followed++;
    return followed;
}

/* Writing. */

/* Finds the place of the located array, and makes it and those around it their holders' own. That
 * changes no value, so a later failure still leaves the variable as it was. */
static Cell reach_array(Engine *engine, const Location *location, Cell **place)
{
    for (int i = 0; i < location->depth; i++) {
        TRY(array_open_item(engine, *place, location->path[i]));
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
    PERMIT permit = permit_writes(interpreter_of(engine), place);
    TRY(item);
    TRY(reach_array(engine, location, &place));
    return array_set(engine, place, position, cell_move(&item));
}

static Cell write_items(Engine *engine, const Location *location, Cell *place,
                        const Cell *positions, const Cell *items)
{
    PERMIT permit = permit_writes(interpreter_of(engine), place);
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

/* In the next two, the new items are all worked out before any is written. That may run the user's
 * code, which may assign to the variable; so the value that was located is held, and put back. */

static Cell put_back(Interpreter *apl, const Node *variable, Cell held)
{
    return symbol_assign(apl, symbol_visible(variable->symbol), held);
}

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
    TRY(put_back(apl, variable, cell_move(&held)));

    if (position == NOT_PICKED)
        return write_items(engine, location, place_of(variable), &positions, &items);
    return write_item(engine, location, place_of(variable), position, cell_move(&items));
}

static bool are_distinct(Engine *engine, const Cell *positions)
{
    OWNED Cell firsts = look_up(engine, LOOKUP_FIRSTS, positions, positions);
    View bits = cell_failed(&firsts) ? (View){0} : cell_view(&firsts);
    return view_range(&bits).low == 1;
}

/* Leaves the steps after the first n to the plain way. It gets a copy of the located items, unless
 * that would save nothing, or one is selected twice, so that writing back could undo a change. */
static Cell assign_rest(Interpreter *apl, Location *location, const Target *target, size_t n,
                        const Function *f, const Cell *value)
{
    Engine *engine = &apl->engine;
    const Node *variable = target->variable;
    const Route *route = &location->route;

    if (n == 0 || locate(engine, location, place_of(variable), target->steps, n) < n ||
        !enter_picked(location) || location->array.rank == 0 || route->count == 0 ||
        (location->depth == 0 && route->count > location->array.count / 2))
        return assign_by_numbers(apl, target, f, value);
    OWNED Cell positions = route_positions(route);
    TRY(positions);
    if (!are_distinct(engine, &positions))
        return assign_by_numbers(apl, target, f, value);

    OWNED Cell held = cell_share(place_of(variable));
    OWNED Cell items = index_ravel(engine, &location->array, &positions);
    TRY(items);
    items = amend_by_numbers(engine, cell_move(&items), &route->shape, target->steps + n,
                             target->count - n, f, value);
    TRY(items);
    TRY(put_back(apl, variable, cell_move(&held)));
    return write_items(engine, location, place_of(variable), &positions, &items);
}

/* Whether the step is mask/ on all the items of the located array, in order. */
static bool is_mask_of_all(const Location *location, const Step *step)
{
    if (step_meaning(step) != PRIMITIVE_REPLICATE || location->picked != NOT_PICKED)
        return false;
    const Route *route = &location->route;
    View mask = cell_view(&step->left);
    return mask.type == RPT_BOOL && mask.rank == 1 && mask.count && route->shape.rank == 1 &&
           mask.count == route->count && location->array.rank > 0 &&
           mask.count == location->array.count && route_is_run(route);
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

    location.route.list_count = 0;
    if (is_keyed_target(target))
        return assign_keyed(apl, target, f, value);
    if (apl->plain || !place || cell_is_simple_scalar(place))
        return assign_by_numbers(apl, target, f, value);

    size_t followed = locate(engine, &location, place, target->steps, target->count - 1);
    if (followed < target->count - 1)
        return assign_rest(apl, &location, target, followed, f, value);
    if (!f && given.rank == 0 && is_mask_of_all(&location, last))
        return blend_located(engine, &location, place, &last->left, value);
    if (!follow(&location, last))
        return assign_rest(apl, &location, target, followed, f, value);
    if (location.array.rank == 0) /* Assigning to the item of a scalar may unwrap it. */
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
