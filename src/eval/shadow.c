/* shadow.c: one list holds the shadowed names of all calls, those of the innermost first. */
#include "eval/shadow.h"

#include "eval/definition.h"

struct Shadow {
    Shadow *older;
    const Frame *frame;
    Symbol *symbol;
    Binding hidden;
};

/* NULL at the prompt. */
static Frame *innermost_call(const Interpreter *apl)
{
    Frame *frame = apl->frame;

    while (frame && frame->kind == FRAME_EXECUTE)
        frame = frame->caller;
    return frame && frame->kind == FRAME_FUNCTION ? frame : NULL;
}

static bool is_local(const Interpreter *apl, const Frame *frame, const Symbol *symbol)
{
    for (size_t i = 0; i < frame->definition->local_count; i++)
        if (frame->definition->locals[i].symbol == symbol)
            return true;
    for (const Shadow *shadow = apl->shadows; shadow && shadow->frame == frame;
         shadow = shadow->older)
        if (shadow->symbol == symbol)
            return true;
    return symbol->is_private;
}

static bool can_be_local(const Symbol *symbol)
{
    return !symbol->system || symbol->system->localise;
}

/* Notes what a name stands for now, and leaves it so. */
static Cell add_shadow(Interpreter *apl, Frame *frame, Symbol *symbol)
{
    OWNED Cell value =
        symbol->system ? symbol->system->get(apl) : cell_share(&symbol->binding.value);
    TRY(value);
    Shadow *shadow = memory_new(&apl->engine, 1, sizeof *shadow);

    if (!shadow)
        return out_of_memory(&apl->engine);
    *shadow = (Shadow){apl->shadows, frame, symbol, {cell_none()}};
    if (!symbol->system)
        shadow->hidden = symbol->binding;
    shadow->hidden.value = cell_move(&value);
    if (shadow->hidden.callable)
        callable_share(shadow->hidden.callable);
    apl->shadows = shadow;
    frame->has_shadows = true;
    return cell_none();
}

Cell shadow_name(Interpreter *apl, Symbol *symbol)
{
    Frame *frame = innermost_call(apl);

    if (!can_be_local(symbol))
        return fail(&apl->engine, DOMAIN_ERROR, "%s cannot be local", symbol->name);
    if (!frame || is_local(apl, frame, symbol))
        return cell_none();
    TRY(add_shadow(apl, frame, symbol));
    if (!symbol->system)
        symbol_rebind(apl, symbol, (Binding){cell_none()});
    return cell_none();
}

Cell shadow_targets(Interpreter *apl, const Code *code)
{
    Frame *frame = innermost_call(apl);
    const Tokens *tokens = &code->lines->tokens;

    if (!frame || !frame->definition->is_dfn)
        return cell_none();
    for (const Token *token = tokens->items; token < tokens->items + tokens->count; token++)
        if (token->is_target && can_be_local(token->symbol) && !is_local(apl, frame, token->symbol))
            TRY(add_shadow(apl, frame, token->symbol));
    return cell_none();
}

Binding *shadowed_binding(const Interpreter *apl, const Frame *frame, const Symbol *symbol)
{
    for (Shadow *shadow = apl->shadows; shadow && frame->has_shadows; shadow = shadow->older)
        if (shadow->frame == frame && shadow->symbol == symbol)
            return &shadow->hidden;
    return NULL;
}

void end_shadows(Interpreter *apl, const Frame *frame)
{
    while (apl->shadows && apl->shadows->frame == frame) {
        Shadow *shadow = apl->shadows;
        apl->shadows = shadow->older;
        if (shadow->symbol->system)
            shadow->symbol->system->set(apl, shadow->hidden.value);
        else
            symbol_rebind(apl, shadow->symbol, shadow->hidden);
        memory_free(shadow);
    }
}
