/* exchange.c: )OUT and )IN. An APL2 transfer file is records of 80 bytes in IBM's code page: a
 * mark, 71 bytes of an object and a serial number. The mark is X on an object's last record, a
 * blank on the others, and * on a comment. An object starts with A for an array or F for a
 * function, in form 2 of ⎕TF, or with C or N, in form 1. */
#include <errno.h>

#include "eval/space.h"
#include "io/bytes.h"
#include "value/outcome.h"
#include "value/text.h"
#include "workspace/library.h"
#include "workspace/objects.h"
#include "workspace/source.h"
#include "workspace/tacit.h"
#include "workspace/transfer.h"
#include "workspace/transfer_code.h"

enum { PAYLOAD = 71, RECORD = 80, END_OF_DOS_FILE = 0x1A };

static void encode_string(RavelBuilder *z, const char *string)
{
    OWNED Cell text = text_from_string(z->engine, string);

    if (cell_failed(&text)) {
        builder_add(z, text);
        return;
    }
    View characters = cell_view(&text);
    encode_plainly(z, &characters);
}

/* Whether these are the lines that GNU APL makes of a lambda: a header such as λ←⍺ λ1 ⍵;T, then
 * one line such as λ←⍺+⍵. */
static bool is_lambda(const View *lines)
{
    if (lines->count != 2)
        return false;
    View header = cell_view(view_cells(lines));
    return glyph_at(&header, 0) == U'λ' && glyph_at(&header, 1) == U'←';
}

/* A lambda's header, with its own name in the place of λ0 or λ1. */
static Cell named_header(Engine *engine, const Symbol *name, const View *header)
{
    BUILDER z = bytes_new(engine);
    size_t at = 1;

    while (at < header->count && glyph_at(header, at) != U'λ')
        at++;
    size_t end = min_size(at + 2, header->count);
    bytes_add_utf8(&z, header, 0, at);
    bytes_add_string(&z, at < end ? name->name : "");
    bytes_add_utf8(&z, header, end, header->count - end);
    return bytes_to_text(&z);
}

/* A function is a ⎕FX of its lines. One that GNU APL could not have, such as one of ⎕NA, is a ⍎ of
 * `form`, the line that makes it. */
static Cell encode_function(RavelBuilder *z, const Symbol *name, const Definition *definition,
                            const View *form)
{
    View lines = definition && definition->code ? cell_view(&definition->text) : (View){0};
    bool in_braces = lines.count && !cell_is_none(&definition->lambda);

    if (lines.count == 0 || (in_braces && (definition->is_dfn || !is_lambda(&lines)))) {
        encode_string(z, "⍎");
        encode_line(z, form);
        return cell_none();
    }
    for (int bit = 0; definition->properties && bit < 4; bit++)
        bytes_print(z, "%u ", definition->properties >> bit & 1);
    encode_string(z, "⎕FX");
    for (size_t i = 0; i < lines.count; i++) {
        View line = cell_view(&view_cells(&lines)[i]);
        OWNED Cell header =
            in_braces && i == 0 ? named_header(z->engine, name, &line) : cell_none();
        TRY(header);
        if (!cell_is_none(&header))
            line = cell_view(&header);
        bytes_add_string(z, " ");
        encode_line(z, &line);
    }
    return cell_none();
}

/* Returns none, having added nothing, for a name that has no transfer form. */
static Cell add_object(Interpreter *apl, RavelBuilder *z, Symbol *symbol)
{
    const Binding *binding = symbol_global(apl, symbol);
    OWNED Cell form = extended_form(apl, symbol, binding);
    BUILDER object = bytes_new(&apl->engine);

    TRY(form);
    View text = cell_view(&form);
    if (text.count == 0)
        return cell_none();
    if (binding->callable) {
        bytes_add_string(&object, "F");
        encode_string(&object, symbol->name);
        bytes_add_string(&object, " ");
        TRY(encode_function(&object, symbol, binding_definition(binding), &text));
    } else {
        bytes_add_string(&object, "A");
        encode_array(&object, &text);
    }
    bytes_repeat(&object, ' ', (PAYLOAD - object.count % PAYLOAD) % PAYLOAD);
    TRY(builder_status(&object));
    for (size_t at = 0; at < object.count; at += PAYLOAD) {
        bytes_add_string(z, at + PAYLOAD < object.count ? " " : "X");
        bytes_add(z, (char *)object.ravel + at, PAYLOAD);
        bytes_print(z, "%08zu\r\n", (z->count / (RECORD + 2) + 1) % 100000000);
    }
    return builder_status(z);
}

static bool is_transferred(Interpreter *apl, Symbol *symbol)
{
    static char *const settings[] = {"⎕CT", "⎕FC", "⎕IO", "⎕LX", "⎕PP", "⎕PR", "⎕RL", NULL};

    return symbol->system ? is_listed(settings, symbol->name)
                          : binding_class(symbol_global(apl, symbol)) >= NAME_VARIABLE;
}

/* A transfer file knows of no dialects, and its objects cannot depend on each other. */
static bool can_be_transferred(Interpreter *apl, Symbol *symbol)
{
    const Binding *binding = symbol_global(apl, symbol);

    if (is_tacit(symbol, binding->callable))
        return is_wholly_in(binding->callable, DIALECT_GNU, false);
    return !binding_definition(binding) ||
           binding_definition(binding)->header.dialect == DIALECT_GNU;
}

static Cell write_transfer_file(Interpreter *apl, const char *path, char *const *names)
{
    BUILDER z = bytes_new(&apl->engine);

    TRY(check_no_script(apl));
    bytes_print(&z, "*%-*s%08d\r\n", PAYLOAD, " In the code page of APL2", 1);
    for (size_t i = 0; *names ? names[i] != NULL : i < apl->symbols.count; i++) {
        Symbol *symbol =
            *names ? symbol_intern(apl, names[i], strlen(names[i])) : apl->symbols.all[i];
        size_t before = z.count;
        if (!symbol)
            return out_of_memory(&apl->engine);
        if (!can_be_transferred(apl, symbol)) {
            print(apl, ")OUT: %s NOT SAVED (it needs )SAVE or )DUMP)\n", symbol->name);
            continue;
        }
        if (is_transferred(apl, symbol))
            TRY(add_object(apl, &z, symbol));
        if (z.count == before && (*names || is_transferred(apl, symbol)))
            print(apl, ")OUT: %s NOT SAVED (%s)\n", symbol->name,
                  is_transferred(apl, symbol) ? "locked" : "not found");
    }
    OWNED Cell bytes = builder_finish(&z, NULL);
    TRY(bytes);
    return replace_file(apl, path, write_bytes, &bytes);
}

static Cell transfer_out(Interpreter *apl, const Arguments *arguments)
{
    char *const *words = arguments->word;
    Title title;

    TRY(read_title(apl, &words, &title));
    Path path = library_path(apl, &title, ".atf", ".atf");
    return refuse_because(apl, "NOT SAVED", write_transfer_file(apl, path.text, words));
}

/* NAME←{⍺+⍵;T}, from the lines of a lambda. */
static Cell lambda_source(Engine *engine, const Symbol *name, const View *lines)
{
    BUILDER z = bytes_new(engine);
    View header = cell_view(&view_cells(lines)[0]);
    View body = cell_view(&view_cells(lines)[1]);
    size_t start = glyph_at(&body, 0) == U'λ' && glyph_at(&body, 1) == U'←' ? 2 : 0;
    size_t locals = 0;
    while (locals < header.count && glyph_at(&header, locals) != ';')
        locals++;
    bytes_print(&z, "%s←{", name->name);
    bytes_add_utf8(&z, &body, start, body.count - start);
    bytes_add_utf8(&z, &header, locals, header.count - locals);
    bytes_add_string(&z, "}");
    return bytes_to_text(&z);
}

/* What follows a function's name in its object, as a line of APL that makes the function. */
static Cell function_source(Engine *engine, const Symbol *name, const View *object, size_t start)
{
    BUILDER z = bytes_new(engine);
    size_t first_line = start;

    while (first_line < object->count && glyph_at(object, first_line) != '\'')
        first_line++;
    OWNED Cell decoded = decode_lines(engine, object, first_line);
    TRY(decoded);
    if (cell_is_none(&decoded))
        return vector_slice(engine, object, start, object->count - start);
    View lines = cell_view(&decoded);
    if (glyph_at(object, first_line - 1) == U'⍎')
        return cell_share(view_cells(&lines));
    if (is_lambda(&lines))
        return lambda_source(engine, name, &lines);

    bytes_add_utf8(&z, object, start, first_line - start);
    for (size_t i = 0; i < lines.count; i++) {
        bytes_add_string(&z, "(");
        TRY(source_of_expression(&z, &view_cells(&lines)[i], MAX_PRECISION));
        bytes_add_string(&z, ")");
    }
    return bytes_to_text(&z);
}

static Cell take_object(Interpreter *apl, const View *object, Choice choice)
{
    uint32_t kind = glyph_at(object, 0);
    Symbol *symbol;
    size_t end = 1;

    while (end < object->count && glyph_at(object, end) != ' ' && glyph_at(object, end) != U'←')
        end++;
    TRY(symbol_from_text(apl, object, 1, end - 1, &symbol));
    if (!symbol)
        return fail(&apl->engine, DOMAIN_ERROR, "an object has no valid name");
    if ((*choice.names && !is_listed(choice.names, symbol->name)) ||
        (choice.protects && symbol_class(symbol) != NAME_UNUSED))
        return cell_none();

    bool is_extended = kind == 'A' || kind == 'F';
    size_t start = kind == 'A' ? 1 : 0;
    OWNED Cell form = kind == 'F'
                          ? function_source(&apl->engine, symbol, object, end)
                          : vector_slice(&apl->engine, object, start, object->count - start);
    TRY(form);
    OWNED Cell name = is_extended ? fix_extended_form(apl, &form) : fix_migration_form(apl, &form);
    TRY(name);
    if (cell_view(&name).count == 0)
        print(apl, "NOT COPIED: %s\n", symbol->name);
    return cell_none();
}

typedef struct {
    FILE *file;
    bool in_older_code;
    bool has_comment; /* Among the records so far. */
} Reader;

/* The text of the next object; none at the end of the file. */
static Cell next_object(Engine *engine, Reader *reader)
{
    BUILDER object = builder_growing(engine, RPT_UNICODE16);
    uint8_t record[RECORD];

    for (int first = getc(reader->file); first != EOF; first = getc(reader->file)) {
        if (first == '\r' || first == '\n' || first == END_OF_DOS_FILE)
            continue;
        if (fread(record, 1, RECORD - 1, reader->file) != RECORD - 1 || !first ||
            !strchr("X *", first))
            return fail(engine, DOMAIN_ERROR, "it is not a whole APL2 transfer file");
        reader->has_comment |= first == '*';
        for (size_t i = 0; first != '*' && i < PAYLOAD; i++) {
            uint32_t code =
                reader->in_older_code ? atomic_character(record[i]) : transfer_character(record[i]);
            builder_add(&object, cell_character(code));
        }
        TRY(builder_status(&object));
        if (first == 'X')
            return builder_finish(&object, NULL);
    }
    return object.count ? fail(engine, DOMAIN_ERROR, "the file ends too soon") : cell_none();
}

/* Looks through a file for a sign of the older code. No such file has a comment, whereas ours now
 * start with one, and other systems put one before each function. A fault in the file is left for
 * the real reading to find. */
static Cell is_in_older_code(Engine *engine, FILE *file)
{
    Reader reader = {file, .in_older_code = true};

    for (;;) {
        OWNED Cell object = next_object(engine, &reader);
        if (failed_with(&object, WS_FULL))
            return object;
        if (!cell_is_value(&object) || reader.has_comment)
            return cell_integer(0);
        View text = cell_view(&object);
        Cell shows = shows_older_code(engine, &text);
        if (cell_failed(&shows) || cell_integer_of(&shows))
            return shows;
    }
}

static Cell read_objects(Interpreter *apl, FILE *file, Choice choice)
{
    Cell is_older = is_in_older_code(&apl->engine, file);
    TRY(is_older);
    Reader reader = {file, .in_older_code = cell_integer_of(&is_older)};

    rewind(file);
    for (;;) {
        OWNED Cell object = next_object(&apl->engine, &reader);
        if (!cell_is_value(&object))
            return object;
        View text = cell_view(&object);
        TRY(take_object(apl, &text, choice));
    }
}

static Cell read_transfer_file(Interpreter *apl, char *const *words, bool protects)
{
    Title title;
    Path path;

    TRY(read_title(apl, &words, &title));
    FILE *file = library_open(apl, &title, (const char *[]){".atf", "", NULL}, &path);
    if (!file)
        return refusal_aside(apl, refuse(apl, ")IN %s failed: %s", title.name, strerror(errno)));
    Dialect dialect = apl->dialect;
    apl->dialect = DIALECT_GNU;
    Cell outcome = read_objects(apl, file, (Choice){words, .protects = protects});
    apl->dialect = dialect;
    fclose(file);
    return refuse_because(apl, "NOT COPIED", outcome);
}

static Cell transfer_in(Interpreter *apl, const Arguments *arguments)
{
    return read_transfer_file(apl, arguments->word, false);
}

static Cell transfer_in_protected(Interpreter *apl, const Arguments *arguments)
{
    return read_transfer_file(apl, arguments->word, true);
}

const Command exchange_commands[] = {
    {")IN", transfer_in, 1, ANY_NUMBER, "[library] name [object…]", true},
    {")OUT", transfer_out, 1, ANY_NUMBER, "[library] name [object…]", false},
    {")PIN", transfer_in_protected, 1, ANY_NUMBER, "[library] name [object…]", true},
    {NULL},
};
