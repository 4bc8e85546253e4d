/* basic_commands.c: the commands that end, clear and set up a session. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "io/command.h"

static bool read_whole_number(const char *word, int *number)
{
    bool negative = !strncmp(word, "¯", strlen("¯"));
    char *end = NULL;
    long value = strtol(word + (negative ? strlen("¯") : 0), &end, 10);

    *number = (int)(value % INT_MAX);
    if (negative)
        *number = -*number;
    return *word && !*end;
}

static Cell off(Interpreter *apl, const Arguments *arguments)
{
    int status = 0;

    if (arguments->count && strcasecmp(arguments->word[0], "HOLD") &&
        !read_whole_number(arguments->word[0], &status)) {
        record_particulars(&apl->engine, "the exit status must be a whole number");
        return refuse(apl, "BAD COMMAND+");
    }
    return input_end(apl, status);
}

static Cell finish_clear(Interpreter *apl, const Cell *unused)
{
    (void)unused;
    system_clear(apl);
    print(apl, "CLEAR WS\n");
    return cell_none();
}

static Cell clear(Interpreter *apl, const Arguments *arguments)
{
    (void)arguments;
    return after_unwinding(apl, finish_clear, cell_none());
}

static Cell check(Interpreter *apl, const Arguments *arguments)
{
    const Heap *heap = &apl->engine.heap;

    (void)arguments;
    print(apl, "%zu bytes in use, %zu held, %zu allowed\n", heap->used, heap->held, heap->limit);
    return cell_none();
}

static Cell more(Interpreter *apl, const Arguments *arguments)
{
    Input *input = input_of(apl);
    const char *particulars = apl->engine.particulars;

    if (arguments->count == 0) {
        print(apl, "%s\n", *particulars ? particulars : "NO )MORE ERROR INFO");
        return cell_none();
    }
    if (strcasecmp(arguments->word[0], "AUTO") != 0)
        return refuse(apl, "BAD COMMAND");
    input->always_more =
        arguments->count > 1 ? !strcasecmp(arguments->word[1], "ON") : !input->always_more;
    print(apl, "Automatic )MORE is now: %s\n", input->always_more ? "ON" : "OFF");
    return cell_none();
}

/* The command's output, then its wait status. */
static Cell host(Interpreter *apl, const Arguments *arguments)
{
    char bytes[BUFSIZ];

    output_flush(apl);
    FILE *pipe = popen(arguments->rest, "re"); /* NOLINT(cert-env33-c): that is the command. */
    if (!pipe)
        return fail(&apl->engine, SYSTEM_ERROR, "cannot start a shell: %s", strerror(errno));
    while (!input_of(apl)->ended) {
        ssize_t n = read(fileno(pipe), bytes, sizeof bytes);
        if (n <= 0)
            break;
        apl->hooks.output.write(apl->hooks.output.context, bytes, n);
    }
    print(apl, "\n%d \n", pclose(pipe));
    return cell_none();
}

static Cell boxing(Interpreter *apl, const Arguments *arguments)
{
    const char *word = arguments->word[0];
    int style = 0;

    if (!word) {
        print(apl, input_of(apl)->boxing ? "]BOXING %d\n" : "]BOXING OFF\n", input_of(apl)->boxing);
        return cell_none();
    }
    if (!strcasecmp(word, "ON")) {
        style = apl->dialect == DIALECT_DYALOG ? GRID_STYLE : 8;
    } else if (strcasecmp(word, "OFF") &&
               (!read_whole_number(word, &style) || (style && !is_drawing_style(abs(style))))) {
        record_particulars(&apl->engine, "give ON, OFF, or a style of ⎕CR that draws, such as 4");
        return refuse(apl, "BAD ]BOXING PARAMETER+");
    }
    input_of(apl)->boxing = abs(style);
    return cell_none();
}

/* A terminal's reports follow this. A script's output is never coloured. */
static Cell colour(Interpreter *apl, const Arguments *arguments)
{
    Input *input = input_of(apl);
    const char *word = arguments->word[0];

    if (!word) {
        print_aside(apl, "]COLOR/XTERM %s\n", input->colour_on ? "ON" : "OFF");
    } else if (strcasecmp(word, "ON") == 0 || strcasecmp(word, "OFF") == 0) {
        input->colour_on = strcasecmp(word, "ON") == 0;
    } else {
        record_particulars(&apl->engine, "give ON or OFF");
        return refuse(apl, "BAD COMMAND+");
    }
    return cell_none();
}

static Cell next_file(Interpreter *apl, const Arguments *arguments)
{
    const Source *source = input_of(apl)->source;

    (void)arguments;
    if (source && (source->file || source->below))
        input_drop(apl);
    return cell_none();
}

/* Reads from the keyboard until ]NEXTFILE, and then goes on with the script. */
static Cell push_file(Interpreter *apl, const Arguments *arguments)
{
    (void)arguments;
    return input_add(apl, NULL, "", false) ? cell_none() : out_of_memory(&apl->engine);
}

/* ]EXPECT tells GNU APL's test runner how many errors are due, and otherwise does nothing. */
static Cell expect(Interpreter *apl, const Arguments *arguments)
{
    (void)apl;
    (void)arguments;
    return cell_none();
}

const Command basic_commands[] = {
    {")CHECK", check, 0, 1, "", true},
    {")CLEAR", clear, 0, 0, "", true},
    {")HOST", host, 1, ANY_NUMBER, "command", false},
    {")MORE", more, 0, 2, "[AUTO [ON|OFF]]", true},
    {")OFF", off, 0, 1, "[status]", true},
    {"]BOXING", boxing, 0, 1, "[ON|OFF|style]", true},
    {"]COLOR", colour, 0, 1, "[ON|OFF]", true},
    {"]EXPECT", expect, 1, 1, "count", true},
    {"]NEXTFILE", next_file, 0, 0, "", true},
    {"]PUSHFILE", push_file, 0, 0, "", true},
    {"]XTERM", colour, 0, 1, "[ON|OFF]", true},
    {NULL},
};
