/* json.c: ⎕JSON, whose left argument means different things in the two dialects. */
#include "codec/json.h"

#include "codec/file_bytes.h"
#include "codec/variant.h"
#include "value/argument.h"
#include "value/text.h"

enum { GNU_READ, GNU_READ_FILE, GNU_WRITE, GNU_WRITE_SORTED };
enum { DYALOG_READ, DYALOG_WRITE };

static Cell read_options(Engine *engine, const Cell *given, JsonOptions *options)
{
    int format = 0, rank = 0, charset = 0, dialect = 0;
    bool compact = true;

    TRY(option_choice(engine, given, "Format", "D M", &format));
    TRY(option_choice(engine, given, "HighRank", "Error Split", &rank));
    TRY(option_choice(engine, given, "Charset", "Unicode ASCII", &charset));
    TRY(option_choice(engine, given, "Dialect", "JSON", &dialect));
    TRY(option_flag(engine, given, "Compact", &compact));
    options->as_matrix = format != 0;
    options->splits_rank = rank != 0;
    options->only_ascii = charset != 0;
    options->null = option_value(engine, given, "Null");
    options->layout = compact ? JSON_COMPACT : JSON_INDENTED;
    if (!options->is_dyalog && !option_value(engine, given, "Compact"))
        options->layout = JSON_GNU;
    return cell_none();
}

/* Adds the rows of a matrix, or a vector of lines, as UTF-8. */
static Cell add_lines(RavelBuilder *z, const View *b)
{
    for (size_t i = 0; i < b->shape[0]; i++) {
        if (b->rank == 2)
            bytes_add_utf8(z, b, i * b->shape[1], b->shape[1]);
        else
            TRY(bytes_add_text(z, &view_cells(b)[i]));
        bytes_add_string(z, "\n");
    }
    return builder_status(z);
}

static Cell read_text(Engine *engine, const JsonOptions *options, Cell right)
{
    OWNED Cell b = right;
    View text = cell_view(&b);
    bool is_text = type_is_character(text.type);

    if ((is_text && text.rank == 2) || (text.rank == 1 && !view_is_simple(&text))) {
        BUILDER lines = bytes_new(engine);
        TRY(add_lines(&lines, &text));
        return json_read(engine, options, lines.count ? lines.ravel : "", lines.count);
    }
    b = as_characters(engine, b);
    TRY(b);
    text = cell_view(&b);
    if (text.rank > 1)
        return fail(engine, RANK_ERROR, "JSON text is a vector or a matrix");
    if (text.type == RPT_UNICODE8 && view_range(&text).high < 0x80)
        return json_read(engine, options, text.ravel, text.count);

    size_t n;
    SCRATCH char *bytes = text_range_to_utf8(engine, &text, 0, text.count, &n);
    cell_release(&b);
    return bytes ? json_read(engine, options, bytes, n) : out_of_memory(engine);
}

static Cell read_file(Interpreter *apl, const JsonOptions *options, const Cell *name)
{
    OWNED Cell bytes = load_bytes_of(apl, name);
    TRY(bytes);
    View b = cell_view(&bytes);
    return json_read(&apl->engine, options, b.ravel, b.count);
}

static Cell write_text(Engine *engine, const JsonOptions *options, const Cell *value)
{
    BUILDER z = bytes_new(engine);

    TRY(json_write(&z, options, value));
    return bytes_to_text(&z);
}

static Cell gnu_json(Interpreter *apl, const Cell *given, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = right;
    JsonOptions options = {.is_dyalog = false};
    int64_t job = GNU_READ;

    TRY(read_options(engine, given, &options));
    if (!cell_is_none(&a))
        TRY(read_integer(engine, &a, &job));
    options.sorts_keys = job == GNU_WRITE_SORTED;
    if (job == GNU_READ)
        return read_text(engine, &options, cell_move(&b));
    if (job == GNU_READ_FILE)
        return read_file(apl, &options, &b);
    if (job == GNU_WRITE || job == GNU_WRITE_SORTED)
        return write_text(engine, &options, &b);
    return fail(engine, DOMAIN_ERROR,
                "0 ⎕JSON reads text, 1 reads a file, 2 writes, and 3 writes with sorted keys");
}

static Cell dyalog_json(Interpreter *apl, const Cell *given, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = right;
    JsonOptions options = {.is_dyalog = true};
    int64_t job = type_is_character(cell_view(&b).type) ? DYALOG_READ : DYALOG_WRITE;

    TRY(read_options(engine, given, &options));
    if (!cell_is_none(&a))
        TRY(read_integer(engine, &a, &job));
    if (job == DYALOG_READ)
        return read_text(engine, &options, cell_move(&b));
    if (job == DYALOG_WRITE)
        return write_text(engine, &options, &b);
    return fail(engine, DOMAIN_ERROR, "0 ⎕JSON reads and 1 ⎕JSON writes");
}

static Cell monadic_gnu_json(Interpreter *apl, const Cell *given, Cell b)
{
    return gnu_json(apl, given, cell_none(), b);
}

static Cell monadic_dyalog_json(Interpreter *apl, const Cell *given, Cell b)
{
    return dyalog_json(apl, given, cell_none(), b);
}

static const SystemName names[] = {
    {"⎕JSON", .monadic = monadic_gnu_json, .dyadic = gnu_json},
    {"⎕JSON", .monadic = monadic_dyalog_json, .dyadic = dyalog_json, .is_dyalog_twin = true},
};
const SystemNames json_names = {names, COUNT_OF(names)};
