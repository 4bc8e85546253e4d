/* traps.c: the ⎕ names that catch, signal and describe errors. */
#include <stdio.h>

#include "eval/fault.h"
#include "io/system.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/text.h"

static Cell check_text(Engine *engine, const Cell *text)
{
    OWNED Cell characters = as_characters(engine, cell_share(text));
    TRY(characters);
    return cell_view(text).rank > 1
               ? fail(engine, RANK_ERROR, "the text to execute must be a vector")
               : cell_none();
}

/* A ⎕EA B runs B, and then A if B failed. */
static Cell execute_alternate(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;

    (void)axis;
    TRY(check_text(&apl->engine, &a));
    TRY(check_text(&apl->engine, &b));
    Cell outcome = execute_trapped(apl, &b);
    if (!unwinds_for(apl, &outcome, UNWIND_TRAPPED))
        return outcome;
    TRY(keep_trapped_fault(apl));
    return execute_text(apl, &a);
}

/* A ⎕EB B runs B, and then A whatever B did, before B's outcome takes its course. */
static Cell execute_both(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;

    (void)axis;
    TRY(check_text(&apl->engine, &a));
    TRY(check_text(&apl->engine, &b));
    OWNED Cell outcome = execute_trapped(apl, &b);
    Unwind reason = apl->unwind;
    int64_t target = apl->branch_target;
    bool committed = apl->committed;
    if (unwinds_for(apl, &outcome, UNWIND_ALL))
        return outcome;
    if (unwinds_for(apl, &outcome, UNWIND_TRAPPED))
        TRY(keep_trapped_fault(apl));

    OWNED Cell cleaned = execute_text(apl, &a);
    TRY(cleaned);
    if (!cell_is_none(&cleaned) && !apl->committed)
        TRY(apl->hooks.show(apl, &cleaned));
    apl->unwind = reason;
    apl->branch_target = target;
    apl->committed = committed;
    if (!unwinds_for(apl, &outcome, UNWIND_TRAPPED))
        return cell_move(&outcome);
    const Fault *fault = latest_fault(apl);
    return signal_fault(apl, fault->error, fault->type, cell_share(&fault->lines[0]), false);
}

static Cell message_matrix(Engine *engine, const Fault *fault)
{
    if (fault->error == NO_ERROR)
        return matrix_new(engine, RPT_UNICODE8, 3, 0);
    Cell lines = VECTOR_OF(engine, cell_share(&fault->lines[0]), cell_share(&fault->lines[1]),
                           cell_share(&fault->lines[2]));
    TRY(lines);
    return disclose(engine, NULL, lines);
}

enum { EC_ERROR, EC_VALUE, EC_COMMITTED, EC_NO_VALUE, EC_BRANCH, EC_ESCAPE };

/* ⎕EC B gives how B ended, the type of its error, and its result. */
static Cell execute_controlled(Interpreter *apl, const Cell *axis, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell b = right;
    const Fault *fault = &apl->in_flight;
    int ending = EC_VALUE;

    (void)axis;
    TRY(check_text(engine, &b));
    Cell z = execute_trapped(apl, &b);
    if (unwinds_for(apl, &z, UNWIND_TRAPPED)) {
        ending = EC_ERROR;
        z = fault->unreadable ? text_from_string(engine, error_class(SYNTAX_ERROR)->text)
                              : message_matrix(engine, fault);
    } else if (unwinds_for(apl, &z, UNWIND_BRANCH)) {
        ending = EC_BRANCH;
        z = cell_integer(apl->branch_target);
    } else if (cell_is_none(&z) || unwinds_for(apl, &z, UNWIND_ESCAPE) ||
               unwinds_for(apl, &z, UNWIND_ABANDON)) {
        ending = cell_is_none(&z) ? EC_NO_VALUE : EC_ESCAPE;
        z = matrix_new(engine, RPT_BOOL, 0, 0);
    } else if (apl->committed) {
        ending = EC_COMMITTED;
    }
    apl->committed = false;
    TRY(z);
    return VECTOR_OF(
        engine, cell_integer(ending),
        vector_of_integers(engine, ending == EC_ERROR ? fault->type : (int64_t[2]){0}, 2), z);
}

/* USER_ERROR if the system has no error of that type. */
static Error error_of_type(const int64_t type[2])
{
    for (Error error = INTERRUPT; error < NO_STRING_END; error++)
        if (error_class(error)->major == type[0] && error_class(error)->minor == type[1])
            return error;
    return USER_ERROR;
}

static Cell standard_message(Engine *engine, const int64_t type[2])
{
    char unknown[96];

    snprintf(unknown, sizeof unknown, "Unkown error (major %lld, minor %lld) in ⎕ES B",
             (long long)type[0], (long long)type[1]); /* GNU APL's spelling. */
    return text_from_string(engine, error_of_type(type) == USER_ERROR
                                        ? unknown
                                        : error_class(error_of_type(type))->text);
}

/* ⎕ES 0 0. ⎕EM and ⎕ET tell of the innermost frame that has a fault. A line of input or a ⍎ soon
 * ends, which would bring an older one back into view, so those of the frames beneath are blanked
 * too, as far as the running function's. */
static Cell forget_error(Interpreter *apl)
{
    Frame *frame = apl->frame;

    for (; frame && frame->kind != FRAME_FUNCTION; frame = frame->caller) {
        if (frame->fault) {
            frame->fault->error = NO_ERROR;
            memset(frame->fault->type, 0, sizeof frame->fault->type);
        }
    }
    if (!frame)
        fault_clear(&apl->last_fault);
    fault_clear(&apl->in_flight);
    return keep_trapped_fault(apl);
}

/* ⎕ES message, ⎕ES type, and message ⎕ES type. An empty B signals nothing, and a type of 0 0
 * resets ⎕EM and ⎕ET. */
static Cell simulate_with_message(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = right;
    View given = cell_view(&b);
    int64_t type[2] = {0, 1};
    int count = 2;

    (void)axis;
    if (given.rank > 1)
        return fail(engine, RANK_ERROR, "⎕ES takes a vector");
    if (given.count == 0)
        return cell_none();
    if (cell_is_none(&a) && type_is_character(given.type))
        a = cell_share(&b);
    else
        TRY(read_integers(engine, &b, type, 2, &count));
    if (count != 2)
        return fail(engine, DOMAIN_ERROR, "an error type is two integers");
    if (type[0] == 0 && type[1] == 0)
        return forget_error(apl);

    a = cell_is_none(&a) ? standard_message(engine, type) : as_characters(engine, cell_move(&a));
    TRY(a);
    View message = cell_view(&a);
    if (message.rank > 1)
        return fail(engine, RANK_ERROR, "the message must be a vector");
    engine->particulars[0] = 0;
    Error error = error_of_type(type);
    return signal_fault(apl, error == INTERRUPT || error == DEPTH_LIMIT ? USER_ERROR : error, type,
                        vector_slice(engine, &message, 0, message.count), true);
}

static Cell simulate(Interpreter *apl, const Cell *axis, Cell b)
{
    return simulate_with_message(apl, axis, cell_none(), b);
}

static Cell get_em(Interpreter *apl)
{
    return message_matrix(&apl->engine, latest_fault(apl));
}

static Cell get_et(Interpreter *apl)
{
    return vector_of_integers(&apl->engine, latest_fault(apl)->type, 2);
}

static Cell set_operand(Interpreter *apl, int which, Cell value)
{
    cell_replace(&latest_fault(apl)->operands[which], value);
    return cell_none();
}

#define OPERAND_VARIABLE(name, which)                        \
    static Cell get_##name(Interpreter *apl)                 \
    {                                                        \
        return fault_operand(apl, latest_fault(apl), which); \
    }                                                        \
    static Cell set_##name(Interpreter *apl, Cell value)     \
    {                                                        \
        return set_operand(apl, which, value);               \
    }
OPERAND_VARIABLE(left, 0)
OPERAND_VARIABLE(right, 1)
OPERAND_VARIABLE(axis, 2)

static const SystemName names[] = {
    {"⎕EA", .dyadic = execute_alternate},
    {"⎕EB", .dyadic = execute_both},
    {"⎕EC", .monadic = execute_controlled},
    {"⎕EM", .get = get_em},
    {"⎕ES", .monadic = simulate, .dyadic = simulate_with_message},
    {"⎕ET", .get = get_et},
    {"⎕L", get_left, set_left},
    {"⎕R", get_right, set_right},
    {"⎕X", get_axis, set_axis},
};
const SystemNames trap_names = {names, COUNT_OF(names)};
