/* branch.h: the arrow → in all its uses. */
#pragma once

#include "eval/code.h"

/* → as a function, for A→B and for an arrow in the middle of a statement. */
extern const SystemName branch_name;

/* A branch that is not taken, such as →0/L, would make an empty vector only to drop it. If the
 * expression after → has such a form, this lets its root give none instead. */
void prepare_branch(Node *root);

/* Takes what follows →. Gives none if that is empty, and otherwise an error, or UNWINDING on its
 * way to the function that goes on. */
Cell branch(Interpreter *apl, Cell target);

/* → alone. */
Cell escape(Interpreter *apl);
