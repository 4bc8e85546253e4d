/* locals.h: the start and end of a call, which call.c and dfn_call.c share: making a frame, hiding
 * what the local names stood for, and bringing that back. */
#pragma once

#include "eval/call.h"
#include "eval/code.h"
#include "eval/fault.h"
#include "eval/shadow.h"

/* The value goes word by word, for the reason that cell_load gives. */
static ALWAYS_INLINE void binding_copy(Binding *place, const Binding *binding)
{
    cell_store(&place->value, cell_load(&binding->value));
    memcpy(&place->callable, &binding->callable, sizeof *place - sizeof(Cell));
}

static ALWAYS_INLINE void hide_name(Interpreter *apl, const Local *local, Binding *hidden)
{
    Binding *binding = &local->symbol->binding;

    binding_copy(hidden, binding);
    if (UNLIKELY(binding->role != ROLE_VALUE))
        symbol_make_fickle(apl, local->symbol);
    *binding = local->fresh;
}

static ALWAYS_INLINE void restore_name(Interpreter *apl, const Local *local, const Binding *hidden)
{
    Binding *binding = &local->symbol->binding;
    Cell value = cell_load(&binding->value);

    if (UNLIKELY(binding->callable || hidden->role != ROLE_VALUE)) {
        symbol_rebind(apl, local->symbol, *hidden);
        return;
    }
    binding_copy(binding, hidden);
    cell_drop(value);
}

/* The same for the locals that are system variables, in call.c. */
void hide_settings(Interpreter *apl, const Definition *definition, Binding *hidden);
void restore_settings(Interpreter *apl, const Definition *definition, const Binding *hidden);

/* Whether the stack has room for a call, and Ctrl-C has not been pressed. */
static ALWAYS_INLINE bool may_call(Interpreter *apl, const Definition *definition)
{
    uintptr_t stack_needed = apl->engine.stack_floor + definition->local_count * sizeof(Binding);

    return apl->call_depth < MAX_CALL_DEPTH &&
           (uintptr_t)__builtin_frame_address(0) >= stack_needed && !must_interrupt(apl);
}

/* The error of a call that may not be made. It takes the arguments. */
Cell refuse_call(Interpreter *apl, Cell a, Cell b);

/* `hidden` has room for a Binding for each local. */
static ALWAYS_INLINE void enter_call(Interpreter *apl, Frame *frame, Definition *definition,
                                     Binding *hidden)
{
    const Local *locals = definition->locals;
    size_t plain_count = definition->plain_count;

    *frame = (Frame){apl->frame, definition, .hidden = hidden, .kind = FRAME_FUNCTION};
    callable_share(&definition->callable);
    apl->frame = frame;
    apl->call_depth++;
    for (size_t i = 0; i < plain_count; i++)
        hide_name(apl, &locals[i], &hidden[i]);
    if (UNLIKELY(plain_count < definition->local_count))
        hide_settings(apl, definition, hidden);
}

static ALWAYS_INLINE void leave_call(Interpreter *apl, Frame *frame)
{
    Definition *definition = frame->definition;
    const Local *locals = definition->locals;
    size_t plain_count = definition->plain_count;

    if (UNLIKELY(frame->has_shadows))
        end_shadows(apl, frame);
    for (size_t i = 0; i < plain_count; i++)
        restore_name(apl, &locals[i], &frame->hidden[i]);
    if (UNLIKELY(plain_count < definition->local_count))
        restore_settings(apl, definition, frame->hidden);
    if (UNLIKELY(frame->moved))
        memory_free(frame->hidden);
    apl->call_depth--;
    frame_pop(apl, frame);
    definition_release(definition);
}

/* Binds the names of the operands and the axis, and a dop's ∇. */
void bind_parts(Interpreter *apl, const Header *header, const Function *parts);

/* Whether a test has given a plain 0 or 1, so that nothing is left to do but follow it. */
static ALWAYS_INLINE bool is_decided(Interpreter *apl, const Statement *statement,
                                     const Cell *value)
{
    return statement->kind == STATEMENT_TEST && cell_is_integer(value) &&
           (uint64_t)cell_integer_of(value) <= 1 && !must_interrupt(apl);
}

/* What is left of a statement when the quick cases are over, a branch from ⍎ or from input
 * included. Gives none, having moved *statement on, or UNWINDING. */
Cell conclude_in_call(Interpreter *apl, Frame *frame, Statement **statement, Cell value);
