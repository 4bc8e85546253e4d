/* dump.c: writes the :Namespace scripts, then every name in order, then the tacit functions, which
 * may use the others, and then the settings. */
#include "workspace/dump.h"

#include <stdio.h>
#include <stdlib.h>

#include "workspace/objects.h"
#include "workspace/script_record.h"
#include "workspace/source.h"
#include "workspace/tacit.h"

typedef struct {
    Interpreter *apl;
    RavelBuilder *z;
    Dialect dialect; /* That which the source has switched to. */
    size_t temporaries;
    Dump values;
    Symbol **sorted; /* All the symbols, by name. */
    size_t count;
} Dumper;

/* In the order of writing. */
typedef enum {
    /* A tacit function with a part that no name has any more. Its ∇ functions are defined just for
     * it, before their names get what they have now. */
    STAGE_ORPHANED,
    STAGE_PLAIN,
    STAGE_TACIT,
    STAGE_SETTINGS,
    STAGE_COUNT,
} Stage;

static void switch_to(Dumper *dumper, Dialect dialect)
{
    if (dialect != dumper->dialect)
        bytes_print(dumper->z, ")DIALECT %s\n", dialect == DIALECT_DYALOG ? "DYALOG" : "GNU");
    dumper->dialect = dialect;
}

static Cell dump_definition(Dumper *dumper, const char *name, const Definition *definition)
{
    switch_to(dumper, definition->header.dialect);
    return source_of_definition(dumper->z, name, definition, false);
}

static void erase(Dumper *dumper, const char *name)
{
    switch_to(dumper, DIALECT_GNU);
    bytes_print(dumper->z, "⊣⎕EX '%s'\n", name);
}

static bool has_orphan(Interpreter *apl, const Callable *callable)
{
    const Callable *parts[MOST_PARTS];
    const Definition *definition = named_definition(callable);

    if (definition)
        return symbol_global(apl, definition->header.name)->callable != callable;
    for (size_t i = list_parts(callable, parts); i-- > 0;)
        if (has_orphan(apl, parts[i]))
            return true;
    return false;
}

static Dialect dialect_for(const Callable *callable, bool has_names)
{
    if (is_wholly_in(callable, DIALECT_GNU, has_names))
        return DIALECT_GNU;
    if (is_wholly_in(callable, DIALECT_DYALOG, has_names))
        return DIALECT_DYALOG;
    return is_spelled_in(callable, DIALECT_GNU) ? DIALECT_GNU : DIALECT_DYALOG;
}

/* name←function. A part that cannot be written there, being in the other dialect, is given a name
 * for the moment. `has_names` says that each ∇ function is defined under its own. */
static Cell dump_tacit(Dumper *dumper, const char *name, const Callable *callable, bool has_names)
{
    const Definition *missing = has_names ? NULL : named_definition(callable);
    Dialect dialect = dialect_for(callable, has_names);
    const Callable *parts[MOST_PARTS];
    Aliases aliases = {0};

    TRY(check_stack(&dumper->apl->engine));
    for (size_t i = list_parts(callable, parts); i-- > 0;) {
        if (is_wholly_in(parts[i], dialect, has_names))
            continue;
        char *alias = aliases.names[aliases.count];
        snprintf(alias, sizeof aliases.names[0], "⍙¯_part%zu", dumper->temporaries++);
        aliases.parts[aliases.count++] = parts[i];
        TRY(dump_tacit(dumper, alias, parts[i], has_names));
    }
    if (missing)
        TRY(dump_definition(dumper, bare_name(missing->header.name), missing));
    switch_to(dumper, dialect);
    TRY(source_of_naming(dumper->z, name, callable, &aliases));
    bytes_add_string(dumper->z, "\n");
    if (missing)
        erase(dumper, bare_name(missing->header.name));
    for (size_t i = 0; i < aliases.count; i++)
        erase(dumper, aliases.names[i]);
    return cell_none();
}

/* GNU APL could not load a dump that set ⎕DIV, ⎕FR or ⎕ML, so each is written only if it matters.
 */
static bool is_unchanged_addition(const Interpreter *apl, const Symbol *symbol)
{
    if (strcmp(symbol->name, "⎕DIV") == 0)
        return apl->engine.div == clear_settings.div;
    if (strcmp(symbol->name, "⎕ML") == 0)
        return apl->engine.ml == clear_settings.ml;
    return strcmp(symbol->name, "⎕FR") == 0;
}

static Stage stage_of(Interpreter *apl, const Symbol *symbol, const Binding *binding)
{
    if (symbol->system)
        return STAGE_SETTINGS;
    if (!is_tacit(symbol, binding->callable))
        return STAGE_PLAIN;
    return has_orphan(apl, binding->callable) ? STAGE_ORPHANED : STAGE_TACIT;
}

/* A function is written in the script of its space, and every variable at the root, as X.name. */
static Cell dump_object(Dumper *dumper, Symbol *symbol, const Symbol *space, Stage stage)
{
    Interpreter *apl = dumper->apl;
    const Binding *binding = symbol_global(apl, symbol);

    if (stage_of(apl, symbol, binding) != stage || is_unchanged_addition(apl, symbol))
        return cell_none();
    if (binding->callable ? !is_directly_in(symbol, space) : space != NULL)
        return cell_none();
    TRY(check_parts_at_home(apl, symbol, binding->callable));
    OWNED Cell value = object_value(apl, symbol, binding);
    TRY(value);
    if (!cell_is_none(&value)) {
        switch_to(dumper, DIALECT_GNU);
        TRY(dump_variable(&dumper->values, symbol->name, &value));
    } else if (is_tacit(symbol, binding->callable)) {
        TRY(dump_tacit(dumper, bare_name(symbol), binding->callable, stage == STAGE_TACIT));
    } else if (binding_definition(binding)) {
        TRY(dump_definition(dumper, bare_name(symbol), binding_definition(binding)));
    } else {
        return cell_none();
    }
    bytes_add_string(dumper->z, "\n");
    return cell_none();
}

static Cell dump_stage(Dumper *dumper, const Symbol *space, Stage stage)
{
    for (size_t i = 0; i < dumper->count; i++)
        TRY(dump_object(dumper, dumper->sorted[i], space, stage));
    return cell_none();
}

/* Those that stand directly in a space. */
static Cell dump_scripts(Dumper *dumper, const Symbol *outer)
{
    TRY(check_stack(&dumper->apl->engine));
    for (size_t i = 0; i < dumper->count; i++) {
        const Symbol *space = dumper->sorted[i];
        if (!is_directly_in(space, outer) || !is_script(dumper->apl, space))
            continue;
        Settings settings = script_settings(dumper->apl, space);
        bytes_print(dumper->z, ":Namespace %s\n", bare_name(space));
        TRY(dump_scripts(dumper, space));
        for (Stage stage = STAGE_ORPHANED; stage < STAGE_SETTINGS; stage++)
            TRY(dump_stage(dumper, space, stage));
        bytes_print(dumper->z, "(⎕IO ⎕PP ⎕ML ⎕DIV)←%d %d %d %d\n⎕CT←", settings.io, settings.pp,
                    settings.ml, settings.div);
        Cell tolerance = cell_float(settings.ct);
        TRY(source_of_expression(dumper->z, &tolerance, ENOUGH_DIGITS));
        bytes_add_string(dumper->z, "\n:EndNamespace\n\n");
    }
    return cell_none();
}

static int compare_symbols(const void *a, const void *b)
{
    return strcmp((*(Symbol *const *)a)->name, (*(Symbol *const *)b)->name);
}

Cell workspace_source(Interpreter *apl)
{
    size_t count = apl->symbols.count;
    SCRATCH Symbol **sorted = memory_new(&apl->engine, count, sizeof(Symbol *));
    BUILDER z = bytes_new(&apl->engine);
    Dumper dumper = {apl, &z, DIALECT_GNU, 0, dump_begin(&z), sorted, count};

    if (!sorted)
        return out_of_memory(&apl->engine);
    memcpy(sorted, apl->symbols.all, count * sizeof(Symbol *));
    qsort(sorted, count, sizeof(Symbol *), compare_symbols);
    bytes_add_string(&z, "#!/usr/bin/env -S apl --script\n\n");
    for (size_t i = 0; i < count; i++)
        TRY(dump_survey(&dumper.values, &symbol_global(apl, sorted[i])->value));
    TRY(dump_scripts(&dumper, NULL));
    for (Stage stage = STAGE_ORPHANED; stage < STAGE_COUNT; stage++) {
        if (stage == STAGE_SETTINGS) {
            switch_to(&dumper, DIALECT_GNU);
            dump_end(&dumper.values);
        }
        TRY(dump_stage(&dumper, NULL, stage));
    }
    return builder_finish(&z, NULL);
}
