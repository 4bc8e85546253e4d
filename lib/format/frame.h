/* frame.h: the styles of ⎕CR, and the frames that they draw around arrays. */
#pragma once

#include "value/view.h"

typedef enum { MARKS_NONE, MARKS_ARROWS, MARKS_LENGTHS } AxisMarks;

typedef struct {
    int number;
    const uint32_t *lines; /* Corners, then the horizontal and the vertical; NULL for no frames. */
    AxisMarks marks;
    bool frames_outermost;
    bool has_border; /* A double line around everything. */
    bool quotes_text;
    bool as_dyalog; /* Its spacing and numerals, in place of those of APL2. */
} Style;

typedef enum { FRAME_NONE, FRAME_QUOTES, FRAME_DOUBLE, FRAME_MARKED } Frame;

/* A rectangle of characters within a larger one, whose lines start `stride` apart. */
typedef struct {
    uint32_t *codes;
    size_t stride;
} Canvas;

/* The styles of ordinary display, which have no frames. */
extern const Style plain_style;
extern const Style dyalog_style;

/* NULL if no style has this number. */
const Style *style_numbered(int number);

static inline Canvas canvas_at(Canvas canvas, size_t row, size_t column)
{
    return (Canvas){canvas.codes + row * canvas.stride + column, canvas.stride};
}

/* The thickness of a frame at the left and right, and at the top and bottom. */
static inline size_t frame_sides(Frame frame)
{
    return frame != FRAME_NONE;
}

static inline size_t frame_lids(Frame frame)
{
    return frame == FRAME_DOUBLE || frame == FRAME_MARKED;
}

/* Draws around an inside of this size, which starts just within the canvas's corner. */
void draw_frame(Canvas canvas, size_t width, size_t height, Frame frame, const Style *style);

/* Marks a frame with b's axes, and with its depth or the kind of its items. */
void mark_frame(Canvas canvas, size_t width, size_t height, const Style *style, const View *b,
                size_t depth);
