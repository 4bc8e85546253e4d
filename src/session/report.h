/* report.h: telling the user of an error that nothing trapped. */
#pragma once

#include "session/session.h"

/* The evaluator's `report` hook. In a strict session it ends the run. */
Cell report_fault(Interpreter *apl, const Fault *fault);
