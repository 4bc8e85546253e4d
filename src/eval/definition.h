/* definition.h: functions and operators that the user defines, by ∇, ⎕FX, braces or ⎕NA. */
#pragma once

#include "eval/callable.h"
#include "eval/header.h"

/* The execution properties of dyadic ⎕FX, as bits. A locked function has them all. */
enum {
    NOT_DISPLAYABLE = 1,
    NOT_SUSPENDABLE = 2,
    NOT_INTERRUPTIBLE = 4,
    ERRORS_ARE_DOMAIN = 8,
    LOCKED = 15,
};

/* A function written in C. `a` is none in a monadic call, and `b` too in a niladic one. */
typedef struct {
    Cell (*call)(Interpreter *apl, void *context, Cell a, Cell b);
    void (*destroy)(void *context);
    void *context;
} Native;

typedef struct {
    Symbol *symbol;
    Binding fresh; /* What a call starts it as: a label's line, or else unused. */
} Local;

static inline bool is_label(const Local *local)
{
    return local->fresh.read_only;
}

struct Definition {
    Callable callable; /* It counts the references. */
    Header header;
    Tokens header_tokens;
    Local *locals; /* Everything that a call hides: header names, locals and labels, once each. */
    size_t local_count;
    size_t plain_count;    /* The locals before the system variables, which come last. */
    Definition *successor; /* What replaced it while it was suspended. */
    Code *code;
    Role role;
    bool is_dfn;
    bool is_elaborate; /* Its header has a list of names or a shy result. */
    bool may_be_shy;   /* A dfn is taken not to be until it has been. */

    /* A vector of character vectors, the header first: the rows of ⎕CR. A dfn's first is name←{….
     * For a native function, the arguments of the ⎕NA that makes it again. */
    Cell text;
    Cell lambda; /* The text from { to }; none for any other kind. */
    Native native;
    unsigned properties;
    int64_t fixed_at; /* Seconds since 1970. */
    char *file;       /* Where line 0 was read, or NULL; from memory_new. */
    size_t file_line;
};

/* NULL unless the callable, which may be NULL, is a definition. */
static inline Definition *definition_of(const Callable *callable)
{
    return callable && callable->kind == CALLABLE_DEFINED ? (Definition *)callable : NULL;
}

/* NULL unless the binding is to a definition. */
Definition *binding_definition(const Binding *binding);

/* Makes a definition from a vector of lines and binds it to nothing yet. On DEFN ERROR, *bad_line
 * is the line at fault, 0 for the header, and the particulars say why. */
Cell definition_from_lines(Interpreter *apl, const Cell *lines, Dialect dialect, Definition **made,
                           size_t *bad_line);

/* The same from a header and its further locals, already read. It takes the lines. */
Cell definition_from_header(Interpreter *apl, const Header *header, const Token *locals, size_t n,
                            Cell lines, Definition **made, size_t *bad_line);

/* A dfn or a lambda from its text, braces included. `name` may be NULL. */
Cell definition_from_braces(Interpreter *apl, const Cell *text, Symbol *name, Dialect dialect,
                            Definition **made);

/* The same, when it is known which of the two it is. A dfn may stand in the scope of another. */
Cell definition_from_lambda(Interpreter *apl, const Cell *text, Symbol *name, Definition **made);
Cell definition_from_dfn(Interpreter *apl, const Cell *text, Symbol *name, Dialect dialect,
                         Scope *outer, Definition **made);

/* For those that make definitions. The first takes the text, and gives NULL if there is no memory.
 * Locals are added with the settings last, and a label with its line; a name that is NULL, was
 * added before, or is a ⎕ name but no setting, is passed over. They must be ended, also after a
 * failure. */
Definition *definition_new(Engine *engine, Function function, Role role, Cell text);
Cell definition_add_local(Engine *engine, Definition *definition, Symbol *symbol, size_t line);
void definition_end_locals(Definition *definition);
Role header_role(const Header *header);

/* The name by which a dfn knows itself: ∇, or in a dop ∇∇. */
Symbol *dfn_own_name(const Definition *dfn);

/* Takes `native` and `text`, on failure too. */
Cell definition_from_native(Interpreter *apl, Symbol *name, Native native, bool niladic, Cell text,
                            Definition **made);

/* Binds a definition to its name, taking the reference. DEFN ERROR if the name is a variable or a
 * label. If the function it replaces is suspended, resuming goes on in the new one. */
Cell definition_install(Interpreter *apl, Definition *definition);

/* Whether a call of it has begun and not ended. */
bool definition_is_active(const Interpreter *apl, const Definition *definition);

void definition_destroy(Definition *definition);

static inline void definition_release(Definition *definition)
{
    callable_release(definition ? &definition->callable : NULL);
}

static inline void definition_cleanup(Definition **definition)
{
    definition_release(*definition);
}
#define DEFINITION __attribute__((cleanup(definition_cleanup))) Definition
