/* plot_svg.c: a plot as an SVG document. Coordinates are pixels from the top left. */
#include <math.h>
#include <stdarg.h>

#include "io/bytes.h"
#include "session/plot.h"
#include "value/builder.h"

enum { WIDTH = 720, HEIGHT = 420, LINE_HEIGHT = 20, GAP = 8, CHARACTER_WIDTH = 8 };
enum { SWATCH = 18, MOST_MARKED = 40, PIXELS_PER_TICK = 50 };

/* These stay apart for readers who confuse red and green. */
static const char *const colours[MOST_SERIES] = {"#0072b2", "#d55e00", "#009e73",
                                                 "#cc79a7", "#e69f00", "#56b4e9"};

typedef struct {
    const Plot *plot;
    RavelBuilder *bytes;
    int left, right, top, bottom; /* The edges of the frame in which the lines are drawn. */
} Drawing;

static void add_bytes(const Drawing *drawing, const char *bytes, size_t n)
{
    builder_add_range(drawing->bytes, &(View){RPT_UNICODE8, 1, n, &n, bytes}, 0, n);
}

/* For markup. The user's words go through add_escaped. */
__attribute__((format(printf, 2, 3))) static void add(const Drawing *drawing, const char *format,
                                                      ...)
{
    char text[256];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_bytes(drawing, text, strlen(text));
}

static void add_escaped(const Drawing *drawing, const char *words)
{
    for (const char *at = words; *at; at++)
        if (strchr("<>&", *at))
            add(drawing, "&#%d;", *at);
        else
            add_bytes(drawing, at, 1);
}

/* Adds nothing if there are no words. */
static void add_text(const Drawing *drawing, Point at, const char *attributes, const char *words)
{
    if (!words)
        return;
    add(drawing, "<text x='%.1f' y='%.1f' %s>", at.x, at.y, attributes);
    add_escaped(drawing, words);
    add(drawing, "</text>\n");
}

/* The lines keep a gap from the frame. */
static Point pixel_of(const Drawing *drawing, Point point)
{
    double width = drawing->right - drawing->left - 2 * GAP;
    double height = drawing->bottom - drawing->top - 2 * GAP;

    return (Point){drawing->left + GAP + span_fraction(drawing->plot->across, point.x) * width,
                   drawing->bottom - GAP - span_fraction(drawing->plot->up, point.y) * height};
}

static int text_width(const char *text)
{
    return (int)min_size(count_characters(text, strlen(text)) * CHARACTER_WIDTH, WIDTH / 3);
}

static int widest_label(const Ticks *ticks)
{
    size_t widest = 0;

    for (int i = 0; i < ticks->count; i++)
        widest = max_size(widest, text_width(label_of(ticks->value[i]).text));
    return (int)widest;
}

/* Leaves room around the frame for whatever words there are. The legend is on the right. */
static void lay_out(Drawing *drawing, const Ticks *y_ticks)
{
    const Plot *plot = drawing->plot;
    size_t legend = 0;

    for (size_t i = 0; i < plot->count && plot->series[i].name; i++)
        legend = max_size(legend, SWATCH + GAP + text_width(plot->series[i].name));
    drawing->left = 2 * GAP + widest_label(y_ticks) + (plot->y_label ? LINE_HEIGHT : 0);
    drawing->right = WIDTH - 3 * GAP - (int)legend;
    drawing->top = 2 * GAP + (plot->title ? LINE_HEIGHT : 0);
    drawing->bottom = HEIGHT - GAP - LINE_HEIGHT - (plot->x_label ? LINE_HEIGHT : 0);
}

/* As many as have room for their labels. */
static Ticks x_ticks_of(const Drawing *drawing)
{
    const Plot *plot = drawing->plot;
    bool whole = cell_is_none(&plot->series->x);
    Ticks ticks = ticks_within(plot->across, MOST_TICKS - 1, whole);
    int room = (drawing->right - drawing->left) / (widest_label(&ticks) + 2 * GAP);

    return room < ticks.count ? ticks_within(plot->across, room, whole) : ticks;
}

static void add_grid(const Drawing *drawing, const Ticks *y_ticks)
{
    Ticks x_ticks = x_ticks_of(drawing);
    const Plot *plot = drawing->plot;

    for (int i = 0; i < x_ticks.count; i++) {
        double x = pixel_of(drawing, (Point){x_ticks.value[i], plot->up.low}).x;
        add(drawing, "<path d='M%.1f %dV%d' stroke='#ddd'/>\n", x, drawing->top, drawing->bottom);
        add_text(drawing, (Point){x, drawing->bottom + LINE_HEIGHT}, "text-anchor='middle'",
                 label_of(x_ticks.value[i]).text);
    }
    for (int i = 0; i < y_ticks->count; i++) {
        double y = pixel_of(drawing, (Point){plot->across.low, y_ticks->value[i]}).y;
        add(drawing, "<path d='M%d %.1fH%d' stroke='#ddd'/>\n", drawing->left, y, drawing->right);
        add_text(drawing, (Point){drawing->left - GAP, y}, "dy='4' text-anchor='end'",
                 label_of(y_ticks->value[i]).text);
    }
    add(drawing, "<path d='M%d %dV%dH%dV%dZ' fill='none' stroke='#666'/>\n", drawing->left,
        drawing->top, drawing->bottom, drawing->right, drawing->top);
}

static void add_captions(const Drawing *drawing)
{
    const Plot *plot = drawing->plot;
    Point centre = {(drawing->left + drawing->right) / 2.0, (drawing->top + drawing->bottom) / 2.0};

    add_text(drawing, (Point){centre.x, drawing->top - 1.5 * GAP},
             "text-anchor='middle' font-size='16'", plot->title);
    add_text(drawing, (Point){centre.x, HEIGHT - GAP}, "text-anchor='middle'", plot->x_label);
    add_text(drawing, (Point){-centre.y, LINE_HEIGHT},
             "text-anchor='middle' transform='rotate(-90)'", plot->y_label);
    for (size_t i = 0; i < plot->count && plot->series[i].name; i++) {
        int x = drawing->right + GAP;
        int y = drawing->top + GAP + (int)i * LINE_HEIGHT;
        add(drawing, "<path d='M%d %dh%d' stroke='%s' stroke-width='3'/>\n", x, y, SWATCH,
            colours[i]);
        add_text(drawing, (Point){x + SWATCH + GAP, y}, "dy='4'", plot->series[i].name);
    }
}

/* A million points would make a file of many megabytes. But successive points in one column of
 * pixels only paint it from their highest to their lowest, so a long run of them is written as
 * four: the first, those two and the last. Returns the position after the run that starts at i. */
static size_t add_run(const Drawing *drawing, const Series *series, size_t i)
{
    size_t start = i;
    Point first = pixel_of(drawing, plot_point(drawing->plot, series, i));
    Point last = first;
    Span painted = {first.y, first.y};

    for (i++; i < cell_view(&series->y).count; i++) {
        Point next = pixel_of(drawing, plot_point(drawing->plot, series, i));
        if (floor(next.x) != floor(first.x))
            break;
        painted = (Span){fmin(painted.low, next.y), fmax(painted.high, next.y)};
        last = next;
    }
    add(drawing, " %.1f,%.1f", first.x, first.y);
    if (i - start > 2)
        add(drawing, " %.1f,%.1f %.1f,%.1f", first.x, painted.low, last.x, painted.high);
    if (i - start > 1)
        add(drawing, " %.1f,%.1f", last.x, last.y);
    return i;
}

/* A short series has its points marked, so that even a single one shows. */
static Cell add_series(const Drawing *drawing, size_t which)
{
    const Series *series = &drawing->plot->series[which];
    size_t n = cell_view(&series->y).count;

    add(drawing, "<polyline fill='none' stroke='%s' stroke-width='1.5' points='", colours[which]);
    for (size_t i = 0; i < n; i = add_run(drawing, series, i))
        TRY(check_interrupt(&drawing->plot->apl->engine));
    add(drawing, "'/>\n");
    for (size_t i = 0; n <= MOST_MARKED && i < n; i++) {
        Point at = pixel_of(drawing, plot_point(drawing->plot, series, i));
        add(drawing, "<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>\n", at.x, at.y, colours[which]);
    }
    return cell_none();
}

Cell plot_as_svg(const Plot *plot)
{
    BUILDER bytes = builder_growing(&plot->apl->engine, RPT_UNICODE8);
    Drawing drawing = {plot, &bytes};
    Ticks y_ticks = ticks_within(plot->up, HEIGHT / PIXELS_PER_TICK, false);

    lay_out(&drawing, &y_ticks);
    add(&drawing,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
        "font-family='sans-serif' font-size='13' stroke-linejoin='round'>\n",
        WIDTH, HEIGHT, WIDTH, HEIGHT);
    add(&drawing, "<rect width='100%%' height='100%%' fill='white'/>\n");
    add_grid(&drawing, &y_ticks);
    add_captions(&drawing);
    for (size_t i = 0; i < plot->count; i++)
        TRY(add_series(&drawing, i));
    add(&drawing, "</svg>\n");
    return builder_finish(&bytes, NULL);
}
