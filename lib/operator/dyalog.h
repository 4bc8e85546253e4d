/* dyalog.h: the operators to which Dyalog APL gives other meanings. Each calls a derived function,
 * which holds its operands; `a` is none in a monadic call. */
#pragma once

#include "function/function.h"

Cell dyalog_reduce(Engine *engine, const Function *self, Cell a, Cell b);
Cell dyalog_each(Engine *engine, const Function *self, Cell a, Cell b);
Cell dyalog_outer(Engine *engine, const Function *self, Cell a, Cell b);
Cell dyalog_inner(Engine *engine, const Function *self, Cell a, Cell b);
Cell dyalog_rank(Engine *engine, const Function *self, Cell a, Cell b);
Cell dyalog_stencil(Engine *engine, const Function *self, Cell a, Cell b);
