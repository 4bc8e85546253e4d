/* lift_definition.h: what lets lib/ apply a defined function to many cells at once. These are the
 * entries of the same names in a Function. */
#pragma once

#include "lift/batch.h"

Cell definition_lift(Lift *lift, const Function *self, Batch a, Batch b, Batch *z);
const Primitive *definition_plain_primitive(Engine *engine, const Function *self);
