/* control.h: runs the statements of control structures, guards and error guards.
 *
 * What one must remember, such as the array of a :For, is in *slots* of the frame, which are
 * numbered when the code is read. So a branch out of a block leaves nothing to undo. */
#pragma once

#include "eval/code.h"

/* The slots of a STATEMENT_KEEP or STATEMENT_TRAP. After an error guard's come the values that the
 * names of its scope had. */
enum {
    SLOT_OF_VALUE,
    SLOT_OF_NUMBER, /* How many items a :For has taken, or the number of the error caught. */
    SLOTS_OF_KEEPER,
};

/* Tests that have no expression: of :Repeat, of ⍺←, and of each turn of a :For. */
extern const Node always_holds, lacks_left_argument, takes_next_item, takes_item_of_each;

/* Takes the value of a statement that is a test, a case or a keeper, and moves *statement on.
 * Returns none or an error. */
Cell conclude_control(Interpreter *apl, Statement **statement, Cell value);

/* Whether a :Trap or an error guard, nearer than any ⎕EA, catches errors of this number. If so,
 * apl->catcher says which. */
bool find_catcher(Interpreter *apl, int64_t number);

/* Ends an UNWIND_CAUGHT that has reached its frame, and gives the statement to go on with. */
Statement *catch_error(Interpreter *apl);
