/* measure.c: the first half of a layout, which finds how much room everything takes. */
#include "format/layout.h"
#include "value/array.h"

/* No picture this wide or tall can be made, and sums of smaller sizes cannot wrap. */
#define LARGEST_EXTENT ((size_t)1 << 48)

static Cell measure(Layout *layout, const View *b, bool is_scaled);

void layout_release(Layout *layout)
{
    while (layout->first) {
        Box *box = layout->first;
        layout->first = box->next;
        cell_release(&box->stand_in);
        memory_free(box);
    }
}

static Box *add_box(Layout *layout, size_t columns)
{
    Box *box = memory_zeroed(layout->engine, 1, sizeof(Box) + columns * sizeof(Column));

    if (!box)
        return NULL;
    if (layout->first)
        layout->current->next = box;
    else
        layout->first = box;
    layout->current = box;
    return box;
}

/* One blank line for each axis above the last two on which this row starts afresh. */
static size_t plane_gap(const View *b, size_t row)
{
    size_t gap = 0;

    for (int axis = b->rank - 2; axis > 0 && row % b->shape[axis] == 0; axis--) {
        row /= b->shape[axis];
        gap++;
    }
    return gap;
}

size_t gap_above(const Layout *layout, const Box *box, const View *b, size_t row)
{
    size_t columns = view_columns(b);
    size_t rank = 1; /* The greatest among the items of this row and the one above. */

    if (row == 0 || (layout->joins_planes && box == layout->first))
        return 0;
    if (box->depth > 1 && !layout->style->as_dyalog)
        for (size_t i = (row - 1) * columns; i < (row + 1) * columns; i++)
            rank = max_size(rank, (size_t)cell_view(&view_cells(b)[i]).rank);
    return plane_gap(b, row) + rank - 1;
}

/* The lines that `rows` rows of one line each take, with the gaps between planes. */
static size_t plain_height(const Layout *layout, const Box *box, const View *b, size_t rows)
{
    size_t height = rows;
    if (layout->joins_planes && box == layout->first)
        return rows;
    for (int axes = 1; axes < b->rank - 1; axes++)
        height += view_product(b, 0, axes) - 1;
    return height;
}

/* An empty array is only blank lines. GNU APL's number of them follows no simple rule. */
static void measure_empty(Layout *layout, Box *box, const View *b)
{
    Shape leading = shape_of(b);
    leading.rank--;
    size_t rows = min_size(shape_count(&leading), LARGEST_EXTENT);

    box->tallest_row = 1;
    if (layout->style->as_dyalog) {
        box->width = is_text(b) ? view_columns(b) : 0;
        box->height = rows && rows < LARGEST_EXTENT ? plain_height(layout, box, b, rows) : rows;
        return;
    }
    box->height = rows > 1 ? rows : 0;
    if (b->rank == 1)
        box->height = view_is_simple(b) || layout->style != &plain_style;
    for (int axis = 0; rows > 1 && axis < b->rank - 2; axis++)
        box->height += min_size(b->shape[axis], rows) * (size_t)(b->rank - 2 - axis);
}

static void widen(uint8_t *part, int length)
{
    if (*part < length)
        *part = (uint8_t)length;
}

static void measure_number(const Layout *layout, Column *column, Number number)
{
    uint8_t text[NUMERAL_BYTES];
    Notation notation = notation_in(layout, column);
    Parts parts = {0};

    if (is_shown_in_full(&number, notation))
        parts.whole = count_digits(magnitude_of(number.integer)) + (number.integer < 0);
    else
        parts = write_numeral(text, &number, notation);
    column->whole = max_size(column->whole, (size_t)parts.whole);
    widen(&column->fraction, parts.fraction);
    widen(&column->exponent, parts.exponent);
    widen(&column->imaginary, parts.imaginary);
    widen(&column->spacing, 1);
    column->has_number = true;
}

/* Makes room for an item that is not a number. */
static void fit_item(const Layout *layout, Column *column, size_t width)
{
    size_t *room = layout->style->as_dyalog ? &column->apart : &column->whole;
    *room = max_size(*room, width);
}

static void measure_character(Layout *layout, Column *column, uint32_t code)
{
    bool quoted = layout->style->quotes_text;
    layout->type = type_wider(layout->type, type_of_character(code));
    fit_item(layout, column, quoted ? 3 : 1);
}

/* Raises *height to that of the item. */
static Cell measure_nested(Layout *layout, Box *box, Column *column, const Cell *item,
                           size_t *height)
{
    View view = cell_view(item);
    const Box *before = layout->current;

    TRY(measure(layout, &view, column->is_scaled && !layout->style->as_dyalog));
    const Box *inner = before->next;
    fit_item(layout, column, outer_width(inner));
    if (layout->style->as_dyalog)
        column->padding = 1;
    else
        widen(&column->spacing, layout->style->lines ? 1 : view.rank + !is_text(&view));
    box->depth = max_size(box->depth, inner->depth + 1);
    *height = max_size(*height, outer_height(inner));
    return cell_none();
}

/* One number that needs an exponent gives one to its whole column. */
static void choose_scaling(const Layout *layout, Box *box, const View *b, bool is_scaled)
{
    const Engine *engine = layout->engine;
    Notation notation = {engine->pp, .as_dyalog = layout->style->as_dyalog};
    bool all_in_full = notation.as_dyalog ? b->type <= RPT_INT32 : type_is_integer(b->type);
    size_t columns = view_columns(b);

    for (size_t x = 0; x < columns; x++)
        box->columns[x].is_scaled = is_scaled;
    if (all_in_full || b->rank < 2)
        return;
    for (size_t start = 0; start < b->count && !engine->interrupted; start += columns)
        for (size_t x = 0; x < columns; x++) {
            if (!is_number_at(b, start + x))
                continue;
            Number number = number_at(b, start + x);
            box->columns[x].is_scaled |= needs_scaling(&number, notation);
        }
}

static Cell measure_items(Layout *layout, Box *box, const View *b)
{
    size_t columns = view_columns(b);
    size_t rows = b->count / columns;

    for (size_t row = 0; row < rows; row++) {
        size_t height = 1;
        for (size_t x = 0; x < columns; x++) {
            Column *column = &box->columns[x];
            size_t i = row * columns + x;
            TRY(check_interrupt(layout->engine));
            if (is_number_at(b, i))
                measure_number(layout, column, number_at(b, i));
            else if (nested_item(b, i))
                TRY(measure_nested(layout, box, column, nested_item(b, i), &height));
            else
                measure_character(layout, column, character_at(b, i));
        }
        box->height = min_size(box->height + height, LARGEST_EXTENT);
        box->tallest_row = max_size(box->tallest_row, height);
    }
    for (size_t row = 1; row < rows; row++)
        box->height += gap_above(layout, box, b, row);
    box->width = margin_beside(layout, box, &box->columns[0]) +
                 margin_beside(layout, box, &box->columns[columns - 1]);
    for (size_t x = 0; x < columns; x++)
        box->width += column_width(&box->columns[x]) + (x ? gap_before(&box->columns[x]) : 0);
    return cell_none();
}

/* Measures an array that needs no stand-in, into a new box. */
static Cell measure_inside(Layout *layout, const View *b, bool is_scaled)
{
    bool has_columns = b->count && (b->rank == 0 || !is_text(b));
    Box *box = add_box(layout, has_columns ? view_columns(b) : 0);

    if (!box)
        return out_of_memory(layout->engine);
    box->depth = 1;
    layout->has_matrix |= b->rank > 1;
    if (has_columns) {
        choose_scaling(layout, box, b, is_scaled);
        return measure_items(layout, box, b);
    }
    if (b->count == 0) {
        measure_empty(layout, box, b);
        return cell_none();
    }
    box->is_text = true;
    box->tallest_row = 1;
    box->width = view_columns(b);
    box->height = plain_height(layout, box, b, b->count / box->width);
    layout->type = type_wider(layout->type, b->type == RPT_CELLS ? RPT_UNICODE32 : b->type);
    return cell_none();
}

static Frame choose_frame(const Layout *layout, const View *b)
{
    const Style *style = layout->style;

    if (!style->lines || (!layout->first && !style->frames_outermost))
        return FRAME_NONE;
    if (b->rank == 0 && view_is_simple(b))
        return FRAME_NONE;
    if (style->quotes_text && is_text(b) && (b->rank == 1 || b->count))
        return b->rank == 1 ? FRAME_QUOTES : FRAME_DOUBLE;
    return FRAME_MARKED;
}

/* An empty array with 1 for each 0 in its shape, filled with its prototype. */
static Cell stand_in_for(Engine *engine, const View *b)
{
    OWNED Cell fill = prototype_of(engine, b);
    TRY(fill);
    Shape shape = shape_of(b);
    for (int i = 0; i < shape.rank; i++)
        shape.axis[i] = max_size(shape.axis[i], 1);
    RavelType type = cell_item_type(&fill);
    Cell z = array_new(engine, type, &shape);
    TRY(z);
    ravel_fill(ravel_to_fill(&z), type, 0, &fill, shape_count(&shape));
    return array_done(engine, z);
}

static Cell measure(Layout *layout, const View *b, bool is_scaled)
{
    TRY(check_stack(layout->engine));
    Frame frame = choose_frame(layout, b);
    const Box *before = layout->current;
    bool needs_stand_in = frame == FRAME_MARKED && b->count == 0;
    OWNED Cell stand_in = needs_stand_in ? stand_in_for(layout->engine, b) : cell_none();
    TRY(stand_in);
    View shown = needs_stand_in ? cell_view(&stand_in) : *b;

    TRY(measure_inside(layout, &shown, is_scaled));
    Box *box = before ? before->next : layout->first;
    box->frame = frame;
    box->stand_in = cell_move(&stand_in);
    if (box->width >= LARGEST_EXTENT || box->height >= LARGEST_EXTENT)
        return fail(layout->engine, WS_FULL, "the array is too large to show");
    return cell_none();
}

Cell layout_measure(Layout *layout, const View *b)
{
    bool is_narrow = !layout->style->lines && has_usual_signs(layout->engine);
    layout->type = is_narrow ? RPT_UNICODE8 : RPT_UNICODE32;
    return measure(layout, b, false);
}
