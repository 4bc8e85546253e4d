/* names.c: the ⎕ functions that make, show, list and erase names. */
#include <stdlib.h>

#include "codec/encoding.h"
#include "eval/debug.h"
#include "io/bytes.h"
#include "io/system.h"
#include "quad/namespaces.h"
#include "structure/structure.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/text.h"

/* The function or operator that a character vector names, or NULL. */
static Cell read_definition(Interpreter *apl, const Cell *name, Definition **definition)
{
    OWNED Cell text = as_characters(&apl->engine, cell_share(name));
    TRY(text);
    View spelling = cell_view(&text);
    size_t known = apl->symbols.count;
    Symbol *symbol;

    if (spelling.rank > 1 && spelling.count != view_columns(&spelling))
        return fail(&apl->engine, RANK_ERROR, "a name is a vector");
    TRY(symbol_from_text(apl, &spelling, 0, spelling.count, &symbol));
    *definition = symbol ? binding_definition(&symbol_here(apl, symbol)->binding) : NULL;
    symbols_free_unused(apl, known);
    return cell_none();
}

/* A vector of character vectors as the rows of a matrix, which is 0 by 0 if there are none. */
static Cell matrix_of_lines(Engine *engine, Cell lines)
{
    TRY(lines);
    if (cell_view(&lines).count)
        return disclose(engine, NULL, lines);
    cell_drop(lines);
    return matrix_new(engine, RPT_UNICODE8, 0, 0);
}

Cell canonical_representation(Interpreter *apl, const Cell *axis, Cell right)
{
    OWNED Cell b = right;
    Definition *definition;

    (void)axis;
    TRY(read_definition(apl, &b, &definition));
    if (!definition || !definition->code || definition->properties & NOT_DISPLAYABLE)
        return matrix_new(&apl->engine, RPT_UNICODE8, 0, 0);
    return matrix_of_lines(&apl->engine, cell_share(&definition->text));
}

static Cell lines_of_text(Engine *engine, const View *b)
{
    OWNED Cell text = vector_slice(engine, b, 0, b->count);
    TRY(text);
    return to_lines(engine, &text);
}

/* The rows of a character matrix or the items of a vector, without blanks at their ends; or the
 * lines of a string. */
static Cell lines_to_fix(Engine *engine, const View *b)
{
    BUILDER z = builder_growing(engine, RPT_CELLS);

    if (b->rank != 1 && b->rank != 2)
        return fail(engine, RANK_ERROR, "⎕FX takes a matrix or a vector of lines");
    if (b->rank == 1 && b->count && view_is_simple(b))
        return lines_of_text(engine, b);
    if (b->rank == 2 && b->count == 0)
        return vector_new(engine, RPT_CELLS, 0);
    for (size_t i = 0; i < b->shape[0]; i++) {
        OWNED Cell line = as_characters(
            engine, b->rank == 2 ? vector_slice(engine, b, i * b->shape[1], b->shape[1])
                                 : view_item(engine, b, i));
        TRY(line);
        View text = cell_view(&line);
        size_t n = text.count;
        if (text.rank > 1)
            return fail(engine, DOMAIN_ERROR, "a line must be a vector");
        while (n && view_character(&text, n - 1) == ' ')
            n--;
        builder_add(&z, vector_slice(engine, &text, 0, n));
    }
    return builder_finish(&z, NULL);
}

static Cell read_properties(Engine *engine, const Cell *a, unsigned *properties)
{
    OWNED Cell flags = as_booleans(engine, cell_share(a));
    TRY(flags);
    View bits = cell_view(&flags);

    if (bits.rank > 1)
        return fail(engine, RANK_ERROR, "the execution properties are a vector");
    if (bits.count != 1 && bits.count != 4)
        return fail(engine, LENGTH_ERROR, "there are four execution properties");
    for (size_t i = 0; i < 4; i++)
        *properties |= (unsigned)bit_get(bits.ravel, i % bits.count) << i;
    return cell_none();
}

/* In GNU APL, 'library' ⎕FX 'NAME' loads a function that is written in C++. Older programs get
 * their file functions that way, so for that one library NAME becomes a cover for ⎕FIO. */
static Cell fix_native(Interpreter *apl, const Cell *library, const Cell *name)
{
    SCRATCH char *path = NULL;
    BUILDER source = bytes_new(&apl->engine);

    TRY(read_string(&apl->engine, library, &path));
    if (!strstr(path, "lib_file_io"))
        return fail(&apl->engine, DOMAIN_ERROR, "GNU APL's native functions are left out; see ⎕NA");
    bytes_add_string(&source, "Z←A ");
    TRY(bytes_add_text(&source, name));
    bytes_add_string(&source, "[X] B\n"
                              "→(2=⎕NC 'A')/3\n"
                              "Z←⎕FIO[X] B ⋄ →0\n"
                              "Z←A ⎕FIO[X] B");
    Cell text = bytes_to_text(&source);
    TRY(text);
    return fix_function(apl, NULL, text);
}

/* Gives the function's name, or else the index of the line at fault. */
static Cell fix_with_properties(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    Engine *engine = &apl->engine;
    OWNED Cell a = left;
    OWNED Cell b = right;
    View source = cell_view(&b);
    unsigned properties = 0;
    Definition *definition;
    size_t bad_line = 0;

    (void)axis;
    if (!cell_is_none(&a) && type_is_character(cell_view(&a).type))
        return fix_native(apl, &a, &b);
    if (!cell_is_none(&a))
        TRY(read_properties(engine, &a, &properties));
    OWNED Cell lines = lines_to_fix(engine, &source);
    TRY(lines);
    Cell outcome = definition_from_lines(apl, &lines, running_dialect(apl), &definition, &bad_line);
    if (cell_failed(&outcome))
        return cell_error_of(&outcome) == DEFN_ERROR ? cell_integer((int64_t)bad_line + engine->io)
                                                     : outcome;
    bad_line = first_unbalanced_line(definition);
    if (bad_line) {
        definition_release(definition);
        return cell_integer((int64_t)bad_line + engine->io);
    }

    const Definition *old = binding_definition(&definition->header.name->binding);
    OWNED Cell name = text_from_string(engine, definition->header.name->name);
    if (cell_failed(&name) || (old && definition_is_active(apl, old))) {
        definition_release(definition);
        return cell_failed(&name) ? name : cell_integer(engine->io);
    }
    definition->properties = properties;
    outcome = definition_install(apl, definition);
    return cell_failed(&outcome) ? cell_integer(engine->io) : cell_move(&name);
}

Cell fix_function(Interpreter *apl, const Cell *axis, Cell b)
{
    return fix_with_properties(apl, axis, cell_none(), b);
}

/* Adds a name's part of the result. The symbol is NULL if the row is not a name. */
typedef Cell NameQuery(Interpreter *apl, Symbol *symbol, int64_t kind, RavelBuilder *z);

/* Asks about each row of a character array. An answer of `width` items, if not 0, is a row. */
static Cell for_each_name(Interpreter *apl, Cell right, NameQuery *query, int64_t kind,
                          size_t width)
{
    OWNED Cell b = as_characters(&apl->engine, right);
    TRY(b);
    View text = cell_view(&b);
    size_t rows = text.rank == 2 ? text.shape[0] : 1;
    size_t columns = view_columns(&text);
    BUILDER z = builder_exact(&apl->engine, RPT_BOOL, rows);

    if (text.rank > 2)
        return fail(&apl->engine, RANK_ERROR, "names come as a vector or a matrix");
    for (size_t row = 0; row < rows; row++) {
        size_t known = apl->symbols.count;
        Symbol *symbol;
        TRY(symbol_from_text(apl, &text, row * columns, columns, &symbol));
        Cell outcome = query(apl, symbol_here(apl, symbol), kind, &z);
        symbols_free_unused(apl, known); /* Asking about a name is no reason to keep it. */
        TRY(outcome);
        TRY(builder_status(&z));
        TRY(check_interrupt(&apl->engine));
    }
    Shape shape = {0};
    if (text.rank == 2 || width)
        shape_append(&shape, &rows, 1);
    if (width)
        shape_append(&shape, &width, 1);
    return builder_finish(&z, &shape);
}

/* The class of a system function, and of λ, ⍺ and their like outside a lambda. */
enum { NOT_A_NAME = -1, RESERVED = 6 };

static int class_number(const Symbol *symbol)
{
    if (!symbol)
        return NOT_A_NAME;
    if (symbol->system)
        return symbol->system->get ? NAME_SYSTEM : RESERVED;
    if (symbol_class(symbol) == NAME_UNUSED && !symbol->is_private &&
        strstr("λ⍺⍵⍶⍹χ", symbol->name))
        return RESERVED;
    return (int)symbol_class(symbol);
}

static Cell query_class(Interpreter *apl, Symbol *symbol, int64_t kind, RavelBuilder *z)
{
    (void)apl;
    (void)kind;
    builder_add(z, cell_integer(class_number(symbol)));
    return cell_none();
}

static Cell name_class(Interpreter *apl, const Cell *axis, Cell b)
{
    (void)axis;
    return for_each_name(apl, b, query_class, 0, 0);
}

static Cell expunge_name(Interpreter *apl, Symbol *symbol, int64_t kind, RavelBuilder *z)
{
    bool erasable = symbol && !symbol->system && symbol_class(symbol) != NAME_LABEL &&
                    (!symbol->is_private || is_rebindable(symbol));

    (void)kind;
    builder_add(z, cell_integer(erasable));
    if (erasable)
        binding_clear(apl, &symbol->binding);
    return cell_none();
}

static Cell expunge(Interpreter *apl, const Cell *axis, Cell b)
{
    (void)axis;
    if (has_path(&b)) {
        OWNED Cell paths = b;
        return expunge_paths(apl, NULL, &paths);
    }
    return for_each_name(apl, b, expunge_name, 0, 0);
}

enum { VALENCES = 1, FIX_TIME, PROPERTIES, SIZE };
static const size_t attribute_widths[] = {
    [VALENCES] = 3, [FIX_TIME] = 7, [PROPERTIES] = 4, [SIZE] = 2};

static void definition_attributes(Interpreter *apl, const Definition *definition, int64_t kind,
                                  int64_t *row)
{
    const Header *header = &definition->header;

    if (kind == VALENCES) {
        row[0] = header->result || definition->is_dfn || !definition->code;
        row[1] = header->left ? 2 : definition->role != ROLE_VALUE;
        row[2] = (header->left_operand != NULL) + (header->right_operand != NULL);
    } else if (kind == FIX_TIME) {
        time_stamp(apl, definition->fixed_at * 1000000, row);
    } else if (kind == PROPERTIES) {
        for (int i = 0; i < 4; i++)
            row[i] = definition->properties >> i & 1;
    }
}

static Cell query_attributes(Interpreter *apl, Symbol *symbol, int64_t kind, RavelBuilder *z)
{
    int64_t row[7] = {0};

    if (!symbol || symbol_class(symbol) == NAME_UNUSED)
        return fail(&apl->engine, symbol ? VALUE_ERROR : DOMAIN_ERROR,
                    "⎕AT takes names that are in use");
    const Definition *definition = binding_definition(&symbol->binding);
    if (definition) {
        definition_attributes(apl, definition, kind, row);
    } else if (kind == VALENCES) {
        row[0] = 1;
        if (symbol->binding.callable)
            row[1] = !symbol->system || symbol->system->dyadic ? 2 : 1;
    } else if (kind == PROPERTIES) {
        row[0] = row[1] = row[2] = symbol->binding.callable != NULL;
    } else if (kind == SIZE && symbol_class(symbol) <= NAME_VARIABLE) {
        View items = cell_view(&symbol->binding.value);
        row[1] = (int64_t)ravel_bytes(items.type, items.count);
        row[0] = row[1] + (int64_t)(sizeof(Value) + items.rank * sizeof(size_t));
    }
    for (size_t i = 0; i < attribute_widths[kind]; i++)
        builder_add(z, cell_integer(row[i]));
    return cell_none();
}

static Cell attributes(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    int64_t kind;

    (void)axis;
    TRY(read_integer(&apl->engine, &a, &kind));
    if (kind < VALENCES || kind > SIZE)
        return fail(&apl->engine, DOMAIN_ERROR, "⎕AT takes 1, 2, 3 or 4");
    return for_each_name(apl, cell_move(&b), query_attributes, kind, attribute_widths[kind]);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(Symbol *const *)a)->name, (*(Symbol *const *)b)->name);
}

static bool has_item(const View *items, int64_t item)
{
    for (size_t i = 0; i < items->count; i++)
        if (view_integer(items, i) == item)
            return true;
    return false;
}

static Cell list_names_starting(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    if (cell_is_namespace(&left))
        return list_members(apl, axis, left, right);

    Engine *engine = &apl->engine;
    OWNED Cell a = cell_is_none(&left) ? left : as_characters(engine, left);
    OWNED Cell b = as_integers(engine, right);
    TRY(a);
    TRY(b);
    View initials = cell_is_none(&a) ? (View){0} : cell_view(&a);
    View classes = cell_view(&b);
    Range range = view_range(&classes);
    size_t count = apl->symbols.count;
    SCRATCH Symbol **sorted = memory_new(engine, count, sizeof(Symbol *));
    BUILDER z = builder_growing(engine, RPT_CELLS);

    (void)axis;
    if (classes.rank > 1 || initials.rank > 1)
        return fail(engine, RANK_ERROR, "⎕NL takes vectors");
    if (classes.count && (range.low < NAME_LABEL || range.high > RESERVED))
        return fail(engine, DOMAIN_ERROR, "name classes are from 1 to 6");
    if (!sorted)
        return out_of_memory(engine);
    memcpy(sorted, apl->symbols.all, count * sizeof(Symbol *));
    qsort(sorted, count, sizeof(Symbol *), compare_names);
    for (size_t i = 0; i < count; i++) {
        bool is_glyph = sorted[i]->system ? strlen(sorted[i]->name) == strlen("⎕")
                                          : class_number(sorted[i]) == RESERVED;
        if (is_glyph || !has_item(&classes, class_number(sorted[i])))
            continue;
        OWNED Cell name = text_from_string(engine, sorted[i]->name);
        TRY(name);
        View spelling = cell_view(&name);
        if (initials.count == 0 || has_item(&initials, view_character(&spelling, 0)))
            builder_add(&z, cell_move(&name));
    }
    return matrix_of_lines(engine, builder_finish(&z, NULL));
}

static Cell list_names(Interpreter *apl, const Cell *axis, Cell b)
{
    return list_names_starting(apl, axis, cell_none(), b);
}

/* Sets a function's controlled lines if there is a left argument, and gives them. */
static Cell control(Interpreter *apl, Control kind, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;
    Definition *definition;

    TRY(read_definition(apl, &b, &definition));
    if (!definition)
        return fail(&apl->engine, DOMAIN_ERROR, "that is not the name of a defined function");
    if (!cell_is_none(&a))
        TRY(control_lines(apl, definition, kind, &a));
    apl->committed = !cell_is_none(&a);
    return controlled_lines(apl, definition, kind);
}

static Cell set_stops(Interpreter *apl, const Cell *axis, Cell a, Cell b)
{
    (void)axis;
    return control(apl, CONTROL_STOP, a, b);
}

static Cell set_traces(Interpreter *apl, const Cell *axis, Cell a, Cell b)
{
    (void)axis;
    return control(apl, CONTROL_TRACE, a, b);
}

static Cell get_stops(Interpreter *apl, const Cell *axis, Cell b)
{
    return set_stops(apl, axis, cell_none(), b);
}

static Cell get_traces(Interpreter *apl, const Cell *axis, Cell b)
{
    return set_traces(apl, axis, cell_none(), b);
}

static const SystemName names[] = {
    {"⎕AT", .dyadic = attributes},
    {"⎕EX", .monadic = expunge, .dyadic = expunge_members},
    {"⎕FX", .monadic = fix_function, .dyadic = fix_with_properties},
    {"⎕NC", .monadic = name_class, .dyadic = classify_members},
    {"⎕NL", .monadic = list_names, .dyadic = list_names_starting},
    {"⎕STOP", .monadic = get_stops, .dyadic = set_stops},
    {"⎕TRACE", .monadic = get_traces, .dyadic = set_traces},
};
const SystemNames definition_names = {names, COUNT_OF(names)};
