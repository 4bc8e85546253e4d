/* fault.h: what happens to an error. It is raised where it arises, with the C stack intact: there
 * it is trapped, handed to a caller, or reported, and the function may be suspended. From there on
 * it travels as UNWINDING. */
#pragma once

#include "eval/interpreter.h"
#include "syntax/lexer.h"

/* Raises an error of this node's; UNWINDING passes through. If the user mends the cause and resumes
 * with →⍬, the node's value comes back instead. */
__attribute__((cold)) Cell raise_at(Interpreter *apl, const Node *node, Cell error);

/* The same for a call whose right argument is still at hand. */
__attribute__((cold)) Cell raise_keeping(Interpreter *apl, const Node *node, Cell error,
                                         const Cell *right);

/* The same for the whole of the innermost statement, with both carets under `token` or, for NULL,
 * its first. It always gives UNWINDING. */
__attribute__((cold)) Cell raise_in_statement(Interpreter *apl, const Token *token, Cell error);

/* Raises the outcome in that way if it is a new error. */
static inline Cell raised_in_statement(Interpreter *apl, Cell outcome)
{
    return cell_failed(&outcome) && cell_error_of(&outcome) != UNWINDING
               ? raise_in_statement(apl, NULL, outcome)
               : outcome;
}

/* Starts an error of the call being made or, as ⎕ES does, of the one that made the running
 * function. Takes the message. */
Cell signal_fault(Interpreter *apl, Error error, const int64_t type[2], Cell message,
                  bool in_caller);

/* Reads and runs input with the innermost frame suspended. Always gives UNWINDING. */
Cell suspend_frame(Interpreter *apl);

/* The fault that ⎕EM and ⎕ET tell of; its error is NO_ERROR if there is none. */
Fault *latest_fault(Interpreter *apl);

/* The argument or axis of the call that failed: 0 for ⎕L, 1 for ⎕R, 2 for ⎕X. */
Cell fault_operand(Interpreter *apl, Fault *fault, int which);

/* Dyalog APL's number for an error, as ⎕EN gives it, and the error and type of a number. */
enum { ANY_INTERRUPT = 1000 };
int64_t event_number(const Fault *fault);
Error error_of_event(int64_t number, int64_t type[2]);

/* Makes the error that :Trap or an error guard has just caught the latest. */
void keep_caught_fault(Interpreter *apl);

/* Makes the error that was just trapped the innermost frame's. */
Cell keep_trapped_fault(Interpreter *apl);

void fault_clear(Fault *fault);

/* Sets the statement and caret lines from the innermost frame. The tokens may be NULL. */
void fault_locate(Interpreter *apl, Fault *fault, const Token *left, const Token *right);

/* The innermost frame that is not one of ⍎'s. */
static inline Frame *owning_frame(const Interpreter *apl)
{
    Frame *frame = apl->frame;

    while (frame && frame->kind == FRAME_EXECUTE)
        frame = frame->caller;
    return frame;
}

/* Releases a frame's fault and slots. */
void frame_release(Frame *frame);

static inline void frame_pop(Interpreter *apl, Frame *frame)
{
    if (UNLIKELY(frame->fault || frame->slots))
        frame_release(frame);
    apl->frame = frame->caller;
    if (UNLIKELY(apl->watcher) && apl->frame)
        apl->watcher(apl);
}
