/* put_off.h: batches whose values are not made unless a function needs them. Each kind knows a few
 * functions that it can apply as it stands, at much less cost. */
#pragma once

#include "lift/lift.h"

/* Each sets *done and *z if it knows f, and otherwise leaves the arguments as they were. */
Cell lift_on_table(Lift *lift, const Function *f, Batch *a, Batch *b, Batch *z, bool *done);
Cell lift_on_planes(Lift *lift, const Function *f, Batch *a, Batch *b, Batch *z, bool *done);
Cell lift_on_keyed(Lift *lift, const Function *f, Batch *a, Batch *b, Batch *z, bool *done);

/* batch_settle for each kind. */
Cell settle_table(Lift *lift, Batch *batch);
Cell settle_planes(Lift *lift, Batch *batch);
Cell settle_keyed(Lift *lift, Batch *batch);

/* Makes sure that a keyed batch has its vector. Returns none or an error. */
Cell fill_in_members(Lift *lift, Batch *batch);

/* batch_set for a nested array of planes. A lone plane becomes a frame of scalars. */
Cell set_planes(Lift *lift, Batch *z, Cell planes);
