/* io_names.c: ⎕, ⍞, and the ⎕ names that read the script, the command line and the environment. */
#include <unistd.h>

#include "io/command.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/text.h"

static Cell set_quote_quad(Interpreter *apl, Cell value)
{
    OWNED Cell b = value;
    if (running_dialect(apl) == DIALECT_DYALOG)
        TRY(dyalog_display_bare(&apl->engine, &b, &apl->hooks.output));
    else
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
        if (is_command_line(&text))
            TRY(run_line(apl, &line));
        else if (skip_blanks(&text, 0) < text.count || !input_of(apl)->read_terminal)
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

/* Adds a line of ⎕INP, with each expression between the two markers replaced by its value. */
static Cell add_expanded(Interpreter *apl, RavelBuilder *z, const char *text, char *const marks[2])
{
    Engine *engine = &apl->engine;
    BUILDER line = builder_growing(engine, RPT_UNICODE8);

    for (int inside = 0; *text; inside = !inside) {
        const char *mark = marks[inside] && *marks[inside] ? strstr(text, marks[inside]) : NULL;
        size_t n = mark ? (size_t)(mark - text) : strlen(text);
        OWNED Cell piece = text_from_utf8(engine, text, n);
        TRY(piece);
        if (inside)
            cell_replace(&piece, execute_text(apl, &piece));
        TRY(piece);
        text += n + (mark ? strlen(marks[inside]) : 0);
        if (cell_is_none(&piece))
            continue;
        piece = format(engine, cell_move(&piece));
        TRY(piece);
        View characters = cell_view(&piece);
        if (characters.rank > 1 && line.count == 0 && !*text) { /* A table alone stays one. */
            builder_add(z, cell_move(&piece));
            return builder_status(z);
        }
        builder_add_range(&line, &characters, 0, characters.count);
    }
    builder_add(z, builder_finish(&line, NULL));
    return builder_status(z);
}

/* The lines of the script up to the text B. */
static Cell read_document(Interpreter *apl, const Cell *b, char *const marks[2])
{
    SCRATCH char *ending = NULL;
    BUILDER z = builder_growing(&apl->engine, RPT_CELLS);

    TRY(read_string(&apl->engine, b, &ending));
    if (!*ending)
        return fail(&apl->engine, LENGTH_ERROR, "the text that ends the input is empty");
    for (char *end = NULL; !end;) {
        OWNED Cell line = input_line(apl, "");
        SCRATCH char *text = NULL;
        TRY(line);
        if (cell_is_none(&line))
            break;
        TRY(read_string(&apl->engine, &line, &text));
        end = strstr(text, ending);
        if (end)
            *end = '\0';
        if (end != text)
            TRY(add_expanded(apl, &z, text, marks));
    }
    return builder_finish(&z, NULL);
}

/* ⎕INP[1] gives the values of the lines instead. */
static Cell document(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    int64_t evaluates = 0;

    if (axis)
        TRY(read_integer(&apl->engine, axis, &evaluates));
    Cell lines = read_document(apl, &b, (char *[2]){NULL});
    TRY(lines);
    return evaluates ? execute_each(apl, lines) : lines;
}

/* A is the two markers, or one that serves as both. */
static Cell document_with_escapes(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    SCRATCH char *opener = NULL;
    SCRATCH char *closer = NULL;
    View pair = cell_view(&a);
    bool nested = !view_is_simple(&pair);

    (void)axis;
    if (nested && pair.count != 2)
        return fail(&apl->engine, LENGTH_ERROR, "give one marker or two");
    TRY(read_string(&apl->engine, nested ? &view_cells(&pair)[0] : &a, &opener));
    TRY(read_string(&apl->engine, nested ? &view_cells(&pair)[1] : &a, &closer));
    return read_document(apl, &b, (char *[2]){opener, closer});
}

static const SystemName names[] = {
    {"⎕", get_quad, print_value},
    {"⍞", get_quote_quad, set_quote_quad},
    {"⎕ARG", get_arguments},
    {"⎕ENV", .monadic = environment},
    {"⎕INP", .monadic = document, .dyadic = document_with_escapes, .takes_axis = true},
};

const SystemNames io_names = {names, COUNT_OF(names)};
