/* plot.h: what )PLOT has been asked to draw, and the two ways of drawing it. */
#pragma once

#include "format/number.h"
#include "session/session.h"

enum { MOST_SERIES = 6, MOST_TICKS = 12 };

/* The least and the greatest value on an axis. */
typedef struct {
    double low, high;
} Span;

/* One line of the plot. */
typedef struct {
    Cell x, y;  /* Packed real vectors of one length. x is none if y stands against its indices. */
    char *name; /* For the legend, or NULL. */
} Series;

typedef struct {
    Interpreter *apl;
    Series series[MOST_SERIES];
    size_t count;
    Span across, up;
    char *title, *x_label, *y_label; /* UTF-8, or NULL. */
} Plot;

typedef struct {
    double x, y;
} Point;

Point plot_point(const Plot *plot, const Series *series, size_t i);

/* Where a value lies in a span, from 0 to 1. The middle, if the span is a single value. */
double span_fraction(Span span, double value);

/* Round numbers within a span, in rising order. */
typedef struct {
    int count;
    double value[MOST_TICKS];
} Ticks;

/* No more than `most`, which is under MOST_TICKS. Indices ask for whole numbers. */
Ticks ticks_within(Span span, int most, bool whole);

typedef struct {
    char text[NUMBER_TEXT_BYTES];
} Label;

Label label_of(double number);

/* Prints the plot as characters. Gives none or an error. */
Cell plot_as_text(const Plot *plot);

/* An SVG document, as a vector of its bytes. */
Cell plot_as_svg(const Plot *plot);
