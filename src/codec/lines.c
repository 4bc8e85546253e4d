/* lines.c: finding, cutting at and replacing the ends of lines. */
#include "codec/lines.h"

#include "value/text.h"

static inline bool ends_line(uint32_t code)
{
    return (code >= '\n' && code <= '\r') || code == 0x85 || code == 0x2028 || code == 0x2029;
}

LineEnd find_line_end(const View *text, size_t at)
{
    size_t n = text->count;

    if (text->type == RPT_UNICODE8)
        while (at < n && !ends_line(((const uint8_t *)text->ravel)[at]))
            at++;
    while (at < n && !ends_line(view_character(text, at)))
        at++;
    if (at + 1 < n && view_character(text, at) == '\r' && view_character(text, at + 1) == '\n')
        return (LineEnd){at, at + 2};
    return (LineEnd){at, min_size(at + 1, n)};
}

Cell narrow_slice(Engine *engine, const View *text, size_t at, size_t n)
{
    if (text->type == RPT_UNICODE8)
        return vector_slice(engine, text, at, n);

    /* A short string takes the form that needs no memory only if it is cut from 8-bit text. */
    uint8_t few[SHORT_LENGTH];
    size_t copied = 0;
    for (; n <= SHORT_LENGTH && copied < n && view_character(text, at + copied) <= UINT8_MAX;
         copied++)
        few[copied] = (uint8_t)view_character(text, at + copied);
    if (copied == n)
        return vector_slice(engine, &(View){RPT_UNICODE8, 1, n, &n, few}, 0, n);
    return array_narrowed(engine, vector_slice(engine, text, at, n));
}

Cell no_lines(Engine *engine)
{
    OWNED Cell line = text_from_string(engine, "");
    return empty_of_item(engine, &(Shape){1, {0}}, &line);
}

Cell split_lines(Engine *engine, const View *text, bool is_joined)
{
    BUILDER z = builder_growing(engine, RPT_CELLS);
    bool one_more = is_joined; /* Whether a line follows even where the text is used up. */

    for (size_t at = 0; at < text->count || one_more;) {
        LineEnd line = find_line_end(text, at);
        builder_add(&z, narrow_slice(engine, text, at, line.end - at));
        TRY(builder_status(&z));
        TRY(check_interrupt(engine));
        one_more = is_joined && line.next > line.end;
        at = line.next;
    }
    return z.count ? builder_finish(&z, NULL) : no_lines(engine);
}

void add_with_endings(RavelBuilder *z, const View *text, const View *ending, bool only_line_feeds)
{
    for (size_t at = 0; at < text->count;) {
        LineEnd line = find_line_end(text, at);
        bool is_replaced =
            line.next > line.end && (!only_line_feeds || view_character(text, line.end) == '\n');
        builder_add_range(z, text, at, (is_replaced ? line.end : line.next) - at);
        if (is_replaced)
            builder_add_range(z, ending, 0, ending->count);
        at = line.next;
    }
}
