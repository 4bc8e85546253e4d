/* assign.c: assignment to a name, to several, and to items of one, in place where it can be. */
#include "eval/assign.h"

#include "eval/debug.h"
#include "eval/dormant.h"
#include "eval/target.h"
#include "structure/left.h"
#include "structure/selection.h"
#include "value/late_copy.h"

static NOINLINE Cell assign_slowly(Interpreter *apl, const Node *node, Cell right)
{
    OWNED Cell b = right;
    TRY(b);
    Cell outcome = symbol_assign(apl, node->left->symbol, cell_share(&b));
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}

static ALWAYS_INLINE Cell assign_name(Interpreter *apl, const Node *node, bool discarded, Cell b)
{
    Binding *binding = (Binding *)node->left_leaf; /* The value is its first member. */

    if (UNLIKELY(binding->read_only || cell_failed(&b)))
        return assign_slowly(apl, node, b);
    cell_replace(&binding->value, discarded ? b : cell_share(&b));
    return discarded ? cell_none() : b;
}

Cell run_assign(Interpreter *apl, const Node *node)
{
    return assign_name(apl, node, node->discarded, node->right->run(apl, node->right));
}

static Cell run_assign_discarded(Interpreter *apl, const Node *node)
{
    return assign_name(apl, node, true, node->right->run(apl, node->right));
}

static Cell run_copy_discarded(Interpreter *apl, const Node *node)
{
    const Cell *leaf = node->right_leaf;
    return cell_is_none(leaf) ? run_assign_discarded(apl, node)
                              : assign_name(apl, node, true, cell_share(leaf));
}

Cell finish_assigning(Interpreter *apl, const Node *node, Cell b)
{
    return assign_name(apl, node, node->discarded, b);
}

Cell check_suits_names(Engine *engine, const Node *names, const View *value)
{
    /* Dyalog APL gives every name the one item of an array of any rank. */
    if (value->count == 1 && names->token->dialect == DIALECT_DYALOG)
        return cell_none();
    if (value->rank > 1)
        return fail(engine, RANK_ERROR, "the value for a list of names has rank %d", value->rank);
    if (value->rank && value->count != names->item_count)
        return fail(engine, LENGTH_ERROR, "there are %zu names and %zu items", names->item_count,
                    value->count);
    return cell_none();
}

/* In (A A)←1 2 the last value stays. The names are listed from the right. */
static bool recurs_on_right(const Node *names, const Node *name)
{
    const Node *other = names->items;

    while (other->symbol != name->symbol)
        other = other->next;
    return other != name;
}

static Cell assign_in_turn(Interpreter *apl, const Node *names, const Cell *value)
{
    Engine *engine = &apl->engine;
    OWNED Cell b = cell_share(value);

    if (cell_view(&b).type == RPT_COMPLEX) /* Boxing may fail, so it comes before any change. */
        b = array_converted(engine, cell_move(&b), RPT_CELLS);
    TRY(b);
    View items = cell_view(&b);
    TRY(check_suits_names(engine, names, &items));
    for (const Node *name = names->items; name; name = name->next)
        if (name->symbol && name->symbol->binding.read_only && !name->symbol->system &&
            !is_rebindable(name->symbol) && !is_dormant(&name->symbol->binding))
            return symbol_assign(apl, name->symbol, cell_none()); /* Which gives the error. */

    size_t i = names->item_count;
    for (const Node *name = names->items; name; name = name->next) {
        i--;
        OWNED Cell item = view_item(engine, &items, items.count > 1 ? i : 0);
        if (!is_name(name))
            TRY(assign_in_turn(apl, name, &item));
        else if (!recurs_on_right(names, name))
            TRY(symbol_assign(apl, name->symbol, cell_move(&item)));
    }
    return cell_none();
}

/* Whether some names may have been assigned by the time that another refuses its value. */
static bool may_fail_midway(const Node *names)
{
    for (const Node *name = names->items; name; name = name->next)
        if (!is_name(name) || name->symbol->system)
            return true;
    return false;
}

/* What a name held before a multiple assignment. */
typedef struct {
    Symbol *symbol;
    Cell value;
} Former;

/* Notes the values of the names, at any depth, unless `formers` is NULL. Returns how many there
 * are. */
static size_t note_values(Interpreter *apl, const Node *names, Former *formers)
{
    size_t count = 0;

    for (const Node *name = names->items; name; name = name->next) {
        if (!is_name(name)) {
            count += note_values(apl, name, formers ? formers + count : NULL);
            continue;
        }
        Symbol *symbol = name->symbol;
        wake(&symbol->binding);
        bool is_setting = symbol->system && symbol->system->localise && symbol->system->get;
        if (symbol->system && !is_setting)
            continue;
        if (formers)
            formers[count] = (Former){symbol, is_setting ? symbol->system->get(apl)
                                                         : cell_share(&symbol->binding.value)};
        count++;
    }
    return count;
}

Cell assign_each(Interpreter *apl, const Node *names, const Cell *value)
{
    if (!may_fail_midway(names))
        return assign_in_turn(apl, names, value);

    size_t count = note_values(apl, names, NULL);
    SCRATCH Former *formers = memory_new(&apl->engine, count + 1, sizeof *formers);
    if (!formers)
        return out_of_memory(&apl->engine);
    note_values(apl, names, formers);

    Cell outcome = assign_in_turn(apl, names, value);
    for (Former *former = formers; former < formers + count; former++) {
        bool is_variable = former->symbol->system || !former->symbol->binding.read_only;
        if (cell_failed(&outcome) && is_variable && !cell_failed(&former->value))
            symbol_assign(apl, former->symbol, former->value);
        else
            cell_drop(former->value);
    }
    return outcome;
}

/* (A B C)←value */
static Cell run_assign_each(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    Cell outcome = assign_each(apl, node->left, &b);
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}

Cell fetch_target(Interpreter *apl, const Node *variable)
{
    const Symbol *symbol = variable->symbol;

    if (symbol->binding.callable && !is_dormant(&symbol->binding))
        return raise_in_statement(
            apl, variable->token,
            fail(&apl->engine, SYNTAX_ERROR, "%s is not a variable", symbol->name));
    return evaluate(apl, variable);
}

/* place[indices]←b. One item goes through array_set, which may leave the array its index. */
static Cell assign_at(Interpreter *apl, Cell *place, const Brackets *indices, const Cell *b)
{
    Engine *engine = &apl->engine;
    View array = cell_view(place);
    View value = cell_view(b);
    size_t position = scalar_position(engine, &array, indices->items, indices->count);

    if (apl->plain || position == SIZE_MAX || value.count != 1) {
        Cell outcome = index_assign(engine, place, indices->items, indices->count, b);
        /* To Dyalog APL, a value of the wrong shape is a LENGTH ERROR whatever its rank. */
        bool misfits = cell_failed(&outcome) && cell_error_of(&outcome) == RANK_ERROR &&
                       array.rank > 1 && indices->count == array.rank;
        return misfits && running_dialect(apl) == DIALECT_DYALOG ? cell_error(LENGTH_ERROR)
                                                                 : outcome;
    }
    Cell item = view_item(engine, &value, 0);
    TRY(item);
    return array_set(engine, place, position, item);
}

/* The place of a dormant variable in which one item is to be replaced; else NULL. That item may be
 * a late copy, as in T←2⊃A ⋄ T[I]←x ⋄ A[2]←⊂T, and waking would fill it for nothing. */
static NOINLINE Cell *dormant_place(Interpreter *apl, const Node *variable, const Brackets *indices,
                                    const Cell *path)
{
    Cell *place = dormant_items(&symbol_visible(variable->symbol)->binding);
    View items = place ? cell_view(place) : (View){0};

    if (items.rank == 0)
        return NULL;
    size_t position = indices
                          ? scalar_position(&apl->engine, &items, indices->items, indices->count)
                          : scalar_position(&apl->engine, &items, path, 1);
    return position == SIZE_MAX ? NULL : place;
}

/* Changes the items at some indices or, if `indices` is NULL, at the end of a path. */
static Cell amend(Interpreter *apl, const Node *node, const Node *variable, const Brackets *indices,
                  const Cell *path, Cell *b)
{
    Cell *awake = place_of(variable);
    Cell *place = awake ? awake : dormant_place(apl, variable, indices, path);
    OWNED Cell copy = place ? cell_none() : fetch_target(apl, variable);
    TRY(copy);
    Cell *array = place ? place : &copy;
    PERMIT permit = permit_writes(apl, place);
    Cell outcome =
        indices ? assign_at(apl, array, indices, b) : pick_assign(&apl->engine, array, path, b);

    if (!awake)
        free_unwanted_copies(&apl->engine);
    if (!place && !cell_failed(&outcome))
        outcome = symbol_assign(apl, symbol_visible(variable->symbol), cell_move(&copy));
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, b);
}

/* Stores a simple scalar at scalar indices. False if that is not the case, or needs a new array. */
static ALWAYS_INLINE bool store_scalar(Interpreter *apl, const Node *variable, const Cell *indices,
                                       int count, const Cell *b)
{
    Cell *place = &variable->symbol->binding.value;

    if (!array_is_unique(place) || !(cell_is_real(b) || cell_is_character(b)))
        return false;
    View array = cell_view(place);
    size_t position = scalar_position(&apl->engine, &array, indices, count);
    if (position == SIZE_MAX || array.type == RPT_CELLS || !ravel_fits(array.type, b))
        return false;
    ravel_store(ravel_to_fill(place), array.type, position, *b);
    return true;
}

/* A[i;j;…]←value */
static Cell run_assign_indexed(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    BRACKETS indices;
    TRY(evaluate_indices(apl, node->left, &indices));

    if (!apl->plain && store_scalar(apl, node->left->left, indices.items, indices.count, &b))
        return assigned(node, &b);
    return amend(apl, node, node->left->left, &indices, NULL, &b);
}

static NOINLINE Cell amend_vector(Interpreter *apl, const Node *node, Cell index, Cell right)
{
    OWNED Cell b = right;
    TRY(index);
    BRACKETS indices = {{index}, 1};
    return amend(apl, node, node->left->left, &indices, NULL, &b);
}

/* A[i]←value */
static Cell run_assign_item(Interpreter *apl, const Node *node)
{
    Cell b = evaluate(apl, node->right);
    TRY(b);
    Cell index = evaluate(apl, node->left->items);

    if (LIKELY(store_scalar(apl, node->left->left, &index, 1, &b)))
        return assigned(node, &b);
    return amend_vector(apl, node, index, b);
}

Cell finish_assigning_picked(Interpreter *apl, const Node *node, Cell right)
{
    OWNED Cell b = right;
    TRY(b);
    OWNED Cell path = evaluate(apl, node->left->left);
    TRY(path);
    return amend(apl, node, node->left->right, NULL, &path, &b);
}

/* (path⊃A)←value */
static Cell run_assign_picked(Interpreter *apl, const Node *node)
{
    return finish_assigning_picked(apl, node, evaluate(apl, node->right));
}

/* (expression A)←value */
static Cell run_assign_selected(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    TARGET target;
    TRY(target_evaluate(apl, node->left, &target));
    Cell outcome = target_assign(apl, &target, NULL, &b);
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}

/* (coordinates⌷A)←value, which for one number or character needs no route. */
static Cell run_assign_squad(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    const Node *squad = node->left;
    OWNED Cell coordinates = evaluate(apl, squad->left);
    TRY(coordinates);

    Cell *place = place_of(squad->right);
    View array = place ? cell_view(place) : (View){0};
    size_t position = position_of_coordinates(&apl->engine, &coordinates, &array);
    Cell outcome;
    if (position != SIZE_MAX && array.rank && (cell_is_real(&b) || cell_is_character(&b))) {
        PERMIT permit = permit_writes(apl, place);
        outcome = array_set(&apl->engine, place, position, b);
    } else {
        Step step = {squad, squad->function->callable, coordinates};
        outcome = target_assign(apl, &(Target){squad->right, &step, 1}, NULL, &b);
    }
    return cell_failed(&outcome) ? raise_at(apl, node, outcome) : assigned(node, &b);
}

static bool is_vector_of(const Cell *array, size_t count)
{
    return !cell_is_none(array) && cell_view(array).rank == 1 && cell_view(array).count == count;
}

/* (M/A)←M/B. With one mask on both sides, items go straight across, in a third of the passes. */
static Cell run_assign_blended(Interpreter *apl, const Node *node)
{
    OWNED Cell mask = cell_share(node->left->left_leaf);
    OWNED Cell items = cell_share(node->right->right_leaf);
    Cell *place = place_of(node->left->right);
    View bits = cell_is_none(&mask) ? (View){0} : cell_view(&mask);

    if (place && bits.type == RPT_BOOL && bits.rank == 1 && bits.count &&
        is_vector_of(place, bits.count) && is_vector_of(&items, bits.count))
        return raised(apl, node, mask_assign(&apl->engine, place, &mask, &items));
    return run_assign_selected(apl, node);
}

Cell run_bad_target(Interpreter *apl, const Node *node)
{
    OWNED Cell b = evaluate(apl, node->right);
    TRY(b);
    return raise_at(apl, node,
                    fail(&apl->engine, TARGET_ERROR, "what is left of ← cannot be assigned"));
}

/* Choosing. */

bool is_name_list(const Node *node)
{
    if (node->kind != NODE_STRAND)
        return false;
    for (const Node *name = node->items; name; name = name->next)
        if (!is_name(name) && !is_name_list(name))
            return false;
    return true;
}

static bool is_blend(const Node *node)
{
    const Node *target = node->left;
    const Node *value = node->right;

    return node->discarded && is_call_of(target, PRIMITIVE_REPLICATE) && is_name(target->right) &&
           is_call_of(value, PRIMITIVE_REPLICATE) && is_same_variable(value->left, target->left);
}

/* The quick way to run an assignment to a name or a selection, or NULL. */
static Run *choose_quick(const Node *node)
{
    const Node *target = node->left;

    if (is_name(target)) {
        Run *at_end = choose_end_assignment(node);
        return at_end ? at_end : choose_scalar_assignment(node->right);
    }
    if (is_call_of(target, PRIMITIVE_PICK))
        return choose_end_assignment(node);
    if (target->kind == NODE_INDEX && is_name(target->left) && target->item_count == 1 &&
        target->items->kind != NODE_ELIDED)
        return run_assign_item;
    if (is_call_of(target, PRIMITIVE_SQUAD) && is_name(target->right) && target->function->callable)
        return run_assign_squad;
    return is_blend(node) ? run_assign_blended : NULL;
}

static Run *choose_for_name(const Node *node)
{
    if (!node->discarded)
        return run_assign;
    return node_is_leaf(node->right) ? run_copy_discarded : run_assign_discarded;
}

Run *choose_assignment(Interpreter *apl, const Node *node)
{
    const Node *target = node->left;

    if (is_name(target) && controlled_definition(apl, target->symbol))
        return run_assign_control;
    Run *quick = apl->plain ? NULL : choose_quick(node);
    if (quick)
        return quick;
    if (is_name(target))
        return choose_for_name(node);
    if (is_name_list(target))
        return run_assign_each;
    if (target->kind == NODE_INDEX && is_name(target->left))
        return run_assign_indexed;
    if (is_call_of(target, PRIMITIVE_PICK) && is_name(target->right))
        return run_assign_picked;
    return is_name(source_of(target)) ? run_assign_selected : run_bad_target;
}
