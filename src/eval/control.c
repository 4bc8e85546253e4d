/* control.c: conditions, :For, :Select, and catching errors. */
#include "eval/control.h"

#include "eval/definition.h"
#include "eval/dormant.h"
#include "eval/fault.h"
#include "search/search.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/builder.h"

/* The slots of a statement in a frame; NULL if the frame has made none that far. */
static Cell *slots_in(const Frame *frame, const Statement *statement)
{
    Slots *slots = frame->slots;
    return slots && slots->count >= statement->code->slot_count ? slots->cells + statement->slot
                                                                : NULL;
}

/* Gives the frame all the slots of a statement's code. It has some already if its function was
 * edited while it was suspended. */
static Cell make_slots(Engine *engine, Frame *frame, const Statement *statement)
{
    size_t count = statement->code->slot_count;
    size_t kept = frame->slots ? frame->slots->count : 0;

    if (kept >= count)
        return cell_none();
    if (!memory_reserve(engine, &frame->slots, sizeof(Slots) + count * sizeof(Cell), 1))
        return out_of_memory(engine);
    frame->slots->count = count;
    for (size_t i = kept; i < count; i++)
        frame->slots->cells[i] = cell_none();
    return cell_none();
}

static Cell fail_not_entered(Engine *engine)
{
    return fail(engine, SYNTAX_ERROR, "a branch has led into the middle of a block");
}

/* The token after the name or list that starts at `token`. */
static const Token *after_target(const Token *token)
{
    size_t depth = 0;

    do {
        depth += token->kind == TOKEN_OPEN_PAREN;
        depth -= token->kind == TOKEN_CLOSE_PAREN;
        token++;
    } while (depth);
    return token;
}

/* Gives an item of the value, which may be an error, to each name or list of names in n tokens. */
static Cell assign_to_names(Interpreter *apl, const Token *tokens, size_t n, Cell value)
{
    TRY(value);
    if (n == 1)
        return symbol_assign(apl, tokens->symbol, value);
    if (after_target(tokens) == tokens + n)
        return assign_to_names(apl, tokens + 1, n - 2, value);

    OWNED Cell b = value;
    View items = cell_view(&b);
    size_t count = 0;
    for (const Token *target = tokens; target < tokens + n; target = after_target(target))
        count++;
    if (items.count != 1 && (items.rank > 1 || items.count != count))
        return fail(&apl->engine, items.rank > 1 ? RANK_ERROR : LENGTH_ERROR,
                    "there are %zu names and %zu items", count, items.count);
    for (size_t i = 0; i < count; i++, tokens = after_target(tokens))
        TRY(assign_to_names(apl, tokens, after_target(tokens) - tokens,
                            view_item(&apl->engine, &items, i % items.count)));
    return cell_none();
}

/* The i-th item that a :For takes from its array, or none if there are no more. */
typedef Cell ItemOf(Engine *engine, const View *array, size_t i);

static Cell item_in_order(Engine *engine, const View *array, size_t i)
{
    return i < array->count ? view_item(engine, array, i) : cell_none();
}

/* For :InEach: a vector of the i-th item of each item. Those with one item give it every time. */
static Cell item_of_each(Engine *engine, const View *arrays, size_t i)
{
    BUILDER z = builder_exact(engine, RPT_BOOL, arrays->count);
    size_t turns = 1;

    for (size_t k = 0; k < arrays->count; k++) {
        OWNED Cell array = view_item(engine, arrays, k);
        TRY(array);
        View items = cell_view(&array);
        if (items.count != 1 && turns != 1 && items.count != turns)
            return fail(engine, LENGTH_ERROR, "the arrays of :InEach have %zu and %zu items", turns,
                        items.count);
        turns = items.count == 1 ? turns : items.count;
        if (i < turns || items.count == 1)
            builder_add(&z, view_item(engine, &items, items.count == 1 ? 0 : i));
    }
    return i < turns ? builder_finish(&z, NULL) : cell_none();
}

/* Assigns the next item to the statement's names and gives 1, or gives 0 at the end. */
static ALWAYS_INLINE Cell take_item(Interpreter *apl, ItemOf *item_of)
{
    const Statement *statement = apl->frame->statement;
    Cell *slots = slots_in(apl->frame, statement);

    if (UNLIKELY(!slots || cell_is_none(&slots[SLOT_OF_VALUE])))
        return raise_in_statement(apl, NULL, fail_not_entered(&apl->engine));
    View array = cell_view(&slots[SLOT_OF_VALUE]);
    int64_t taken = cell_integer_of(&slots[SLOT_OF_NUMBER]);
    Cell item = item_of(&apl->engine, &array, (size_t)taken);
    if (cell_is_none(&item)) {
        cell_replace(&slots[SLOT_OF_VALUE], cell_none());
        return cell_integer(0);
    }
    cell_replace(&slots[SLOT_OF_NUMBER], cell_integer(taken + 1));
    TRY(raised_in_statement(apl,
                            assign_to_names(apl, statement->tokens, statement->token_count, item)));
    return cell_integer(1);
}

static Cell run_next_item(Interpreter *apl, const Node *node)
{
    (void)node;
    return take_item(apl, item_in_order);
}

static Cell run_item_of_each(Interpreter *apl, const Node *node)
{
    (void)node;
    return take_item(apl, item_of_each);
}

static Cell run_always(Interpreter *apl, const Node *node)
{
    (void)apl;
    (void)node;
    return cell_integer(1);
}

static Cell run_lacks_left(Interpreter *apl, const Node *node)
{
    const Binding *left = &apl->frame->definition->header.left->binding;

    (void)node;
    return cell_integer(cell_is_none(&left->value) && !left->callable);
}

const Node always_holds = {.run = run_always};
const Node lacks_left_argument = {.run = run_lacks_left};
const Node takes_next_item = {.run = run_next_item};
const Node takes_item_of_each = {.run = run_item_of_each};

/* An error guard's result sees the names as they were when the guard was set. Only those that are
 * assigned after it can differ. */
static bool is_assigned_after(const ScopedName *name, const Statement *guard)
{
    return name->line > guard->line ||
           (name->line == guard->line && name->column > guard->tokens->start);
}

static void save_names(const Statement *guard, Cell *saved)
{
    const Scope *scope = guard->code->scope;

    for (size_t i = 0; i < scope->count; i++) {
        Binding *binding = &scope->names[i].symbol->binding;
        if (is_assigned_after(&scope->names[i], guard)) {
            wake(binding);
            cell_replace(&saved[i], cell_share(&binding->value));
        }
    }
}

static void restore_names(const Statement *guard, Cell *saved)
{
    const Scope *scope = guard->code->scope;

    for (size_t i = 0; i < scope->count; i++) {
        Binding *binding = &scope->names[i].symbol->binding;
        wake(binding);
        if (is_assigned_after(&scope->names[i], guard) && !binding->callable)
            cell_replace(&binding->value, cell_move(&saved[i]));
    }
}

static Cell keep(Interpreter *apl, const Statement *statement, Cell given)
{
    OWNED Cell value = statement->kind == STATEMENT_TRAP ? as_integers(&apl->engine, given) : given;

    TRY(value);
    TRY(make_slots(&apl->engine, apl->frame, statement));
    Cell *slots = slots_in(apl->frame, statement);
    cell_replace(&slots[SLOT_OF_VALUE], cell_move(&value));
    cell_replace(&slots[SLOT_OF_NUMBER], cell_integer(0));
    if (statement->is_error_guard)
        save_names(statement, slots + SLOTS_OF_KEEPER);
    return cell_integer(1);
}

static Cell compare_with_slot(Interpreter *apl, const Statement *statement, Cell given)
{
    Engine *engine = &apl->engine;
    OWNED Cell value = given;
    const Cell *slot = slots_in(apl->frame, statement);

    if (!slot || cell_is_none(slot))
        return fail_not_entered(engine);
    if (statement->kind == STATEMENT_CASE)
        return match(engine, cell_share(slot), cell_move(&value));
    Cell item = enclose(engine, NULL, cell_share(slot));
    TRY(item);
    return member(engine, item, cell_move(&value));
}

static Cell read_condition(Engine *engine, const Cell *condition, bool *holds)
{
    View items = cell_view(condition);
    int64_t truth = 0;

    if (items.count != 1)
        return fail(engine, items.rank > 1 ? RANK_ERROR : LENGTH_ERROR,
                    "a condition is a single 0 or 1, and this has %zu items", items.count);
    OWNED Cell item = view_item(engine, &items, 0);
    TRY(item);
    if (!cell_to_integer(&item, &truth) || (truth != 0 && truth != 1))
        return fail(engine, DOMAIN_ERROR, "a condition must be 0 or 1");
    *holds = truth;
    return cell_none();
}

Cell conclude_control(Interpreter *apl, Statement **statement, Cell value)
{
    const Statement *current = *statement;
    bool holds = false;

    if (current->kind == STATEMENT_KEEP || current->kind == STATEMENT_TRAP)
        value = keep(apl, current, value);
    else if (current->kind != STATEMENT_TEST)
        value = compare_with_slot(apl, current, value);
    OWNED Cell condition = value;
    TRY(condition);
    TRY(read_condition(&apl->engine, &condition, &holds));
    *statement = holds ? current->next : current->otherwise;
    return cell_none();
}

/* 0 stands for every error, and 1000 for every interrupt. */
static bool catches(const Frame *frame, const Statement *trap, int64_t number)
{
    const Cell *slots = slots_in(frame, trap);

    if (!slots || cell_is_none(&slots[SLOT_OF_VALUE]))
        return false;
    View numbers = cell_view(&slots[SLOT_OF_VALUE]);
    for (size_t i = 0; type_is_integer(numbers.type) && i < numbers.count; i++) {
        int64_t listed = view_integer(&numbers, i);
        if (listed == number || listed == (number < ANY_INTERRUPT ? 0 : ANY_INTERRUPT))
            return true;
    }
    return false;
}

bool find_catcher(Interpreter *apl, int64_t number)
{
    const Frame *floor = apl->trap_depth && number < ANY_INTERRUPT ? apl->trap_frame : NULL;

    for (const Frame *frame = apl->frame; frame && frame != floor; frame = frame->caller) {
        for (const Statement *trap = frame->statement ? frame->statement->trap : NULL; trap;
             trap = trap->trap) {
            if (catches(frame, trap, number)) {
                apl->catcher = (Catcher){frame, trap};
                return true;
            }
        }
        if (frame->kind == FRAME_IMMEDIATE)
            break;
    }
    return false;
}

Statement *catch_error(Interpreter *apl)
{
    const Statement *trap = apl->catcher.trap;
    Cell *slots = slots_in(apl->frame, trap);

    cell_replace(&slots[SLOT_OF_NUMBER], cell_integer(event_number(&apl->in_flight)));
    if (trap->is_error_guard)
        restore_names(trap, slots + SLOTS_OF_KEEPER);
    keep_caught_fault(apl);
    return trap->otherwise;
}
