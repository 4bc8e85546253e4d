/* exchange.c: )OUT and )IN. An APL2 transfer file is records of 80 bytes in the code of ⎕AV: a
 * mark, 71 bytes of an object and a serial number. The mark is X on an object's last record, a
 * blank on the others, and * on a comment. An object starts with A for an array or F for a
 * function, in form 2 of ⎕TF, or with C or N, in form 1. */
#include <errno.h>

#include "io/bytes.h"
#include "value/text.h"
#include "workspace/library.h"
#include "workspace/objects.h"
#include "workspace/transfer.h"

enum { PAYLOAD = 71, RECORD = 80 };

/* In the lines of a ⎕FX, ⎕UCS takes the place of a character that the code lacks. Such a line
 * then needs parentheses, to stay apart from the others. */
static void add_encoded(RavelBuilder *z, const View *text, bool is_fix)
{
    size_t opening = 0;
    bool quoted = false;
    bool spliced = false;

    for (size_t i = 0; i < text->count && !cell_failed(&z->array); i++) {
        uint32_t code = view_character(text, i);
        size_t position = atomic_position(code);
        bool doubled = i && view_character(text, i - 1) == '\'';
        if (code == '\'' && (quoted ^= 1) && !doubled)
            opening = z->count - 1;
        if (position < 256 && code != '\n' && code != '\r') {
            bytes_repeat(z, (char)position, 1);
        } else if (quoted && is_fix) {
            ((char *)z->ravel)[opening] = '(';
            bytes_print(z, "',(%cUCS %u),'", (int)atomic_position(U'⎕'), code);
            spliced = true;
        } else {
            builder_add(z, fail(z->engine, DOMAIN_ERROR, "U+%04X is not in ⎕AV", code));
        }
        bool closes = code == '\'' && !quoted && glyph_at(text, i + 1) != '\'';
        bytes_repeat(z, ')', closes && spliced);
        spliced &= !closes;
    }
}

/* Returns none, having added nothing, for a name that has no transfer form. */
static Cell add_object(Interpreter *apl, RavelBuilder *z, Symbol *symbol)
{
    const Binding *binding = symbol_global(apl, symbol);
    const Definition *definition = binding_definition(binding);
    OWNED Cell form = extended_form(apl, symbol, binding);
    BUILDER object = bytes_new(&apl->engine);

    TRY(form);
    View text = cell_view(&form);
    if (text.count == 0)
        return cell_none();
    OWNED Cell name = text_from_string(&apl->engine, symbol->name);
    TRY(name);
    View spelling = cell_view(&name);
    bytes_add_string(&object, definition ? "F" : "A");
    if (definition) {
        add_encoded(&object, &spelling, false);
        bytes_add_string(&object, " ");
    }
    add_encoded(&object, &text,
                definition && definition->code && cell_is_none(&definition->lambda));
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

static Cell write_transfer_file(Interpreter *apl, const char *path, char *const *names)
{
    BUILDER z = bytes_new(&apl->engine);

    for (size_t i = 0; *names ? names[i] != NULL : i < apl->symbols.count; i++) {
        Symbol *symbol =
            *names ? symbol_intern(apl, names[i], strlen(names[i])) : apl->symbols.all[i];
        size_t before = z.count;
        if (!symbol)
            return out_of_memory(&apl->engine);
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

    size_t start = kind == 'A' ? 1 : kind == 'F' ? end : 0;
    OWNED Cell form = vector_slice(&apl->engine, object, start, object->count - start);
    TRY(form);
    OWNED Cell name = start ? fix_extended_form(apl, &form) : fix_migration_form(apl, &form);
    TRY(name);
    if (cell_view(&name).count == 0)
        print(apl, "NOT COPIED: %s\n", symbol->name);
    return cell_none();
}

static Cell read_objects(Interpreter *apl, FILE *file, Choice choice)
{
    BUILDER object = builder_growing(&apl->engine, RPT_UNICODE16);
    uint8_t record[RECORD];

    for (int first; (first = getc(file)) != EOF;) {
        if (first == '\r' || first == '\n' || first == '\032')
            continue;
        if (fread(record, 1, RECORD - 1, file) != RECORD - 1 || !first || !strchr("X *", first))
            return fail(&apl->engine, DOMAIN_ERROR, "it is not a whole APL2 transfer file");
        for (size_t i = 0; first != '*' && i < PAYLOAD; i++)
            builder_add(&object, cell_character(atomic_character(record[i])));
        TRY(builder_status(&object));
        if (first == 'X') {
            View text = {object.type, 1, object.count, &object.count, object.ravel};
            TRY(take_object(apl, &text, choice));
            builder_unclaim(&object, object.count);
        }
    }
    return object.count ? fail(&apl->engine, DOMAIN_ERROR, "the file ends too soon") : cell_none();
}

static Cell read_transfer_file(Interpreter *apl, char *const *words, bool protects)
{
    Title title;
    Path path;

    TRY(read_title(apl, &words, &title));
    FILE *file = library_open(apl, &title, (const char *[]){".atf", "", NULL}, &path);
    if (!file)
        return refuse(apl, ")IN %s failed: %s", title.name, strerror(errno));
    Cell outcome = read_objects(apl, file, (Choice){words, .protects = protects});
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
