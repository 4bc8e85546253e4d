/* layout.h: arranging an array as lines of equal length.
 *
 * Measuring finds the size of every nested item and the widths of its columns. Drawing then writes
 * each character once, in its final place, so both take time in proportion to the result. */
#pragma once

#include "format/frame.h"
#include "format/item.h"
#include "format/numeral.h"

/* Blanks that only space things out, and so are dropped from the end of a line of output. */
#define PADDING UINT32_MAX
#define SEPARATOR (UINT32_MAX - 1) /* A long line may be folded after this one. */

static inline bool is_spacing(uint32_t code)
{
    return code >= SEPARATOR;
}

/* What the items of one column need: the widest of each part of a numeral. In APL2 an item that is
 * not a number counts as a whole part, and so ends before the point. In Dyalog APL it counts apart,
 * and ends where the column does. */
typedef struct {
    size_t whole, apart;
    uint8_t fraction, exponent, imaginary;
    uint8_t spacing; /* The blanks it wants on either side, which a neighbour shares. */
    uint8_t padding; /* The blanks that are its own on either side. */
    bool has_number, is_scaled;
} Column;

/* The measurements of one array. They are listed in the order in which they are drawn. */
typedef struct Box {
    struct Box *next;
    size_t width, height; /* Inside any frame. */
    size_t tallest_row;
    size_t depth;
    Cell stand_in; /* What a frame shows of an empty array. */
    Frame frame;
    bool is_text; /* Nothing but characters, so it has no columns. */
    Column columns[];
} Box;

typedef struct {
    Engine *engine;
    const Style *style;
    bool joins_planes; /* No blank lines between the planes of the outermost array. */
    bool omits_e0;
    bool has_matrix; /* Some array in it has rank 2 or more. */
    Box *first, *current;
    RavelType type; /* Holds every character. */
} Layout;

void layout_release(Layout *layout);

/* A layout that is released on every way out of its block. */
#define LAYOUT __attribute__((cleanup(layout_release))) Layout

/* Takes each line in turn, and returns none or an error. */
typedef Cell LineSink(void *context, const uint32_t *line, size_t width);

/* Each returns none or an error. Drawing follows measuring, on the same array. */
Cell layout_measure(Layout *layout, const View *b);
Cell layout_draw(Layout *layout, const View *b, LineSink *sink, void *context);

/* What measuring and drawing must agree on. */

static inline size_t outer_width(const Box *box)
{
    return box->width + 2 * frame_sides(box->frame);
}

static inline size_t outer_height(const Box *box)
{
    return box->height + 2 * frame_lids(box->frame);
}

/* The size of the whole picture. */
static inline size_t layout_width(const Layout *layout)
{
    return outer_width(layout->first) + 2 * layout->style->has_border;
}

static inline size_t layout_height(const Layout *layout)
{
    return outer_height(layout->first) + 2 * layout->style->has_border;
}

static inline size_t numeral_width(const Column *column)
{
    return column->whole + column->fraction + column->exponent + column->imaginary;
}

static inline size_t column_width(const Column *column)
{
    return max_size(numeral_width(column), column->apart);
}

/* The blanks between a column and the one before it. Two that are padded need no more. */
static inline size_t gap_before(const Column *column)
{
    const Column *previous = column - 1;
    size_t padding = previous->padding + column->padding;

    if (previous->padding && column->padding)
        return padding;
    return padding + max_size(previous->spacing, column->spacing);
}

/* The blanks outside the first or the last column. In APL2 a nested array with no frames in it has
 * one on each side. */
static inline size_t margin_beside(const Layout *layout, const Box *box, const Column *column)
{
    if (layout->style->as_dyalog)
        return column->padding;
    return box->depth > 1 && !layout->style->lines;
}

static inline Notation notation_in(const Layout *layout, const Column *column)
{
    return (Notation){layout->engine->pp, column->is_scaled, layout->omits_e0,
                      layout->style->as_dyalog};
}

/* The blank lines before a row: between planes, and in APL2 around items of rank 2 or more. */
size_t gap_above(const Layout *layout, const Box *box, const View *b, size_t row);
