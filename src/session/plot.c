/* plot.c: )PLOT, which draws series against their indices. A vector is one series; so is each row
 * of a matrix, and each item of a nested vector. Lines are made of Braille dots, 2 by 4 to a
 * character. Where there is no colour to tell several apart, each has a mark of its own. */
#include <math.h>

#include "format/number.h"
#include "session/terminal.h"
#include "session/tools.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/text.h"

enum { MOST_ROWS = 17, MOST_COLUMNS = 240, MOST_SERIES = 6, ROWS_PER_LABEL = 4 };
enum { LABEL_DIGITS = 13 };

static const char *const marks[MOST_SERIES] = {"•", "+", "×", "○", "*", "#"};
static const int colours[MOST_SERIES] = {32, 35, 33, 34, 31, 36};

typedef struct {
    Interpreter *apl;
    View series[MOST_SERIES];
    size_t count, longest;
    double low, high;
    int rows, columns, margin;
    uint8_t dots[MOST_ROWS][MOST_COLUMNS];
    uint8_t owner[MOST_ROWS][MOST_COLUMNS];
} Plot;

typedef struct {
    char text[NUMBER_TEXT_BYTES];
} Label;

static Label label_of(Cell number)
{
    Label label;
    number_to_text(label.text, &number, LABEL_DIGITS);
    return label;
}

/* Checks a series, which the caller keeps, and widens the axes to hold it. */
static Cell add_series(Plot *plot, View series)
{
    Engine *engine = &plot->apl->engine;

    if (series.count == 0 || !(type_is_integer(series.type) || series.type == RPT_FLOAT64))
        return fail(engine, DOMAIN_ERROR, "a series is one or more real numbers");
    if (series.rank > 1)
        return fail(engine, RANK_ERROR, "plot a vector, a matrix or a vector of vectors");
    for (size_t i = 0; i < series.count; i++) {
        if (i % 65536 == 0)
            TRY(check_interrupt(engine));
        plot->low = fmin(plot->low, view_real(&series, i));
        plot->high = fmax(plot->high, view_real(&series, i));
    }
    plot->longest = max_size(plot->longest, series.count);
    plot->series[plot->count++] = series;
    return cell_none();
}

/* Widens the vertical axis until its labels are round numbers. */
static void round_axis(Plot *plot)
{
    static const double steps[] = {1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 15, 20, 25};
    int gaps = plot->rows / ROWS_PER_LABEL;
    double range = plot->high > plot->low ? plot->high - plot->low : fmax(fabs(plot->low), 1);
    double unit = pow(10, floor(log10(range / gaps)));

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        double low = floor(plot->low / (steps[i] * unit)) * steps[i] * unit;
        double high = low + gaps * steps[i] * unit;
        if (isfinite(high) && low <= plot->low && high >= plot->high) {
            plot->low = low;
            plot->high = high;
            return;
        }
    }
}

static Label row_label(const Plot *plot, int row)
{
    double fraction = (double)row / (plot->rows - 1);
    double value = plot->high * (1 - fraction) + plot->low * fraction;
    bool is_zero = fabs(value) < plot->high * 1e-9 - plot->low * 1e-9;

    return row % ROWS_PER_LABEL ? (Label){""} : label_of(cell_float(is_zero ? 0 : value));
}

static void lay_out(Plot *plot)
{
    int rows = (int)min_size(max_size(window_of(session_of(plot->apl)).rows, 14) - 5, MOST_ROWS);

    plot->rows = rows - (rows - 1) % ROWS_PER_LABEL;
    round_axis(plot);
    for (int row = 0; row < plot->rows; row++)
        plot->margin = (int)max_size(plot->margin, utf8_width(row_label(plot, row).text) + 2);
    plot->columns = (int)min_size(plot->apl->engine.pw - plot->margin - 1, MOST_COLUMNS);
}

/* The top and bottom labels are level with the middles of their rows. */
static int dot_row(const Plot *plot, double value)
{
    double range = plot->high / 2 - plot->low / 2;
    double fraction = range > 0 ? (plot->high / 2 - value / 2) / range : 0.5;
    return (int)lround(fraction * (plot->rows - 1) * 4) + 2;
}

static void draw_series(Plot *plot, size_t which)
{
    static const uint8_t bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    const View *series = &plot->series[which];
    double spacing = (plot->columns * 2 - 1) / (double)max_size(plot->longest - 1, 1);
    int x = 0;
    int y = dot_row(plot, view_real(series, 0));

    for (size_t i = 0; i < series->count && !plot->apl->engine.interrupted; i++) {
        int across = (int)lround((double)i * spacing) - x;
        int down = dot_row(plot, view_real(series, i)) - y;
        int steps = (int)max_size(max_size(across, down < 0 ? -down : down), 1);
        for (int step = 0; step <= steps; step++) {
            int column = x + (int)lround((double)across * step / steps);
            int row = y + (int)lround((double)down * step / steps);
            plot->dots[row / 4][column / 2] |= bits[row % 4][column % 2];
            plot->owner[row / 4][column / 2] = (uint8_t)which;
        }
        x += across;
        y += down;
    }
}

static void print_dots(const Plot *plot, uint8_t dots, size_t owner)
{
    char braille[] = {'\xE2', (char)(0xA0 | dots >> 6), (char)(0x80 | (dots & 0x3F)), 0};

    if (!dots)
        print(plot->apl, " ");
    else if (session_of(plot->apl)->colour)
        print(plot->apl, "\033[%dm%s" PLAIN_COLOUR, colours[owner], braille);
    else
        print(plot->apl, "%s", plot->count > 1 ? marks[owner] : braille);
}

static void print_row(const Plot *plot, int row)
{
    Label label = row_label(plot, row);
    int end = plot->columns;

    print(plot->apl, "%*s%s %s", plot->margin - 2 - (int)utf8_width(label.text), "", label.text,
          *label.text ? "┤" : "│");
    while (end && !plot->dots[row][end - 1])
        end--;
    for (int column = 0; column < end; column++)
        print_dots(plot, plot->dots[row][column], plot->owner[row][column]);
    print(plot->apl, "\n");
}

/* The index axis has up to five ticks. */
static void print_axis(const Plot *plot)
{
    Interpreter *apl = plot->apl;
    size_t last = plot->longest - 1;
    size_t gaps = min_size(min_size(last, 4), plot->columns / 12);
    char labels[2 * MOST_COLUMNS];
    int used = 0;

    print(apl, "%*s└", plot->margin - 1, "");
    for (size_t column = 0, tick = 0; column < (size_t)plot->columns; column++) {
        size_t index = last * tick / max_size(gaps, 1);
        bool here = tick <= gaps && column == index * (plot->columns - 1) / max_size(last, 1);
        print(apl, here ? "┬" : "─");
        if (!here)
            continue;
        Label label = label_of(cell_integer((int64_t)index + apl->engine.io));
        used += snprintf(labels + used, sizeof labels - used, "%*s",
                         plot->margin + (int)column + 1 - used, label.text);
        tick++;
    }
    print(apl, "\n%s\n", labels);
    for (size_t i = 0; plot->count > 1 && i < plot->count; i++) {
        print(apl, "%*s", i ? 3 : plot->margin, "");
        print_dots(plot, 0x36, i);
        print(apl, " %zu%s", i + apl->engine.io, i + 1 < plot->count ? "" : "\n");
    }
}

/* Gives a vector or scalar whose items are the series, each packed. */
static Cell as_series(Engine *engine, Cell b)
{
    View view = cell_view(&b);
    Cell last_axis = cell_integer(view.rank - 1 + engine->io);

    if (!view_is_simple(&view))
        return b;
    return view.rank ? enclose(engine, &last_axis, b) : b;
}

Cell plot(Interpreter *apl, const Arguments *arguments)
{
    Engine *engine = &apl->engine;
    OWNED Cell b = text_from_string(engine, arguments->rest);
    Plot picture = {apl, .low = INFINITY, .high = -INFINITY};
    Cell items[MOST_SERIES] = {0};

    TRY(b);
    cell_replace(&b, execute_text(apl, &b));
    TRY(b);
    if (cell_is_none(&b))
        return fail(engine, VALUE_ERROR, "the expression has no value to plot");
    b = as_series(engine, cell_move(&b));
    TRY(b);
    View all = cell_view(&b);
    if (all.rank > 1 || all.count == 0 || all.count > MOST_SERIES)
        return fail(engine, LENGTH_ERROR, "plot 1 to %d series: a vector, or rows, or vectors",
                    MOST_SERIES);

    Cell outcome = cell_none();
    for (size_t i = 0; i < all.count && !cell_failed(&outcome); i++) {
        items[i] = as_numbers(engine, view_item(engine, &all, i));
        outcome = cell_failed(&items[i]) ? items[i] : add_series(&picture, cell_view(&items[i]));
    }
    if (picture.count)
        lay_out(&picture);
    for (size_t i = 0; i < picture.count; i++)
        draw_series(&picture, i);
    cells_drop(items, MOST_SERIES);
    TRY(outcome);
    TRY(check_interrupt(engine));
    for (int row = 0; row < picture.rows; row++)
        print_row(&picture, row);
    print_axis(&picture);
    return cell_none();
}
