/* frame.c: the lines around an array, and the marks on them. */
#include "format/frame.h"

#include "format/item.h"
#include "format/numeral.h"

enum { TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT, HORIZONTAL, VERTICAL };

static const uint32_t ascii[] = U"..''-|";
static const uint32_t thin[] = U"┌┐└┘─│";
static const uint32_t thick[] = U"┏┓┗┛━┃";
static const uint32_t doubled[] = U"╔╗╚╝═║";

const Style plain_style = {0};
const Style dyalog_style = {.as_dyalog = true};

static const Style styles[] = {
    {.number = 0},
    {2, ascii, .marks = MARKS_ARROWS},
    {3, thick, .marks = MARKS_ARROWS},
    {4, thick, MARKS_ARROWS, .frames_outermost = true},
    {7, thin, .marks = MARKS_ARROWS},
    {8, thin, MARKS_ARROWS, .frames_outermost = true},
    {9, thick, MARKS_ARROWS, .has_border = true},
    {20, thick, .marks = MARKS_LENGTHS},
    {21, thin, .marks = MARKS_LENGTHS},
    {22, thick, MARKS_LENGTHS, .has_border = true},
    {23, thick, MARKS_LENGTHS, .frames_outermost = true},
    {24, thin, MARKS_LENGTHS, .frames_outermost = true},
    {25, thick, MARKS_LENGTHS, .frames_outermost = true, .has_border = true},
    {29, thick, MARKS_ARROWS, .frames_outermost = true, .quotes_text = true},
    {46, thin, MARKS_NONE, .frames_outermost = true},
    {47, thick, MARKS_NONE, .frames_outermost = true},
};

const Style *style_numbered(int number)
{
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        if (styles[i].number == number)
            return &styles[i];
    return NULL;
}

void draw_frame(Canvas canvas, size_t width, size_t height, Frame frame, const Style *style)
{
    const uint32_t *lines = frame == FRAME_DOUBLE ? doubled : style->lines;
    uint32_t *top = canvas.codes;

    if (frame == FRAME_QUOTES) {
        top[0] = top[width + 1] = '"';
        return;
    }
    uint32_t *bottom = canvas_at(canvas, height + 1, 0).codes;
    for (size_t x = 1; x <= width; x++)
        top[x] = bottom[x] = lines[HORIZONTAL];
    for (uint32_t *row = top + canvas.stride; row < bottom; row += canvas.stride)
        row[0] = row[width + 1] = lines[VERTICAL];
    top[0] = lines[TOP_LEFT];
    top[width + 1] = lines[TOP_RIGHT];
    bottom[0] = lines[BOTTOM_LEFT];
    bottom[width + 1] = lines[BOTTOM_RIGHT];
}

/* Marks a side that has `room` places, `step` apart, with the axes that run along it.
 * `signs` holds the sign for an empty axis and the arrow. */
static void mark_axes(uint32_t *side, size_t step, size_t room, AxisMarks marks, const size_t *axes,
                      int n, const uint32_t *signs)
{
    uint8_t text[MAX_RANK * 21];
    size_t length = 0;
    bool is_empty = false;

    for (int i = 0; i < n; i++) {
        is_empty |= axes[i] == 0;
        length += (size_t)write_integer(text + length, (int64_t)max_size(axes[i], 1));
        text[length++] = ' ';
    }
    for (size_t i = 0; marks == MARKS_LENGTHS && length <= room && i < length; i++)
        if (text[i] != ' ')
            side[i * step] = text[i];
    if (is_empty)
        *side = signs[0];
    else if (marks == MARKS_ARROWS && n > 0)
        *side = signs[1];
}

static size_t count_numbers(const View *b)
{
    size_t numbers = 0;
    for (size_t i = 0; i < b->count; i++)
        numbers += is_number_at(b, i);
    return numbers;
}

void mark_frame(Canvas canvas, size_t width, size_t height, const Style *style, const View *b,
                size_t depth)
{
    uint32_t *bottom = canvas_at(canvas, height + 1, 1).codes;

    if (style->marks == MARKS_NONE)
        return;
    if (b->rank > 0) {
        int last = b->rank - 1;
        mark_axes(canvas.codes + 1, 1, width, style->marks, b->shape + last, 1, U"⊖→");
        mark_axes(canvas.codes + canvas.stride, canvas.stride, height, style->marks, b->shape, last,
                  U"⌽↓");
    }
    for (size_t x = 0; x + 1 < depth && x < width; x++)
        bottom[x] = U'ϵ';
    size_t numbers = depth > 1 ? 0 : count_numbers(b);
    if (numbers)
        *bottom = numbers == b->count ? U'∼' : '+';
}
