/* dialect.c: the command that switches between the dialects. */
#include <strings.h>

#include "io/command.h"

static const char *const names[] = {[DIALECT_GNU] = "GNU", [DIALECT_DYALOG] = "DYALOG"};

/* It says what the dialect was only to someone who types it, so that a script can use it. */
static Cell switch_dialect(Interpreter *apl, const Arguments *arguments)
{
    if (arguments->count == 0) {
        print(apl, "IS %s\n", names[apl->dialect]);
        return cell_none();
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcasecmp(arguments->word[0], names[i]) != 0)
            continue;
        if (input_is_typed(input_of(apl)))
            print(apl, "WAS %s\n", names[apl->dialect]);
        interpreter_set_dialect(apl, (Dialect)i);
        return cell_none();
    }
    record_particulars(&apl->engine, "the dialects are GNU and DYALOG");
    return refuse(apl, "BAD COMMAND+");
}

/* Dyalog APL needs ]DINPUT before a definition of several lines. Here the lines are enough. */
static Cell announce_input(Interpreter *apl, const Arguments *arguments)
{
    (void)apl;
    (void)arguments;
    return cell_none();
}

const Command dialect_commands[] = {
    {")DIALECT", switch_dialect, 0, 1, "[GNU|DYALOG]", true},
    {"]DINPUT", announce_input, 0, 0, "", true},
    {NULL},
};
