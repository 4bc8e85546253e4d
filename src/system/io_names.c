/* io_names.c: ⎕ and ⍞, and the ⎕ names that read the script, the command line and the environment.
 */
#include <unistd.h>

#include "system/command.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/text.h"

static Cell set_quad(Interpreter *apl, Cell value)
{
    OWNED Cell b = value;
    return show_value(apl, &b);
}

static Cell set_quote_quad(Interpreter *apl, Cell value)
{
    OWNED Cell b = value;
    TRY(display_bare(&apl->engine, &b, &apl->hooks.output));
    return output_status(apl);
}

/* A program that asks for more input than there is has finished. */
static Cell read_reply(Interpreter *apl, const char *prompt)
{
    Cell line = keyboard_line(apl, prompt);
    input_of(apl)->open_length = 0;
    if (!cell_is_none(&line))
        return line;
    return input_of(apl)->read_terminal ? fail(&apl->engine, INTERRUPT, "no input was given")
                                        : input_end(apl, 0);
}

static Cell get_quad(Interpreter *apl)
{
    for (;;) {
        print(apl, "⎕:\n");
        OWNED Cell line = read_reply(apl, INDENT);
        TRY(line);
        View text = cell_view(&line);
        uint32_t first = glyph_at(&text, skip_blanks(&text, 0));
        if (first == ')' || first == ']')
            TRY(run_line(apl, &line));
        else if (first || !input_of(apl)->read_terminal)
            return execute_text(apl, &line);
    }
}

/* The reply starts with what ⍞← left on the line, or with as many of ⎕PR. */
static Cell get_quote_quad(Interpreter *apl)
{
    Engine *engine = &apl->engine;
    OWNED Cell prompt =
        text_from_utf8(engine, input_of(apl)->open_line, input_of(apl)->open_length);
    TRY(prompt);
    OWNED Cell reply = read_reply(apl, "");
    TRY(reply);
    View before = cell_view(&prompt);
    if (before.count == 0)
        return cell_move(&reply);

    BUILDER z = builder_growing(engine, RPT_UNICODE8);
    View after = cell_view(&reply);
    View fill = cell_view(&apl->system->prompt_fill);
    for (size_t i = 0; i < before.count; i++)
        builder_add(&z, fill.count ? view_item(engine, &fill, 0) : view_item(engine, &before, i));
    builder_add_range(&z, &after, 0, after.count);
    return builder_finish(&z, NULL);
}

static Cell get_arguments(Interpreter *apl)
{
    const Cell *arguments = &apl->system->arguments;
    return cell_is_none(arguments) ? vector_new(&apl->engine, RPT_BOOL, 0) : cell_share(arguments);
}

/* ⎕ENV B: a row of name and value for each variable whose name starts with B. */
static Cell environment(Interpreter *apl, const Cell *axis, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell b = right;
    SCRATCH char *prefix = NULL;
    BUILDER z = builder_growing(engine, RPT_CELLS);

    (void)axis;
    TRY(read_string(engine, &b, &prefix));
    for (char **entry = environ; *entry; entry++) {
        size_t n = strcspn(*entry, "=");
        if (!(*entry)[n] || strlen(prefix) > n || strncmp(*entry, prefix, strlen(prefix)))
            continue;
        builder_add(&z, text_from_utf8(engine, *entry, n));
        builder_add(&z, text_from_string(engine, *entry + n + 1));
    }
    Shape shape = {2, {z.count / 2, 2}};
    TRY(builder_status(&z));
    return z.count ? builder_finish(&z, &shape) : array_new(engine, RPT_UNICODE8, &shape);
}

static const SystemName names[] = {
    {"⎕", get_quad, set_quad},
    {"⍞", get_quote_quad, set_quote_quad},
    {"⎕ARG", get_arguments},
    {"⎕ENV", .monadic = environment},
};

const SystemNames io_names = {names, COUNT_OF(names)};
