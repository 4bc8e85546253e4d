/* scope.h: the names that are local to a dfn.
 *
 * Lexical scope is renaming. A dfn's ⍺, ⍵, ∇, operands and assigned names are private symbols, in
 * no table, and only the tokens of its body and of the dfns inside it point at them. A call hides
 * and restores them as it does any local, so nothing that runs a tree knows the difference. */
#pragma once

#include "eval/interpreter.h"
#include "syntax/lexer.h"

typedef struct {
    Symbol *symbol;
    /* Where it is last assigned to; line 0 and column 0 if it never is. */
    size_t line, column;
} ScopedName;

struct Scope {
    size_t references;
    Scope *outer; /* That of the enclosing dfn, or NULL. */
    ScopedName *names;
    size_t count;
    bool captures; /* The dfn, or one inside it, may use a name of an outer scope. */
    /* The depth of the call whose values the names hold now, or 0. */
    size_t activation;
};

/* NULL if there is no memory. */
Scope *scope_new(Engine *engine, Scope *outer);

/* These take NULL too. */
Scope *scope_share(Scope *scope);
void scope_release(Scope *scope);

/* The scope's own entry for a name, made if it has none. Until it is assigned, its symbol stands
 * for `outer`, which may be NULL. Gives NULL if there is no memory. */
ScopedName *scope_add(Engine *engine, Scope *scope, const char *name, Symbol *outer);

/* The scope's own entry for a name, or NULL. */
ScopedName *scope_own(const Scope *scope, const char *name);

/* What a name from the table means in a scope, which may be NULL. */
Symbol *scope_resolve(Scope *scope, Symbol *symbol);

/* The scope of the dfn that is running or suspended, or NULL. */
Scope *current_scope(const Interpreter *apl);

/* The symbol that holds what a name from the table means to the code that is running. */
static inline Symbol *symbol_here(const Interpreter *apl, Symbol *symbol)
{
    return symbol ? symbol_visible(scope_resolve(current_scope(apl), symbol)) : NULL;
}

/* Sets `is_target` of each name that a ← may assign as a whole. */
void mark_targets(Tokens *tokens);
