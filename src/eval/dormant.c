/* dormant.c: finds the variables that hold an array, puts them to sleep, and wakes them. */
#include "eval/dormant.h"

#include "eval/code.h"
#include "eval/definition.h"
#include "value/late_copy.h"

enum { MOST_FRAMES = 6, MOST_STATEMENTS = 4, MOST_HOLDERS = 12 };

/* Its `context` is the interpreter. */
typedef struct {
    Callable callable;
    Cell value;
} Dormant;

/* Where the value of a variable is, whether it is dormant or not; NULL for any other binding. */
static Cell *value_place(Binding *binding)
{
    if (is_dormant(binding))
        return &((Dormant *)binding->callable)->value;
    return binding->read_only ? NULL : &binding->value;
}

Cell *dormant_items(Binding *binding)
{
    Cell *value = is_dormant(binding) ? value_place(binding) : NULL;
    return value && has_few_fields(value) ? value : NULL;
}

/* False if there is no memory. */
static bool put_to_sleep(Interpreter *apl, Binding *binding)
{
    if (is_dormant(binding))
        return true;

    Dormant *dormant = memory_new(&apl->engine, 1, sizeof *dormant);
    if (!dormant)
        return false;
    dormant->callable = (Callable){{.defined = true, .context = apl}, 1, CALLABLE_DORMANT};
    dormant->value = cell_move(&binding->value);
    *binding = (Binding){cell_none(), &dormant->callable, ROLE_VALUE, true};
    apl->dormant_count++;
    return true;
}

void dormant_destroy(Callable *callable)
{
    Interpreter *apl = callable->function.context;

    cell_drop(((Dormant *)callable)->value);
    memory_free(callable);
    apl->dormant_count--;
    free_unwanted_copies(&apl->engine);
}

void wake_slowly(Binding *binding)
{
    Dormant *dormant = (Dormant *)binding->callable;

    fill_late_copies(dormant->callable.function.context, &dormant->value);
    *binding = (Binding){.value = cell_share(&dormant->value)};
    callable_release(&dormant->callable);
}

static size_t plain_locals(const Frame *frame)
{
    return frame->definition ? frame->definition->plain_count : 0;
}

void wake_all_slowly(Interpreter *apl)
{
    for (size_t i = 0; i < apl->symbols.count && apl->dormant_count; i++)
        wake(&apl->symbols.all[i]->binding);
    for (const Frame *frame = apl->frame; frame && apl->dormant_count; frame = frame->caller) {
        for (size_t i = 0; i < plain_locals(frame); i++) {
            wake(&frame->definition->locals[i].symbol->binding);
            wake(&frame->hidden[i]);
        }
    }
}

/* The variables that hold the items of a write. */
typedef struct {
    const Overwrite *write;
    const Cell *target;
    Binding *bindings[MOST_HOLDERS];
    Cell *values[MOST_HOLDERS];
    size_t count;
} Holders;

static void consider(Holders *holders, Binding *binding)
{
    Cell *value = value_place(binding);

    if (!value || value == holders->target || !is_holder_of(value, holders->write))
        return;
    for (size_t i = 0; i < holders->count; i++)
        if (holders->bindings[i] == binding)
            return;
    if (holders->count < MOST_HOLDERS) {
        holders->bindings[holders->count] = binding;
        holders->values[holders->count++] = value;
    }
}

/* A dfn's own names are left to its frame, which is where wake_all will look for them. */
static void consider_names(Holders *holders, const Statement *statement)
{
    for (size_t i = 0; i < statement->token_count; i++) {
        const Token *token = &statement->tokens[i];
        if (token->kind == TOKEN_NAME && !token->symbol->is_private)
            consider(holders, &token->symbol->binding);
    }
}

static void find_holders(Holders *holders, const Frame *frame)
{
    for (int depth = 0; frame && depth < MOST_FRAMES; frame = frame->caller, depth++) {
        const Statement *statement = frame->statement;
        for (int i = 0; statement && i < MOST_STATEMENTS; statement = statement->next, i++)
            consider_names(holders, statement);
        for (size_t i = 0; i < plain_locals(frame); i++) {
            consider(holders, &frame->definition->locals[i].symbol->binding);
            consider(holders, &frame->hidden[i]);
        }
        if (frame->kind == FRAME_IMMEDIATE)
            break;
    }
}

/* False if something else holds the items too, or memory is short. */
static bool move_holders_aside(Interpreter *apl, const Overwrite *write)
{
    Holders holders; /* An initialiser would clear the lists. */

    holders.write = write;
    holders.target = apl->permit.target;
    holders.count = 0;
    find_holders(&holders, apl->frame);
    if (!are_all_holders(&apl->engine, write, holders.values, holders.count))
        return false;
    for (size_t i = 0; i < holders.count; i++) {
        if (!put_to_sleep(apl, holders.bindings[i]))
            return false;
        holders.values[i] = value_place(holders.bindings[i]);
    }
    return give_late_copies(&apl->engine, write, holders.values, holders.count);
}

bool variables_make_way(Engine *engine, const Overwrite *write)
{
    Interpreter *apl = interpreter_of(engine);

    if (apl->plain || !apl->frame || apl->permit.frame != apl->frame)
        return false;
    if (!are_all_holders(engine, write, NULL, 0) && !move_holders_aside(apl, write))
        return false;
    note_overwrite(engine, write);
    return true;
}
