/* plot_text.c: a plot in characters. Lines are made of Braille dots, 2 by 4 to a character. Where
 * there is no colour to tell several series apart, each has a mark of its own instead. */
#include <math.h>
#include <stdlib.h>

#include "io/bytes.h"
#include "session/plot.h"
#include "session/terminal.h"

enum { MOST_ROWS = 17, MOST_COLUMNS = 240, ROWS_PER_LABEL = 4, COLUMNS_PER_TICK = 10 };
enum { DOTS_ACROSS = 2, DOTS_DOWN = 4, LEGEND_DOTS = 0x36 };

static const char *const marks[MOST_SERIES] = {"•", "+", "×", "○", "*", "#"};
static const int colours[MOST_SERIES] = {32, 35, 33, 34, 31, 36};

typedef struct {
    const Plot *plot;
    Span up; /* The plot's, widened to round numbers. */
    int rows, columns;
    int margin; /* The columns left of the picture, for the labels and the axis. */
    uint8_t dots[MOST_ROWS][MOST_COLUMNS];
    uint8_t owner[MOST_ROWS][MOST_COLUMNS]; /* The last series to pass through each character. */
} Canvas;

/* Counted in dots from the top left. */
typedef struct {
    int column, row;
} Dot;

/* Widens a span until it divides into `gaps` equal parts at round numbers. */
static Span rounded(Span span, int gaps)
{
    static const double steps[] = {1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 15, 20, 25};
    double width = span.high > span.low ? span.high - span.low : fmax(fabs(span.low), 1);
    double unit = pow(10, floor(log10(width / gaps)));

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        double step = steps[i] * unit;
        double low = floor(span.low / step) * step;
        double high = low + gaps * step;
        if (isfinite(high) && low <= span.low && high >= span.high)
            return (Span){low, high};
    }
    return span;
}

static Label row_label(const Canvas *canvas, int row)
{
    Span up = canvas->up;
    double fraction = (double)row / (canvas->rows - 1);
    double value = up.high * (1 - fraction) + up.low * fraction;
    bool is_rounding_error = fabs(value) < up.high * 1e-9 - up.low * 1e-9;

    if (row % ROWS_PER_LABEL != 0)
        return (Label){""};
    return label_of(is_rounding_error ? 0 : value);
}

/* Fits the picture to the window and ⎕PW, with a label on its first and last row. */
static void lay_out(Canvas *canvas)
{
    Interpreter *apl = canvas->plot->apl;
    int rows = (int)min_size(max_size(window_of(session_of(apl)).rows, 14) - 5, MOST_ROWS);
    int gaps = (rows - 1) / ROWS_PER_LABEL;
    size_t widest = 0;

    canvas->rows = gaps * ROWS_PER_LABEL + 1;
    canvas->up = rounded(canvas->plot->up, gaps);
    for (int row = 0; row < canvas->rows; row++) {
        Label label = row_label(canvas, row);
        widest = max_size(widest, count_characters(label.text, strlen(label.text)));
    }
    canvas->margin = (int)widest + 2;
    canvas->columns = (int)min_size(apl->engine.pw - canvas->margin - 1, MOST_COLUMNS);
}

static int dot_column(const Canvas *canvas, double x)
{
    int last = canvas->columns * DOTS_ACROSS - 1;
    return (int)lround(span_fraction(canvas->plot->across, x) * last);
}

/* The top and bottom labels are level with the middles of their rows. */
static Dot dot_of(const Canvas *canvas, Point point)
{
    double depth = (1 - span_fraction(canvas->up, point.y)) * (canvas->rows - 1) * DOTS_DOWN;
    return (Dot){dot_column(canvas, point.x), (int)lround(depth) + DOTS_DOWN / 2};
}

static void draw_line(Canvas *canvas, size_t owner, Dot from, Dot to)
{
    /* Unicode's bit for each dot of a Braille character. */
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    int across = to.column - from.column;
    int down = to.row - from.row;
    int steps = (int)max_size(max_size(abs(across), abs(down)), 1);

    for (int step = 0; step <= steps; step++) {
        int x = from.column + (int)lround((double)across * step / steps);
        int y = from.row + (int)lround((double)down * step / steps);
        canvas->dots[y / DOTS_DOWN][x / DOTS_ACROSS] |= bits[y % DOTS_DOWN][x % DOTS_ACROSS];
        canvas->owner[y / DOTS_DOWN][x / DOTS_ACROSS] = (uint8_t)owner;
    }
}

static Cell draw_series(Canvas *canvas, size_t which)
{
    const Plot *plot = canvas->plot;
    const Series *series = &plot->series[which];
    Dot previous = dot_of(canvas, plot_point(plot, series, 0));

    for (size_t i = 0; i < cell_view(&series->y).count; i++) {
        TRY(check_interrupt(&plot->apl->engine));
        Dot next = dot_of(canvas, plot_point(plot, series, i));
        draw_line(canvas, which, previous, next);
        previous = next;
    }
    return cell_none();
}

static void print_dots(const Plot *plot, uint8_t dots, size_t owner)
{
    /* U+2800 plus the dots, in UTF-8. */
    char braille[] = {'\xE2', (char)(0xA0 | dots >> 6), (char)(0x80 | (dots & 0x3F)), 0};

    if (!dots)
        print(plot->apl, " ");
    else if (session_of(plot->apl)->colour)
        print(plot->apl, "\033[%dm%s" PLAIN_COLOUR, colours[owner], braille);
    else
        print(plot->apl, "%s", plot->count > 1 ? marks[owner] : braille);
}

static void print_row(const Canvas *canvas, int row)
{
    Interpreter *apl = canvas->plot->apl;
    Label label = row_label(canvas, row);
    int padding = canvas->margin - 2 - (int)count_characters(label.text, strlen(label.text));
    int end = canvas->columns;

    print(apl, "%*s%s %s", padding, "", label.text, *label.text ? "┤" : "│");
    while (end > 0 && !canvas->dots[row][end - 1])
        end--;
    for (int column = 0; column < end; column++)
        print_dots(canvas->plot, canvas->dots[row][column], canvas->owner[row][column]);
    print(apl, "\n");
}

/* Each label ends under its tick. One that would touch the label before it is left out. */
static void print_tick_labels(const Canvas *canvas, const Ticks *ticks)
{
    Interpreter *apl = canvas->plot->apl;
    int used = 0;

    for (int i = 0; i < ticks->count; i++) {
        Label label = label_of(ticks->value[i]);
        int width = (int)count_characters(label.text, strlen(label.text));
        int end = canvas->margin + dot_column(canvas, ticks->value[i]) / DOTS_ACROSS + 1;
        int gap = end - width - used;
        if (i > 0 && gap < 1)
            continue;
        gap = gap < 0 ? 0 : gap;
        print(apl, "%*s%s", gap, "", label.text);
        used += gap + width;
    }
    print(apl, "\n");
}

static void print_axis(const Canvas *canvas)
{
    const Plot *plot = canvas->plot;
    int most = (int)min_size(canvas->columns / COLUMNS_PER_TICK + 1, MOST_TICKS - 1);
    Ticks ticks = ticks_within(plot->across, most, cell_is_none(&plot->series->x));
    bool is_tick[MOST_COLUMNS] = {false};

    for (int i = 0; i < ticks.count; i++)
        is_tick[dot_column(canvas, ticks.value[i]) / DOTS_ACROSS] = true;
    print(plot->apl, "%*s└", canvas->margin - 1, "");
    for (int column = 0; column < canvas->columns; column++)
        print(plot->apl, is_tick[column] ? "┬" : "─");
    print(plot->apl, "\n");
    print_tick_labels(canvas, &ticks);
}

static void print_centred(const Canvas *canvas, const char *text)
{
    size_t spare =
        canvas->columns - min_size(count_characters(text, strlen(text)), canvas->columns);
    print(canvas->plot->apl, "%*s%s\n", canvas->margin + (int)spare / 2, "", text);
}

static void print_legend(const Canvas *canvas)
{
    const Plot *plot = canvas->plot;

    for (size_t i = 0; i < plot->count; i++) {
        print(plot->apl, "%*s", i == 0 ? canvas->margin : 3, "");
        print_dots(plot, LEGEND_DOTS, i);
        print(plot->apl, " %s", plot->series[i].name);
    }
    print(plot->apl, "\n");
}

Cell plot_as_text(const Plot *plot)
{
    Canvas canvas = {plot};

    lay_out(&canvas);
    for (size_t i = 0; i < plot->count; i++)
        TRY(draw_series(&canvas, i));
    if (plot->title)
        print_centred(&canvas, plot->title);
    if (plot->y_label)
        print(plot->apl, "%s\n", plot->y_label);
    for (int row = 0; row < canvas.rows; row++)
        print_row(&canvas, row);
    print_axis(&canvas);
    if (plot->x_label)
        print_centred(&canvas, plot->x_label);
    if (plot->series->name)
        print_legend(&canvas);
    return cell_none();
}
