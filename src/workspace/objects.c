/* objects.c: between bindings and records. docs/workspaces.md lists the kinds of record. */
#include "workspace/objects.h"

#include "eval/node.h"
#include "value/builder.h"
#include "value/text.h"
#include "workspace/function_record.h"
#include "workspace/script_record.h"

enum { KIND, NAME, CONTENTS, RECORD_PARTS };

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

static Cell record_of(Interpreter *apl, Symbol *symbol, const Binding *binding)
{
    Engine *engine = &apl->engine;
    uint32_t kind = RECORD_VARIABLE;

    TRY(check_parts_at_home(apl, symbol, binding->callable));
    if (is_script(apl, symbol))
        return VECTOR_OF(engine, cell_character(RECORD_SCRIPT),
                         text_from_string(engine, symbol->name), script_contents(apl, symbol));
    Cell contents = binding->callable && !symbol->system
                        ? function_contents(apl, binding->callable, &kind)
                        : object_value(apl, symbol, binding);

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

static Cell read_name(Interpreter *apl, const Cell *record, Symbol **symbol)
{
    const Cell *parts = items_of_record(record, RECORD_PARTS);

    if (!parts || !cell_is_character(&parts[KIND]) || !is_text(&parts[NAME]))
        return fail_malformed(apl);
    View name = cell_view(&parts[NAME]);
    TRY(symbol_from_path(apl, &name, symbol));
    bool fits =
        *symbol && (!(*symbol)->system ||
                    (is_setting(*symbol) && cell_character_of(&parts[KIND]) == RECORD_VARIABLE));
    return fits ? cell_none() : fail_malformed(apl);
}

static bool is_script_record(const Cell *record)
{
    return cell_character_of(&items_of_record(record, RECORD_PARTS)[KIND]) == RECORD_SCRIPT;
}

static Cell read_settings(Interpreter *apl, const Cell *record, Settings *settings)
{
    return settings_from_contents(apl, &items_of_record(record, RECORD_PARTS)[CONTENTS], settings);
}

/* Leaves *made NULL for a variable or a script. */
static Cell read_function(Interpreter *apl, const Cell *record, Symbol *name, Callable **made)
{
    const Cell *fields = items_of_record(record, RECORD_PARTS);
    uint32_t kind = cell_character_of(&fields[KIND]);
    Symbol *space = name;

    if (kind == RECORD_VARIABLE)
        return cell_none();
    if (kind == RECORD_SCRIPT)
        return read_settings(apl, record, &(Settings){0});
    TRY(go_to_parent(apl, &space));
    TRY(enter_script(apl, space));
    Cell outcome = function_from_contents(apl, kind, &fields[CONTENTS], name, made);
    abandon_script(apl);
    return outcome;
}

Cell objects_check(Interpreter *apl, const Cell *records)
{
    View all = cell_view(records);

    if (all.type != RPT_CELLS || all.rank != 1)
        return fail_malformed(apl);
    for (size_t i = 0; i < all.count; i++) {
        Symbol *symbol;
        CALLABLE *function = NULL;
        TRY(read_name(apl, &view_cells(&all)[i], &symbol));
        TRY(read_function(apl, &view_cells(&all)[i], symbol, &function));
    }
    return cell_none();
}

static Cell install(Interpreter *apl, Symbol *symbol, const Cell *record)
{
    Binding *binding = symbol_global(apl, symbol);
    const Cell *value = &items_of_record(record, RECORD_PARTS)[CONTENTS];
    CALLABLE *function = NULL;

    TRY(read_function(apl, record, symbol, &function));
    if (is_script_record(record))
        binding_clear(apl, binding);
    else if (function)
        binding_set_callable(apl, binding, callable_share(function));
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

/* The name of a script stands for all the names in it. */
static bool is_chosen(const Symbol *symbol, Choice choice)
{
    for (char *const *name = choice.names; *name; name++)
        if (is_within(symbol->name, *name))
            return true;
    return !*choice.names && (!symbol->system || choice.settings);
}

/* This must wait until the functions of the scripts are defined. */
static Cell complete_scripts(Interpreter *apl, const View *records, char *const *copied)
{
    for (const Cell *record = view_cells(records); record < view_cells(records) + records->count;
         record++) {
        Symbol *space;
        Settings settings;
        if (!is_script_record(record))
            continue;
        TRY(read_name(apl, record, &space));
        TRY(read_settings(apl, record, &settings));
        bool is_used = false;
        for (char *const *name = copied; *name; name++)
            is_used |= is_within(*name, space->name);
        if (is_used)
            TRY(complete_script(apl, space, settings));
    }
    return cell_none();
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
        bool in_use = symbol->system || binding_class(symbol_global(apl, symbol)) != NAME_UNUSED;
        if (is_chosen(symbol, choice) && !(choice.protects && in_use)) {
            TRY(install(apl, symbol, &view_cells(&all)[i]));
            copied[count++] = symbol->name;
        }
    }
    TRY(complete_scripts(apl, &all, copied));
    for (char *const *name = choice.names; *name; name++)
        if (!is_listed(copied, *name))
            print(apl, "NOT COPIED: %s\n", *name);
    return cell_none();
}
