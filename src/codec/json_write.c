/* json_write.c: a value as JSON text, in one of three layouts. */
#include "codec/atoms.h"
#include "codec/json.h"
#include "value/argument.h"
#include "value/namespace.h"
#include "value/text.h"

typedef struct {
    Engine *engine;
    RavelBuilder *z;
    const JsonOptions *options;
    size_t depth;  /* Of arrays and objects that are open. */
    uint64_t walk; /* A namespace's note is set while it is open. */
} JsonWriter;

static inline void add_byte(JsonWriter *writer, char byte)
{
    char *room = builder_claim(writer->z, 1);
    if (room)
        *room = byte;
}

static void start_line(JsonWriter *writer, size_t level)
{
    add_byte(writer, '\n');
    bytes_repeat(writer->z, ' ', 2 * level);
}

static Cell open_container(JsonWriter *writer, JsonType type)
{
    bool is_gnu = writer->options->layout == JSON_GNU;

    if (writer->depth == JSON_MAX_DEPTH)
        return fail(writer->engine, DOMAIN_ERROR, "arrays and objects nest over %d deep",
                    JSON_MAX_DEPTH);
    if (is_gnu && type == JSON_OBJECT && writer->depth)
        bytes_add_string(writer->z, "  ");
    add_byte(writer, type == JSON_OBJECT ? '{' : '[');
    if (is_gnu)
        add_byte(writer, ' ');
    writer->depth++;
    return check_stack(writer->engine);
}

/* Adds what comes before an item or a member. */
static Cell start_item(JsonWriter *writer, JsonType container, bool is_first)
{
    JsonLayout layout = writer->options->layout;

    if (!is_first)
        add_byte(writer, ',');
    if (layout == JSON_INDENTED)
        start_line(writer, writer->depth);
    else if (layout == JSON_GNU && !is_first && container == JSON_OBJECT)
        start_line(writer, writer->depth > 1 ? 2 : 1);
    else if (layout == JSON_GNU && !is_first)
        add_byte(writer, ' ');
    TRY(builder_status(writer->z));
    return check_interrupt(writer->engine);
}

static void close_container(JsonWriter *writer, JsonType type, bool is_empty)
{
    writer->depth--;
    if (writer->options->layout == JSON_INDENTED && !is_empty)
        start_line(writer, writer->depth);
    if (writer->options->layout == JSON_GNU)
        add_byte(writer, ' ');
    add_byte(writer, type == JSON_OBJECT ? '}' : ']');
}

static bool needs_escape(const JsonWriter *writer, uint32_t code)
{
    if (code >= 0x80)
        return writer->options->only_ascii || (code >= 0xD800 && code <= 0xDFFF) || code > 0x10FFFF;
    return code < ' ' || code == '"' || code == '\\' ||
           (code == '/' && writer->options->layout == JSON_GNU);
}

static Cell add_escape(JsonWriter *writer, uint32_t code)
{
    static const char controls[] = "\"\\/\b\f\n\r\t";
    static const char letters[] = "\"\\/bfnrt";
    const char *found = code && code < 0x80 ? strchr(controls, (int)code) : NULL;

    if (code > 0x10FFFF)
        return fail(writer->engine, DOMAIN_ERROR, "⎕UCS %u is beyond Unicode", code);
    if (found)
        bytes_print(writer->z, "\\%c", letters[found - controls]);
    else if (code <= 0xFFFF)
        bytes_print(writer->z, "\\u%04X", code);
    else
        bytes_print(writer->z, "\\u%04X\\u%04X", 0xD800 + ((code - 0x10000) >> 10),
                    0xDC00 + (code & 0x3FF));
    return cell_none();
}

/* Adds characters at..at+n-1 of a view. */
static Cell add_string(JsonWriter *writer, const View *text, size_t at, size_t n)
{
    add_byte(writer, '"');
    for (size_t end = at + n; at < end;) {
        size_t start = at;
        uint32_t all_bits = 0;
        for (; at < end && !needs_escape(writer, view_character(text, at)); at++)
            all_bits |= view_character(text, at);
        if (all_bits < 0x80 && text->type == RPT_UNICODE8)
            bytes_add(writer->z, view_at(text, start), at - start);
        else
            bytes_add_utf8(writer->z, text, start, at - start);
        if (at < end)
            TRY(add_escape(writer, view_character(text, at++)));
    }
    add_byte(writer, '"');
    return cell_none();
}

static Cell add_key(JsonWriter *writer, const Cell *key)
{
    View text = cell_view(key);

    TRY(add_string(writer, &text, 0, text.count));
    add_byte(writer, ':');
    if (writer->options->layout != JSON_COMPACT)
        add_byte(writer, ' ');
    return cell_none();
}

static Cell add_value(JsonWriter *writer, const Cell *value);

/* The title must be short enough to need no memory. */
static bool is_titled(const JsonWriter *writer, const Cell *value, const char *title)
{
    if (!cell_is_namespace(value) || cell_is_record(value))
        return false;
    OWNED Cell text = text_from_string(writer->engine, title);
    return same_key(namespace_title(value), &text);
}

/* Dyalog APL sorts a namespace's keys. One that was read from JSON keeps its order all the same. */
static bool is_to_be_sorted(const JsonWriter *writer, const Cell *space)
{
    return writer->options->sorts_keys || (writer->options->is_dyalog && !cell_is_record(space) &&
                                           !is_titled(writer, space, JSON_OBJECT_TITLE));
}

static Cell add_object(JsonWriter *writer, const Cell *space)
{
    bool sorts = is_to_be_sorted(writer, space);
    SCRATCH size_t *order = sorts ? namespace_sorted(writer->engine, space) : NULL;
    uintptr_t *is_open = namespace_note(space, writer->walk);

    if (sorts && !order)
        return out_of_memory(writer->engine);
    if (*is_open)
        return fail(writer->engine, DOMAIN_ERROR, "a namespace holds itself, which JSON cannot");
    *is_open = true;
    TRY(open_container(writer, JSON_OBJECT));
    for (size_t i = 0; i < namespace_count(space); i++) {
        size_t position = order ? order[i] : i;
        TRY(start_item(writer, JSON_OBJECT, i == 0));
        TRY(add_key(writer, &namespace_keys(space)[position]));
        TRY(add_value(writer, &namespace_values(space)[position]));
    }
    close_container(writer, JSON_OBJECT, namespace_count(space) == 0);
    *is_open = false;
    return cell_none();
}

/* Adds the subarray of b that starts at item `at` and has the axes from `axis` on. */
static Cell add_array(JsonWriter *writer, const View *b, int axis, size_t at)
{
    size_t length = b->shape[axis];
    size_t step = view_product(b, axis + 1, b->rank);
    bool is_last = axis == b->rank - 1;

    if (is_last && type_is_character(b->type))
        return add_string(writer, b, at, length);
    TRY(open_container(writer, JSON_ARRAY));
    for (size_t i = 0; i < length; i++) {
        TRY(start_item(writer, JSON_ARRAY, i == 0));
        OWNED Cell item = is_last ? view_item(writer->engine, b, at + i) : cell_none();
        TRY(item);
        TRY(is_last ? add_value(writer, &item) : add_array(writer, b, axis + 1, at + i * step));
    }
    close_container(writer, JSON_ARRAY, length == 0);
    return cell_none();
}

/* A vector or a higher array, which may hold characters among other items. */
static Cell add_rows(JsonWriter *writer, const Cell *array)
{
    OWNED Cell packed = array_done(writer->engine, cell_share(array));
    TRY(packed);
    View b = cell_view(&packed);

    if (b.rank > 1 && !writer->options->splits_rank)
        return fail(writer->engine, DOMAIN_ERROR,
                    "JSON has no arrays of rank %d; split it, or use ⎕JSON⍠'HighRank' 'Split'",
                    b.rank);
    if (b.rank == 1 || b.type != RPT_CELLS || b.count == 0)
        return add_array(writer, &b, 0, 0);

    /* Each row is packed by itself, since one may be all text. */
    Shape row = {0};
    shape_append(&row, b.shape + 1, b.rank - 1);
    TRY(open_container(writer, JSON_ARRAY));
    for (size_t i = 0; i < b.shape[0]; i++) {
        OWNED Cell part = array_slice(writer->engine, &b, i * shape_count(&row), &row);
        TRY(part);
        TRY(start_item(writer, JSON_ARRAY, i == 0));
        TRY(add_rows(writer, &part));
    }
    close_container(writer, JSON_ARRAY, false);
    return cell_none();
}

static bool is_json_word(Engine *engine, const Cell *text)
{
    SCRATCH char *word = NULL;

    read_string(engine, text, &word);
    return word && (!strcmp(word, "true") || !strcmp(word, "false") || !strcmp(word, "null"));
}

/* JSON has no scalar arrays, so they are free to stand for other things: ⊂'true' is true. */
static Cell add_enclosed(JsonWriter *writer, const Cell *contents)
{
    View b = cell_view(contents);
    bool is_text = type_is_character(b.type) && b.rank == 1;

    TRY(check_stack(writer->engine));
    if (is_text && (writer->options->is_dyalog || is_json_word(writer->engine, contents)))
        return bytes_add_text(writer->z, contents);
    if (!writer->options->is_dyalog)
        return add_value(writer, contents);

    bool has_code =
        b.type == RPT_CELLS && b.rank == 1 && b.count >= 2 && cell_is_real(view_cells(&b));
    if (!has_code)
        return fail(writer->engine, DOMAIN_ERROR, "an enclosed array must be text or a wrapper");
    if (cell_real_of(view_cells(&b)) == 1)
        return bytes_add_text(writer->z, &view_cells(&b)[1]);
    OWNED Cell records = json_table_records(writer->engine, contents);
    TRY(records);
    return add_value(writer, &records);
}

static Cell add_value(JsonWriter *writer, const Cell *value)
{
    View b = cell_view(value);

    if (cell_is_real(value)) {
        char text[NUMBER_TEXT_BYTES];
        bytes_add(writer->z, text, number_to_ascii(text, value));
        return cell_none();
    }
    if (is_titled(writer, value, "[Null]")) {
        bytes_add_string(writer->z, "null");
        return cell_none();
    }
    if (cell_is_namespace(value))
        return add_object(writer, value);
    if (cell_is_complex(value))
        return fail(writer->engine, DOMAIN_ERROR, "JSON has no complex numbers");
    if (type_is_character(b.type) && b.rank <= 1)
        return add_string(writer, &b, 0, b.count);
    return b.rank == 0 ? add_enclosed(writer, view_cells(&b)) : add_rows(writer, value);
}

/* The rest is for the format 'M'. */

static bool has_depth(const Cell *row, size_t depth)
{
    int64_t given;
    return cell_to_integer(&row[JSON_DEPTH], &given) && given == (int64_t)depth;
}

static bool suits_type(const Cell *value, int64_t type)
{
    View b = cell_view(value);

    switch (type) {
    case JSON_OBJECT:
    case JSON_ARRAY:
        return b.count == 0;
    case JSON_NUMBER:
        return cell_is_real(value);
    case JSON_STRING:
        return type_is_character(b.type) && b.rank <= 1;
    case JSON_NULL:
        return true;
    case JSON_WORD:
    case JSON_RAW:
        return b.type == RPT_CELLS && b.rank == 0;
    default:
        return false;
    }
}

static Cell fail_row(const JsonWriter *writer, size_t i, const char *complaint)
{
    return fail(writer->engine, DOMAIN_ERROR, "row %zu: %s", i + writer->engine->io, complaint);
}

/* Adds row *next and the deeper ones below it, and moves *next past them. */
static Cell add_matrix_row(JsonWriter *writer, const View *matrix, size_t *next)
{
    size_t own = (*next)++;
    const Cell *row = view_cells(matrix) + own * JSON_COLUMNS;
    int64_t type;

    if (!cell_to_integer(&row[JSON_TYPE], &type) || !suits_type(&row[JSON_VALUE], type))
        return fail_row(writer, own, "the value does not suit the type");
    if (type == JSON_NULL) {
        bytes_add_string(writer->z, "null");
        return cell_none();
    }
    if (type != JSON_OBJECT && type != JSON_ARRAY)
        return add_value(writer, &row[JSON_VALUE]);

    TRY(open_container(writer, (JsonType)type));
    while (*next < matrix->shape[0]) {
        const Cell *inner = view_cells(matrix) + *next * JSON_COLUMNS;
        if (!has_depth(inner, writer->depth))
            break;
        TRY(start_item(writer, (JsonType)type, *next == own + 1));
        if (type == JSON_OBJECT) {
            OWNED Cell key = namespace_key(writer->engine, cell_share(&inner[JSON_NAME]));
            TRY(key);
            TRY(add_key(writer, &key));
        }
        TRY(add_matrix_row(writer, matrix, next));
    }
    close_container(writer, (JsonType)type, *next == own + 1);
    return cell_none();
}

static Cell add_matrix(JsonWriter *writer, const Cell *array)
{
    View matrix = cell_view(array);
    size_t next = 0;

    if (matrix.type != RPT_CELLS || matrix.rank != 2 || matrix.shape[1] != JSON_COLUMNS ||
        matrix.count == 0)
        return fail(writer->engine, DOMAIN_ERROR,
                    "the format 'M' has rows of a depth, a name, a value and a type");
    TRY(add_matrix_row(writer, &matrix, &next));
    return next < matrix.shape[0] ? fail_row(writer, next, "the depth does not follow")
                                  : cell_none();
}

Cell json_write(RavelBuilder *z, const JsonOptions *options, const Cell *value)
{
    JsonWriter writer = {z->engine, z, options, .walk = namespace_walk(z->engine)};

    TRY(options->as_matrix ? add_matrix(&writer, value) : add_value(&writer, value));
    return builder_status(z);
}
