/* dormant.h: variables that give way to a write, so that A←Update A need not copy A.
 *
 * A variable that takes a late copy (value/late_copy.h) becomes *dormant*: its value is moved
 * aside, and its binding looks like that of a niladic function. So every quick path declines it,
 * and it can be hidden, restored and released as usual. Reading it *wakes* it, and all are woken
 * before anything asks what names stand for: a ⎕ name, ⍎, a suspension or the next line of input.
 *
 * Those that can become dormant are the ones likely to be released unread: the locals of the latest
 * calls, and the names in the statements that those are running or will run next. */
#pragma once

#include "eval/callable.h"

static inline bool is_dormant(const Binding *binding)
{
    return binding->callable && binding->callable->kind == CALLABLE_DORMANT;
}

/* These cannot fail. */
void wake_slowly(Binding *binding);
void wake_all_slowly(Interpreter *apl);

static inline void wake(Binding *binding)
{
    if (UNLIKELY(is_dormant(binding)))
        wake_slowly(binding);
}

static inline void wake_all(Interpreter *apl)
{
    if (UNLIKELY(apl->dormant_count))
        wake_all_slowly(apl);
}

/* The value of a dormant variable, if it is a nested array and not itself a late copy; else NULL.
 * Its items may be replaced, but not looked into. Call free_unwanted_copies afterwards. */
Cell *dormant_items(Binding *binding);

void dormant_destroy(Callable *callable);

/* The engine's `make_way`. */
bool variables_make_way(Engine *engine, const struct Overwrite *write);

/* A pure node is trusted to leave variables as they are, so they give way only while a permit is
 * held: around an assignment's own write, or a primitive whose result only a call or an assignment
 * will use. `target` is the variable that is being changed, or NULL; it stays awake. */
typedef struct {
    Interpreter *apl;
    Permit outer;
} HeldPermit;

static inline HeldPermit permit_writes(Interpreter *apl, const Cell *target)
{
    HeldPermit held = {apl, {apl->permit.frame, apl->permit.target}};

    apl->permit.frame = apl->frame;
    apl->permit.target = target;
    return held;
}

static inline void permit_end(const HeldPermit *held)
{
    held->apl->permit.frame = held->outer.frame;
    held->apl->permit.target = held->outer.target;
}

/* It lasts to the end of its block. */
#define PERMIT __attribute__((cleanup(permit_end), unused)) HeldPermit
