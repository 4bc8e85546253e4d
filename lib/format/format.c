/* format.c: an array's picture as a character array, for ⍕ and ⎕CR. */
#include "format/format.h"

#include "format/fields.h"
#include "format/layout.h"
#include "format/plain_field.h"
#include "format/members.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/short_text.h"

enum { NUMERALS_IN_BLOCK = 128 };

/* A character array that is filled a line at a time. */
typedef struct {
    void *ravel;
    RavelType type;
    size_t count;
} Page;

static Cell add_line(void *context, const uint32_t *line, size_t width)
{
    Page *page = context;
    uint8_t *bytes = (uint8_t *)page->ravel + page->count;

    if (page->type == RPT_UNICODE8)
        for (size_t x = 0; x < width; x++)
            bytes[x] = is_spacing(line[x]) ? ' ' : (uint8_t)line[x];
    else
        for (size_t x = 0; x < width; x++)
            ravel_store_integer(page->ravel, page->type, page->count + x,
                                is_spacing(line[x]) ? ' ' : line[x]);
    page->count += width;
    return cell_none();
}

/* The picture of a measured array, in a shape that holds it exactly. */
static Cell picture(Layout *layout, const View *b, const Shape *shape)
{
    OWNED Cell z = array_new(layout->engine, layout->type, shape);
    TRY(z);
    Page page = {ravel_to_fill(&z), layout->type, 0};
    if (shape_count(shape))
        TRY(layout_draw(layout, b, add_line, &page));
    return array_done(layout->engine, cell_move(&z));
}

/* A numeric scalar or vector has no columns to line up, so it needs no layout. */
static Cell format_numbers(Engine *engine, const Style *style, const View *b)
{
    uint8_t text[NUMERALS_IN_BLOCK * NUMERAL_BYTES];
    Notation notation = {.precision = engine->pp, .as_dyalog = style->as_dyalog};
    size_t room = sizeof text;
    View block = {RPT_UNICODE8, 1, room, &room, text};

    if (b->count <= NUMERALS_IN_BLOCK)
        return vector_slice(engine, &block, 0, write_numerals(text, b, 0, b->count, notation) - 1);
    BUILDER z = builder_growing(engine, RPT_UNICODE8);
    for (size_t at = 0; at < b->count; at += NUMERALS_IN_BLOCK) {
        size_t n = min_size(b->count - at, NUMERALS_IN_BLOCK);
        size_t length = write_numerals(text, b, at, n, notation);
        builder_add_range(&z, &block, 0, length - (at + n == b->count));
        TRY(builder_status(&z));
        TRY(check_interrupt(engine));
    }
    return builder_finish(&z, NULL);
}

/* A simple array keeps its leading axes. A nested one gives a vector or a matrix: in APL2 a vector
 * if it takes one line, and in Dyalog APL if it holds no matrix. */
static NOINLINE Cell format_laid_out(Engine *engine, const Style *style, const View *b)
{
    Shape shape = shape_of(b);
    if (b->count == 0)
        return array_new(engine, RPT_UNICODE8, &shape);

    bool is_simple = view_is_simple(b);
    LAYOUT layout = {engine, style, .joins_planes = is_simple};
    TRY(layout_measure(&layout, b));
    bool is_one_line = style->as_dyalog ? !layout.has_matrix : layout_height(&layout) == 1;
    if (!is_simple || b->rank == 0)
        shape = (Shape){is_one_line ? 1 : 2, {layout_height(&layout)}};
    shape.axis[shape.rank - 1] = layout_width(&layout);
    return picture(&layout, b, &shape);
}

static Cell format_in(Engine *engine, const Style *style, Cell right)
{
    OWNED Cell b = without_namespaces(engine, right);
    TRY(b);
    View view = cell_view(&b);

    if (type_is_character(view.type))
        return cell_move(&b);
    bool is_plain = type_is_numeric(view.type) && view.count && has_usual_signs(engine);
    if (is_plain && view.rank <= 1)
        return format_numbers(engine, style, &view);
    if (is_plain && are_shown_in_full(view.type, (Notation){.as_dyalog = style->as_dyalog}))
        return format_integer_columns(engine, &view);
    return format_laid_out(engine, style, &view);
}

Cell format(Engine *engine, Cell b)
{
    /* The commonest case of all, as in ⍕¨⍳N, needs no memory. */
    if (cell_is_integer(&b) && (uint64_t)cell_integer_of(&b) < 100000000) {
        int count = count_digits(cell_integer_of(&b));
        return short_text_of(eight_digits(cell_integer_of(&b)) >> 8 * (8 - count), count);
    }
    return format_in(engine, &plain_style, b);
}

Cell dyalog_format(Engine *engine, Cell b)
{
    return format_in(engine, &dyalog_style, b);
}

Cell format_by(Engine *engine, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = without_namespaces(engine, right);
    TRY(b);
    View control = cell_view(&a);
    View items = cell_view(&b);

    TRY(check_format_rank(engine, &control));
    bool by_example = is_text(&control);
    a = by_example ? as_characters(engine, a) : as_integers(engine, a);
    TRY(a);
    control = cell_view(&a);
    if (by_example)
        return format_by_example(engine, &control, &items);
    return format_by_specification(engine, &control, &items);
}

bool is_drawing_style(int style)
{
    return style == GRID_STYLE || style_numbered(style);
}

/* The whole picture as a matrix. */
static Cell draw_in(Engine *engine, const Style *style, Cell right)
{
    OWNED Cell b = right;
    TRY(b);
    View view = cell_view(&b);
    LAYOUT layout = {engine, .style = style};

    TRY(layout_measure(&layout, &view));
    return picture(&layout, &view, &(Shape){2, {layout_height(&layout), layout_width(&layout)}});
}

Cell format_drawing(Engine *engine, int style, Cell b)
{
    if (style == GRID_STYLE)
        return format_grid(engine, b);
    return draw_in(engine, style_numbered(style), without_namespaces(engine, b));
}

Cell format_plain_drawing(Engine *engine, int style, Cell b)
{
    return draw_in(engine, style_numbered(style), b);
}

Cell dyalog_picture(Engine *engine, Cell b)
{
    return draw_in(engine, &dyalog_style, without_namespaces(engine, b));
}
