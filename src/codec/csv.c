/* csv.c: ⎕CSV: its options, and getting its bytes to and from a file. */
#include "codec/csv.h"

#include "config.h"
#include "fio/fio.h"
#include "value/argument.h"
#include "value/text.h"

#ifdef HAVE_LIBCSV
static void options_release(CsvOptions *options)
{
    memory_free(options->types);
    memory_free(options->encoding);
    cell_release(&options->fill);
}

static Cell read_mark(Engine *engine, const Cell *value, const char *allowed, char *mark)
{
    SCRATCH char *text = NULL;

    TRY(read_string(engine, value, &text));
    if (strlen(text) != 1 || !strchr(allowed, *text))
        return fail(engine, DOMAIN_ERROR, "'%s' is not one of the characters '%s'", text, allowed);
    *mark = *text;
    return cell_none();
}

static Cell bad_option(Engine *engine, const char *name)
{
    return fail(engine, DOMAIN_ERROR,
                "the option '%s' is unknown, repeated or without its value; there are header, "
                "columns, text, verbatim, separator C, decimal C, skip N, types S, encoding S "
                "and fill N",
                name);
}

static Cell set_option(Engine *engine, CsvOptions *options, const char *name, const Cell *value)
{
    if (strcmp(name, "separator") == 0)
        return read_mark(engine, value, ",;:|^~!#&/\t ", &options->separator);
    if (strcmp(name, "decimal") == 0)
        return read_mark(engine, value, ".,", &options->decimal);
    if (strcmp(name, "skip") == 0)
        return read_integer(engine, value, &options->skip);
    if (strcmp(name, "types") == 0 && !options->types)
        return read_string(engine, value, &options->types);
    if (strcmp(name, "encoding") == 0 && !options->encoding)
        return read_string(engine, value, &options->encoding);
    if (strcmp(name, "fill") != 0 || !cell_is_real(value))
        return bad_option(engine, name);
    options->fill = *value;
    return cell_none();
}

/* The axis is one word, or a vector of words of which some are followed by a value. */
static Cell read_options(Engine *engine, const Cell *axis, CsvOptions *options)
{
    View x = cell_view(axis);
    const Cell *items = x.type == RPT_CELLS ? view_cells(&x) : axis;
    size_t count = x.type == RPT_CELLS ? x.count : x.count > 0;

    for (size_t i = 0; i < count; i++) {
        SCRATCH char *name = NULL;
        TRY(read_string(engine, &items[i], &name));
        bool *flag = strcmp(name, "header") == 0     ? &options->header
                     : strcmp(name, "columns") == 0  ? &options->columns
                     : strcmp(name, "text") == 0     ? &options->text
                     : strcmp(name, "verbatim") == 0 ? &options->verbatim
                                                     : NULL;
        if (flag)
            *flag = true;
        else if (++i < count)
            TRY(set_option(engine, options, name, &items[i]));
        else
            return bad_option(engine, name);
    }
    return cell_none();
}

/* Replaces 8-bit characters in one encoding by those in another. */
static Cell recode(Engine *engine, Cell *bytes, const char *to, const char *from)
{
    View b = cell_view(bytes);
    size_t room = 4 * b.count + 8; /* UTF-32 with its mark is the longest. */
    OWNED Cell z = vector_new(engine, RPT_UNICODE8, room);
    TRY(z);
    iconv_t converter = iconv_open(to, from);
    char *in = (char *)b.ravel;
    char *out = ravel_to_fill(&z);

    if ((intptr_t)converter == -1)
        return fail(engine, DOMAIN_ERROR, "there is no conversion from %s to %s", from, to);
    iconv(converter, &in, &b.count, &out, &room);
    iconv(converter, NULL, NULL, &out, &room); /* Some encodings hold their last character back. */
    iconv_close(converter);
    if (b.count)
        return fail(engine, DOMAIN_ERROR, "byte %td cannot be converted from %s to %s",
                    in - (const char *)b.ravel + 1, from, to);
    vector_truncate(&z, out - (char *)ravel_to_fill(&z));
    cell_replace(bytes, cell_move(&z));
    return cell_none();
}

/* ⎕FIO would give ¯errno; a table that is missing had better stop the program. */
static Cell check_file(FioCall *call, const char *verb)
{
    SCRATCH char *path = NULL;

    if (!call->error)
        return cell_none();
    if (!cell_is_real(call->b))
        TRY(read_string(call->engine, call->b, &path));
    return fail(call->engine, DOMAIN_ERROR, "cannot %s %s: %s", verb, path ? path : "the handle",
                strerror(call->error));
}

static Cell read_table(FioCall *call, const CsvOptions *options)
{
    __attribute__((cleanup(csv_table_release))) CsvTable table = {bytes_new(call->engine)};
    BUILDER text = bytes_new(call->engine);

    if (options->text)
        TRY(bytes_add_text(&text, call->b));
    OWNED Cell bytes = options->text ? builder_finish(&text, NULL) : read_whole_file(call);
    TRY(bytes);
    TRY(check_file(call, "read"));
    if (options->encoding && !options->text)
        TRY(recode(call->engine, &bytes, "UTF-8", options->encoding));
    View view = cell_view(&bytes);
    TRY(csv_split(&table, options, view.ravel, view.count));
    cell_release(&bytes);
    return csv_values(&table, options);
}

/* The file is opened last, so a bad cell leaves it as it was. */
static Cell write_table(FioCall *call, const CsvOptions *options)
{
    BUILDER z = bytes_new(call->engine);

    TRY(csv_join(&z, options, call->a));
    if (options->text)
        return bytes_to_text(&z);
    OWNED Cell bytes = builder_finish(&z, NULL);
    TRY(bytes);
    if (options->encoding)
        TRY(recode(call->engine, &bytes, options->encoding, "UTF-8"));
    View view = cell_view(&bytes);
    Cell count = write_whole_file(call, view.ravel, view.count);
    TRY(count);
    TRY(check_file(call, "write"));
    return count;
}

static Cell read_or_write(FioCall *call, const Cell *axis)
{
    __attribute__((cleanup(options_release)))
    CsvOptions options = {.skip = -1, .fill = cell_none()};

    if (axis)
        TRY(read_options(call->engine, axis, &options));
    return call->a ? write_table(call, &options) : read_table(call, &options);
}
#else
static Cell read_or_write(FioCall *call, const Cell *axis __attribute__((unused)))
{
    return fail(
        call->engine, DOMAIN_ERROR,
        "⎕CSV needs libcsv, which this apl was built without: install libcsv-dev and rebuild");
}
#endif

static Cell dyadic_csv(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;

    return read_or_write(&(FioCall){apl, &apl->engine, cell_is_none(&a) ? NULL : &a, &b}, axis);
}

static Cell monadic_csv(Interpreter *apl, const Cell *axis, Cell b)
{
    return dyadic_csv(apl, axis, cell_none(), b);
}

static const SystemName names[] = {
    {"⎕CSV", .monadic = monadic_csv, .dyadic = dyadic_csv, .takes_axis = true},
};
const SystemNames csv_names = {names, COUNT_OF(names)};
