/* command.c: finds a command, splits its arguments and runs it. */
#include "io/command.h"

#include <stdarg.h>
#include <strings.h>

#include "io/bytes.h"
#include "value/text.h"

const Command *command_at(const Interpreter *apl, size_t i)
{
    const Command *const tables[] = {basic_commands,
                                     name_commands,
                                     state_commands,
                                     workspace_commands,
                                     library_commands,
                                     exchange_commands,
                                     help_commands,
                                     dialect_commands,
                                     user_commands,
                                     box_commands,
                                     input_of(apl)->session_commands};

    for (size_t k = 0; k < COUNT_OF(tables); k++)
        for (const Command *command = tables[k]; command && command->name; command++)
            if (i-- == 0)
                return command;
    return NULL;
}

Cell refuse(Interpreter *apl, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(input_of(apl)->refusal, REFUSAL_BYTES, format, arguments);
    va_end(arguments);
    return cell_error(USER_ERROR);
}

Cell refusal_aside(Interpreter *apl, Cell outcome)
{
    if (!input_of(apl)->asides || !failed_with(&outcome, USER_ERROR))
        return outcome;
    print_aside(apl, "%s\n", input_of(apl)->refusal);
    return cell_none();
}

Cell after_unwinding(Interpreter *apl, Sequel *sequel, Cell argument)
{
    TRY(argument);
    input_of(apl)->sequel = sequel;
    cell_replace(&input_of(apl)->sequel_argument, argument);
    return unwind(apl, UNWIND_ALL);
}

/* The bytes of the blank that starts the text; 0 if none does. */
static size_t blank_bytes(const char *text)
{
    static const char no_break_space[] = "\u00A0";

    if (*text == ' ' || *text == '\t')
        return 1;
    return strncmp(text, no_break_space, strlen(no_break_space)) == 0 ? strlen(no_break_space) : 0;
}

static char *after_blanks(char *text)
{
    while (blank_bytes(text))
        text += blank_bytes(text);
    return text;
}

/* Ends the word that starts the text, and returns where the next one starts. */
static char *cut_word(char *text)
{
    char *end = text;
    bool quoted = false;

    for (; *text && (quoted || !blank_bytes(text)); text++)
        if (*text == '"')
            quoted = !quoted;
        else
            *end++ = *text;
    text = after_blanks(text);
    *end = '\0';
    return text;
}

static bool ends_words(const char *text)
{
    return !*text || *text == '#' || !strncmp(text, "⍝", strlen("⍝"));
}

static const Command *find_command(const Interpreter *apl, const char *name)
{
    for (size_t i = 0;; i++) {
        const Command *command = command_at(apl, i);
        if (!command || strcasecmp(command->name, name) == 0)
            return command;
    }
}

static Cell refuse_unknown(Interpreter *apl, const char *name)
{
    if (is_left_out_command(name)) {
        apl->engine.particulars[0] = '\0';
        return refusal_aside(apl, refuse(apl, "BAD COMMAND: GNU APL's %s is left out", name));
    }
    record_particulars(&apl->engine, "there is no %s; )HELP lists the commands", name);
    Cell refusal = refuse(apl, "BAD COMMAND");
    return *name == ']' ? refusal_aside(apl, refusal) : refusal;
}

/* The particulars of the latest error outlast a command, for )MORE. But they must not be shown
 * beneath the command's own refusal, as if they explained it. */
static Cell run_found(Interpreter *apl, const Command *command, const Arguments *arguments)
{
    char earlier[PARTICULARS_BYTES];

    memcpy(earlier, apl->engine.particulars, sizeof earlier);
    Cell outcome = command->run(apl, arguments);
    if (!failed_with(&outcome, USER_ERROR))
        return outcome;
    bool has_own = strcmp(earlier, apl->engine.particulars) != 0 ||
                   strncmp(input_of(apl)->refusal, "BAD ", strlen("BAD ")) == 0;
    if (!has_own)
        apl->engine.particulars[0] = '\0';
    return outcome;
}

static Cell dispatch(Interpreter *apl, const char *name, const Arguments *arguments,
                     const Cell *line)
{
    Engine *engine = &apl->engine;
    const Command *command = find_command(apl, name);

    if (!command) {
        bool found;
        TRY(run_user_command(apl, name, arguments, line, &found));
        return found ? cell_none() : refuse_unknown(apl, name);
    }
    if (apl->safe && !command->safe)
        record_particulars(engine, "%s is not allowed under --safe", command->name);
    else if (arguments->count < (size_t)command->least || arguments->count > (size_t)command->most)
        record_particulars(engine, "usage: %s %s", command->name, command->usage);
    else
        return run_found(apl, command, arguments);
    return refuse(apl, "BAD COMMAND+");
}

Cell run_command(Interpreter *apl, const Cell *line)
{
    SCRATCH char *typed = NULL;
    SCRATCH char *copy = NULL;
    SCRATCH char **words = NULL;

    TRY(read_string(&apl->engine, line, &typed));
    TRY(read_string(&apl->engine, line, &copy));
    char *name = after_blanks(copy);
    char *next = cut_word(name);
    Arguments arguments = {.rest = typed + (next - copy)};
    for (;; next = cut_word(next)) {
        if (!memory_reserve(&apl->engine, &words, arguments.count + 1, sizeof *words))
            return out_of_memory(&apl->engine);
        if (ends_words(next))
            break;
        words[arguments.count++] = next;
    }
    words[arguments.count] = NULL;
    arguments.word = words;
    TRY(dispatch(apl, name, &arguments, line));
    return output_status(apl);
}

static void add_bytes(void *builder, const char *bytes, size_t n)
{
    bytes_add(builder, bytes, n);
}

static Cell split_lines(Engine *engine, const Cell *bytes)
{
    BUILDER lines = builder_growing(engine, RPT_CELLS);
    View view = cell_view(bytes);
    const char *end = (const char *)view.ravel + view.count;

    for (const char *at = view.ravel; at < end;) {
        const char *newline = memchr(at, '\n', end - at);
        size_t n = (newline ? newline : end) - at;
        builder_add(&lines, text_from_utf8(engine, at, n));
        at += n + 1;
    }
    if (view.count == 0)
        builder_add(&lines, text_from_string(engine, ""));
    return builder_finish(&lines, NULL);
}

Cell capture_command(Interpreter *apl, const Cell *line)
{
    BUILDER captured = builder_growing(&apl->engine, RPT_UNICODE8);
    Writer screen = apl->hooks.output;
    const Writer *outer = input_of(apl)->uncaptured;

    input_of(apl)->uncaptured = &screen;
    apl->hooks.output = (Writer){add_bytes, &captured};
    Cell outcome = run_command(apl, line);
    bool refused = failed_with(&outcome, USER_ERROR);
    if (refused)
        print(apl, "%s\n", input_of(apl)->refusal);
    apl->hooks.output = screen;
    input_of(apl)->uncaptured = outer;
    if (!refused)
        TRY(outcome);

    OWNED Cell bytes = builder_finish(&captured, NULL);
    TRY(bytes);
    return split_lines(&apl->engine, &bytes);
}
