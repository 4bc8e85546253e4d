/* script_record.c: a script's settings as a vector of ⎕IO, ⎕PP, ⎕ML, ⎕DIV and ⎕CT. */
#include "workspace/script_record.h"

#include "eval/closure.h"
#include "value/builder.h"
#include "workspace/function_record.h"
#include "workspace/tacit.h"

enum { IO, PP, ML, DIV, CT, SETTING_COUNT };

bool is_script(const Interpreter *apl, const Symbol *symbol)
{
    if (!symbol->is_space || symbol_class(symbol) != NAME_UNUSED)
        return false;
    for (size_t i = 0; i < apl->symbols.count; i++) {
        const Symbol *member = apl->symbols.all[i];
        if (symbol_class(member) != NAME_UNUSED && is_within(member->name, symbol->name))
            return true;
    }
    return false;
}

Cell script_contents(Interpreter *apl, const Symbol *space)
{
    Settings settings = script_settings(apl, space);

    return VECTOR_OF(&apl->engine, cell_integer(settings.io), cell_integer(settings.pp),
                     cell_integer(settings.ml), cell_integer(settings.div),
                     cell_float(settings.ct));
}

Cell settings_from_contents(Interpreter *apl, const Cell *contents, Settings *settings)
{
    static const double least[SETTING_COUNT] = {[PP] = 1};
    static const double most[SETTING_COUNT] = {
        [IO] = 1, [PP] = MAX_PRECISION, [ML] = 3, [DIV] = 1, [CT] = MAX_TOLERANCE};
    View given = cell_view(contents);
    double items[SETTING_COUNT];

    if (given.count != SETTING_COUNT || !type_is_real(given.type))
        return fail_malformed(apl);
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        items[i] = view_real(&given, i);
        if (items[i] < least[i] || items[i] > most[i])
            return fail_malformed(apl);
    }
    *settings =
        (Settings){(int)items[IO], (int)items[PP], (int)items[ML], (int)items[DIV], items[CT]};
    return cell_none();
}

Cell check_parts_at_home(Interpreter *apl, Symbol *name, const Callable *callable)
{
    const Callable *parts[MOST_PARTS];

    if (!callable || name->system)
        return cell_none();
    TRY(check_stack(&apl->engine));
    callable = callable_of(without_home(&callable->function));
    const Definition *definition = definition_of(callable);
    if (callable->kind == CALLABLE_GATE ||
        (definition && definition->code && !is_directly_in(name, definition->code->space)))
        return fail(&apl->engine, DOMAIN_ERROR,
                    "%s is made of a function from another namespace; call that in braces",
                    name->name);
    for (size_t i = list_parts(callable, parts); i-- > 0;)
        TRY(check_parts_at_home(apl, name, parts[i]));
    return cell_none();
}
