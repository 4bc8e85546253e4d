/* scope.c: makes a dfn's private symbols and finds them by name. */
#include "eval/scope.h"

#include "eval/code.h"
#include "eval/definition.h"
#include "syntax/parser.h"

Scope *scope_new(Engine *engine, Scope *outer)
{
    Scope *scope = memory_new(engine, 1, sizeof *scope);

    if (scope)
        *scope = (Scope){.references = 1, .outer = scope_share(outer)};
    return scope;
}

Scope *scope_share(Scope *scope)
{
    if (scope)
        scope->references++;
    return scope;
}

/* No call is running by then, so the symbols hold nothing. */
void scope_release(Scope *scope)
{
    if (!scope || --scope->references)
        return;
    for (size_t i = 0; i < scope->count; i++)
        memory_free(scope->names[i].symbol);
    memory_free(scope->names);
    scope_release(scope->outer);
    memory_free(scope);
}

ScopedName *scope_own(const Scope *scope, const char *name)
{
    /* A lambda that gains a guard becomes a dfn, and its operands keep their names. */
    if (strcmp(name, "⍶") == 0)
        name = "⍺⍺";
    else if (strcmp(name, "⍹") == 0)
        name = "⍵⍵";
    for (size_t i = 0; i < scope->count; i++)
        if (strcmp(scope->names[i].symbol->name, name) == 0)
            return &scope->names[i];
    return NULL;
}

ScopedName *scope_add(Engine *engine, Scope *scope, const char *name, Symbol *outer)
{
    ScopedName *known = scope_own(scope, name);

    if (known)
        return known;
    if (!memory_reserve(engine, &scope->names, scope->count + 1, sizeof(ScopedName)))
        return NULL;
    Symbol *symbol = symbol_new(engine, name, strlen(name));
    if (!symbol)
        return NULL;
    symbol->is_private = true;
    symbol->outer = outer;
    scope->names[scope->count] = (ScopedName){.symbol = symbol};
    return &scope->names[scope->count++];
}

Symbol *scope_resolve(Scope *scope, Symbol *symbol)
{
    if (!scope || symbol->system)
        return symbol;
    const ScopedName *own = scope_own(scope, symbol->name);
    Symbol *meant = own ? own->symbol : scope_resolve(scope->outer, symbol);
    const Symbol *outside = own ? meant->outer : meant;

    scope->captures |= outside && outside->is_private;
    return meant;
}

Scope *current_scope(const Interpreter *apl)
{
    for (const Frame *frame = apl->frame; frame; frame = frame->caller) {
        if (frame->kind == FRAME_FUNCTION)
            return frame->definition->code->scope;
        /* A line that ⍎ is running has found it already, so deep recursion needs no long walk. */
        if (frame->kind == FRAME_EXECUTE && frame->statement && frame->statement->code)
            return frame->statement->code->scope;
        if (frame->kind == FRAME_IMMEDIATE && !(frame->caller && frame->caller->suspended))
            break;
    }
    return NULL;
}

/* In f x←1 and a b←1 2 alike, every name is marked, since which are functions is not known yet. A
 * local that is never assigned does no harm. */
void mark_targets(Tokens *tokens)
{
    Token *first = tokens->items;

    for (size_t arrow = 0; arrow < tokens->count; arrow++) {
        if (first[arrow].kind != TOKEN_ASSIGN)
            continue;
        size_t start = names_before(first, first + arrow) - first;
        if (start > 0 && first[start - 1].op == OPERATOR_INNER) /* A member, as in A.b← */
            start++;
        bool modifies = arrow > start + 3 && first[arrow - 3].kind == TOKEN_OPEN_PAREN; /* a(f)← */
        for (size_t i = start; i < arrow && !modifies; i++)
            first[i].is_target = first[i].kind == TOKEN_NAME;
    }
}
