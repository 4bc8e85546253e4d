/* input.h: where lines come from, and the loop that runs them.
 *
 * Sources form a stack. Lines are read from the top one, and when that ends, from the one below.
 * ⎕ and ⍞ always read the keyboard. */
#pragma once

#include <stdio.h>

#include "io/system.h"

#define INDENT "      "

typedef struct Source {
    struct Source *below;
    FILE *file;  /* NULL for the keyboard. */
    size_t line; /* How many have been read. */
    bool echoed; /* Each line is shown as if it had been typed. */
    /* If it has a dialect of its own, that holds from its first line to its end. `dialect` is then
     * the one to go back to. */
    bool has_dialect, has_switched;
    Dialect dialect;
    bool is_function; /* By its suffix, it may hold a definition with no ∇ around it. */
    char name[];      /* Empty unless it is a file. */
} Source;

/* What is left of a command that had to unwind every function first. */
typedef Cell Sequel(Interpreter *apl, const Cell *argument);

enum { OPEN_LINE_BYTES = 1024, REFUSAL_BYTES = 1024 };

typedef struct Input {
    Source *source;
    FILE *keyboard;
    /* Set at a terminal. Gives a line, none at the end, or an error: INTERRUPT for Ctrl-C. */
    Cell (*read_terminal)(Interpreter *apl, const char *prompt);
    bool ended; /* Nothing more is read or run. */
    int status; /* For the process to exit with. */

    Sequel *sequel;
    Cell sequel_argument;
    const struct Command *session_commands; /* A table of the layer above, or NULL. */
    char refusal[REFUSAL_BYTES];

    FILE *screen;
    /* Under --script, where the messages go that GNU APL keeps off standard output; else NULL. */
    FILE *asides;
    const Writer *uncaptured; /* While ⍎ takes a command's output: where output was going. */
    int (*after_write)(void); /* If set, told of each write to the screen. Gives an errno or 0. */
    int write_error;          /* The errno that ended output, or 0. */
    char open_line[OPEN_LINE_BYTES]; /* What has been written since the last newline. */
    size_t open_length;
    int boxing;       /* The ⎕CR style of ]BOXING, or 0. */
    bool always_more; /* )MORE AUTO */
    bool colour_on;   /* ]COLOR */
    bool terse;       /* A workspace that is read or written gets no line with its time. */
    int window_width; /* What ⎕PW was last made to follow; 0 in a new workspace. */
} Input;

static inline Input *input_of(const Interpreter *apl)
{
    return apl->system->input;
}

/* Adds a source on top of the others, or with `last` beneath them. It takes the file, on failure
 * too. `name` is for error reports, and its suffix may say that the file is Dyalog APL. Returns
 * NULL if there is no memory. */
Source *input_add(Interpreter *apl, FILE *file, const char *name, bool last);

/* Closes the top source. */
void input_drop(Interpreter *apl);

/* Whether the top source is someone typing. */
bool input_is_typed(const Input *input);

/* The next line of the top source or of the keyboard, without its ending; none if that has ended.
 * Only a terminal shows the prompt. */
Cell input_line(Interpreter *apl, const char *prompt);
Cell keyboard_line(Interpreter *apl, const char *prompt);

static inline bool failed_with(const Cell *outcome, Error error)
{
    return cell_failed(outcome) && cell_error_of(outcome) == error;
}

/* Ends the run, as )OFF does. Gives UNWINDING. */
Cell input_end(Interpreter *apl, int status);

/* Runs one line: a command, the start of a ∇ definition, or APL. Errors are reported, so it gives
 * none or UNWINDING. */
Cell run_line(Interpreter *apl, const Cell *line);

/* Runs lines until a suspension must end or the sources do. Gives UNWINDING. */
Cell run_input(Interpreter *apl);

/* Runs every source to its end, from outside any function. */
void run_all_input(Interpreter *apl);

/* Runs a file of APL source now, and closes it. Its errors are reported and do not suspend. Gives
 * none, WS FULL, or UNWINDING, after which the rest of the file is still the next input. */
Cell run_file(Interpreter *apl, FILE *file, const char *name);

/* The same for a file that has just been given to input_add. */
Cell run_top_source(Interpreter *apl);

/* Reports a failure that belongs to no statement. `line` is shown, with a caret, unless NULL.
 * Gives none or UNWINDING. */
Cell report_failure(Interpreter *apl, Cell failure, const Cell *line);

bool is_command_line(const View *line);

/* The first position from `at` on that holds no blank, and the character there; 0 past the end. */
size_t skip_blanks(const View *line, size_t at);
uint32_t glyph_at(const View *line, size_t at);
