/* objects.c: between bindings and records. docs/workspaces.md lists the kinds of record. */
#include "workspace/objects.h"

#include "eval/node.h"
#include "eval/space.h"
#include "value/builder.h"
#include "value/text.h"
#include "workspace/function_record.h"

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

static Cell record_of(Interpreter *apl, const Symbol *symbol, const Binding *binding)
{
    Engine *engine = &apl->engine;
    uint32_t kind = RECORD_VARIABLE;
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

    TRY(check_no_script(apl));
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
    TRY(symbol_from_text(apl, &name, 0, name.count, symbol));
    bool fits =
        *symbol && (!(*symbol)->system ||
                    (is_setting(*symbol) && cell_character_of(&parts[KIND]) == RECORD_VARIABLE));
    return fits ? cell_none() : fail_malformed(apl);
}

/* Leaves *made NULL for a variable. */
static Cell read_function(Interpreter *apl, const Cell *record, Symbol *name, Callable **made)
{
    const Cell *fields = items_of_record(record, RECORD_PARTS);
    uint32_t kind = cell_character_of(&fields[KIND]);

    return kind == RECORD_VARIABLE
               ? cell_none()
               : function_from_contents(apl, kind, &fields[CONTENTS], name, made);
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
    if (function)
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
