/* plot_axis.c: the arithmetic of a plot's axes. Values are halved before they are subtracted, so
 * that a span from ¯1E308 to 1E308 does not overflow. */
#include <math.h>

#include "session/plot.h"

enum { LABEL_DIGITS = 13 };

Point plot_point(const Plot *plot, const Series *series, size_t i)
{
    View y = cell_view(&series->y);

    if (cell_is_none(&series->x))
        return (Point){(double)i + plot->apl->engine.io, view_real(&y, i)};
    View x = cell_view(&series->x);
    return (Point){view_real(&x, i), view_real(&y, i)};
}

double span_fraction(Span span, double value)
{
    double half_width = span.high / 2 - span.low / 2;

    return half_width > 0 ? (value / 2 - span.low / 2) / half_width : 0.5;
}

/* The first of 1, 2, 5, 10, 20, 50… or their tenths that is at least `least`. */
static double round_step(double least)
{
    static const double multiples[] = {1, 2, 5};
    double unit = pow(10, floor(log10(least)));

    for (size_t i = 0; i < COUNT_OF(multiples); i++)
        if (multiples[i] * unit >= least)
            return multiples[i] * unit;
    return 10 * unit;
}

Ticks ticks_within(Span span, int most, bool whole)
{
    double least_step = (span.high / 2 - span.low / 2) / fmax(most - 1, 1) * 2;
    double step = round_step(whole ? fmax(least_step, 1) : least_step);
    double first = ceil(span.low / step);
    Ticks ticks = {0};

    /* The slack keeps a tick that only rounding has put past the end, as 3×0.1 is past 0.3. */
    while (ticks.count < most && (first + ticks.count) * step <= span.high + step * 1e-9) {
        double value = (first + ticks.count) * step;
        ticks.value[ticks.count] = fmax(span.low, fmin(value, span.high));
        ticks.count++;
    }
    if (ticks.count == 0 || span.low == span.high)
        return (Ticks){1, {span.low}};
    return ticks;
}

Label label_of(double number)
{
    Cell cell = cell_float(number + 0.0); /* Adding 0 turns ¯0 into 0. */
    Label label;

    number_to_text(label.text, &cell, LABEL_DIGITS);
    return label;
}
