/* xml.c: GNU APL's workspaces, through Expat. These are the elements that matter, in their order:
 *   <Value vid="7" flg="0x400" rk="2" sh-0="3" sh-1="4"/>     the shape of each array
 *   <Ravel vid="7" cells="…"/>                                its items
 *   <Symbol name="A"> <Variable vid="7"/> … </Symbol>         a name's bindings, the global first
 *   <Function exec-properties="0,0,0,0"> <UCS uni="…"/>       a binding that is a definition
 * An array is made only when a binding needs it. */
#include "workspace/xml.h"

#include "codec/file_bytes.h"
#include "config.h"

#ifdef HAVE_EXPAT
#include <errno.h>
#include <expat.h>
#include <stdlib.h>

#include "structure/keyed.h"
#include "io/input.h"
#include "syntax/scan.h"
#include "value/text.h"
#include "workspace/objects.h"
#include "workspace/xml_ravel.h"

enum { FLAG_RECORD = 0x2000, FLAG_PACKED = 0x4000, READ_BYTES = 1 << 20 };

typedef struct {
    size_t *axes; /* From memory_new, as is `cells`. */
    char *cells;
    int rank;
    uint64_t flags;
    Cell made; /* None until it has been. */
    bool is_being_made;
} Saved;

typedef struct {
    Engine *engine;
    XML_Parser parser;
    Omissions *omissions;
    Cell error; /* Why a handler stopped the parser. */
    size_t depth;
    bool is_complete;

    Saved *arrays; /* By their numbers. */
    size_t array_count;
    bool met_packed;

    Cell name;            /* Of the symbol whose global binding is awaited; else none. */
    size_t binding_depth; /* The depth of that binding's element. */
    int64_t properties, fixed_at;
    RavelBuilder records;
} Loader;

static void loader_release(Loader *loader)
{
    if (loader->parser)
        XML_ParserFree(loader->parser);
    for (size_t i = 0; i < loader->array_count; i++) {
        memory_free(loader->arrays[i].axes);
        memory_free(loader->arrays[i].cells);
        cell_release(&loader->arrays[i].made);
    }
    memory_free(loader->arrays);
    cell_release(&loader->name);
    builder_release(&loader->records);
}

/* NULL if the element has no such attribute. */
static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static Cell read_count(Loader *loader, const char **attributes, const char *name, uint64_t *count)
{
    const char *text = attribute(attributes, name);
    char *end = NULL;

    *count = text ? strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10) : 0;
    if (!text || end == text || *end || *count > INT64_MAX)
        return fail(loader->engine, DOMAIN_ERROR, "the file is damaged: %s is not a count", name);
    return cell_none();
}

static Cell start_value(Loader *loader, const char **attributes)
{
    uint64_t number, rank, flags;

    TRY(read_count(loader, attributes, "vid", &number));
    TRY(read_count(loader, attributes, "rk", &rank));
    TRY(read_count(loader, attributes, "flg", &flags));
    if (number != loader->array_count || rank > MAX_RANK)
        return fail_damaged(loader->engine, "an array has a wrong number or rank");
    if (!memory_reserve(loader->engine, &loader->arrays, number + 1, sizeof(Saved)))
        return out_of_memory(loader->engine);

    Saved *saved = &loader->arrays[loader->array_count++];
    *saved = (Saved){memory_new(loader->engine, rank + 1, sizeof(size_t)), NULL, (int)rank, flags,
                     cell_none()};
    if (!saved->axes)
        return out_of_memory(loader->engine);
    for (int i = 0; i < saved->rank; i++) {
        char name[16];
        uint64_t length;
        snprintf(name, sizeof name, "sh-%d", i);
        TRY(read_count(loader, attributes, name, &length));
        saved->axes[i] = length;
    }
    return cell_none();
}

static Cell start_ravel(Loader *loader, const char **attributes)
{
    const char *cells = attribute(attributes, "cells");
    uint64_t number;

    TRY(read_count(loader, attributes, "vid", &number));
    if (number >= loader->array_count || loader->arrays[number].cells)
        return fail_damaged(loader->engine, "a ravel belongs to no array");
    if (!cells)
        return cell_none();
    char *copy = memory_new(loader->engine, strlen(cells) + 1, 1);
    if (!copy)
        return out_of_memory(loader->engine);
    loader->arrays[number].cells = memcpy(copy, cells, strlen(cells) + 1);
    return cell_none();
}

static ArrayFinder find_array;

/* An empty array is saved with one item, its prototype. */
static Cell make_array(Loader *loader, const Saved *saved)
{
    Engine *engine = loader->engine;
    Shape shape = {0};
    shape_append(&shape, saved->axes, saved->rank);
    size_t count = shape_count(&shape);
    BUILDER z = builder_exact(engine, RPT_BOOL, min_size(count, strlen(saved->cells)));

    TRY(xml_add_items(&z, saved->cells, find_array, loader));
    if (z.count != max_size(count, 1))
        return fail_damaged(engine, "an array has too many or too few items");
    OWNED Cell array = builder_finish(&z, count ? &shape : NULL);
    TRY(array);
    View items = cell_view(&array);
    if (count == 0)
        return empty_like(engine, &shape, &items);
    bool is_record = saved->flags & FLAG_RECORD && items.rank == 2;
    return is_record ? record_from(engine, &array) : cell_move(&array);
}

static Cell find_array(void *context, size_t number)
{
    Loader *loader = context;
    Saved *saved = number < loader->array_count ? &loader->arrays[number] : NULL;

    if (saved && saved->flags & FLAG_PACKED) {
        loader->met_packed = true;
        return cell_error(DOMAIN_ERROR);
    }
    if (!saved || !saved->cells || saved->is_being_made)
        return fail_damaged(loader->engine, "an array is missing, or holds itself");
    if (cell_is_none(&saved->made)) {
        TRY(check_stack(loader->engine));
        saved->is_being_made = true;
        Cell made = make_array(loader, saved);
        saved->is_being_made = false;
        TRY(made);
        saved->made = made;
    }
    return cell_share(&saved->made);
}

/* Of the names that are not the user's, only these are taken. */
static bool is_setting_name(const char *name)
{
    static const char *const settings[] = {"⎕CT", "⎕FC", "⎕IO", "⎕LX", "⎕PP",
                                           "⎕PR", "⎕PS", "⎕PW", "⎕RL"};

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (strcmp(name, settings[i]) == 0)
            return true;
    return false;
}

/* The user's names are one level deeper than the others, inside the symbol table. */
static Cell start_symbol(Loader *loader, const char **attributes)
{
    const char *name = attribute(attributes, "name");

    if (!name)
        return fail_damaged(loader->engine, "a symbol has no name");
    if (loader->depth == 2 && !is_setting_name(name))
        return cell_none();
    cell_replace(&loader->name, text_from_string(loader->engine, name));
    loader->binding_depth = loader->depth + 1;
    return cell_failed(&loader->name) ? loader->name : cell_none();
}

static Cell add_record(Loader *loader, RecordKind kind, Cell contents)
{
    builder_add(&loader->records, VECTOR_OF(loader->engine, cell_character(kind),
                                            cell_move(&loader->name), contents));
    return builder_status(&loader->records);
}

/* A setting is tried and then put back, since a bad one must not come to light only once the active
 * workspace has been cleared. */
static Cell check_setting(Loader *loader, const Cell *value)
{
    Interpreter *apl = interpreter_of(loader->engine);
    View name = cell_view(&loader->name);
    Symbol *symbol;

    TRY(symbol_from_text(apl, &name, 0, name.count, &symbol));
    if (!symbol || !symbol->system || !is_setting_name(symbol->name))
        return cell_none();
    Cell current = symbol->system->get(apl);
    TRY(current);
    Cell outcome = symbol->system->set(apl, cell_share(value));
    TRY(symbol->system->set(apl, current));
    return cell_failed(&outcome) ? fail_damaged(loader->engine, "a setting is not valid") : outcome;
}

static Cell start_variable(Loader *loader, const char **attributes)
{
    uint64_t number;

    TRY(read_count(loader, attributes, "vid", &number));
    loader->met_packed = false;
    OWNED Cell value = find_array(loader, number);
    if (loader->met_packed) {
        loader->omissions->packed_variables++;
        return cell_none();
    }
    TRY(value);
    TRY(check_setting(loader, &value));
    return add_record(loader, RECORD_VARIABLE, cell_move(&value));
}

static void start_function(Loader *loader, const char **attributes)
{
    const char *flags = attribute(attributes, "exec-properties"); /* Such as 1,0,0,1. */
    const char *microseconds = attribute(attributes, "creation-time");

    loader->properties = 0;
    for (size_t i = 0; flags && i < 4 && 2 * i < strlen(flags); i++)
        loader->properties |= (flags[2 * i] == '1') << i;
    loader->fixed_at = microseconds ? strtoll(microseconds, NULL, 10) / 1000000 : 0;
}

/* The position of a character from `at` on, or the end. */
static size_t find_character(const View *text, size_t at, uint32_t code)
{
    while (at < text->count && view_character(text, at) != code)
        at++;
    return at;
}

static Cell lines_of(Engine *engine, const View *text)
{
    BUILDER z = builder_growing(engine, RPT_CELLS);

    for (size_t at = 0, end = 0; at < text->count; at = end + 1) {
        end = find_character(text, at, '\n');
        builder_add(&z, array_narrowed(engine, vector_slice(engine, text, at, end - at)));
    }
    return builder_finish(&z, NULL);
}

static bool assigns_result(const View *text, size_t at)
{
    return at + 1 < text->count && view_character(text, at) == U'λ' &&
           view_character(text, at + 1) == U'←';
}

/* Where the last statement of a lambda's body begins. */
static size_t last_statement(const View *body)
{
    size_t start = 0;
    size_t depth = 0;

    for (size_t at = 0; at < body->count; at = piece_end(body, at, DIALECT_GNU)) {
        uint32_t code = glyph_canonical(view_character(body, at));
        depth += code == '{';
        depth -= code == '}';
        if (depth == 0 && code == U'⋄')
            start = at + 1;
    }
    return skip_blanks(body, start);
}

/* {⍺+⍵;t} is saved as the two lines λ←⍺ λ1 ⍵;t and λ←⍺+⍵. */
static Cell lambda_of(Engine *engine, const View *lines)
{
    View header = cell_view(&view_cells(lines)[0]);
    View body = cell_view(&view_cells(lines)[1]);
    size_t locals = find_character(&header, 0, ';');
    size_t last = last_statement(&body);
    size_t rest = assigns_result(&body, last) ? last + 2 : last;
    BUILDER z = builder_growing(engine, RPT_UNICODE8);

    builder_add(&z, cell_character('{'));
    builder_add_range(&z, &body, 0, last);
    builder_add_range(&z, &body, rest, body.count - rest);
    builder_add_range(&z, &header, locals, header.count - locals);
    builder_add(&z, cell_character('}'));
    return builder_finish(&z, NULL);
}

static Cell start_text(Loader *loader, const char **attributes)
{
    Engine *engine = loader->engine;
    const char *spelled = attribute(attributes, "uni");
    BUILDER z = builder_growing(engine, RPT_UNICODE8);

    TRY(xml_add_items(&z, spelled ? spelled : "", NULL, NULL));
    OWNED Cell text = builder_finish(&z, NULL);
    TRY(text);
    View characters = cell_view(&text);
    if (!type_is_character(characters.type) || characters.count == 0)
        return fail_damaged(engine, "a function has no text");
    OWNED Cell source = lines_of(engine, &characters);
    TRY(source);

    View lines = cell_view(&source);
    bool is_lambda = lines.count == 2 && assigns_result(&characters, 0);
    Cell contents = VECTOR_OF(engine, is_lambda ? lambda_of(engine, &lines) : cell_share(&source),
                              cell_integer(loader->properties), cell_integer(loader->fixed_at),
                              vector_new(engine, RPT_BOOL, 0), vector_new(engine, RPT_BOOL, 0));
    return add_record(loader, is_lambda ? RECORD_LAMBDA : RECORD_FUNCTION, contents);
}

static Cell start_element(Loader *loader, const char *tag, const char **attributes)
{
    bool is_wanted = !cell_is_none(&loader->name);

    if (loader->depth == 1 && strcmp(tag, "Workspace") != 0)
        return fail(loader->engine, DOMAIN_ERROR, "the file is XML, but no workspace");
    if (strcmp(tag, "Value") == 0)
        return start_value(loader, attributes);
    if (strcmp(tag, "Ravel") == 0)
        return start_ravel(loader, attributes);
    if (strcmp(tag, "Symbol") == 0)
        return start_symbol(loader, attributes);
    if (is_wanted && strcmp(tag, "Variable") == 0)
        return start_variable(loader, attributes);
    if (is_wanted && strcmp(tag, "UCS") == 0)
        return start_text(loader, attributes);
    if (is_wanted && strcmp(tag, "Function") == 0)
        start_function(loader, attributes);
    if (strcmp(tag, "SI-entry") == 0)
        loader->omissions->state_indicator = true;
    return check_interrupt(loader->engine);
}

static void stop_if_failed(Loader *loader, Cell outcome)
{
    if (cell_failed(&outcome)) {
        loader->error = outcome;
        XML_StopParser(loader->parser, XML_FALSE);
    }
}

static void on_start(void *context, const char *tag, const char **attributes)
{
    Loader *loader = context;

    loader->depth++;
    stop_if_failed(loader, start_element(loader, tag, attributes));
}

static void on_end(void *context, const char *tag __attribute__((unused)))
{
    Loader *loader = context;

    /* Any later bindings of the symbol are the locals of suspended functions. */
    if (loader->depth <= loader->binding_depth)
        cell_release(&loader->name);
    /* After the last element the file has null bytes, which XML does not allow. */
    if (--loader->depth == 0) {
        loader->is_complete = true;
        XML_StopParser(loader->parser, XML_FALSE);
    }
}

/* Expat reads no other file unless it is asked to. GNU APL declares no entity of any kind, and so
 * neither may a file here. */
static void on_entity(void *context, const char *name, int is_parameter, const char *value,
                      int length, const char *base, const char *system_id, const char *public_id,
                      const char *notation)
{
    Loader *loader = context;

    (void)name;
    (void)is_parameter;
    (void)value;
    (void)length;
    (void)base;
    (void)system_id;
    (void)public_id;
    (void)notation;
    stop_if_failed(loader, fail_damaged(loader->engine, "it declares an entity"));
}

/* Expat starts an unfinished element afresh with each block, and a ravel is one element. So each
 * block is twice the last, which keeps the work in proportion to the file. */
static Cell parse_file(Loader *loader, FILE *file)
{
    for (int size = READ_BYTES;; size = (int)min_size(2 * (size_t)size, 1 << 28)) {
        void *block = XML_GetBuffer(loader->parser, size);
        if (!block)
            return out_of_memory(loader->engine);
        size_t n = fread(block, 1, size, file);
        if (ferror(file))
            return fail(loader->engine, DOMAIN_ERROR, "%s", strerror(errno));
        bool is_parsed = XML_ParseBuffer(loader->parser, (int)n, n == 0) == XML_STATUS_OK;
        TRY(loader->error);
        if (loader->is_complete)
            return cell_none();
        if (!is_parsed || n == 0)
            return fail(loader->engine, DOMAIN_ERROR, "the file is damaged: at line %lu, %s",
                        XML_GetCurrentLineNumber(loader->parser),
                        XML_ErrorString(XML_GetErrorCode(loader->parser)));
    }
}

Cell xml_read(Interpreter *apl, FILE *file, Omissions *omissions)
{
    Engine *engine = &apl->engine;
    __attribute__((cleanup(loader_release))) Loader loader = {
        engine,      XML_ParserCreate("UTF-8"), omissions,
        cell_none(), .name = cell_none(),       .records = builder_growing(engine, RPT_CELLS)};

    if (!loader.parser)
        return out_of_memory(engine);
    XML_SetUserData(loader.parser, &loader);
    XML_SetElementHandler(loader.parser, on_start, on_end);
    XML_SetEntityDeclHandler(loader.parser, on_entity);
    TRY(parse_file(&loader, file));
    return builder_finish(&loader.records, NULL);
}
#else
Cell xml_read(Interpreter *apl, FILE *file, Omissions *omissions)
{
    (void)file;
    (void)omissions;
    return fail_without(&apl->engine, "a GNU APL XML workspace", "Expat", "libexpat1-dev");
}
#endif
