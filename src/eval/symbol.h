/* symbol.h: names and what they stand for. Dynamic scope is shallow binding: a symbol holds its
 * innermost binding, and those it hides wait in the frames of the calls. */
#pragma once

#include "syntax/role.h"
#include "value/array.h"

typedef struct Interpreter Interpreter;
typedef struct Callable Callable;
typedef struct Definition Definition;
typedef struct Function Function;

/* A ⎕ name. A variable or niladic function has `get`; `axis` is NULL if none was written. */
typedef struct {
    const char *name;
    Cell (*get)(Interpreter *apl);
    Cell (*set)(Interpreter *apl, Cell value);
    Cell (*monadic)(Interpreter *apl, const Cell *axis, Cell b);
    Cell (*dyadic)(Interpreter *apl, const Cell *axis, Cell a, Cell b);
    bool takes_axis;
    bool is_itemwise; /* Its monadic form is pure, and works on a simple array item by item. */
    /* Of a setting: gives it the value that a local starts with. */
    void (*localise)(Interpreter *apl);
    /* Of an operator, which takes two operands: calls the function that it has derived. The
     * operands are that function's `left` and `right`, and `a` is none in a monadic call. */
    Cell (*derived)(Interpreter *apl, const Function *function, Cell a, Cell b);
    /* This is what Dyalog code means by a name that an earlier row has given another meaning. */
    bool is_dyalog_twin;
    bool may_stand_alone; /* A function that, as a whole statement, is called with 0. */
} SystemName;

/* The numbers of ⎕NC. */
typedef enum {
    NAME_UNUSED,
    NAME_LABEL,
    NAME_VARIABLE,
    NAME_FUNCTION,
    NAME_OPERATOR,
    NAME_SYSTEM,
} NameClass;

typedef struct {
    Cell value;         /* Of a variable or label; otherwise none. */
    Callable *callable; /* Of a function or operator; otherwise NULL. */
    uint8_t role;       /* A Role. */
    bool read_only;     /* Anything but a variable or an unused name. */
} Binding;

struct Symbol {
    Binding binding;
    const SystemName *system;
    Symbol *next; /* In its hash bucket. */
    Symbol *twin; /* What Dyalog code means by this ⎕ name, if that is something else; or a gate. */
    Symbol *outer;   /* For a dfn's local, the symbol that its name means outside the dfn. */
    bool is_space;   /* It names a :Namespace script; see space.h. */
    bool is_private; /* It is a dfn's local, and in no table. */
    /* As a local it has changed role, and will on every call. Such changes no longer advance the
     * epoch: instead, a tree that depends on it is checked each time that it runs. */
    bool is_fickle;
    bool seen;   /* A mark for one pass over some names, which then clears it. */
    char name[]; /* UTF-8; ⎕ names in upper case. */
};

typedef struct {
    Symbol **all; /* In the order met. */
    size_t count;
    Symbol **buckets;
    size_t bucket_count;
} SymbolTable;

/* The symbol that holds what a name means now. A dfn's local that has not been assigned yet stands
 * for the name outside, so that x←x+1 works. */
static inline Symbol *symbol_visible(const Symbol *symbol)
{
    while (symbol->outer && !symbol->binding.callable && cell_is_none(&symbol->binding.value))
        symbol = symbol->outer;
    return (Symbol *)symbol;
}

/* An unused symbol that is in no table; memory_free frees it. NULL if there is no memory. */
Symbol *symbol_new(Engine *engine, const char *name, size_t length);

/* NULL if there is no memory. */
Symbol *symbol_intern(Interpreter *apl, const char *name, size_t length);

/* The same, in the space of the code that is running. */
Symbol *symbol_for_lexer(Engine *engine, const char *name, size_t length);

/* Frees the symbols from all[first] on that stand for nothing. Code points at its symbols without
 * counting them, so no code that was read since the table had `first` symbols may be left. */
void symbols_free_unused(Interpreter *apl, size_t first);

/* The symbol that characters at..at+n-1 of a view spell, blanks aside; NULL in *symbol if they are
 * not one name. Returns none or WS FULL. */
Cell symbol_from_text(Interpreter *apl, const View *text, size_t at, size_t n, Symbol **symbol);

/* The table must outlive the interpreter. False if there is no memory. */
bool register_system_names(Interpreter *apl, const SystemName *names, size_t count);

NameClass binding_class(const Binding *binding);
NameClass symbol_class(const Symbol *symbol);

/* The binding outside every function. A hidden system variable's value is there too. */
Binding *symbol_global(Interpreter *apl, Symbol *symbol);

/* name←value, for a system variable too. Returns none or an error. */
Cell symbol_assign(Interpreter *apl, Symbol *symbol, Cell value);

void symbol_make_fickle(Interpreter *apl, Symbol *symbol);

/* binding_replace for a name that is local to a call. */
void symbol_rebind(Interpreter *apl, Symbol *symbol, Binding replacement);

/* Whether a dfn's local may be made a variable or a function, whichever it is now. ∇ may not. */
static inline bool is_rebindable(const Symbol *symbol)
{
    return symbol->is_private && (symbol->outer || strcmp(symbol->name, "⍺") == 0);
}

/* Makes a binding, innermost or global, unused, a variable or a definition, whatever it was. */
void binding_replace(Interpreter *apl, Binding *binding, Binding replacement);
void binding_clear(Interpreter *apl, Binding *binding);
void binding_set_value(Interpreter *apl, Binding *binding, Cell value);
void binding_set_callable(Interpreter *apl, Binding *binding, Callable *callable);

void symbols_destroy(Interpreter *apl);
