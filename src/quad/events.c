/* events.c: Dyalog APL's ⎕ names for errors, which it knows by number. */
#include <stdio.h>

#include "eval/fault.h"
#include "io/system.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/namespace.h"
#include "value/text.h"

enum { LIMIT_EVENT = 10, NONCE_EVENT = 16, FILE_NAME_EVENT = 22 };

static Cell standard_message(Engine *engine, int64_t number)
{
    int64_t type[2];
    Error error = error_of_event(number, type);
    char numbered[32];

    if (number == LIMIT_EVENT)
        return text_from_string(engine, "LIMIT ERROR");
    if (number == NONCE_EVENT)
        return text_from_string(engine, "NONCE ERROR");
    if (number == FILE_NAME_EVENT)
        return text_from_string(engine, "FILE NAME ERROR");
    if (error != USER_ERROR)
        return text_from_string(engine, error_class(error)->text);
    snprintf(numbered, sizeof numbered, "ERROR %lld", (long long)number);
    return text_from_string(engine, number ? numbered : "");
}

/* What ⎕SIGNAL is to signal. The texts are none unless they are given. */
typedef struct {
    Cell number, title, message;
} Event;

static void event_release(Event *event)
{
    cell_release(&event->number);
    cell_release(&event->title);
    cell_release(&event->message);
}

/* Reads pairs such as ('EN' 11)('Message' 'why'). Names that nothing here uses are passed over. */
static Cell read_pairs(Engine *engine, const Cell *pairs, Event *event)
{
    View list = cell_view(pairs);

    for (size_t i = 0; i < list.count; i++) {
        OWNED Cell pair = view_item(engine, &list, i);
        TRY(pair);
        View parts = cell_view(&pair);
        SCRATCH char *name = NULL;
        if (parts.type != RPT_CELLS || parts.count != 2)
            return fail(engine, DOMAIN_ERROR,
                        "an error is described by pairs of a name and a value");
        TRY(read_string(engine, view_cells(&parts), &name));
        Cell value = cell_share(&view_cells(&parts)[1]);
        if (strcmp(name, "EN") == 0)
            cell_replace(&event->number, value);
        else if (strcmp(name, "EM") == 0)
            cell_replace(&event->title, value);
        else if (strcmp(name, "Message") == 0)
            cell_replace(&event->message, value);
        else
            cell_drop(value);
    }
    return cell_is_none(&event->number) ? fail(engine, DOMAIN_ERROR, "the pairs lack an EN")
                                        : cell_none();
}

static Cell signal_event(Interpreter *apl, const Event *event, int64_t number)
{
    Engine *engine = &apl->engine;
    bool has_title = !cell_is_none(&event->title) && cell_view(&event->title).count;
    OWNED Cell title = has_title ? as_characters(engine, cell_share(&event->title))
                                 : standard_message(engine, number);
    SCRATCH char *message = NULL;
    int64_t type[2];

    TRY(title);
    View text = cell_view(&title);
    if (text.rank > 1)
        return fail(engine, RANK_ERROR, "the message must be a vector");
    if (!cell_is_none(&event->message))
        TRY(read_string(engine, &event->message, &message));
    record_particulars(engine, "%s", message ? message : "");
    Error error = error_of_event(number, type);
    return signal_fault(apl, error, type, vector_slice(engine, &text, 0, text.count), true);
}

/* message ⎕SIGNAL number. An empty B signals nothing, and 0 forgets the latest error. */
static Cell signal_with_message(Interpreter *apl, const Cell *axis, Cell a, Cell right)
{
    Engine *engine = &apl->engine;
    __attribute__((cleanup(event_release))) Event event = {cell_none(), a, cell_none()};
    OWNED Cell b = right;
    View given = cell_view(&b);
    int64_t number = 0;

    (void)axis;
    if (given.rank > 1)
        return fail(engine, RANK_ERROR, "⎕SIGNAL takes a scalar or a vector");
    apl->committed = true;
    if (given.count == 0)
        return cell_move(&b);
    OWNED Cell first = view_item(engine, &given, 0);
    TRY(first);
    if (cell_is_simple_scalar(&first))
        event.number = cell_move(&first);
    else
        TRY(read_pairs(engine, &first, &event));
    TRY(read_integer(engine, &event.number, &number));
    if (number < 0 || number >= ANY_INTERRUPT)
        return fail(engine, DOMAIN_ERROR, "an error's number is from 1 to 999");
    if (number != 0)
        return signal_event(apl, &event, number);
    fault_clear(&apl->in_flight);
    keep_caught_fault(apl);
    return cell_move(&b);
}

static Cell signal_number(Interpreter *apl, const Cell *axis, Cell b)
{
    return signal_with_message(apl, axis, cell_none(), b);
}

static Cell get_en(Interpreter *apl)
{
    return cell_integer(event_number(latest_fault(apl)));
}

static Cell get_dm(Interpreter *apl)
{
    const Fault *fault = latest_fault(apl);

    if (fault->error == NO_ERROR)
        return vector_new(&apl->engine, RPT_BOOL, 0);
    return VECTOR_OF(&apl->engine, cell_share(&fault->lines[0]), cell_share(&fault->lines[1]),
                     cell_share(&fault->lines[2]));
}

static Cell get_dmx(Interpreter *apl)
{
    Engine *engine = &apl->engine;
    const Fault *fault = latest_fault(apl);
    bool has_error = fault->error != NO_ERROR;
    OWNED Cell message = text_from_string(engine, has_error ? engine->particulars : "");
    OWNED Cell z = namespace_new(engine, text_from_string(engine, "⎕DMX"));

    TRY(z);
    TRY(namespace_set_named(engine, &z, "DM", get_dm(apl)));
    TRY(namespace_set_named(
        engine, &z, "EM", has_error ? cell_share(&fault->lines[0]) : standard_message(engine, 0)));
    TRY(namespace_set_named(engine, &z, "EN", get_en(apl)));
    TRY(namespace_set_named(engine, &z, "Message", cell_move(&message)));
    return cell_move(&z);
}

/* Dyalog's ⎕EM B: the message of each error number. */
static Cell event_messages(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = as_integers(&apl->engine, right);
    TRY(b);
    View numbers = cell_view(&b);
    BUILDER z = builder_exact(&apl->engine, RPT_CELLS, numbers.count);

    (void)axis;
    if (numbers.rank == 0)
        return standard_message(&apl->engine, view_integer(&numbers, 0));
    for (size_t i = 0; i < numbers.count; i++)
        builder_add(&z, standard_message(&apl->engine, view_integer(&numbers, i)));
    Shape shape = shape_of(&numbers);
    return builder_finish(&z, &shape);
}

static const SystemName names[] = {
    {"⎕DM", .get = get_dm},
    {"⎕DMX", .get = get_dmx},
    {"⎕EM", .monadic = event_messages, .is_dyalog_twin = true},
    {"⎕EN", .get = get_en},
    {"⎕SIGNAL", .monadic = signal_number, .dyadic = signal_with_message},
};
const SystemNames event_names = {names, COUNT_OF(names)};
