/* objects.c: between bindings and records. docs/workspaces.md lists the kinds of record. */
#include "workspace/objects.h"

#include "eval/debug.h"
#include "foreign/foreign.h"
#include "value/argument.h"
#include "value/builder.h"
#include "value/text.h"

enum { VARIABLE = 'V', FUNCTION = 'F', LAMBDA = 'L', NATIVE = 'N' };
enum { KIND, NAME, CONTENTS, RECORD_PARTS };
enum { TEXT, PROPERTIES, FIXED_AT, STOPS, TRACES, DEFINITION_PARTS };

static bool is_setting(const Symbol *symbol)
{
    return symbol->system && symbol->system->localise;
}

Cell object_value(Interpreter *apl, const Symbol *symbol, const Binding *binding)
{
    if (is_setting(symbol) && binding == &symbol->binding)
        return symbol->system->get(apl);
    return is_setting(symbol) || binding_class(binding) == NAME_VARIABLE
               ? cell_share(&binding->value)
               : cell_none();
}

static Cell record_of(Interpreter *apl, const Symbol *symbol, const Binding *binding)
{
    Engine *engine = &apl->engine;
    const Definition *definition = binding_definition(binding);
    uint32_t kind = !definition                          ? VARIABLE
                    : definition->native.call            ? NATIVE
                    : !cell_is_none(&definition->lambda) ? LAMBDA
                                                         : FUNCTION;
    Cell contents =
        !definition
            ? object_value(apl, symbol, binding)
            : VECTOR_OF(engine,
                        cell_share(kind == LAMBDA ? &definition->lambda : &definition->text),
                        cell_integer(definition->properties), cell_integer(definition->fixed_at),
                        controlled_lines(apl, definition, CONTROL_STOP),
                        controlled_lines(apl, definition, CONTROL_TRACE));

    if (cell_is_none(&contents))
        return contents;
    return VECTOR_OF(engine, cell_character(kind), text_from_string(engine, symbol->name),
                     contents);
}

static Cell collect(Interpreter *apl, bool global)
{
    BUILDER z = builder_growing(&apl->engine, RPT_CELLS);

    for (size_t i = 0; i < apl->symbols.count; i++) {
        Symbol *symbol = apl->symbols.all[i];
        Cell record =
            record_of(apl, symbol, global ? symbol_global(apl, symbol) : &symbol->binding);
        if (!cell_is_none(&record))
            builder_add(&z, record);
    }
    return builder_finish(&z, NULL);
}

Cell objects_collect(Interpreter *apl)
{
    return collect(apl, true);
}

static Cell show_nothing(Interpreter *apl, const Cell *value)
{
    (void)apl;
    (void)value;
    return cell_none();
}

/* Leaves a name unused, and gives what it stood for. A setting keeps its value. */
static Binding set_aside(Interpreter *apl, Symbol *symbol)
{
    Binding binding = symbol->binding;

    if (symbol->system)
        return (Binding){object_value(apl, symbol, &symbol->binding)};
    symbol->binding = (Binding){cell_none(), .read_only = binding.read_only &&
                                                          binding_class(&binding) == NAME_UNUSED};
    apl->epoch++;
    return binding;
}

static void bring_back(Interpreter *apl, Symbol *symbol, Binding binding)
{
    if (!symbol->system)
        binding_replace(apl, &symbol->binding, binding);
    else if (is_setting(symbol) && !cell_failed(&binding.value))
        symbol->system->set(apl, binding.value);
}

Cell objects_of_source(Interpreter *apl, FILE *file, const char *path)
{
    SymbolTable *symbols = &apl->symbols;
    size_t count = symbols->count;
    SCRATCH Binding *aside = memory_new(&apl->engine, count, sizeof *aside);
    Hooks hooks = apl->hooks;

    if (!aside) {
        fclose(file);
        return out_of_memory(&apl->engine);
    }
    for (size_t i = 0; i < count; i++)
        aside[i] = set_aside(apl, symbols->all[i]);
    apl->hooks.show = show_nothing;
    Cell outcome = run_file(apl, file, path);
    apl->hooks = hooks;
    Cell records = cell_failed(&outcome) ? outcome : collect(apl, false);
    for (size_t i = 0; i < symbols->count; i++)
        if (i < count)
            bring_back(apl, symbols->all[i], aside[i]);
        else if (symbol_class(symbols->all[i]) != NAME_UNUSED)
            binding_clear(apl, &symbols->all[i]->binding);
    return records;
}

static Cell fail_malformed(Interpreter *apl)
{
    return fail(&apl->engine, DOMAIN_ERROR, "the file is damaged: a record is malformed");
}

/* The items of a nested vector that has `count` of them; else NULL. */
static const Cell *parts_of(const Cell *array, size_t count)
{
    View b = cell_view(array);
    return b.type == RPT_CELLS && b.rank == 1 && b.count == count ? view_cells(&b) : NULL;
}

static bool is_text(const Cell *array)
{
    View b = cell_view(array);
    return type_is_character(b.type) && b.rank == 1;
}

static Cell read_name(Interpreter *apl, const Cell *record, Symbol **symbol)
{
    const Cell *parts = parts_of(record, RECORD_PARTS);

    if (!parts || !cell_is_character(&parts[KIND]) || !is_text(&parts[NAME]))
        return fail_malformed(apl);
    View name = cell_view(&parts[NAME]);
    TRY(symbol_from_text(apl, &name, 0, name.count, symbol));
    bool fits = *symbol && (!(*symbol)->system ||
                            (is_setting(*symbol) && cell_character_of(&parts[KIND]) == VARIABLE));
    return fits ? cell_none() : fail_malformed(apl);
}

static Cell define(Interpreter *apl, uint32_t kind, const Cell *text, Definition **made)
{
    size_t bad_line;

    if (kind == NATIVE)
        return foreign_from_text(apl, text, made);
    if (kind == LAMBDA && is_text(text))
        return definition_from_braces(apl, text, NULL, DIALECT_GNU, made);
    if (kind == FUNCTION && cell_view(text).rank == 1)
        return definition_from_lines(apl, text, DIALECT_GNU, made, &bad_line);
    return fail_malformed(apl);
}

/* Leaves *made NULL for a variable. */
static Cell read_definition(Interpreter *apl, const Cell *record, Definition **made)
{
    const Cell *fields = parts_of(record, RECORD_PARTS);
    const Cell *parts = parts_of(&fields[CONTENTS], DEFINITION_PARTS);

    if (cell_character_of(&fields[KIND]) == VARIABLE)
        return cell_none();
    if (!parts || !cell_is_integer(&parts[PROPERTIES]) || !cell_is_integer(&parts[FIXED_AT]) ||
        (uint64_t)cell_integer_of(&parts[FIXED_AT]) >> 36)
        return fail_malformed(apl);
    TRY(define(apl, cell_character_of(&fields[KIND]), &parts[TEXT], made));
    TRY(control_lines(apl, *made, CONTROL_STOP, &parts[STOPS]));
    TRY(control_lines(apl, *made, CONTROL_TRACE, &parts[TRACES]));
    (*made)->properties = cell_integer_of(&parts[PROPERTIES]) & LOCKED;
    (*made)->fixed_at = cell_integer_of(&parts[FIXED_AT]);
    return cell_none();
}

Cell objects_check(Interpreter *apl, const Cell *records)
{
    View all = cell_view(records);

    if (all.type != RPT_CELLS || all.rank != 1)
        return fail_malformed(apl);
    for (size_t i = 0; i < all.count; i++) {
        Symbol *symbol;
        DEFINITION *definition = NULL;
        TRY(read_name(apl, &view_cells(&all)[i], &symbol));
        TRY(read_definition(apl, &view_cells(&all)[i], &definition));
    }
    return cell_none();
}

static Cell install(Interpreter *apl, Symbol *symbol, const Cell *record)
{
    Binding *binding = symbol_global(apl, symbol);
    const Cell *value = &parts_of(record, RECORD_PARTS)[CONTENTS];
    DEFINITION *definition = NULL;

    TRY(read_definition(apl, record, &definition));
    if (definition)
        binding_set_callable(apl, binding, callable_share(&definition->callable));
    else if (symbol->system && binding == &symbol->binding)
        return symbol_assign(apl, symbol, cell_share(value));
    else
        binding_set_value(apl, binding, cell_share(value));
    return cell_none();
}

bool is_listed(char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

Cell objects_install(Interpreter *apl, const Cell *records, Choice choice)
{
    View all = cell_view(records);
    SCRATCH char **copied = memory_zeroed(&apl->engine, all.count + 1, sizeof *copied);
    size_t count = 0;

    if (!copied)
        return out_of_memory(&apl->engine);
    for (size_t i = 0; i < all.count; i++) {
        Symbol *symbol;
        TRY(read_name(apl, &view_cells(&all)[i], &symbol));
        bool wanted = *choice.names ? is_listed(choice.names, symbol->name)
                                    : !symbol->system || choice.settings;
        bool in_use = symbol->system || binding_class(symbol_global(apl, symbol)) != NAME_UNUSED;
        if (wanted && !(choice.protects && in_use)) {
            TRY(install(apl, symbol, &view_cells(&all)[i]));
            copied[count++] = symbol->name;
        }
    }
    for (char *const *name = choice.names; *name; name++)
        if (!is_listed(copied, *name))
            print(apl, "NOT COPIED: %s\n", *name);
    return cell_none();
}
