/* selective.c: (expression A)←value. The expression is run on numbers that stand for A's items, and
 * the value is scattered to the items whose numbers come out.
 *
 * Number 0 is fill, and 1 is all of A. An array is opened, which numbers its items, only when a
 * function looks into it. Changes are made to copies, so a failure leaves A as it was. */
#include "eval/node.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/builder.h"

enum { WHOLE = 1, ALL_LEVELS = INT32_MAX };

typedef struct {
    Cell array;
    int64_t number; /* Its own. */
    int64_t first;  /* That of its first item. */
    bool changed;
} Opened;

typedef struct {
    Interpreter *apl;
    Engine *engine;
    const Node *variable;
    Cell whole;
    Opened *opened; /* In order of `first`, so an array comes after the one that holds it. */
    size_t count;
    int64_t next_number;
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

    if (number <= WHOLE || number >= selection->next_number)
        return NULL;
    for (size_t high = selection->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(selection->opened[middle].first <= number ? &low : &high) = middle;
    }
    return &selection->opened[low];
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
    if (!memory_reserve(engine, &selection->opened, selection->count + 1, sizeof(Opened)))
        return out_of_memory(engine);

    View inside = cell_view(&array);
    int64_t first = selection->next_number;
    selection->next_number += (int64_t)inside.count;
    selection->opened[selection->count++] = (Opened){cell_share(&array), number, first, false};
    RavelType type = type_of_integer(selection->next_number);
    OWNED Cell z = array_like(engine, type, &inside);
    TRY(z);
    for (size_t i = 0; i < inside.count; i++)
        ravel_store_integer(ravel_to_fill(&z), type, i, first + (int64_t)i);
    return array_done(engine, cell_move(&z));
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

/* How many levels below its argument's items a function looks, or -1 if it does not select. */
static int reach_of(const Node *function, bool dyadic)
{
    const Primitive *primitive = node_primitive(function);

    if (function->kind == NODE_AXIS)
        return reach_of(function->left, dyadic);
    if (function->kind == NODE_DERIVED && function->token->op == OPERATOR_EACH) {
        int reach = node_is_function(function->left) ? reach_of(function->left, dyadic) : 0;
        return reach < 0 || reach == ALL_LEVELS ? reach : reach + 1;
    }
    if (!primitive)
        return 0;
    if (!(primitive->flags & (dyadic ? DYAD_SELECTS : MONAD_SELECTS)))
        return -1;
    if (!dyadic && primitive->monad == PRIMITIVE_ENLIST)
        return ALL_LEVELS;
    return !dyadic && primitive->monad == PRIMITIVE_DISCLOSE;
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

static Cell select_numbers(Selection *selection, const Node *node, bool *whole);

static Cell select_by_index(Selection *selection, const Node *node, bool *whole)
{
    BRACKETS indices;
    TRY(evaluate_indices(selection->apl, node, &indices));
    Cell selected = select_numbers(selection, node->left, whole);
    OWNED Cell numbers = as_argument(selection, selected, *whole);
    TRY(numbers);
    *whole = false;
    return index_array(selection->engine, &numbers, indices.items, indices.count);
}

/* *whole tells whether a single number stands for an item's contents, not for the enclosed item. */
static Cell select_numbers(Selection *selection, const Node *node, bool *whole)
{
    Interpreter *apl = selection->apl;

    *whole = true;
    if (node->kind == NODE_VARIABLE) {
        selection->variable = node;
        selection->whole = fetch_target(apl, node);
        return cell_failed(&selection->whole) ? selection->whole : cell_integer(WHOLE);
    }
    if (node->kind == NODE_INDEX)
        return select_by_index(selection, node, whole);

    bool was_whole;
    CALLABLE *callable = NULL;
    OWNED Cell b = select_numbers(selection, node->right, &was_whole);
    TRY(b);
    TRY(evaluate_function(apl, node->function, &callable));
    OWNED Cell a = node->left ? evaluate(apl, node->left) : cell_none();
    TRY(a);
    if (is_call_of(node, PRIMITIVE_PICK))
        return pick_numbers(selection, &a, cell_move(&b), was_whole);

    int reach = reach_of(node->function, node->left != NULL);
    if (reach < 0)
        return is_call_of(node, PRIMITIVE_CATENATE)
                   ? fail(&apl->engine, SYNTAX_ERROR, "only one variable can be selected from")
                   : fail_selection(&apl->engine);
    b = open_items(selection, as_argument(selection, cell_move(&b), was_whole), reach);
    TRY(b);
    *whole = is_call_of(node, PRIMITIVE_FIRST);
    Cell z = call_function(&apl->engine, &callable->function, cell_move(&a), cell_move(&b));
    return cell_is_none(&z) ? fail_selection(&apl->engine) : z;
}

static Cell store(Selection *selection, int64_t number, Cell item)
{
    Opened *holder = holder_of(selection, number);

    TRY(item);
    if (holder) {
        holder->changed = true;
        return array_set(selection->engine, &holder->array, (size_t)(number - holder->first), item);
    }
    if (number == WHOLE)
        cell_replace(&selection->whole, item);
    else
        cell_drop(item);
    return number == WHOLE || number == 0 ? cell_none() : fail_selection(selection->engine);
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

static Cell scatter(Selection *selection, const Cell *numbers, const Cell *value)
{
    Engine *engine = selection->engine;
    View places = cell_view(numbers);
    View items = cell_view(value);

    TRY(check_stack(engine));
    if (items.count != 1 && places.count && !same_long_axes(&places, &items))
        return fail(engine, LENGTH_ERROR, "the selection has shape %s, the value %s",
                    describe_shape(&places).text, describe_shape(&items).text);
    for (size_t i = 0; i < places.count; i++) {
        OWNED Cell place = view_item(engine, &places, i);
        OWNED Cell item = view_item(engine, &items, items.count == 1 ? 0 : i);
        TRY(item);
        if (cell_is_integer(&place) && cell_integer_of(&place) == WHOLE &&
            !cell_is_simple_scalar(&item))
            item = enclose(engine, NULL, cell_move(&item));
        if (cell_is_integer(&place))
            TRY(store(selection, cell_integer_of(&place), cell_move(&item)));
        else
            TRY(cell_is_simple_scalar(&place) || cell_failed(&place)
                    ? fail_selection(engine)
                    : scatter(selection, &place, &item));
    }
    return cell_none();
}

static Cell assign_selected(Interpreter *apl, const Node *target, const Cell *value)
{
    __attribute__((cleanup(selection_release)))
    Selection selection = {apl, &apl->engine, .next_number = WHOLE + 1};
    bool whole;
    OWNED Cell numbers = select_numbers(&selection, target, &whole);
    TRY(numbers);

    if (whole && cell_is_integer(&numbers))
        TRY(store(&selection, cell_integer_of(&numbers), cell_share(value)));
    else
        TRY(scatter(&selection, &numbers, value));
    for (size_t i = selection.count; i-- > 0;) {
        Opened *opened = &selection.opened[i];
        if (opened->changed)
            TRY(store(&selection, opened->number,
                      array_done(&apl->engine, cell_move(&opened->array))));
    }
    return symbol_assign(apl, selection.variable->symbol, cell_move(&selection.whole));
}

static bool is_vector_like(const Cell *array, const View *mask)
{
    return !cell_is_none(array) && cell_view(array).rank == 1 &&
           cell_view(array).count == mask->count;
}

/* The variable of (mask/variable)←, if it is a vector that this Boolean vector fits. */
static Cell *masked_place(const Node *target, const Cell *mask)
{
    Binding *binding = &target->right->symbol->binding;

    if (cell_is_none(mask) || cell_failed(mask) || binding->read_only)
        return NULL;
    View bits = cell_view(mask);
    return bits.type == RPT_BOOL && bits.rank == 1 && bits.count &&
                   is_vector_like(&binding->value, &bits)
               ? &binding->value
               : NULL;
}

/* (mask/A)←value without the numbers. False if it does not apply. */
static bool assign_by_mask(Interpreter *apl, const Node *target, const Cell *value, Cell *outcome)
{
    OWNED Cell mask = speculate(apl, target->left);
    Cell *place = masked_place(target, &mask);

    if (!place)
        return false;
    if (cell_view(value).rank == 0) {
        *outcome = mask_assign(&apl->engine, place, &mask, value);
        return true;
    }
    OWNED Cell positions = where(&apl->engine, cell_move(&mask));
    if (cell_failed(&positions))
        return false;
    View chosen = cell_view(&positions);
    if (!is_vector_like(value, &chosen))
        return false;
    *outcome = index_assign(&apl->engine, place, &positions, 1, value);
    return true;
}

Cell run_selective(Interpreter *apl, const Node *node)
{
    const Node *target = node->left;
    const Node *source = node->right;
    bool masked = !apl->plain && is_call_of(target, PRIMITIVE_REPLICATE) && target->pure &&
                  target->right->kind == NODE_VARIABLE;

    if (masked && node->discarded && is_call_of(source, PRIMITIVE_REPLICATE) &&
        is_same_variable(source->left, target->left)) {
        Cell *place = masked_place(target, target->left_leaf);
        View mask = place ? cell_view(target->left_leaf) : (View){0};
        if (place && is_vector_like(source->right_leaf, &mask)) {
            OWNED Cell bits = cell_share(target->left_leaf);
            OWNED Cell items = cell_share(source->right_leaf);
            return raised(apl, node, mask_assign(&apl->engine, place, &bits, &items));
        }
    }
    OWNED Cell b = evaluate(apl, source);
    TRY(b);
    Cell outcome;
    if (!masked || !assign_by_mask(apl, target, &b, &outcome))
        outcome = assign_selected(apl, target, &b);
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}
