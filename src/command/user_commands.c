/* user_commands.c: ]USERCMD, which makes an APL function into a command. The function gets the
 * whole line as its right argument and, in mode 1, the line's words as its left. */
#include <strings.h>

#include "io/bytes.h"
#include "io/command.h"
#include "value/text.h"

typedef struct UserCommand {
    char name[64];
    char function[1024]; /* A name, or the text of a lambda. */
    bool takes_words;
} UserCommand;

static UserCommand *find_user_command(const System *system, const char *name)
{
    for (size_t i = 0; i < system->user_command_count; i++)
        if (strcasecmp(system->user_commands[i].name, name) == 0)
            return &system->user_commands[i];
    return NULL;
}

/* Adds an expression whose value is the text, as a vector. */
static void add_literal(RavelBuilder *z, const char *text)
{
    bytes_add_string(z, "(,'");
    for (; *text; text++)
        bytes_repeat(z, *text, *text == '\'' ? 2 : 1);
    bytes_add_string(z, "')");
}

Cell run_user_command(Interpreter *apl, const char *name, const Arguments *arguments,
                      const Cell *line, bool *found)
{
    const UserCommand *command = find_user_command(apl->system, name);
    BUILDER call = bytes_new(&apl->engine);
    SCRATCH char *typed = NULL;

    *found = command != NULL;
    if (!command)
        return cell_none();
    TRY(read_string(&apl->engine, line, &typed));
    if (command->takes_words) {
        bytes_add_string(&call, arguments->count ? "(" : "(,⊂");
        add_literal(&call, name);
        for (size_t i = 0; i < arguments->count; i++)
            add_literal(&call, arguments->word[i]);
        bytes_add_string(&call, ")");
    }
    bytes_add_string(&call, command->function);
    add_literal(&call, typed + strspn(typed, " "));
    OWNED Cell text = bytes_to_text(&call);
    TRY(text);
    return execute_line(apl, &text);
}

static Cell refuse_user_command(Interpreter *apl, const char *name, const char *problem)
{
    record_particulars(&apl->engine, "%s %s", name, problem);
    return refusal_aside(apl, refuse(apl, "BAD COMMAND+"));
}

static bool is_built_in(const Interpreter *apl, const char *name)
{
    for (size_t i = 0; command_at(apl, i); i++)
        if (strcasecmp(command_at(apl, i)->name, name) == 0)
            return true;
    return false;
}

/* Reads "name function [mode]" or "name {lambda}". */
static Cell install(Interpreter *apl, const Arguments *arguments)
{
    System *system = apl->system;
    const char *name = arguments->word[0];
    bool is_lambda = arguments->word[1][0] == '{';
    const char *function = is_lambda ? strchr(arguments->rest, '{') : arguments->word[1];
    const char *brace = strrchr(function, '}');
    size_t length = brace ? (size_t)(brace + 1 - function) : strlen(function);
    const char *mode = is_lambda || arguments->count < 3 ? "0" : arguments->word[2];
    UserCommand command = {0};

    if ((*name != ']' && *name != ')') || !name[1])
        return refuse_user_command(apl, name, "is not a ] or a ) and a name");
    if (strcmp(mode, "0") != 0 && strcmp(mode, "1") != 0)
        return refuse_user_command(apl, mode, "is not a mode; give 0 or 1");
    if (strlen(name) >= sizeof command.name || length >= sizeof command.function)
        return refuse_user_command(apl, name, "has too long a name or function");
    memcpy(command.name, name, strlen(name));
    memcpy(command.function, function, length);
    command.takes_words = is_lambda ? strstr(command.function, "⍺") != NULL : *mode == '1';

    /* A library that is copied again installs its commands again. */
    const UserCommand *old = find_user_command(system, name);
    if (old && memcmp(old, &command, sizeof command) == 0)
        return cell_none();
    if (old || is_built_in(apl, name))
        return refuse_user_command(apl, name, "is a command already");
    if (!memory_reserve(&apl->engine, &system->user_commands, system->user_command_count + 1,
                        sizeof command))
        return out_of_memory(&apl->engine);
    system->user_commands[system->user_command_count++] = command;
    print_aside(apl, "    User-defined command %s installed.\n", name);
    return cell_none();
}

static Cell remove_one(Interpreter *apl, const char *name)
{
    System *system = apl->system;
    UserCommand *command = find_user_command(system, name);

    if (!command)
        return refuse_user_command(apl, name, "is not a user's command");
    system->user_command_count--;
    size_t later = system->user_commands + system->user_command_count - command;
    memmove(command, command + 1, later * sizeof *command);
    print_aside(apl, "    User-defined command %s removed.\n", name);
    return cell_none();
}

static Cell user_command(Interpreter *apl, const Arguments *arguments)
{
    System *system = apl->system;

    if (arguments->count == 0) {
        for (size_t i = 0; i < system->user_command_count; i++) {
            const UserCommand *command = &system->user_commands[i];
            print_aside(apl, "%-12s → %s%s B (mode %d)\n", command->name,
                        command->takes_words ? "A " : "", command->function, command->takes_words);
        }
        return cell_none();
    }
    if (strcasecmp(arguments->word[0], "REMOVE-ALL") == 0) {
        system->user_command_count = 0;
        print_aside(apl, "    All user-defined commands removed.\n");
        return cell_none();
    }
    if (arguments->count == 1)
        return refuse_user_command(apl, arguments->word[0], "needs something after it");
    if (strcasecmp(arguments->word[0], "REMOVE") == 0)
        return remove_one(apl, arguments->word[1]);
    return install(apl, arguments);
}

const Command user_commands[] = {
    {"]USERCMD", user_command, 0, ANY_NUMBER, "[]name function [mode]|REMOVE ]name|REMOVE-ALL]",
     true},
    {NULL},
};
