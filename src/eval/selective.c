/* selective.c: (expression A)←value, the plain way. The expression is run on numbers that stand for
 * A's items, and the value is scattered to the items whose numbers come out.
 *
 * Number 0 is fill, and 1 is all of A. To *open* an array is to number its items, which is done
 * only when a function looks into it. Changes are made to copies, so a failure leaves A as it was.
 */
#include "eval/assign.h"
#include "eval/target.h"
#include "structure/left.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/builder.h"

enum { FILL = 0, WHOLE = 1 };

/* How many levels below its argument's items a function looks. */
enum { NOT_SELECTING = -1, ALL_LEVELS = INT32_MAX };

typedef struct {
    Cell array;
    int64_t number; /* Its own. */
    int64_t first;  /* That of its first item. */
    bool changed;
} Opened;

typedef struct {
    Engine *engine;
    const Function *modifier; /* The f of (expression A)f←value, or NULL. */
    Cell whole;
    Opened *opened; /* In order of `first`, so an array comes after the one that holds it. */
    size_t count;
    int64_t next_number;
    bool may_return; /* An array that has been opened may be met again. */
} Selection;

static void selection_release(Selection *selection)
{
    for (size_t i = 0; i < selection->count; i++)
        cell_release(&selection->opened[i].array);
    memory_free(selection->opened);
    cell_release(&selection->whole);
}

static Cell fail_selection(Engine *engine)
{
    return fail(engine, DOMAIN_ERROR, "what is left of ← does not select items");
}

/* The array that holds an item, or NULL if the number stands for none. */
static Opened *holder_of(const Selection *selection, int64_t number)
{
    size_t low = 0;
    size_t high = selection->count;

    if (number <= WHOLE || number >= selection->next_number)
        return NULL;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (selection->opened[middle].first <= number)
            low = middle;
        else
            high = middle;
    }
    return &selection->opened[low];
}

/* The numbers of an opened array's items. */
static Cell numbers_of(Engine *engine, const Opened *opened)
{
    View items = cell_view(&opened->array);
    RavelType type = type_of_integer(opened->first + (int64_t)items.count);
    Cell z = array_like(engine, type, &items);

    TRY(z);
    for (size_t i = 0; i < items.count; i++)
        ravel_store_integer(ravel_to_fill(&z), type, i, opened->first + (int64_t)i);
    return array_done(engine, z);
}

/* The numbers of the items of the array that a number stands for. A simple scalar keeps its own. */
static Cell open_one(Selection *selection, int64_t number)
{
    Engine *engine = selection->engine;
    const Opened *holder = holder_of(selection, number);
    View items = holder ? cell_view(&holder->array) : (View){0};

    if (number != WHOLE && items.type != RPT_CELLS)
        return cell_integer(number);
    OWNED Cell array =
        cell_share(holder ? &view_cells(&items)[number - holder->first] : &selection->whole);
    if (cell_is_simple_scalar(&array))
        return cell_integer(number);
    for (size_t i = 0; selection->may_return && i < selection->count; i++)
        if (selection->opened[i].number == number)
            return numbers_of(engine, &selection->opened[i]);
    if (!memory_reserve(engine, &selection->opened, selection->count + 1, sizeof(Opened)))
        return out_of_memory(engine);

    Opened *opened = &selection->opened[selection->count++];
    *opened = (Opened){cell_move(&array), number, selection->next_number, false};
    selection->next_number += (int64_t)cell_view(&opened->array).count;
    return numbers_of(engine, opened);
}

/* The same numbers with the arrays that they stand for opened, so many levels down. */
static Cell open_items(Selection *selection, Cell given, int levels)
{
    OWNED Cell numbers = given;
    TRY(numbers);
    TRY(check_stack(selection->engine));
    View items = cell_view(&numbers);
    if (levels == 0 || items.count == 0)
        return cell_move(&numbers);

    BUILDER z = builder_exact(selection->engine, RPT_BOOL, items.count);
    for (size_t i = 0; i < items.count; i++) {
        Cell item = view_item(selection->engine, &items, i);
        if (cell_is_integer(&item))
            item = open_one(selection, cell_integer_of(&item));
        builder_add(&z,
                    cell_is_simple_scalar(&item) ? item : open_items(selection, item, levels - 1));
        TRY(builder_status(&z));
    }
    Shape shape = shape_of(&items);
    return builder_finish(&z, &shape);
}

static int reach_of(const Function *function, bool dyadic)
{
    const Function *operand = function->left.function;
    const Primitive *primitive = function->primitive;

    if (is_derived_by(function, OPERATOR_AXIS) && operand)
        return reach_of(operand, dyadic);
    if (is_derived_by(function, OPERATOR_EACH)) {
        int reach = operand ? reach_of(operand, dyadic) : 0;
        return reach == NOT_SELECTING || reach == ALL_LEVELS ? reach : reach + 1;
    }
    if (!primitive)
        return 0;
    if (!(primitive->flags & (dyadic ? DYAD_SELECTS : MONAD_SELECTS)))
        return NOT_SELECTING;
    if (!dyadic && primitive->monad == PRIMITIVE_ENLIST)
        return ALL_LEVELS;
    return !dyadic && primitive->monad == PRIMITIVE_DISCLOSE ? 1 : 0;
}

/* What selecting gave, as an argument: a number that stands for a whole array is opened. */
static Cell as_argument(Selection *selection, Cell numbers, bool whole)
{
    return whole && cell_is_integer(&numbers) ? open_one(selection, cell_integer_of(&numbers))
                                              : numbers;
}

static Cell pick_numbers(Selection *selection, const Cell *path, Cell given, bool whole)
{
    OWNED Cell numbers = given;
    View steps = cell_view(path);

    if (steps.rank > 1)
        return fail(selection->engine, RANK_ERROR, "the path has rank %d", steps.rank);
    for (size_t i = 0; i < steps.count; i++) {
        OWNED Cell step = vector_slice(selection->engine, &steps, i, 1);
        TRY(step);
        numbers = as_argument(selection, cell_move(&numbers), whole || i);
        TRY(numbers);
        numbers = pick(selection->engine, cell_move(&step), cell_move(&numbers));
        TRY(numbers);
    }
    return cell_move(&numbers);
}

/* numbers[index], for an index whose items are coordinates or paths. */
static Cell reach_numbers(Selection *selection, const Cell *numbers, const View *index)
{
    Engine *engine = selection->engine;
    BUILDER z = builder_exact(engine, RPT_BOOL, index->count);
    Shape shape = shape_of(index);

    selection->may_return = true;
    for (size_t i = 0; i < index->count; i++) {
        OWNED Cell path = chosen_path(engine, index, i, cell_view(numbers).rank);
        TRY(path);
        builder_add(&z, pick_numbers(selection, &path, cell_share(numbers), false));
        TRY(builder_status(&z));
    }
    return builder_finish(&z, &shape);
}

static Cell index_numbers(Selection *selection, const Brackets *brackets, Cell given)
{
    OWNED Cell numbers = given;
    TRY(numbers);
    View items = cell_view(&numbers);

    if (!is_choice(brackets->items, brackets->count, &items))
        return index_array(selection->engine, &numbers, brackets->items, brackets->count);
    View index = cell_view(brackets->items);
    return reach_numbers(selection, &numbers, &index);
}

/* Applies a step to numbers. *whole tells, before and after, whether a single number stands for an
 * item's contents, as ⊃ gives them, and not for the enclosed item. */
static Cell select_numbers(Selection *selection, const Step *step, Cell given, bool *whole)
{
    Engine *engine = selection->engine;
    OWNED Cell numbers = given;
    PrimitiveId meaning = step_meaning(step);
    bool was_whole = *whole;

    *whole = meaning == PRIMITIVE_PICK || meaning == PRIMITIVE_FIRST;
    if (meaning == PRIMITIVE_PICK)
        return pick_numbers(selection, &step->left, cell_move(&numbers), was_whole);
    if (meaning == PRIMITIVE_CATENATE)
        return fail(engine, SYNTAX_ERROR, "only one variable can be selected from");

    numbers = as_argument(selection, cell_move(&numbers), was_whole);
    if (!step->callable)
        return index_numbers(selection, &step->brackets, cell_move(&numbers));
    int reach = reach_of(&step->callable->function, !cell_is_none(&step->left));
    if (reach == NOT_SELECTING)
        return fail_selection(engine);
    numbers = open_items(selection, cell_move(&numbers), reach);
    TRY(numbers);
    Cell z = step_apply(engine, step, cell_move(&numbers));
    return cell_is_none(&z) ? fail_selection(engine) : z;
}

static Cell store(Selection *selection, int64_t number, Cell item)
{
    Opened *holder = holder_of(selection, number);

    TRY(item);
    if (holder) {
        holder->changed = true;
        return array_set(selection->engine, &holder->array, (size_t)(number - holder->first), item);
    }
    if (number == WHOLE) {
        cell_replace(&selection->whole, item);
        return cell_none();
    }
    cell_drop(item);
    return number == FILL ? cell_none() : fail_selection(selection->engine);
}

/* What an item of the value makes of the item that a number stands for. */
static Cell new_item(Selection *selection, int64_t number, Cell item)
{
    const Opened *holder = holder_of(selection, number);

    if (!selection->modifier || (!holder && number != WHOLE))
        return item;
    View items = holder ? cell_view(&holder->array) : (View){0};
    Cell old = holder ? view_item(selection->engine, &items, (size_t)(number - holder->first))
                      : cell_share(&selection->whole);
    return modified_by(selection->engine, selection->modifier, old, item);
}

/* Whether the shapes are the same but for axes of length 1. */
static bool same_long_axes(const View *a, const View *b)
{
    for (int i = 0, k = 0;; i++, k++) {
        while (i < a->rank && a->shape[i] == 1)
            i++;
        while (k < b->rank && b->shape[k] == 1)
            k++;
        if (i == a->rank || k == b->rank || a->shape[i] != b->shape[k])
            return i == a->rank && k == b->rank;
    }
}

bool value_suits(const View *value, const View *selection)
{
    return value->count == 1 || selection->count == 0 || same_long_axes(selection, value);
}

static Cell scatter(Selection *selection, const Cell *numbers, const Cell *value);

/* Assigns one item of the value to one item of the numbers, which may be an array of them. */
static Cell scatter_item(Selection *selection, const Cell *place, Cell given)
{
    Engine *engine = selection->engine;
    OWNED Cell item = given;

    TRY(item);
    if (cell_failed(place) || (cell_is_simple_scalar(place) && !cell_is_integer(place)))
        return fail_selection(engine);
    if (!cell_is_integer(place))
        return scatter(selection, place, &item);

    int64_t number = cell_integer_of(place);
    item = new_item(selection, number, cell_move(&item));
    TRY(item);
    if (number == WHOLE && !cell_is_simple_scalar(&item)) /* The variable is a simple scalar. */
        item = enclose(engine, NULL, cell_move(&item));
    return store(selection, number, cell_move(&item));
}

static Cell scatter(Selection *selection, const Cell *numbers, const Cell *value)
{
    Engine *engine = selection->engine;
    View places = cell_view(numbers);
    View items = cell_view(value);

    TRY(check_stack(engine));
    if (!value_suits(&items, &places))
        return fail(engine, LENGTH_ERROR, "the selection has shape %s, the value %s",
                    describe_shape(&places).text, describe_shape(&items).text);
    for (size_t i = 0; i < places.count; i++) {
        OWNED Cell place = view_item(engine, &places, i);
        TRY(scatter_item(selection, &place, view_item(engine, &items, items.count == 1 ? 0 : i)));
    }
    return cell_none();
}

/* Puts each array that has changed back in the one that holds it, the innermost first. */
static Cell close_all(Selection *selection)
{
    for (size_t i = selection->count; i-- > 0;) {
        Opened *opened = &selection->opened[i];
        if (opened->changed)
            TRY(store(selection, opened->number,
                      array_done(selection->engine, cell_move(&opened->array))));
    }
    return cell_none();
}

/* Selects from `numbers` and assigns to what comes out. Gives the changed array. */
static Cell amend_numbered(Selection *selection, Cell given, bool whole, const Step *steps,
                           size_t count, const Cell *value)
{
    OWNED Cell numbers = given;

    TRY(numbers);
    for (size_t i = 0; i < count; i++) {
        numbers = select_numbers(selection, &steps[i], cell_move(&numbers), &whole);
        TRY(numbers);
    }
    if (whole && cell_is_integer(&numbers)) {
        int64_t number = cell_integer_of(&numbers);
        TRY(store(selection, number, new_item(selection, number, cell_share(value))));
    } else {
        TRY(scatter(selection, &numbers, value));
    }
    TRY(close_all(selection));
    return cell_move(&selection->whole);
}

#define SELECTION __attribute__((cleanup(selection_release))) Selection

Cell amend_by_numbers(Engine *engine, Cell items, const Shape *shape, const Step *steps,
                      size_t count, const Function *f, const Cell *value)
{
    SELECTION selection = {engine, f, items, .next_number = WHOLE + 1};
    Cell numbers = open_one(&selection, WHOLE);

    TRY(numbers);
    numbers = array_reshaped(engine, numbers, shape);
    return amend_numbered(&selection, numbers, false, steps, count, value);
}

Cell assign_by_numbers(Interpreter *apl, const Target *target, const Function *f, const Cell *value)
{
    Engine *engine = &apl->engine;
    SELECTION selection = {engine, f, fetch_target(apl, target->variable),
                           .next_number = WHOLE + 1};
    TRY(selection.whole);
    View old = cell_view(&selection.whole);
    Shape shape = shape_of(&old);

    /* ↑ of an empty array is its prototype, so that is what assigning to it sets. */
    bool sets_prototype = old.count == 0 && !f && target->count == 1 &&
                          step_meaning(target->steps) == PRIMITIVE_FIRST;
    Cell z = sets_prototype ? empty_of_item(engine, &shape, value)
                            : amend_numbered(&selection, cell_integer(WHOLE), true, target->steps,
                                             target->count, value);
    TRY(z);
    return symbol_assign(apl, symbol_visible(target->variable->symbol), z);
}
