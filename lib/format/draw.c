/* draw.c: the second half of a layout, which puts the characters in their places. */
#include "format/layout.h"
#include "value/ravel.h"

static Cell draw(Layout *layout, const View *b, Canvas canvas);

/* Points line up, except among complex numbers, where the Js do. */
static void draw_number(const Layout *layout, const Column *column, Number number, uint32_t *codes)
{
    const Engine *engine = layout->engine;
    uint8_t text[NUMERAL_BYTES];
    Parts parts = write_numeral(text, &number, notation_in(layout, column));
    size_t length = (size_t)parts_length(parts);

    codes += column_width(column) - numeral_width(column);
    if (column->imaginary) {
        size_t real_width = numeral_width(column) - column->imaginary;
        copy_numeral(engine, codes + real_width - (length - (size_t)parts.imaginary), text, length);
        return;
    }
    codes += column->whole - (size_t)parts.whole;
    if (!column->is_scaled) {
        copy_numeral(engine, codes, text, length);
        return;
    }
    /* The exponents line up too, so a short mantissa is filled out with zeros. */
    size_t mantissa = length - (size_t)parts.exponent;
    uint32_t *point = codes + parts.whole;
    fill_codes(point, '0', column->fraction);
    if (column->fraction)
        *point = engine->fc[FC_POINT];
    copy_numeral(engine, codes, text, mantissa);
    if (column->exponent && !parts.exponent)
        memcpy(point + column->fraction, U"E0", 2 * sizeof *point);
    copy_numeral(engine, point + column->fraction, text + mantissa, (size_t)parts.exponent);
}

/* Within frames a control character is shown by its picture, which takes one place. */
static uint32_t visible(const Style *style, uint32_t code)
{
    return code < ' ' && style->lines && !style->quotes_text ? U'␀' + code : code;
}

/* Where an item of this width starts: at the right of a column that has a number in it. */
static size_t indent_in(const Column *column, size_t width)
{
    return column->has_number ? column_width(column) - width : 0;
}

static void draw_character(const Style *style, const Column *column, uint32_t code, uint32_t *codes)
{
    if (!style->quotes_text) {
        codes[indent_in(column, 1)] = visible(style, code);
        return;
    }
    memcpy(codes + indent_in(column, 3), (uint32_t[]){'\'', code, '\''}, 3 * sizeof *codes);
}

static void draw_text(Layout *layout, const View *b, size_t at, size_t n, uint32_t *codes)
{
    if (b->type != RPT_CELLS && !layout->style->lines) {
        ravel_copy(layout->engine, codes, RPT_UNICODE32, 0, b, at, n);
        return;
    }
    for (size_t i = 0; i < n; i++)
        codes[i] = visible(layout->style, character_at(b, at + i));
}

/* Draws one row of b on a canvas of padding. *height gets the lines that it takes. */
static Cell draw_row(Layout *layout, const Box *box, const View *b, size_t row, Canvas canvas,
                     size_t *height)
{
    size_t columns = view_columns(b);

    *height = 1;
    if (box->is_text) {
        draw_text(layout, b, row * columns, columns, canvas.codes);
        return check_interrupt(layout->engine);
    }
    size_t margin = margin_beside(layout, box, &box->columns[0]);
    size_t x = margin;
    for (size_t k = 0; k < columns; k++) {
        const Column *column = &box->columns[k];
        size_t i = row * columns + k;
        TRY(check_interrupt(layout->engine));
        if (k > 0 && gap_before(column)) {
            canvas.codes[column[-1].spacing ? x : x + gap_before(column) - 1] = SEPARATOR;
            x += gap_before(column);
        }
        if (is_number_at(b, i)) {
            draw_number(layout, column, number_at(b, i), canvas.codes + x);
        } else if (nested_item(b, i)) {
            View item = cell_view(nested_item(b, i));
            const Box *inner = layout->current;
            TRY(draw(layout, &item,
                     canvas_at(canvas, 0, x + indent_in(column, outer_width(inner)))));
            *height = max_size(*height, outer_height(inner));
        } else {
            draw_character(layout->style, column, character_at(b, i), canvas.codes + x);
        }
        x += column_width(column);
    }
    /* APL2's margins are real blanks, which stay at the end of a line of output. */
    for (size_t y = 0; margin && !layout->style->as_dyalog && y < *height; y++) {
        *canvas_at(canvas, y, 0).codes = ' ';
        *canvas_at(canvas, y, x).codes = ' ';
    }
    return cell_none();
}

/* Draws the array that the current box measures. */
static Cell draw(Layout *layout, const View *b, Canvas canvas)
{
    const Box *box = layout->current;
    View shown = cell_is_none(&box->stand_in) ? *b : cell_view(&box->stand_in);
    Canvas inside = canvas_at(canvas, frame_lids(box->frame), frame_sides(box->frame));

    TRY(check_stack(layout->engine));
    layout->current = box->next;
    for (size_t row = 0, y = 0; row * view_columns(&shown) < shown.count; row++) {
        size_t height;
        y += gap_above(layout, box, &shown, row);
        TRY(draw_row(layout, box, &shown, row, canvas_at(inside, y, 0), &height));
        y += height;
    }
    if (box->frame != FRAME_NONE)
        draw_frame(canvas, box->width, box->height, box->frame, layout->style);
    if (box->frame == FRAME_MARKED)
        mark_frame(canvas, box->width, box->height, layout->style, b, box->depth);
    return cell_none();
}

/* Hands on n lines of the canvas, which is then padding again. With a step of 0, n blank lines. */
static Cell emit(Engine *engine, Canvas canvas, size_t n, size_t step, LineSink *sink,
                 void *context)
{
    for (size_t y = 0; y < n; y++) {
        uint32_t *line = canvas_at(canvas, y * step, 0).codes;
        TRY(check_interrupt(engine));
        TRY(sink(context, line, canvas.stride));
        fill_codes(line, PADDING, canvas.stride);
    }
    return cell_none();
}

/* With no frame around it, an array needs room for only one of its rows at a time. */
static Cell draw_by_rows(Layout *layout, const View *b, Canvas canvas, LineSink *sink,
                         void *context)
{
    const Box *box = layout->first;

    if (b->count == 0)
        return emit(layout->engine, canvas, box->height, 0, sink, context);
    layout->current = box->next;
    for (size_t row = 0; row * view_columns(b) < b->count; row++) {
        size_t height;
        TRY(emit(layout->engine, canvas, gap_above(layout, box, b, row), 0, sink, context));
        TRY(draw_row(layout, box, b, row, canvas, &height));
        TRY(emit(layout->engine, canvas, height, 1, sink, context));
    }
    return cell_none();
}

Cell layout_draw(Layout *layout, const View *b, LineSink *sink, void *context)
{
    const Box *box = layout->first;
    size_t border = layout->style->has_border;
    bool by_rows = box->frame == FRAME_NONE && !border;
    size_t width = layout_width(layout);
    size_t height = by_rows ? box->tallest_row : layout_height(layout);
    SCRATCH uint32_t *codes = memory_new(layout->engine, height, (width + 1) * sizeof *codes);
    Canvas canvas = {codes, width};

    if (!codes)
        return out_of_memory(layout->engine);
    layout->current = layout->first;
    fill_codes(codes, PADDING, width * height);
    if (by_rows)
        return draw_by_rows(layout, b, canvas, sink, context);
    TRY(draw(layout, b, canvas_at(canvas, border, border)));
    if (border)
        draw_frame(canvas, width - 2, height - 2, FRAME_DOUBLE, layout->style);
    return emit(layout->engine, canvas, height, 1, sink, context);
}
