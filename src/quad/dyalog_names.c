/* dyalog_names.c: Dyalog's forms of the ⎕ functions on names, which also take a vector of names and
 * know of namespaces and dfns; those whose results it does not show; and ⎕OFF. */
#include <math.h>

#include "codec/lines.h"
#include "eval/definition.h"
#include "eval/shadow.h"
#include "eval/space.h"
#include "io/bytes.h"
#include "io/input.h"
#include "quad/namespaces.h"
#include "search/dictionary.h"
#include "structure/selection.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/text.h"

/* A class and its subclass are held as tenths: 32 is Dyalog's 3.2, a dfn. */
enum { NOT_A_NAME = -10, TRADITIONAL = 1, DFN = 2, TACIT = 3 };

static int class_in_tenths(const Symbol *symbol)
{
    if (!symbol || symbol->system)
        return NOT_A_NAME;
    NameClass class = symbol_class(symbol);
    const Definition *definition = binding_definition(&symbol->binding);

    if (class == NAME_UNUSED && symbol->is_space)
        return 10 * NAMESPACE_CLASS + 1;
    if (class == NAME_UNUSED || class == NAME_LABEL)
        return 10 * (int)class;
    if (class == NAME_VARIABLE)
        return 10 * (cell_is_namespace(&symbol->binding.value) ? NAMESPACE_CLASS : NAME_VARIABLE) +
               1;
    if (!definition)
        return 10 * (int)class + TACIT;
    return 10 * (int)class + (cell_is_none(&definition->lambda) ? TRADITIONAL : DFN);
}

/* Asks about the symbol that a character scalar or vector names, which is NULL if it is no name. */
typedef Cell SymbolQuery(Interpreter *apl, const Symbol *symbol);

static Cell ask_about(Interpreter *apl, const Cell *name, SymbolQuery *query)
{
    OWNED Cell text = as_characters(&apl->engine, cell_share(name));
    TRY(text);
    View spelling = cell_view(&text);
    size_t known = apl->symbols.count;
    Symbol *symbol;

    if (spelling.rank > 1)
        return fail(&apl->engine, RANK_ERROR, "a name is a vector");
    TRY(symbol_from_path(apl, &spelling, &symbol));
    Cell answer = query(apl, symbol_here(apl, symbol));
    symbols_free_unused(apl, known);
    return answer;
}

static Cell query_class(Interpreter *apl, const Symbol *symbol)
{
    (void)apl;
    return cell_integer(class_in_tenths(symbol));
}

/* Gives an answer for one name. `is_listed` if that came as an item of a nested argument. */
typedef Cell NameFunction(Interpreter *apl, const Cell *name, bool is_listed);

static Cell class_of_name(Interpreter *apl, const Cell *name, bool is_listed)
{
    Cell found = ask_about(apl, name, query_class);
    TRY(found);
    bool is_member = has_path(name) && cell_integer_of(&found) <= 0;
    if (is_member)
        found = classify_paths(apl, NULL, name);
    TRY(found);
    int64_t tenths = cell_integer_of(&found);

    if (is_member) /* A member is a variable or a namespace, and the subclass of either is 1. */
        tenths = 10 * tenths + (tenths > 0);
    return is_listed && tenths % 10 ? cell_float((double)tenths / 10) : cell_integer(tenths / 10);
}

/* The default dialect's function of this name, which is in the table of symbols from the start. */
static Cell call_default(Interpreter *apl, const char *name, Cell b)
{
    return symbol_intern(apl, name, strlen(name))->system->monadic(apl, NULL, b);
}

/* Marks a result as one that a statement does not show. */
static Cell shy(Interpreter *apl, Cell result)
{
    apl->committed = true;
    return result;
}

static Cell erase_name(Interpreter *apl, const Cell *name, bool is_listed)
{
    Cell erased = erase_scripted(apl, name);

    (void)is_listed;
    if (cell_failed(&erased) || cell_integer_of(&erased))
        return erased;
    if (has_path(name))
        return expunge_paths(apl, NULL, name);
    return call_default(apl, "⎕EX", cell_share(name));
}

/* The argument is one name, a matrix of them, or a nested array of them. */
static Cell for_each_name(Interpreter *apl, Cell right, NameFunction *function)
{
    OWNED Cell b = right;
    View given = cell_view(&b);
    bool is_listed = !view_is_simple(&given);

    if (!is_listed && given.rank <= 1)
        return function(apl, &b, false);
    if (!is_listed)
        b = split(&apl->engine, NULL, cell_move(&b));
    TRY(b);
    View names = cell_view(&b);
    Shape shape = shape_of(&names);
    BUILDER z = builder_exact(&apl->engine, RPT_BOOL, names.count);
    for (size_t i = 0; i < names.count; i++) {
        builder_add(&z, function(apl, &view_cells(&names)[i], is_listed));
        TRY(builder_status(&z));
    }
    return builder_finish(&z, &shape);
}

static Cell name_class(Interpreter *apl, const Cell *axis, Cell b)
{
    (void)axis;
    return for_each_name(apl, b, class_of_name);
}

static Cell expunge(Interpreter *apl, const Cell *axis, Cell b)
{
    (void)axis;
    return shy(apl, for_each_name(apl, b, erase_name));
}

static Cell expunge_in(Interpreter *apl, const Cell *axis, Cell a, Cell b)
{
    return shy(apl, expunge_members(apl, axis, a, b));
}

/* Only the number of a faulty line is shown. */
static Cell fix(Interpreter *apl, const Cell *axis, Cell b)
{
    Cell z = fix_function(apl, axis, b);
    return cell_is_integer(&z) ? z : shy(apl, z);
}

static Cell delay(Interpreter *apl, const Cell *axis, Cell b)
{
    (void)axis;
    return shy(apl, call_default(apl, "⎕DL", b));
}

/* A whole number asks for all its subclasses. The sign is for the form of the result. */
static bool is_wanted(int tenths, const View *classes)
{
    for (size_t i = 0; tenths > 0 && i < classes->count; i++) {
        double wanted = round(10 * fabs(view_real(classes, i)));
        if (wanted == tenths || wanted == tenths - tenths % 10)
            return true;
    }
    return false;
}

static bool starts_with_one_of(const Cell *name, const View *letters)
{
    View spelling = cell_view(name);

    for (size_t i = 0; i < letters->count; i++)
        if (view_character(letters, i) == view_character(&spelling, 0))
            return true;
    return letters->count == 0;
}

/* The names of these classes, in order. */
static Cell sorted_names(Interpreter *apl, const View *letters, const View *classes)
{
    Engine *engine = &apl->engine;
    const Symbol *space = running_space(apl);
    BUILDER found = builder_growing(engine, RPT_CELLS);

    for (size_t i = 0; i < apl->symbols.count; i++) {
        const Symbol *symbol = apl->symbols.all[i];
        if (!is_directly_in(symbol, space) || !is_wanted(class_in_tenths(symbol), classes))
            continue;
        OWNED Cell name = text_from_string(engine, bare_name(symbol));
        TRY(name);
        if (starts_with_one_of(&name, letters))
            builder_add(&found, cell_move(&name));
    }
    TRY(builder_status(&found));
    if (found.count == 0)
        return empty_of_arrays(engine, &(Shape){1, {0}}, &(Shape){1, {0}}, letters);
    OWNED Cell names = builder_finish(&found, NULL);
    TRY(names);
    OWNED Cell order = dictionary_grade_up(engine, cell_share(&names));
    TRY(order);
    return index_array(engine, &names, &order, 1);
}

/* A matrix of names, or a vector of them if any class is negative. */
static Cell list_starting(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    if (cell_is_namespace(&left))
        return list_members(apl, axis, left, right);

    OWNED Cell a = as_characters(&apl->engine, left);
    OWNED Cell b = as_numbers(&apl->engine, right);
    TRY(a);
    TRY(b);
    View letters = cell_view(&a);
    View classes = cell_view(&b);
    if (!type_is_real(classes.type))
        return fail(&apl->engine, DOMAIN_ERROR, "a class is a real number");
    Cell names = sorted_names(apl, &letters, &classes);
    TRY(names);
    for (size_t i = 0; i < classes.count; i++)
        if (view_real(&classes, i) < 0)
            return names;
    return mix(&apl->engine, NULL, names);
}

static Cell list_names(Interpreter *apl, const Cell *axis, Cell b)
{
    return list_starting(apl, axis, text_from_string(&apl->engine, ""), b);
}

static Cell query_lines(Interpreter *apl, const Symbol *symbol)
{
    const Definition *definition = symbol ? binding_definition(&symbol->binding) : NULL;
    View text = {.type = RPT_UNICODE8};

    if (definition && definition->code && !(definition->properties & NOT_DISPLAYABLE))
        return cell_share(&definition->text);
    return empty_of_arrays(&apl->engine, &(Shape){1, {0}}, &(Shape){1, {0}}, &text);
}

static Cell nested_representation(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;

    (void)axis;
    return ask_about(apl, &b, query_lines);
}

/* A ∇ function is numbered as the editor lists it, with a label or comment one column out. */
static void add_numbered_line(RavelBuilder *z, const View *line, size_t number)
{
    enum { NUMBER_COLUMNS = 6 };
    size_t start = skip_blanks(line, 0);
    size_t end = start;

    while (is_name_part(glyph_at(line, end)))
        end++;
    bool is_labelled = end > start && glyph_at(line, end) == ':';
    size_t before = z->count;
    bytes_print(z, "[%zu]", number);
    bytes_repeat(z, ' ', NUMBER_COLUMNS - min_size(z->count - before, NUMBER_COLUMNS));
    bytes_repeat(z, ' ', !is_labelled && glyph_at(line, start) != U'⍝');
    bytes_add_utf8(z, line, start, line->count - start);
    bytes_add_string(z, "\r");
}

static Cell vector_representation(Interpreter *apl, const Cell *axis, Cell b)
{
    OWNED Cell text = nested_representation(apl, axis, b);
    TRY(text);
    View lines = cell_view(&text);
    BUILDER z = bytes_new(&apl->engine);

    if (lines.count == 0)
        return bytes_to_text(&z);
    bytes_add_string(&z, "     ∇ ");
    TRY(bytes_add_text(&z, view_cells(&lines)));
    bytes_add_string(&z, "\r");
    for (size_t i = 1; i < lines.count; i++) {
        View line = cell_view(&view_cells(&lines)[i]);
        add_numbered_line(&z, &line, i);
    }
    bytes_add_string(&z, "     ∇");
    return bytes_to_text(&z);
}

/* Adds the bytes that an array would take if nothing in it were shared. Namespaces are not entered.
 */
static Cell count_bytes(Engine *engine, const Cell *array, size_t *bytes)
{
    View b = cell_view(array);

    if (cell_is_simple_scalar(array) || cell_is_namespace(array))
        return cell_none();
    TRY(check_stack(engine));
    TRY(check_interrupt(engine));
    *bytes += sizeof(Value) + b.rank * sizeof(size_t) + ravel_bytes(b.type, b.count);
    for (size_t i = 0; b.type == RPT_CELLS && i < b.count; i++)
        TRY(count_bytes(engine, &view_cells(&b)[i], bytes));
    return cell_none();
}

/* A function is measured by its text. */
static Cell query_size(Interpreter *apl, const Symbol *symbol)
{
    if (!symbol || symbol->system || symbol_class(symbol) == NAME_UNUSED)
        return cell_integer(0);
    const Definition *definition = binding_definition(&symbol->binding);
    const Cell *array = definition ? &definition->text : &symbol->binding.value;
    size_t bytes = sizeof(Cell);

    if (!cell_is_none(array))
        TRY(count_bytes(&apl->engine, array, &bytes));
    return cell_integer((int64_t)bytes);
}

static Cell size_of_name(Interpreter *apl, const Cell *name, bool is_listed)
{
    (void)is_listed;
    return ask_about(apl, name, query_size);
}

static Cell size(Interpreter *apl, const Cell *axis, Cell b)
{
    (void)axis;
    return for_each_name(apl, b, size_of_name);
}

/* A string may hold several names, with blanks between them. */
static Cell shadow_words(Interpreter *apl, const Cell *words, bool is_listed)
{
    OWNED Cell b = as_characters(&apl->engine, cell_share(words));
    TRY(b);
    View text = cell_view(&b);

    (void)is_listed;
    for (size_t at = 0, end = 0; at < text.count; at = ++end) {
        Symbol *symbol;
        while (end < text.count && view_character(&text, end) != ' ')
            end++;
        if (end == at)
            continue;
        TRY(symbol_from_text(apl, &text, at, end - at, &symbol));
        if (!symbol)
            return fail(&apl->engine, DOMAIN_ERROR, "⎕SHADOW takes names");
        TRY(shadow_name(apl, symbol));
    }
    return cell_integer(1);
}

static Cell shadow(Interpreter *apl, const Cell *axis, Cell b)
{
    (void)axis;
    return shy(apl, for_each_name(apl, b, shadow_words));
}

/* The names of the running functions, innermost first. */
static Cell get_callers(Interpreter *apl)
{
    BUILDER z = builder_growing(&apl->engine, RPT_CELLS);

    for (const Frame *frame = apl->frame; frame; frame = frame->caller)
        if (frame->kind == FRAME_FUNCTION)
            builder_add(&z,
                        text_from_string(&apl->engine, bare_name(frame->definition->header.name)));
    TRY(builder_status(&z));
    return z.count ? builder_finish(&z, NULL) : no_lines(&apl->engine);
}

static Cell sign_off(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    int64_t status;

    (void)axis;
    TRY(read_integer(&apl->engine, &b, &status));
    if (status < 0 || status > UINT8_MAX)
        return fail(&apl->engine, DOMAIN_ERROR, "an exit status goes from 0 to 255");
    return input_end(apl, (int)status);
}

static const SystemName names[] = {
    {"⎕DL", .monadic = delay, .is_dyalog_twin = true},
    {"⎕EX", .monadic = expunge, .dyadic = expunge_in, .is_dyalog_twin = true},
    {"⎕FX", .monadic = fix, .is_dyalog_twin = true},
    {"⎕NC", .monadic = name_class, .dyadic = classify_members, .is_dyalog_twin = true},
    {"⎕NL", .monadic = list_names, .dyadic = list_starting, .is_dyalog_twin = true},
    {"⎕NR", .monadic = nested_representation},
    {"⎕OFF", .monadic = sign_off, .may_stand_alone = true},
    {"⎕SHADOW", .monadic = shadow},
    {"⎕SI", .get = get_callers, .is_dyalog_twin = true},
    {"⎕SIZE", .monadic = size},
    {"⎕VR", .monadic = vector_representation},
};
const SystemNames dyalog_names = {names, COUNT_OF(names)};
