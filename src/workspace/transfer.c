/* transfer.c: ⎕TF. Form 1, the migration form, is a letter, the name, the rank, the shape and the
 * ravel, as in NA 1 3 7 8 9. Form 2, the extended form, is a line of APL, and form 3 is CDR. */
#include "workspace/transfer.h"

#include "codec/cdr.h"
#include "format/decimal.h"
#include "format/number.h"
#include "io/input.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/outcome.h"
#include "value/text.h"
#include "workspace/source.h"
#include "workspace/tacit.h"

/* Whether a character is in ⎕AV, and is not a control. */
static bool is_portable(uint32_t code)
{
    return code >= ' ' && code != 0x7F && atomic_position(code) < 256;
}

static void add_characters(RavelBuilder *z, const View *b)
{
    bool portable = true;

    for (size_t i = 0; i < b->count; i++)
        portable &= is_portable(view_character(b, i));
    bytes_add_string(z, portable ? "'" : "⎕UCS");
    for (size_t i = 0; i < b->count; i++) {
        if (!portable)
            bytes_print(z, " %u", view_character(b, i));
        else
            bytes_add_utf8(z, b, i, 1);
        if (portable && view_character(b, i) == '\'')
            bytes_add_string(z, "'");
    }
    if (portable)
        bytes_add_string(z, "'");
}

static void add_number(RavelBuilder *z, const Cell *number)
{
    char text[NUMBER_TEXT_BYTES];
    bytes_add(z, text, number_to_text(text, number, EXACT_DIGITS));
}

static Cell add_array(RavelBuilder *z, const Cell *array);

/* The items with blanks between them, or the prototype if there are none. */
static Cell add_items(RavelBuilder *z, const View *b)
{
    size_t count = max_size(b->count, 1);

    for (size_t i = 0; i < count; i++) {
        OWNED Cell item = b->count ? view_item(z->engine, b, i) : prototype_of(z->engine, b);
        TRY(item);
        bool bare = cell_is_number(&item) ||
                    (cell_is_character(&item) && is_portable(cell_character_of(&item)));
        bool is_wrapped = !bare && count > 1;
        if (i > 0)
            bytes_add_string(z, " ");
        if (count == 1 && !cell_is_simple_scalar(&item))
            bytes_add_string(z, "⊂");
        bytes_add_string(z, is_wrapped ? "(" : "");
        TRY(add_array(z, &item));
        bytes_add_string(z, is_wrapped ? ")" : "");
        TRY(check_interrupt(z->engine));
    }
    return builder_status(z);
}

static Cell add_array(RavelBuilder *z, const Cell *array)
{
    View b = cell_view(array);

    TRY(check_stack(z->engine));
    if (cell_is_namespace(array))
        return fail(z->engine, DOMAIN_ERROR, "a namespace has no transfer form");
    if (b.count || b.rank > 1 || !type_is_character(b.type))
        for (int i = 0; i < b.rank; i++)
            bytes_print(z, i + 1 < b.rank ? "%zu " : "%zu⍴", b.shape[i]);
    if (type_is_character(b.type))
        add_characters(z, &b);
    else if (cell_is_number(array))
        add_number(z, array);
    else
        return add_items(z, &b);
    return builder_status(z);
}

static Cell add_function(RavelBuilder *z, const Definition *definition)
{
    View lines = cell_view(&definition->text);

    for (int bit = 0; definition->properties && bit < 4; bit++)
        bytes_print(z, "%u ", definition->properties >> bit & 1);
    bytes_add_string(z, lines.count == 1 ? "⎕FX ,⊂," : "⎕FX");
    for (size_t i = 0; i < lines.count; i++) {
        View line = cell_view(&view_cells(&lines)[i]);
        bytes_add_string(z, " '");
        for (size_t k = 0; k < line.count; k++) {
            uint32_t code = view_character(&line, k);
            bytes_add_utf8(z, &line, k, 1);
            bytes_repeat(z, '\'', code == '\'');
        }
        bytes_add_string(z, "'");
    }
    return builder_status(z);
}

static Cell value_of(Interpreter *apl, const Symbol *symbol, const Binding *binding)
{
    bool is_system = symbol->system && symbol->system->get && binding == &symbol->binding;
    return is_system ? symbol->system->get(apl) : cell_share(&binding->value);
}

Cell extended_form(Interpreter *apl, const Symbol *symbol, const Binding *binding)
{
    const Definition *definition = binding_definition(binding);
    OWNED Cell value = value_of(apl, symbol, binding);
    BUILDER z = bytes_new(&apl->engine);

    TRY(value);
    if (!cell_is_none(&value)) {
        bytes_print(&z, "%s←", symbol->name);
        TRY(add_array(&z, &value));
    } else if (is_tacit(symbol, binding->callable)) {
        TRY(source_of_naming(&z, symbol->name, binding->callable, NULL));
    } else if (definition && (definition->native.call || !cell_is_none(&definition->lambda))) {
        TRY(source_of_definition(&z, symbol->name, definition, false));
        builder_unclaim(&z, 1);
    } else if (definition && !(definition->properties & NOT_DISPLAYABLE)) {
        TRY(add_function(&z, definition));
    }
    return bytes_to_text(&z);
}

static Cell migration_form(Interpreter *apl, const Symbol *symbol)
{
    Engine *engine = &apl->engine;
    bool is_function = binding_definition(&symbol->binding) != NULL;
    OWNED Cell value =
        is_function ? canonical_representation(apl, NULL, text_from_string(engine, symbol->name))
                    : value_of(apl, symbol, &symbol->binding);
    BUILDER z = bytes_new(engine);

    TRY(value);
    if (cell_is_none(&value))
        return bytes_to_text(&z);
    cell_replace(&value, array_narrowed(engine, cell_share(&value)));
    TRY(value);
    View b = cell_view(&value);
    if (b.type == RPT_CELLS && !(view_is_simple(&b) && b.count && cell_is_number(view_cells(&b))))
        return fail(engine, DOMAIN_ERROR, "1 ⎕TF takes an array of numbers or of characters");
    char array_letter = type_is_character(b.type) ? 'C' : 'N';
    bytes_print(&z, "%c%s %d", is_function ? 'F' : array_letter, symbol->name, b.rank);
    for (int i = 0; i < b.rank; i++)
        bytes_print(&z, " %zu", b.shape[i]);
    bytes_repeat(&z, ' ', b.count || type_is_character(b.type));
    if (type_is_character(b.type))
        bytes_add_utf8(&z, &b, 0, b.count);
    else if (b.count)
        TRY(add_items(&z, &b));
    return bytes_to_text(&z);
}

/* The number that starts at *at, which moves past it and one blank. */
static Cell read_literal(Engine *engine, const View *text, size_t *at)
{
    size_t used = 0;
    Cell number = number_from_text(engine, view_at(text, *at), text->count - *at, &used);

    *at = min_size(*at + used + 1, text->count);
    return cell_is_none(&number) ? fail(engine, DOMAIN_ERROR, "the form lacks a number") : number;
}

static Cell read_count(Engine *engine, const View *text, size_t *at, size_t limit, size_t *count)
{
    OWNED Cell number = read_literal(engine, text, at);
    TRY(number);
    if (!cell_is_integer(&number) || (size_t)cell_integer_of(&number) > limit)
        return fail(engine, DOMAIN_ERROR, "the form has a bad rank or shape");
    *count = (size_t)cell_integer_of(&number);
    return cell_none();
}

static Cell read_migrated_array(Engine *engine, const View *text, size_t at)
{
    bool numeric = view_character(text, 0) == 'N';
    BUILDER z = builder_growing(engine, numeric ? RPT_BOOL : RPT_UNICODE8);
    size_t rank;

    TRY(read_count(engine, text, &at, MAX_RANK, &rank));
    Shape shape = {(int)rank};
    for (size_t i = 0; i < rank; i++)
        TRY(read_count(engine, text, &at, INT64_MAX, &shape.axis[i]));
    if (!numeric)
        builder_add_range(&z, text, at, min_size(text->count - at, shape_count(&shape)));
    while (numeric && skip_blanks(text, at) < text->count) {
        at = skip_blanks(text, at);
        builder_add(&z, read_literal(engine, text, &at));
        TRY(builder_status(&z));
    }
    TRY(builder_status(&z));
    if (z.count != shape_count(&shape))
        return fail(engine, DOMAIN_ERROR, "the items of the form do not fill its shape");
    return array_narrowed(engine, builder_finish(&z, &shape));
}

Cell fix_migration_form(Interpreter *apl, const Cell *form)
{
    Engine *engine = &apl->engine;
    OWNED Cell wide = array_converted(engine, cell_share(form), RPT_UNICODE32);
    TRY(wide);
    View text = cell_view(&wide);
    uint32_t kind = glyph_at(&text, 0);
    Symbol *symbol = NULL;
    size_t end = 1;

    while (end < text.count && view_character(&text, end) != ' ')
        end++;
    if (end < text.count && (kind == 'N' || kind == 'C' || kind == 'F'))
        TRY(symbol_from_text(apl, &text, 1, end - 1, &symbol));
    if (!symbol)
        return fail(engine, DOMAIN_ERROR, "form 1 starts with N, C or F and a name");
    Cell value = read_migrated_array(engine, &text, end + 1);
    TRY(value);
    if (kind == 'F')
        return fix_function(apl, NULL, value);
    TRY(symbol_assign(apl, symbol, value));
    return text_from_string(engine, symbol->name);
}

Cell fix_extended_form(Interpreter *apl, const Cell *text)
{
    Engine *engine = &apl->engine;
    LEXED tokens = {NULL, 0};
    const Symbol *assigned = NULL;
    bool fixes = false;

    Cell lexed = lex(engine, text, (Notation){DIALECT_GNU}, symbol_for_lexer, &tokens);
    if (failed_with(&lexed, WS_FULL))
        return lexed;
    for (size_t i = 0; !cell_failed(&lexed) && i < tokens.count && !assigned && !fixes; i++) {
        const Symbol *name = tokens.items[i].kind == TOKEN_NAME ? tokens.items[i].symbol : NULL;
        assigned = i == 0 && tokens.count > 1 && tokens.items[1].kind == TOKEN_ASSIGN ? name : NULL;
        fixes = name && (!strcmp(name->name, "⎕FX") || !strcmp(name->name, "⎕NA"));
    }
    OWNED Cell z = assigned || fixes ? execute_trapped(apl, text) : cell_integer(0);
    apl->committed = false;
    if (cell_failed(&z) && !unwinds_for(apl, &z, UNWIND_TRAPPED))
        return z;
    if (assigned && !cell_failed(&z))
        return text_from_string(engine, assigned->name);
    bool named = cell_is_value(&z) && type_is_character(cell_view(&z).type);
    return named ? cell_move(&z) : text_from_string(engine, "");
}

static Cell transfer_form(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = as_characters(engine, right);
    Symbol *symbol;
    int64_t form;

    (void)axis;
    TRY(b);
    View text = cell_view(&b);
    if (text.rank > 1)
        return fail(engine, RANK_ERROR, "⎕TF takes a name or a form, as a vector");
    TRY(read_integer(engine, &a, &form));
    if (form < 1 || form > 3)
        return fail(engine, DOMAIN_ERROR, "the transfer forms are 1, 2 and 3");
    TRY(symbol_from_text(apl, &text, 0, text.count, &symbol));
    if (form == 1)
        return symbol ? migration_form(apl, symbol) : fix_migration_form(apl, &b);
    if (form == 2)
        return symbol ? extended_form(apl, symbol, &symbol->binding) : fix_extended_form(apl, &b);
    OWNED Cell value = symbol ? value_of(apl, symbol, &symbol->binding) : cell_none();
    TRY(value);
    return cell_is_none(&value) ? text_from_string(engine, "") : cdr_encode(engine, &value);
}

static const SystemName names[] = {{"⎕TF", .dyadic = transfer_form}};
const SystemNames transfer_names = {names, COUNT_OF(names)};
