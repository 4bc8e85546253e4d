/* interpreter.h: the one state struct, and what the layers above the evaluator use of it. */
#pragma once

#include "eval/symbol.h"
#include "format/format.h"
#include "syntax/dialect.h"

typedef struct Statement Statement;
typedef struct Node Node;
typedef struct Code Code;
typedef struct Scope Scope;
typedef struct Script Script;
typedef struct Shadow Shadow;

enum { MAX_CALL_DEPTH = 500000 };

/* An error as it was reported. It belongs to the frame in which it happened. */
typedef struct Fault {
    Error error;
    int64_t type[2];  /* ⎕ET */
    Cell lines[3];    /* ⎕EM: the message, the statement and the carets, as vectors. */
    Symbol *unknown;  /* The name that had no value, or NULL. */
    bool unreadable;  /* The line could not be lexed: GNU APL shows the message alone. */
    const Node *node; /* The call that failed, while it is suspended, and its ⎕L ⎕R ⎕X. */
    Cell operands[3];
} Fault;

typedef enum {
    FRAME_IMMEDIATE, /* A line of input; ⋆ in )SI. */
    FRAME_EXECUTE,   /* ⍎ and its relatives. */
    FRAME_FUNCTION,
} FrameKind;

/* What the control structures of one call remember; see control.h. */
typedef struct {
    size_t count;
    Cell cells[];
} Slots;

typedef struct Frame {
    struct Frame *caller;
    Definition *definition;     /* For FRAME_FUNCTION. */
    const Statement *statement; /* The one that is running. */
    Fault *fault;
    Binding *hidden;            /* What each of the definition's locals hides. */
    Slots *slots;               /* NULL until one is needed. */
    uint32_t hidden_activation; /* For a dfn, the depth of the call whose values `hidden` holds. */
    uint8_t kind;               /* A FrameKind. */
    bool suspended;
    bool moved;       /* To a newer definition, so that `hidden` is from memory_new. */
    bool has_shadows; /* See shadow.h. */
} Frame;

/* Why UNWINDING is being passed up. */
typedef enum {
    UNWIND_BRANCH,  /* →n from ⍎ or from input: to the function that it resumes. */
    UNWIND_REPEAT,  /* 0→1 in a line of input: to the start of that line. */
    UNWIND_RETRY,   /* →⍬ from input: to the call that failed. */
    UNWIND_ESCAPE,  /* →: to the input line that began the latest suspended calls. */
    UNWIND_ABANDON, /* After a report that does not suspend: to the latest input line. */
    UNWIND_TRAPPED, /* An error, to ⎕EA or its like. */
    UNWIND_CAUGHT,  /* An error, to a :Trap or an error guard. */
    UNWIND_SIGNAL,  /* An error that the function's caller is to report. */
    UNWIND_ALL,     /* )SIC, )CLEAR, )LOAD, )OFF: out of every suspension. */
} Unwind;

/* The :Trap or error guard that an error is on its way to. */
typedef struct {
    const Frame *frame;
    const Statement *trap;
} Catcher;

/* A call that a dfn has left for its caller to make. */
typedef struct {
    Callable *callee; /* NULL if there is none. */
    Cell a, b;
} TailCall;

/* Who may make variables dormant just now; see dormant.h. */
typedef struct {
    const Frame *frame;
    const Cell *target;
} Permit;

/* What the evaluator needs of the layers above. Each returns none or an error unless it says. */
typedef struct {
    Writer output;
    Cell (*show)(Interpreter *apl, const Cell *value);    /* The value of a statement, or ⎕←. */
    Cell (*report)(Interpreter *apl, const Fault *fault); /* Untrapped; apl->frame is intact. */
    /* Runs input with execute_line until that gives UNWINDING, and returns it. Input that has
     * ended is UNWIND_ALL. */
    Cell (*suspend)(Interpreter *apl);
    Cell (*command)(Interpreter *apl, const Cell *line); /* ⍎')…': the output as a value. */
    Cell (*spell)(Interpreter *apl, const Callable *callable); /* As text. */
} Hooks;

enum { EXECUTE_CACHE = 64 };

struct Interpreter {
    Engine engine;  /* First, so that a Function can find its interpreter. */
    uint64_t epoch; /* Advances when a name changes role, so that cached trees are checked. */
    Frame *frame;   /* The innermost. */
    size_t call_depth;
    TailCall tail_call;
    Permit permit;
    size_t dormant_count;
    SymbolTable symbols;
    Hooks hooks;
    struct System *system; /* The state of the ⎕ names and commands. */

    Shadow *shadows; /* The latest; see shadow.h. */
    Script *script;  /* The innermost :Namespace that input has opened and not ended, or NULL. */
    Dialect dialect; /* Of lines of input. */
    bool suspends;   /* An error in a function suspends it; otherwise it is abandoned. */
    bool keeps_mistakes; /* As in GNU APL, an error in a line of input suspends that too. */
    bool keeps_input;    /* The code of a line of input is kept for the next time, as for ⍎. */
    bool safe;           /* --safe: no ⎕NA, no commands, no writing of files. */
    bool plain;          /* No fusion, idioms or short cuts: what tests compare those with. */
    size_t steps_left;   /* Calls and branches until INTERRUPT; all but endless by default. */

    /* If set, called whenever another statement starts or a call returns, for )PROFILE.
     * Change it through interpreter_watch. */
    void (*watcher)(Interpreter *apl);

    bool committed;    /* What a call has just given is not to be shown; see shy.c. */
    bool speculating;  /* Errors are handed back unreported. */
    size_t trap_depth; /* One more than the call depth of the innermost ⎕EA or its like, or 0. */
    const Frame *trap_frame; /* The frame that called it. */
    Catcher catcher;         /* For UNWIND_CAUGHT. */
    Unwind unwind;
    int64_t branch_target;
    size_t signal_depth;      /* The call depth at which UNWIND_SIGNAL ends. */
    Fault in_flight;          /* For UNWIND_TRAPPED, UNWIND_CAUGHT and UNWIND_SIGNAL. */
    Fault last_fault;         /* The latest that outlived its frame. */
    const Statement *resumed; /* Where → last resumed, which is not to stop again. */
    Code *executed[EXECUTE_CACHE];

    char *stack; /* Mapped by the first interpreter_run. */
    size_t stack_bytes;
};

static inline Interpreter *interpreter_of(Engine *engine)
{
    return (Interpreter *)engine;
}

/* The caller then sets the hooks. False if there is no memory. */
bool interpreter_init(Interpreter *apl);
void interpreter_destroy(Interpreter *apl);

/* Erases every name and resets the settings. No function may be running. */
void interpreter_clear(Interpreter *apl);

/* Sets the dialect of input. If ⎕CT has the old dialect's default, it gets the new one's. */
void interpreter_set_dialect(Interpreter *apl, Dialect dialect);

void interpreter_watch(Interpreter *apl, void (*watcher)(Interpreter *apl));

/* Calls `body` on a large, lazily committed stack and returns its result. Calls do not nest. */
int interpreter_run(Interpreter *apl, int (*body)(Interpreter *apl));

/* Runs one line of input, or several with line feeds between, showing its values and reporting its
 * errors through the hooks. Gives none, or UNWINDING if the suspension that read the line must end.
 * Outside any suspension only UNWIND_ALL gets this far. */
Cell execute_line(Interpreter *apl, const Cell *line);

/* ⍎text, for a character scalar or vector: the last statement's value, or none. */
Cell execute_text(Interpreter *apl, const Cell *text);

/* The same, except that in a dfn it makes no name local. */
Cell execute_text_globally(Interpreter *apl, const Cell *text);

/* execute_text with errors trapped: one gives UNWIND_TRAPPED, and is in apl->in_flight. */
Cell execute_trapped(Interpreter *apl, const Cell *text);

/* ⍎¨B. As in GNU APL, an error or a branch in an item is an error of the whole call. */
Cell execute_each(Interpreter *apl, Cell b);

/* ⍎ */
extern const SystemName execute_name;

/* Starts unwinding. */
static inline Cell unwind(Interpreter *apl, Unwind reason)
{
    apl->unwind = reason;
    return cell_error(UNWINDING);
}

static inline bool unwinds_for(const Interpreter *apl, const Cell *outcome, Unwind reason)
{
    return cell_failed(outcome) && cell_error_of(outcome) == UNWINDING && apl->unwind == reason;
}

/* The dialect of the code that is running; between lines of input, that of the input. */
Dialect running_dialect(const Interpreter *apl);

/* The line that a function's frame is at. */
size_t frame_line(const Frame *frame);

/* NAME[line] for a function's frame, then the suffix. */
Cell frame_position(Interpreter *apl, const Frame *frame, const char *suffix);

/* The statement that a frame is at, as an error report spells it. */
Cell frame_statement(Interpreter *apl, const Frame *frame);

/* Writes a character vector and a newline through the output hook. */
Cell write_line(Interpreter *apl, const Cell *text);
