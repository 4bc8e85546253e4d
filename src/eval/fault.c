/* fault.c: traps, signals, reports and suspends on errors, and retries the call that failed. */
#include "eval/fault.h"

#include "eval/control.h"
#include "eval/definition.h"
#include "eval/dormant.h"
#include "eval/node.h"
#include "value/text.h"

void fault_clear(Fault *fault)
{
    cells_drop(fault->lines, COUNT_OF(fault->lines));
    cells_drop(fault->operands, COUNT_OF(fault->operands));
    *fault = (Fault){0};
}

static Fault fault_move(Fault *place)
{
    Fault fault = *place;

    *place = (Fault){0};
    return fault;
}

static void fault_store(Fault *place, Fault *fault)
{
    fault_clear(place);
    *place = fault_move(fault);
    place->node = NULL;
    place->unknown = NULL;
}

/* Takes the message, which is left out if there was no memory for it. */
static Fault fault_new(Engine *engine, Error error, int64_t major, int64_t minor, Cell message)
{
    return (Fault){error,
                   {major, minor},
                   {cell_failed(&message) ? text_from_string(engine, "") : message},
                   .operands = {cell_none(), cell_none(), cell_none()}};
}

/* Dyalog APL has fewer kinds of error. This is the one that takes the place of each of ours. */
static Error in_dyalog(Error error)
{
    if (error == VALENCE_ERROR || error == TARGET_ERROR || error >= NO_STRING_END)
        return SYNTAX_ERROR;
    if (error >= QUAD_PP_ERROR && error <= QUAD_PR_ERROR)
        return DOMAIN_ERROR;
    if (error == AXIS_ERROR)
        return RANK_ERROR;
    return error == DEPTH_LIMIT ? RANK_LIMIT : error;
}

static const struct {
    Error error;
    int number;
} events[] = {
    {WS_FULL, 1},     {SYNTAX_ERROR, 2}, {INDEX_ERROR, 3},   {RANK_ERROR, 4},    {LENGTH_ERROR, 5},
    {VALUE_ERROR, 6}, {RANK_LIMIT, 10},  {DOMAIN_ERROR, 11}, {SYSTEM_ERROR, 22}, {INTERRUPT, 1003},
};

/* A number that is none of ours travels as the type 0 n. The errors of ⎕ES have no number. */
int64_t event_number(const Fault *fault)
{
    enum { UNNUMBERED = 500 };

    if (fault->error == NO_ERROR)
        return 0;
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (events[i].error == in_dyalog(fault->error))
            return events[i].number;
    bool is_numbered = fault->type[0] == 0 && fault->type[1] > 1 && fault->type[1] < ANY_INTERRUPT;
    return is_numbered ? fault->type[1] : UNNUMBERED;
}

Error error_of_event(int64_t number, int64_t type[2])
{
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        if (events[i].number == number) {
            type[0] = error_class(events[i].error)->major;
            type[1] = error_class(events[i].error)->minor;
            return events[i].error;
        }
    }
    type[0] = 0;
    type[1] = number;
    return USER_ERROR;
}

static Fault fault_of_class(Interpreter *apl, Error error)
{
    const ErrorClass *class = error_class(error);
    const char *text = class->text;

    if (running_dialect(apl) == DIALECT_DYALOG)
        text = in_dyalog(error) == RANK_LIMIT ? "LIMIT ERROR" : error_class(in_dyalog(error))->text;
    return fault_new(&apl->engine, error, class->major, class->minor,
                     text_from_string(&apl->engine, text));
}

static Cell send_to_depth(Interpreter *apl, Fault *fault, size_t depth)
{
    fault_store(&apl->in_flight, fault);
    apl->signal_depth = depth;
    return unwind(apl, UNWIND_SIGNAL);
}

Cell signal_fault(Interpreter *apl, Error error, const int64_t type[2], Cell message,
                  bool in_caller)
{
    Fault fault = fault_new(&apl->engine, error, type[0], type[1], message);
    bool leaves = in_caller && owning_frame(apl)->kind == FRAME_FUNCTION &&
                  apl->trap_depth <= apl->call_depth && !find_catcher(apl, event_number(&fault));

    return send_to_depth(apl, &fault, apl->call_depth - leaves);
}

/* The execution properties of the functions between here and the nearest trap or line of input.
 * *depth becomes that of the caller of the outermost one that may not be suspended. */
static unsigned inherited_properties(const Interpreter *apl, size_t *depth)
{
    unsigned properties = 0;
    size_t level = apl->call_depth;

    for (const Frame *frame = apl->frame;
         frame && frame->kind != FRAME_IMMEDIATE && level >= apl->trap_depth;
         frame = frame->caller) {
        if (frame->kind != FRAME_FUNCTION)
            continue;
        level--;
        properties |= frame->definition->properties;
        if (frame->definition->properties & NOT_SUSPENDABLE)
            *depth = level;
    }
    return properties;
}

Cell suspend_frame(Interpreter *apl)
{
    wake_all(apl);
    apl->frame->suspended = true;
    Cell outcome = apl->hooks.suspend(apl);
    apl->frame->suspended = false;
    return cell_failed(&outcome) && cell_error_of(&outcome) == UNWINDING
               ? outcome
               : unwind(apl, UNWIND_ABANDON);
}

static Cell report(Interpreter *apl, Fault *fault)
{
    Frame *frame = apl->frame;
    const Frame *owner = owning_frame(apl);
    bool suspends = fault->error != DEPTH_LIMIT && !fault->unreadable &&
                    (owner && owner->kind == FRAME_FUNCTION ? apl->suspends : apl->keeps_mistakes);
    Fault *earlier = frame->fault;

    wake_all(apl);
    frame->fault = fault;
    Cell outcome = apl->hooks.report(apl, fault);
    if (!cell_failed(&outcome) || cell_error_of(&outcome) != UNWINDING)
        outcome = suspends ? suspend_frame(apl) : unwind(apl, UNWIND_ABANDON);
    frame->fault = earlier;
    if (!suspends)
        fault_store(&apl->last_fault, fault);
    return outcome;
}

static Cell dispatch(Interpreter *apl, Fault *fault, const Token *left, const Token *right)
{
    size_t depth = apl->call_depth;
    unsigned properties = inherited_properties(apl, &depth);

    if (fault->error == INTERRUPT)
        apl->engine.interrupted = 0;
    if (find_catcher(apl, event_number(fault))) {
        fault_locate(apl, fault, left, right);
        fault_store(&apl->in_flight, fault);
        return unwind(apl, UNWIND_CAUGHT);
    }
    if (properties & ERRORS_ARE_DOMAIN && fault->type[0] > 1) {
        fault_clear(fault);
        *fault = fault_of_class(apl, DOMAIN_ERROR);
    }
    if (depth < apl->call_depth)
        return send_to_depth(apl, fault, depth);
    fault_locate(apl, fault, left, right);
    if (!apl->trap_depth || fault->error == INTERRUPT)
        return report(apl, fault);
    fault_store(&apl->in_flight, fault);
    return unwind(apl, UNWIND_TRAPPED);
}

/* False if the error is only passing through. */
static bool take_fault(Interpreter *apl, Cell error, Fault *fault)
{
    if (apl->speculating)
        return false;
    if (cell_error_of(&error) != UNWINDING)
        *fault = fault_of_class(apl, cell_error_of(&error));
    else if (apl->unwind == UNWIND_SIGNAL && apl->call_depth <= apl->signal_depth)
        *fault = fault_move(&apl->in_flight);
    else
        return false;
    return true;
}

/* The child that gives ⎕L, ⎕R or ⎕X of a call, or NULL. A[I] has A as ⎕L and I as ⎕X. */
static const Node *operand_node(const Node *call, int which)
{
    const Node *children[3] = {NULL};

    if (!call)
        return NULL;
    if (call->kind == NODE_MONADIC || call->kind == NODE_DYADIC) {
        children[0] = call->left;
        children[1] = call->right;
        children[2] = call->function->axis;
    } else if (call->kind == NODE_INDEX && call->item_count == 1 &&
               call->items->kind != NODE_ELIDED) {
        children[0] = call->left;
        children[2] = call->items;
    }
    return children[which];
}

/* A primitive consumes its arguments, so they are worked out again when that has no effects. */
Cell fault_operand(Interpreter *apl, Fault *fault, int which)
{
    const Node *node = operand_node(fault->node, which);

    if (node && !cell_is_none(&fault->operands[which]))
        return cell_share(&fault->operands[which]);
    Cell value = node && node->pure ? speculate(apl, node) : cell_error(VALUE_ERROR);
    return cell_failed(&value)
               ? fail(&apl->engine, VALUE_ERROR, "no suspended call has kept that argument")
               : value;
}

/* Runs the node again, with the values that ⎕L, ⎕R and ⎕X were given. */
static Cell retry(Interpreter *apl, const Node *node, Fault *fault)
{
    if (!operand_node(node, 1) && !operand_node(node, 2))
        return node->run(apl, node);

    Node call = *node;
    Node function = node->function ? *node->function : (Node){0};
    Node given[3];
    Node **slots[] = {&call.left, &call.right, node->function ? &function.axis : &call.items};
    for (int i = 0; i < 3; i++) {
        if (!*slots[i] || cell_is_none(&fault->operands[i]))
            continue;
        given[i] = (Node){.run = run_constant,
                          .leaf = &fault->operands[i],
                          .start = (*slots[i])->start,
                          .pure = true};
        *slots[i] = &given[i];
    }
    function.callable = NULL;
    call.function = node->function ? &function : NULL;
    call.run = node->function ? run_call : run_index;
    return call.run(apl, &call);
}

Cell raise_keeping(Interpreter *apl, const Node *node, Cell error, const Cell *right)
{
    Fault fault;

    if (!take_fault(apl, error, &fault))
        return error;
    fault.node = node;
    cell_replace(&fault.operands[1], cell_share(right));
    if (fault.error == VALUE_ERROR && node->kind == NODE_VARIABLE && node->symbol &&
        symbol_class(symbol_visible(node->symbol)) == NAME_UNUSED)
        fault.unknown = symbol_visible(node->symbol);
    Cell outcome = dispatch(apl, &fault, node->start, node->token);
    if (apl->unwind == UNWIND_RETRY)
        outcome = retry(apl, node, &fault);
    fault_clear(&fault);
    return outcome;
}

Cell raise_at(Interpreter *apl, const Node *node, Cell error)
{
    Cell none = cell_none();
    return raise_keeping(apl, node, error, &none);
}

Cell raise_in_statement(Interpreter *apl, const Token *token, Cell error)
{
    Error given = cell_error_of(&error);
    /* As in GNU APL, whatever keeps the text of a ⍎ from being a statement is a SYNTAX ERROR. */
    bool is_bad_text = apl->frame->kind == FRAME_EXECUTE && given != UNWINDING &&
                       (given == VALENCE_ERROR || given >= NO_STRING_END);
    Fault fault;

    if (!take_fault(apl, is_bad_text ? cell_error(SYNTAX_ERROR) : error, &fault))
        return error;
    fault.unreadable = fault.error >= NO_STRING_END;
    if (is_bad_text && apl->trap_depth && apl->dialect != DIALECT_DYALOG)
        fault.unreadable = given >= NO_STRING_END; /* ⎕EC gives such a fault's message alone. */
    dispatch(apl, &fault, token, token);
    fault_clear(&fault);
    if (apl->unwind != UNWIND_RETRY)
        return cell_error(UNWINDING);
    apl->branch_target = (int64_t)frame_line(apl->frame);
    return unwind(apl, apl->frame->kind == FRAME_FUNCTION ? UNWIND_BRANCH : UNWIND_ABANDON);
}

Fault *latest_fault(Interpreter *apl)
{
    for (const Frame *frame = apl->frame; frame; frame = frame->caller)
        if (frame->fault)
            return frame->fault;
    return &apl->last_fault;
}

/* It outlives the call that caught it, and any fault of a suspended call gives way to it. */
void keep_caught_fault(Interpreter *apl)
{
    Fault *hiding = latest_fault(apl);
    Fault copy = apl->in_flight;

    for (size_t i = 0; i < COUNT_OF(copy.lines); i++)
        copy.lines[i] = cell_share(&copy.lines[i]);
    for (size_t i = 0; i < COUNT_OF(copy.operands); i++)
        copy.operands[i] = cell_none();
    fault_store(&apl->last_fault, &copy);
    if (hiding != &apl->last_fault)
        keep_trapped_fault(apl);
}

void frame_release(Frame *frame)
{
    if (frame->fault)
        fault_clear(frame->fault);
    if (frame->slots)
        cells_drop(frame->slots->cells, frame->slots->count);
    memory_free(frame->fault);
    memory_free(frame->slots);
}

Cell keep_trapped_fault(Interpreter *apl)
{
    Frame *frame = apl->frame;

    if (!frame->fault)
        frame->fault = memory_zeroed(&apl->engine, 1, sizeof(Fault));
    if (!frame->fault)
        return out_of_memory(&apl->engine);
    fault_store(frame->fault, &apl->in_flight);
    return cell_none();
}
