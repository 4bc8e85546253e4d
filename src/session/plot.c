/* plot.c: )PLOT Y --x X --title 'Sine', which reads what is to be drawn and sends it on its way.
 * Y and the value of each option are APL expressions. A vector is one series; so is each row of a
 * matrix, and each item of a nested vector. */
#include "session/plot.h"

#include <math.h>
#include <strings.h>

#include "io/multiline.h"
#include "io/replace_file.h"
#include "session/tools.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/text.h"

/* The parts of the command. Each but the first starts with its option. */
typedef enum { Y_VALUES, X_VALUES, TITLE, X_LABEL, Y_LABEL, LEGEND, FILE_NAME, PART_COUNT } Part;

static const char *const options[PART_COUNT] = {")PLOT",    "--x",      "--title", "--xlabel",
                                                "--ylabel", "--legend", "--file"};

/* Whether a word stands at this position, with a blank or an end of the line on either side. */
static bool is_word_at(const View *line, size_t at, const char *word)
{
    if (at > 0 && glyph_at(line, at - 1) != ' ')
        return false;
    for (; *word; word++, at++)
        if (glyph_at(line, at) != (uint8_t)*word)
            return false;
    return at == line->count || glyph_at(line, at) == ' ';
}

/* The position of the next option outside quotes and comments, or of the end of the line. */
static size_t find_option(const View *line, size_t at, Part *found)
{
    for (; at < line->count; at = skip_piece(line, at))
        for (*found = X_VALUES; *found < PART_COUNT; (*found)++)
            if (is_word_at(line, at, options[*found]))
                return at;
    return line->count;
}

/* Other commands take a file's name without quotes, so one word that ends in .svg needs none. */
static bool is_bare_file_name(const char *text)
{
    const char *suffix = strrchr(text, '.');
    return suffix && strcasecmp(suffix, ".svg") == 0 && !strpbrk(text, " '\"");
}

/* The value of the part that runs from `start` to `end` of the line. */
static Cell evaluate_part(Interpreter *apl, Part part, const View *line, size_t start, size_t end)
{
    Engine *engine = &apl->engine;
    SCRATCH char *typed = NULL;

    start = min_size(skip_blanks(line, start), end);
    while (end > start && glyph_at(line, end - 1) == ' ')
        end--;
    OWNED Cell text = vector_slice(engine, line, start, end - start);
    TRY(text);
    TRY(read_string(engine, &text, &typed));
    if (part == FILE_NAME && is_bare_file_name(typed))
        return cell_move(&text);

    Cell value = execute_text(apl, &text);
    if (cell_is_none(&value))
        return fail(engine, VALUE_ERROR, "%s needs an expression with a value after it",
                    options[part]);
    return value;
}

/* Sets the value of each part that was given, from left to right. */
static Cell evaluate_parts(Interpreter *apl, const char *command, Cell values[PART_COUNT])
{
    OWNED Cell text = text_from_string(&apl->engine, command);
    TRY(text);
    View line = cell_view(&text);
    Part part = Y_VALUES;

    for (size_t start = 0;;) {
        Part next = PART_COUNT;
        size_t end = find_option(&line, start, &next);
        Cell value = evaluate_part(apl, part, &line, start, end);
        TRY(value);
        cell_replace(&values[part], value);
        if (end == line.count)
            return cell_none();
        part = next;
        start = end + strlen(options[part]);
    }
}

/* A scalar or vector whose items are the rows of a simple array, or those of a nested one. */
static Cell as_rows(Engine *engine, const Cell *array)
{
    View view = cell_view(array);
    Cell last_axis = cell_integer(view.rank - 1 + engine->io);
    bool is_simple = view_is_simple(&view);

    if (view.rank > (is_simple ? 2 : 1))
        return fail(engine, RANK_ERROR, "give a vector, a matrix or a vector of vectors");
    if (!is_simple || view.rank == 0)
        return cell_share(array);
    return enclose(engine, &last_axis, cell_share(array));
}

/* Puts row i in *numbers, and widens the span to hold it. */
static Cell read_numbers(Engine *engine, const View *rows, size_t i, Cell *numbers, Span *span)
{
    OWNED Cell row = as_numbers(engine, view_item(engine, rows, i));
    TRY(row);
    View view = cell_view(&row);

    if (view.count == 0 || !type_is_real(view.type))
        return fail(engine, DOMAIN_ERROR, "a series is one or more real numbers");
    if (view.rank > 1)
        return fail(engine, RANK_ERROR, "give a vector, a matrix or a vector of vectors");
    for (size_t k = 0; k < view.count; k++) {
        TRY(check_interrupt(engine));
        span->low = fmin(span->low, view_real(&view, k));
        span->high = fmax(span->high, view_real(&view, k));
    }
    *numbers = cell_move(&row);
    return cell_none();
}

static Cell read_y_values(Plot *plot, const Cell *value)
{
    Engine *engine = &plot->apl->engine;
    OWNED Cell rows = as_rows(engine, value);
    TRY(rows);
    View all = cell_view(&rows);

    if (all.count == 0 || all.count > MOST_SERIES)
        return fail(engine, LENGTH_ERROR, "plot 1 to %d series: a vector, or rows, or vectors",
                    MOST_SERIES);
    for (; plot->count < all.count; plot->count++) {
        Series *series = &plot->series[plot->count];
        series->x = cell_none();
        TRY(read_numbers(engine, &all, plot->count, &series->y, &plot->up));
    }
    return cell_none();
}

static Span span_of_indices(const Plot *plot)
{
    size_t longest = 0;

    for (size_t i = 0; i < plot->count; i++)
        longest = max_size(longest, cell_view(&plot->series[i].y).count);
    return (Span){plot->apl->engine.io, (double)(longest - 1 + plot->apl->engine.io)};
}

/* One vector serves every series, or each has its own. */
static Cell read_x_values(Plot *plot, const Cell *value)
{
    Engine *engine = &plot->apl->engine;
    OWNED Cell rows = as_rows(engine, value);
    TRY(rows);
    View all = cell_view(&rows);

    if (all.count != 1 && all.count != plot->count)
        return fail(engine, LENGTH_ERROR, "--x has %zu vectors for %zu series", all.count,
                    plot->count);
    for (size_t i = 0; i < plot->count; i++) {
        Series *series = &plot->series[i];
        TRY(read_numbers(engine, &all, i % all.count, &series->x, &plot->across));
        size_t given = cell_view(&series->x).count;
        size_t needed = cell_view(&series->y).count;
        if (given != needed)
            return fail(engine, LENGTH_ERROR, "--x has %zu values for a series of %zu", given,
                        needed);
    }
    return cell_none();
}

/* XML has no way to hold these, and a terminal would obey some of them. */
static bool is_unprintable(uint32_t code)
{
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < ' ' || is_surrogate || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
}

/* Sets *caption, for memory_free, to a value as ⍕ gives it. Leaves it alone for none. */
static Cell read_caption(Engine *engine, const Cell *value, char **caption)
{
    if (cell_is_none(value))
        return cell_none();
    OWNED Cell text = as_characters(engine, format(engine, cell_share(value)));
    TRY(text);
    View view = cell_view(&text);

    for (size_t i = 0; i < view.count; i++)
        if (is_unprintable(view_character(&view, i)))
            return fail(engine, DOMAIN_ERROR, "a label cannot hold the character U+%04X",
                        view_character(&view, i));
    return read_string(engine, &text, caption);
}

/* Several series with no names are numbered. */
static Cell number_series(Plot *plot)
{
    Engine *engine = &plot->apl->engine;

    for (size_t i = 0; plot->count > 1 && i < plot->count; i++) {
        Cell number = cell_integer((int64_t)i + engine->io);
        TRY(read_caption(engine, &number, &plot->series[i].name));
    }
    return cell_none();
}

/* A simple vector is the name of the only series, or has an item for each of several. */
static Cell read_legend(Plot *plot, const Cell *value)
{
    Engine *engine = &plot->apl->engine;
    bool is_list = plot->count > 1 && cell_view(value).rank == 1;
    OWNED Cell names = is_list ? cell_share(value) : as_rows(engine, value);
    TRY(names);
    View all = cell_view(&names);

    if (all.count != plot->count)
        return fail(engine, LENGTH_ERROR, "--legend has %zu names for %zu series", all.count,
                    plot->count);
    for (size_t i = 0; i < plot->count; i++) {
        OWNED Cell name = view_item(engine, &all, i);
        TRY(name);
        TRY(read_caption(engine, &name, &plot->series[i].name));
    }
    return cell_none();
}

static Cell read_plot(Plot *plot, const Cell values[PART_COUNT])
{
    Engine *engine = &plot->apl->engine;

    TRY(read_y_values(plot, &values[Y_VALUES]));
    if (cell_is_none(&values[X_VALUES]))
        plot->across = span_of_indices(plot);
    else
        TRY(read_x_values(plot, &values[X_VALUES]));
    TRY(read_caption(engine, &values[TITLE], &plot->title));
    TRY(read_caption(engine, &values[X_LABEL], &plot->x_label));
    TRY(read_caption(engine, &values[Y_LABEL], &plot->y_label));
    return cell_is_none(&values[LEGEND]) ? number_series(plot) : read_legend(plot, &values[LEGEND]);
}

static Cell write_file(const Plot *plot, const Cell *name)
{
    Interpreter *apl = plot->apl;
    SCRATCH char *path = NULL;

    if (apl->safe)
        return fail(&apl->engine, DOMAIN_ERROR, "writing a file is not allowed under --safe");
    TRY(read_string(&apl->engine, name, &path));
    const char *suffix = strrchr(path, '.');
    if (!suffix || strcasecmp(suffix, ".svg") != 0)
        return fail(&apl->engine, DOMAIN_ERROR, "the name of a plot's file must end in .svg");
    OWNED Cell svg = plot_as_svg(plot);
    TRY(svg);
    return replace_file(apl, path, write_bytes, &svg);
}

static Cell show_plot(const Plot *plot)
{
    const Writer *pictures = &session_of(plot->apl)->pictures;

    if (!pictures->write)
        return plot_as_text(plot);
    OWNED Cell svg = plot_as_svg(plot);
    TRY(svg);
    View bytes = cell_view(&svg);
    pictures->write(pictures->context, bytes.ravel, bytes.count);
    return cell_none();
}

static void release_plot(Plot *plot)
{
    for (size_t i = 0; i < MOST_SERIES; i++) {
        cell_release(&plot->series[i].x);
        cell_release(&plot->series[i].y);
        memory_free(plot->series[i].name);
    }
    memory_free(plot->title);
    memory_free(plot->x_label);
    memory_free(plot->y_label);
}

static Cell draw(Interpreter *apl, const Cell values[PART_COUNT])
{
    __attribute__((cleanup(release_plot)))
    Plot plot = {apl, .across = {INFINITY, -INFINITY}, .up = {INFINITY, -INFINITY}};

    TRY(read_plot(&plot, values));
    if (cell_is_none(&values[FILE_NAME]))
        return show_plot(&plot);
    return write_file(&plot, &values[FILE_NAME]);
}

Cell plot(Interpreter *apl, const Arguments *arguments)
{
    Cell values[PART_COUNT];

    for (Part part = Y_VALUES; part < PART_COUNT; part++)
        values[part] = cell_none();
    Cell outcome = evaluate_parts(apl, arguments->rest, values);
    if (!cell_failed(&outcome))
        outcome = draw(apl, values);
    cells_drop(values, PART_COUNT);
    return outcome;
}
