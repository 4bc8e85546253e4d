/* csv_options.c: the axis of ⎕CSV is one word, or a vector of words of which some are followed by
 * a value. */
#include "codec/csv.h"
#include "value/argument.h"
#include "value/text.h"

typedef struct {
    const char *name;
    const char *wants; /* What must follow the name. */
    Cell (*set)(Engine *engine, CsvOptions *options, const Cell *value);
} Option;

/* For a setter to return. The caller says what is wrong. */
static Cell unsuitable(void)
{
    return cell_error(DOMAIN_ERROR);
}

static Cell read_mark(Engine *engine, const Cell *value, const char *allowed, char *mark)
{
    SCRATCH char *text = NULL;

    TRY(read_string(engine, value, &text));
    if (strlen(text) != 1 || !strchr(allowed, *text))
        return unsuitable();
    *mark = *text;
    return cell_none();
}

static Cell set_separator(Engine *engine, CsvOptions *options, const Cell *value)
{
    return read_mark(engine, value, ",;:|^~!#&/\t ", &options->separator);
}

static Cell set_decimal(Engine *engine, CsvOptions *options, const Cell *value)
{
    return read_mark(engine, value, ".,", &options->decimal);
}

static Cell set_skip(Engine *engine, CsvOptions *options, const Cell *value)
{
    return read_integer(engine, value, &options->skip);
}

static Cell set_types(Engine *engine, CsvOptions *options, const Cell *value)
{
    TRY(read_string(engine, value, &options->types));
    return options->types[strspn(options->types, "ANT")] ? unsuitable() : cell_none();
}

static Cell set_encoding(Engine *engine, CsvOptions *options, const Cell *value)
{
    return read_string(engine, value, &options->encoding);
}

static Cell set_fill(Engine *engine, CsvOptions *options, const Cell *value)
{
    (void)engine;
    if (!cell_is_real(value))
        return unsuitable();
    options->fill = *value;
    return cell_none();
}

static Cell add_missing(Engine *engine, CsvOptions *options, const Cell *item)
{
    size_t words = options->missing_word_count;
    size_t numbers = options->missing_number_count;

    if (!memory_reserve(engine, &options->missing_words, words + 1, sizeof(char *)) ||
        !memory_reserve(engine, &options->missing_numbers, numbers + 1, sizeof(double)))
        return out_of_memory(engine);
    if (cell_is_real(item)) {
        options->missing_numbers[options->missing_number_count++] = cell_real_of(item);
        return cell_none();
    }
    TRY(read_string(engine, item, &options->missing_words[words]));
    options->missing_word_count++;
    return cell_none();
}

static Cell set_missing(Engine *engine, CsvOptions *options, const Cell *value)
{
    View list = cell_view(value);

    if (type_is_character(list.type))
        return add_missing(engine, options, value);
    for (size_t i = 0; i < list.count; i++) {
        OWNED Cell item = view_item(engine, &list, i);
        TRY(item);
        TRY(add_missing(engine, options, &item));
    }
    return cell_none();
}

static const Option valued_options[] = {
    {"separator", "a tab, a blank or one of the characters ,;:|^~!#&/", set_separator},
    {"decimal", "'.' or ','", set_decimal},
    {"skip", "a whole number of lines", set_skip},
    {"types", "a string of the letters A, N and T", set_types},
    {"encoding", "the name of an encoding, such as 'UTF-16'", set_encoding},
    {"fill", "one real number", set_fill},
    {"missing", "a word or a number, or a list of them in parentheses", set_missing},
};

static bool *flag_named(CsvOptions *options, const char *name)
{
    if (strcmp(name, "header") == 0)
        return &options->header;
    if (strcmp(name, "columns") == 0)
        return &options->columns;
    if (strcmp(name, "text") == 0)
        return &options->text;
    return strcmp(name, "verbatim") == 0 ? &options->verbatim : NULL;
}

/* `value` is NULL at the end of the options. */
static Cell set_option(Engine *engine, CsvOptions *options, const char *name, const Cell *value)
{
    if ((options->types && strcmp(name, "types") == 0) ||
        (options->encoding && strcmp(name, "encoding") == 0))
        return fail(engine, DOMAIN_ERROR, "'%s' is given twice", name);
    for (const Option *option = valued_options; option < valued_options + COUNT_OF(valued_options);
         option++) {
        if (strcmp(name, option->name) != 0)
            continue;
        Cell outcome = value ? option->set(engine, options, value) : unsuitable();
        if (!cell_failed(&outcome) || cell_error_of(&outcome) == WS_FULL)
            return outcome;
        return fail(engine, DOMAIN_ERROR, "'%s' must be followed by %s", name, option->wants);
    }
    return fail(engine, DOMAIN_ERROR,
                "there is no option '%.60s'; there are header, columns, text, verbatim, separator, "
                "decimal, skip, types, encoding, fill and missing",
                name);
}

Cell csv_read_options(Engine *engine, const Cell *axis, CsvOptions *options)
{
    View x = cell_view(axis);
    const Cell *items = x.type == RPT_CELLS ? view_cells(&x) : axis;
    size_t count = x.type == RPT_CELLS ? x.count : min_size(x.count, 1);

    for (size_t i = 0; i < count; i++) {
        SCRATCH char *name = NULL;
        if (!type_is_character(cell_view(&items[i]).type))
            return fail(engine, DOMAIN_ERROR,
                        "item %zu of the options should be a name; header, columns, text and "
                        "verbatim take no value, and the others take one",
                        i + 1);
        TRY(read_string(engine, &items[i], &name));
        bool *flag = flag_named(options, name);
        if (flag) {
            *flag = true;
            continue;
        }
        i++;
        TRY(set_option(engine, options, name, i < count ? &items[i] : NULL));
    }
    return cell_none();
}

void csv_options_release(CsvOptions *options)
{
    memory_free(options->types);
    memory_free(options->encoding);
    for (size_t i = 0; i < options->missing_word_count; i++)
        memory_free(options->missing_words[i]);
    memory_free(options->missing_words);
    memory_free(options->missing_numbers);
}
