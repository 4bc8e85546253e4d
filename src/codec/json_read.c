/* json_read.c: YAJL reports each token as it meets it, so no tree is built but the result. Values
 * wait on a stack until the array or object that holds them is closed. */
#include "codec/file_bytes.h"
#include "codec/json.h"
#include "config.h"

#ifdef HAVE_YAJL
#include <stdio.h>
#include <yajl/yajl_parse.h>

#include "codec/atoms.h"
#include "structure/structure.h"
#include "value/namespace.h"
#include "value/text.h"

enum { MODELS = 64 };

typedef struct {
    Engine *engine;
    const JsonOptions *options;
    const char *start, *end;
    yajl_handle parser;
    bool is_at_end;    /* The parser has had all the text. */
    Cell error;        /* Why a callback stopped the parser; none if the value was complete. */
    const char *after; /* The end of the whole value, once that has been read. */

    Cell *stack; /* An object's keys and values alternate. */
    size_t height, room;
    size_t *openings; /* The height at which each open array or object began. */
    size_t depth;
    Cell name; /* For the format 'M', which puts rows on the stack: the key of the next. */

    Cell words[3];       /* ⊂'false', ⊂'true' and what null is. */
    Cell models[MODELS]; /* Recent objects, by the hash of their keys, for later ones to share. */
    StringPool pool;
} Reader;

enum { WORD_FALSE, WORD_TRUE, WORD_NULL };

static void reader_release(Reader *reader)
{
    if (reader->parser)
        yajl_free(reader->parser);
    if (reader->height)
        cells_drop(reader->stack, reader->height);
    memory_free(reader->stack);
    memory_free(reader->openings);
    cell_release(&reader->name);
    cells_drop(reader->words, COUNT_OF(reader->words));
    cells_drop(reader->models, MODELS);
    pool_release(&reader->pool);
}

static Cell fail_at(const Reader *reader, const char *at, const char *complaint)
{
    const char *line = reader->start;
    size_t number = 1;

    for (const char *next = reader->start; next < at; next++) {
        if (*next == '\n') {
            line = next + 1;
            number++;
        }
    }
    return fail(reader->engine, DOMAIN_ERROR, "line %zu, column %zu: %s", number,
                count_characters(line, at - line) + 1, complaint);
}

/* Just after the token that is being reported. */
static const char *position(const Reader *reader)
{
    return reader->is_at_end ? reader->end
                             : reader->start + yajl_get_bytes_consumed(reader->parser);
}

/* These and the callbacks give false to stop the parser. */

static bool stop(Reader *reader, Cell error)
{
    reader->error = error;
    return false;
}

static inline bool push(Reader *reader, Cell item)
{
    if (cell_failed(&item))
        return stop(reader, item);
    if (reader->height == reader->room) {
        reader->room = 2 * reader->height + 16;
        if (!memory_reserve(reader->engine, &reader->stack, reader->room, sizeof(Cell))) {
            cell_drop(item);
            return stop(reader, out_of_memory(reader->engine));
        }
    }
    reader->stack[reader->height++] = item;
    return true;
}

static bool push_row(Reader *reader, JsonType type, Cell value)
{
    OWNED Cell b = value;
    OWNED Cell key = cell_move(&reader->name);

    reader->name = text_from_string(reader->engine, "");
    return push(reader, cell_integer((int64_t)reader->depth)) && push(reader, cell_move(&key)) &&
           push(reader, cell_move(&b)) && push(reader, cell_integer(type));
}

/* Stops at the end of the whole value. YAJL would let some unfinished text follow it. */
static inline bool go_on(Reader *reader)
{
    if (UNLIKELY(reader->engine->interrupted))
        return stop(reader, check_interrupt(reader->engine));
    if (reader->depth == 0)
        reader->after = position(reader);
    return reader->depth > 0;
}

static inline bool add_value(Reader *reader, JsonType type, Cell value)
{
    bool added = reader->options->as_matrix ? push_row(reader, type, value) : push(reader, value);
    return added && go_on(reader);
}

static int on_null(void *context)
{
    Reader *reader = context;
    return add_value(reader, JSON_NULL, cell_share(&reader->words[WORD_NULL]));
}

static int on_boolean(void *context, int truth)
{
    Reader *reader = context;
    return add_value(reader, JSON_WORD, cell_share(&reader->words[truth ? WORD_TRUE : WORD_FALSE]));
}

static int on_number(void *context, const char *text, size_t n)
{
    Reader *reader = context;
    Cell number = number_from_ascii(reader->engine, text, n);

    if (cell_failed(&number) && cell_error_of(&number) == BAD_NUMBER)
        number = fail_at(reader, position(reader) - n, "the number is too large");
    return add_value(reader, JSON_NUMBER, number);
}

static Cell string_of(Reader *reader, const unsigned char *bytes, size_t n)
{
    Cell z = pool_string(&reader->pool, (const char *)bytes, n);
    return cell_is_none(&z) ? fail_at(reader, position(reader) - 1, "the string is not UTF-8") : z;
}

static int on_string(void *context, const unsigned char *bytes, size_t n)
{
    return add_value(context, JSON_STRING, string_of(context, bytes, n));
}

static int on_key(void *context, const unsigned char *bytes, size_t n)
{
    Reader *reader = context;
    Cell key = string_of(reader, bytes, n); /* In the narrowest type, as a key must be. */

    if (cell_failed(&key) || !reader->options->as_matrix)
        return push(reader, key);
    cell_replace(&reader->name, key);
    return true;
}

static bool open_container(Reader *reader, JsonType type)
{
    if (reader->depth == JSON_MAX_DEPTH) {
        fail_at(reader, position(reader) - 1, "arrays and objects nest over");
        return stop(reader, fail(reader->engine, DOMAIN_ERROR, "%s %d deep",
                                 reader->engine->particulars, JSON_MAX_DEPTH));
    }
    if (reader->options->as_matrix &&
        !push_row(reader, type, vector_new(reader->engine, RPT_BOOL, 0)))
        return false;
    if (!memory_reserve(reader->engine, &reader->openings, reader->depth + 1, sizeof(size_t)))
        return stop(reader, out_of_memory(reader->engine));
    reader->openings[reader->depth++] = reader->height;
    return true;
}

static int on_object(void *context)
{
    return open_container(context, JSON_OBJECT);
}

static int on_array(void *context)
{
    return open_container(context, JSON_ARRAY);
}

static bool has_keys(const Cell *model, const Cell *pairs, size_t n)
{
    if (!cell_is_namespace(model) || namespace_count(model) != n)
        return false;
    for (size_t i = 0; i < n; i++)
        if (!cell_identical(&namespace_keys(model)[i], &pairs[2 * i]) &&
            !same_key(&namespace_keys(model)[i], &pairs[2 * i]))
            return false;
    return true;
}

/* If a key comes twice, its last value stands. */
static Cell new_object(Reader *reader, Cell *pairs, size_t n)
{
    Engine *engine = reader->engine;
    bool is_titled = reader->options->is_dyalog;
    OWNED Cell z = namespace_new(engine, is_titled ? text_from_string(engine, JSON_OBJECT_TITLE)
                                                   : cell_none());

    TRY(z);
    for (size_t i = 0; i < n; i++)
        TRY(namespace_set(engine, &z, &pairs[2 * i], cell_move(&pairs[2 * i + 1])));
    return cell_move(&z);
}

/* Makes an object of n keys and values, taking the values. */
static Cell make_object(Reader *reader, Cell *pairs, size_t n)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < n; i++)
        hash = hash * 31 + hash_key(&pairs[2 * i]);
    Cell *model = &reader->models[hash % MODELS];
    if (!has_keys(model, pairs, n)) {
        Cell z = new_object(reader, pairs, n);
        cell_replace(model, cell_share(&z));
        return z;
    }
    Cell z = namespace_like(reader->engine, model);
    TRY(z);
    for (size_t i = 0; i < n; i++)
        namespace_values(&z)[i] = cell_move(&pairs[2 * i + 1]);
    return z;
}

static bool close_container(Reader *reader, JsonType type)
{
    size_t base = reader->openings[--reader->depth];
    size_t n = reader->height - base;
    Cell *items = n ? reader->stack + base : NULL;

    if (reader->options->as_matrix)
        return go_on(reader);
    reader->height = base;
    if (type == JSON_ARRAY)
        return add_value(reader, type, vector_of_cells(reader->engine, items, n));

    Cell object = make_object(reader, items, n / 2);
    for (size_t i = 0; i < n; i++)
        cell_drop(items[i]);
    return add_value(reader, type, object);
}

static int on_object_end(void *context)
{
    return close_container(context, JSON_OBJECT);
}

static int on_array_end(void *context)
{
    return close_container(context, JSON_ARRAY);
}

/* Whether \uD800 to \uDBFF stands here, given "89ABab"; or \uDC00 to \uDFFF, given the rest. */
static bool is_surrogate_escape(const char *at, const char *end, const char *second_digits)
{
    return end - at >= 4 && memcmp(at, "\\u", 2) == 0 && (at[2] == 'd' || at[2] == 'D') && at[3] &&
           strchr(second_digits, at[3]);
}

/* Refuses two things that YAJL lets by: it takes form feed and vertical tab for blanks, and garbles
 * a string in which half a surrogate pair stands alone. */
static Cell check_strictly(const Reader *reader)
{
    enum { ESCAPE_BYTES = sizeof "\\uD800" - 1 };
    const char *end = reader->end;

    for (const char *blank = "\f\v"; *blank; blank++) {
        const char *found = memchr(reader->start, *blank, end - reader->start);
        if (found)
            return fail_at(reader, found, "a control character must be written as an escape");
    }
    for (const char *at = reader->start; end - at >= 2; at += 2) {
        at = memchr(at, '\\', end - at - 1);
        if (!at)
            break;
        bool is_high = is_surrogate_escape(at, end, "89ABab");
        if (is_high && end - at > ESCAPE_BYTES &&
            is_surrogate_escape(at + ESCAPE_BYTES, end, "CDEFcdef"))
            at += ESCAPE_BYTES;
        else if (is_high || is_surrogate_escape(at, end, "CDEFcdef"))
            return fail_at(reader, at, "the escape is only half of a surrogate pair");
    }
    return cell_none();
}

/* YAJL's message is like "parse error: what is wrong.\n". */
static Cell fail_syntax(const Reader *reader)
{
    unsigned char *message = yajl_get_error(reader->parser, 0, NULL, 0);
    const char *text = message ? (const char *)message : ": the text is not JSON";
    const char *what = strchr(text, ':') ? strchr(text, ':') + 2 : text;
    const char *at = position(reader);
    char complaint[160];

    /* The parser has gone past a token that it did not expect, but not past a bad character. */
    if (strncmp(text, "parse", strlen("parse")) == 0 && at > reader->start)
        at--;
    int shown = 0;
    while (shown < 12 && at + shown < reader->end && at[shown] >= ' ' && at[shown] <= '~')
        shown++;
    snprintf(complaint, sizeof complaint, shown ? "%.*s, at '%.*s'" : "%.*s",
             (int)strcspn(what, ".\n"), what, shown, at);
    yajl_free_error(reader->parser, message);
    return fail_at(reader, at, complaint);
}

static Cell check_rest(const Reader *reader)
{
    for (const char *at = reader->after; at < reader->end; at++)
        if (*at != ' ' && *at != '\t' && *at != '\n' && *at != '\r')
            return fail_at(reader, at, "more follows the value; for JSON lines, read each apart");
    return cell_none();
}

static Cell run_parser(Reader *reader)
{
    size_t n = reader->end - reader->start;
    yajl_status status = yajl_parse(reader->parser, (const unsigned char *)reader->start, n);

    TRY(reader->error);
    if (status == yajl_status_error)
        return fail_syntax(reader);
    if (reader->after)
        return check_rest(reader);

    /* Only now can YAJL tell that a number at the very end is complete. */
    reader->is_at_end = true;
    if (reader->depth == 0)
        yajl_complete_parse(reader->parser);
    TRY(reader->error);
    return reader->after ? cell_none() : fail_at(reader, reader->end, "the text ends too soon");
}

static Cell make_words(Reader *reader)
{
    static const char *const words[] = {"false", "true", "null"};

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        reader->words[i] =
            enclose(reader->engine, NULL, text_from_string(reader->engine, words[i]));
        TRY(reader->words[i]);
    }
    if (reader->options->null)
        cell_replace(&reader->words[WORD_NULL], cell_share(reader->options->null));
    return cell_none();
}

Cell json_read(Engine *engine, const JsonOptions *options, const char *bytes, size_t n)
{
    static const yajl_callbacks callbacks = {
        on_null,       on_boolean, .yajl_number = on_number,
        on_string,     on_object,  on_key,
        on_object_end, on_array,   on_array_end,
    };
    __attribute__((cleanup(reader_release))) Reader reader = {engine,
                                                              options,
                                                              bytes + byte_order_mark(bytes, n),
                                                              bytes + n,
                                                              .error = cell_none(),
                                                              .name = text_from_string(engine, ""),
                                                              .pool = {engine}};

    TRY(check_strictly(&reader));
    TRY(make_words(&reader));
    reader.parser = yajl_alloc(&callbacks, NULL, &reader);
    if (!reader.parser)
        return out_of_memory(engine);
    yajl_config(reader.parser, yajl_dont_validate_strings, 1); /* Decoding them does that. */
    TRY(run_parser(&reader));
    if (!options->as_matrix)
        return cell_move(reader.stack);

    size_t count = reader.height;
    reader.height = 0;
    Cell items = vector_of_cells(engine, reader.stack, count);
    TRY(items);
    return array_reshaped(engine, items, &(Shape){2, {count / JSON_COLUMNS, JSON_COLUMNS}});
}
#else
Cell json_read(Engine *engine, const JsonOptions *options, const char *bytes, size_t n)
{
    (void)options;
    (void)bytes;
    (void)n;
    return fail_without(engine, "reading JSON", "YAJL", "libyajl-dev");
}
#endif
