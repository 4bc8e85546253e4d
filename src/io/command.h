/* command.h: the commands that start with ) or ]. They write with print(). */
#pragma once

#include "io/output.h"

/* What follows a command's name, in UTF-8. */
typedef struct {
    size_t count;
    char **word;      /* Split at blanks, up to any ⍝; "quotes" keep blanks. NULL ends them. */
    const char *rest; /* Everything, as it was typed. */
} Arguments;

enum { ANY_NUMBER = -1 };

/* A table of these ends with a row that has no name. */
typedef struct Command {
    const char *name;                                          /* In upper case, with its ) or ]. */
    Cell (*run)(Interpreter *apl, const Arguments *arguments); /* Gives none or an error. */
    int least, most;                                           /* How many words it takes. */
    const char *usage;                                         /* Of the words: "[lib] name". */
    bool safe; /* Allowed under --safe: it changes no file and starts no program. */
} Command;

extern const Command basic_commands[], name_commands[], state_commands[];
extern const Command workspace_commands[], library_commands[], exchange_commands[];
extern const Command dialect_commands[];
extern const Command help_commands[], user_commands[], box_commands[];

/* Runs a line that starts with `name`, and sets *found, if ]USERCMD has made such a command. */
Cell run_user_command(Interpreter *apl, const char *name, const Arguments *arguments,
                      const Cell *line, bool *found);

/* Whether GNU APL has a command of this name that is not provided. */
bool is_left_out_command(const char *name);

/* The i-th of all commands, or NULL past the last. */
const Command *command_at(const Interpreter *apl, size_t i);

Cell run_command(Interpreter *apl, const Cell *line);

/* The same, giving the output as a vector of lines. */
Cell capture_command(Interpreter *apl, const Cell *line);

/* The error for a command to return when it fails with a message of its own, such as NOT SAVED.
 * It is shown as one line, and stops a script as any error does. The particulars stay for )MORE. */
__attribute__((format(printf, 2, 3))) Cell refuse(Interpreter *apl, const char *format, ...);

/* Passes on what a command gave. But under --script a refusal is printed to standard error, as GNU
 * APL does for some commands, and becomes none. */
Cell refusal_aside(Interpreter *apl, Cell outcome);

/* For a command to return if it needs every function gone, as )CLEAR and )LOAD do: unwinds them,
 * then calls the sequel. */
Cell after_unwinding(Interpreter *apl, Sequel *sequel, Cell argument);

/* Prints words in as many columns as fit ⎕PW, as )FNS does. Returns none or an error. */
Cell print_columns(Interpreter *apl, const char *const *words, size_t n);
