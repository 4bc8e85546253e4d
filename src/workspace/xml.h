/* xml.h: reading the workspaces that GNU APL saves. */
#pragma once

#include <stdio.h>

#include "eval/interpreter.h"

/* What a file has that cannot be loaded, for the user to be told once the rest has been. */
typedef struct {
    bool state_indicator;
    size_t packed_variables; /* GNU APL saves an array that 40 ⎕CR has packed without its items. */
} Omissions;

/* The global variables, functions and settings of the file, as the records of objects.h. Nothing
 * else is read or changed. */
Cell xml_read(Interpreter *apl, FILE *file, Omissions *omissions);
