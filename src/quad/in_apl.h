/* in_apl.h: the ⎕ functions that are written in APL. */
#pragma once

#include "io/system.h"

/* Drops their code, which points at symbols, before those are freed. */
void forget_functions_in_apl(System *system);
