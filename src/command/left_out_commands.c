/* left_out_commands.c: the commands of GNU APL that are not provided. Most show its internals. */
#include <strings.h>

#include "io/command.h"

bool is_left_out_command(const char *name)
{
    static const char *const names[] = {
        ")DUMP-HTML", ")HISTORY", ")SYMBOLS", ")VALUES", "]DOXY",   "]LOG",
        "]OPTIM",     "]OWNERS",  "]PSTAT",   "]SVARS",  "]SYMBOL",
    };

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}
