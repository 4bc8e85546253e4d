/* interpreter.c: the interpreter's life cycle. */
#include <sys/mman.h>

#include "eval/branch.h"
#include "eval/dormant.h"
#include "eval/fault.h"
#include "eval/space.h"
#include "value/text.h"

bool interpreter_init(Interpreter *apl)
{
    *apl = (Interpreter){.epoch = 1, .steps_left = SIZE_MAX};
    engine_init(&apl->engine);
    apl->engine.make_way = variables_make_way;
    return register_system_names(apl, &branch_name, 1) &&
           register_system_names(apl, &execute_name, 1);
}

static double default_tolerance(Dialect dialect)
{
    return dialect == DIALECT_DYALOG ? 1E-14 : clear_settings.ct;
}

void interpreter_set_dialect(Interpreter *apl, Dialect dialect)
{
    if (apl->engine.ct == default_tolerance(apl->dialect))
        apl->engine.ct = default_tolerance(dialect);
    apl->dialect = dialect;
}

void interpreter_clear(Interpreter *apl)
{
    while (apl->script)
        abandon_script(apl);
    for (size_t i = 0; i < apl->symbols.count; i++) {
        Symbol *symbol = apl->symbols.all[i];
        if (!symbol->system && symbol_class(symbol) != NAME_UNUSED)
            binding_clear(apl, &symbol->binding);
    }
    for (size_t i = 0; i < EXECUTE_CACHE; i++) {
        code_release(apl->executed[i]);
        apl->executed[i] = NULL;
    }
    fault_clear(&apl->in_flight);
    fault_clear(&apl->last_fault);
    symbols_free_unused(apl, 0);
    engine_reset_settings(&apl->engine);
    apl->engine.ct = default_tolerance(apl->dialect);
}

void interpreter_destroy(Interpreter *apl)
{
    interpreter_clear(apl);
    symbols_destroy(apl);
    engine_destroy(&apl->engine);
    if (apl->stack)
        munmap(apl->stack, apl->stack_bytes);
}

void interpreter_watch(Interpreter *apl, void (*watcher)(Interpreter *apl))
{
    apl->watcher = watcher;
    apl->epoch++;
}

Cell write_line(Interpreter *apl, const Cell *text)
{
    View characters = cell_view(text);
    size_t length;
    SCRATCH char *bytes =
        text_range_to_utf8(&apl->engine, &characters, 0, characters.count, &length);

    if (!bytes)
        return out_of_memory(&apl->engine);
    bytes[length] = '\n';
    apl->hooks.output.write(apl->hooks.output.context, bytes, length + 1);
    return cell_none();
}
