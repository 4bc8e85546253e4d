/* members.c: namespaces as plain arrays, and the listing of a record. */
#include "format/members.h"

#include "value/builder.h"
#include "value/namespace.h"
#include "value/text.h"

enum { FRAMED = 8 }; /* The ⎕CR style of a listing's values. */

/* A record's note is set while its members are being shown. It stays set if they led back into a
 * ring, since showing every path through a ring could take for ever. */
typedef struct {
    Engine *engine;
    uint64_t walk;
    size_t rings; /* How many times a record was met whose note was set. */
    const Writer *writer;
} Showing;

/* False if the record is not to be shown again. */
static bool enter(Showing *showing, const Cell *record)
{
    uintptr_t *note = namespace_note(record, showing->walk);

    if (*note) {
        showing->rings++;
        return false;
    }
    *note = showing->rings + 1;
    return true;
}

static void leave(const Showing *showing, const Cell *record)
{
    uintptr_t *note = namespace_note(record, showing->walk);

    if (*note == showing->rings + 1)
        *note = 0;
}

static Cell plain_array(Showing *showing, const Cell *array);

static Cell plain_record(Showing *showing, const Cell *record)
{
    size_t count = namespace_count(record);
    BUILDER z = builder_exact(showing->engine, RPT_CELLS, 2 * count);

    if (!enter(showing, record))
        return text_from_string(showing->engine, "…");
    for (size_t i = 0; i < count; i++) {
        builder_add(&z, cell_share(&namespace_keys(record)[i]));
        builder_add(&z, plain_array(showing, &namespace_values(record)[i]));
        TRY(builder_status(&z));
    }
    leave(showing, record);
    return builder_finish(&z, &(Shape){2, {count, 2}});
}

static Cell plain_array(Showing *showing, const Cell *array)
{
    View b = cell_view(array);

    if (b.type != RPT_CELLS || b.count == 0)
        return cell_share(array);
    TRY(check_stack(showing->engine));
    TRY(check_interrupt(showing->engine));
    if (cell_is_record(array))
        return plain_record(showing, array);
    if (cell_is_namespace(array))
        return cell_share(namespace_title(array));

    OWNED Cell z = cell_share(array); /* It is copied only if some item changes. */
    for (size_t i = 0; i < b.count; i++) {
        OWNED Cell item = plain_array(showing, &view_cells(&b)[i]);
        TRY(item);
        if (!cell_identical(&item, &view_cells(&b)[i]))
            TRY(array_set(showing->engine, &z, i, cell_move(&item)));
    }
    return cell_move(&z);
}

Cell without_namespaces(Engine *engine, Cell array)
{
    if (!namespaces_exist(engine) || cell_failed(&array) || cell_view(&array).type != RPT_CELLS)
        return array;
    OWNED Cell b = array;
    return plain_array(&(Showing){engine, namespace_walk(engine)}, &b);
}

static void add_text(RavelBuilder *z, const Cell *text)
{
    View characters = cell_view(text);
    builder_add_range(z, &characters, 0, characters.count);
}

static void pad(RavelBuilder *z, size_t width)
{
    Cell blank = cell_character(' ');
    builder_add_repeat(z, &blank, width - min_size(width, z->count));
}

/* Writes the rows of a character array, the first after the label, and each after `indent`
 * columns. */
static Cell write_labelled(const Showing *showing, const Cell *label, size_t indent,
                           const Cell *picture)
{
    View rows = cell_view(picture);
    size_t width = view_columns(&rows);

    for (size_t at = 0; at == 0 || at < rows.count; at += max_size(width, 1)) {
        BUILDER z = builder_growing(showing->engine, RPT_UNICODE8);
        if (at == 0) {
            add_text(&z, label);
            builder_add(&z, cell_character(':'));
        }
        pad(&z, indent);
        builder_add_range(&z, &rows, at, min_size(width, rows.count));
        OWNED Cell line = builder_finish(&z, NULL);
        TRY(line);
        TRY(display(showing->engine, &line, showing->writer));
    }
    return cell_none();
}

static Cell list_members(Showing *showing, const Cell *record, const Cell *path);

static Cell list_member(Showing *showing, const Cell *value, const Cell *path, size_t indent)
{
    Engine *engine = showing->engine;

    if (cell_is_record(value)) {
        bool is_new = enter(showing, value);
        Cell mark = cell_character(is_new ? U'□' : U'…');
        TRY(write_labelled(showing, path, indent, &mark));
        return is_new ? list_members(showing, value, path) : cell_none();
    }
    OWNED Cell picture = plain_array(showing, value);
    TRY(picture);
    picture = format_plain_drawing(engine, FRAMED, picture);
    TRY(picture);
    TRY(write_labelled(showing, path, indent, &picture));
    showing->writer->write(showing->writer->context, "\n", 1);
    return cell_none();
}

/* Lists a record that has been entered. */
static Cell list_members(Showing *showing, const Cell *record, const Cell *path)
{
    size_t longest = 0;

    TRY(check_stack(showing->engine));
    for (size_t i = 0; i < namespace_count(record); i++)
        longest = max_size(longest, cell_view(&namespace_keys(record)[i]).count);
    size_t indent = cell_view(path).count + longest + strlen(".: ");

    for (size_t i = 0; i < namespace_count(record); i++) {
        BUILDER z = builder_growing(showing->engine, RPT_UNICODE8);
        add_text(&z, path);
        builder_add(&z, cell_character('.'));
        add_text(&z, &namespace_keys(record)[i]);
        OWNED Cell longer = builder_finish(&z, NULL);
        TRY(longer);
        TRY(check_interrupt(showing->engine));
        TRY(list_member(showing, &namespace_values(record)[i], &longer, indent));
    }
    leave(showing, record);
    return cell_none();
}

Cell display_record(Engine *engine, const Cell *record, const Writer *writer)
{
    Showing showing = {engine, namespace_walk(engine), .writer = writer};
    OWNED Cell path = text_from_string(engine, "");

    enter(&showing, record);
    return list_members(&showing, record, &path);
}
