/* lines.c: splits and joins source at line feeds. */
#include "syntax/lines.h"

#include "value/text.h"

Cell lines_of_source(Engine *engine, const View *text, size_t start, size_t end)
{
    size_t count = 1;

    for (size_t i = start; i < end; i++)
        count += view_character(text, i) == '\n';
    OWNED Cell z = vector_new(engine, RPT_CELLS, count);
    TRY(z);
    for (size_t i = 0; i < count; i++) {
        size_t stop = start;
        while (stop < end && view_character(text, stop) != '\n')
            stop++;
        Cell line = vector_slice(engine, text, start, stop - start);
        TRY(line);
        ravel_store(ravel_to_fill(&z), RPT_CELLS, i, line);
        start = stop + 1;
    }
    return cell_move(&z);
}

Cell join_lines(Engine *engine, const Cell *lines, size_t n)
{
    if (n == 1)
        return cell_share(lines);

    BUILDER z = builder_growing(engine, RPT_UNICODE8);
    for (size_t i = 0; i < n; i++) {
        View text = cell_view(&lines[i]);
        if (i)
            builder_add(&z, cell_character('\n'));
        builder_add_range(&z, &text, 0, text.count);
    }
    return builder_finish(&z, NULL);
}

void builder_add_string(RavelBuilder *text, const char *string)
{
    OWNED Cell added = text_from_string(text->engine, string);

    if (cell_failed(&added)) {
        builder_add(text, added);
        return;
    }
    View characters = cell_view(&added);
    builder_add_range(text, &characters, 0, characters.count);
}
