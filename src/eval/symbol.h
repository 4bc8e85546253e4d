/* symbol.h: names and what they stand for. Dynamic scope is shallow binding: a symbol holds its
 * innermost binding, and those it hides wait in the frames of the calls. */
#pragma once

#include "syntax/role.h"
#include "value/array.h"

typedef struct Interpreter Interpreter;
typedef struct Callable Callable;
typedef struct Definition Definition;

/* A ⎕ name. A variable or niladic function has `get`; `axis` is NULL if none was written. */
typedef struct {
    const char *name;
    Cell (*get)(Interpreter *apl);
    Cell (*set)(Interpreter *apl, Cell value);
    Cell (*monadic)(Interpreter *apl, const Cell *axis, Cell b);
    Cell (*dyadic)(Interpreter *apl, const Cell *axis, Cell a, Cell b);
    bool takes_axis;
    void (*localise)(
        Interpreter *apl); /* Of a setting: gives it the value that a local starts with. */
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
    bool seen;    /* A mark for one pass over some names, which then clears it. */
    char name[];  /* UTF-8; ⎕ names in upper case. */
};

typedef struct {
    Symbol **all; /* In the order met. */
    size_t count;
    Symbol **buckets;
    size_t bucket_count;
} SymbolTable;

/* NULL if there is no memory. */
Symbol *symbol_intern(Interpreter *apl, const char *name, size_t length);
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

/* Makes a binding, innermost or global, unused, a variable or a definition, whatever it was. */
void binding_replace(Interpreter *apl, Binding *binding, Binding replacement);
void binding_clear(Interpreter *apl, Binding *binding);
void binding_set_value(Interpreter *apl, Binding *binding, Cell value);
void binding_set_callable(Interpreter *apl, Binding *binding, Callable *callable);

void symbols_destroy(Interpreter *apl);
