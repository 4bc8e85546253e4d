/* output.h: writing to the screen. Everything goes through apl->hooks.output, which a command
 * under ⍎ or an error report may have pointed elsewhere. */
#pragma once

#include "io/input.h"

/* The usual hooks.output. Its context is the interpreter. A failed write ends the run. */
void write_screen(void *context, const char *bytes, size_t n);

/* The same for a context that is a FILE, whose owner looks for errors. */
void write_stream(void *stream, const char *bytes, size_t n);

void output_flush(Interpreter *apl);

/* Flushes unless the keyboard has input waiting, so that a filter writes in blocks. */
void output_flush_for_reader(Interpreter *apl);

__attribute__((format(printf, 2, 3))) void print(Interpreter *apl, const char *format, ...);

/* The same, for a message that under --script goes to standard error. */
__attribute__((format(printf, 2, 3))) void print_aside(Interpreter *apl, const char *format, ...);

/* Writes a value as the dialect of the running code displays it. Returns none or an error. */
Cell display_value(Interpreter *apl, const Cell *value, const Writer *writer);

/* The value as ]BOXING draws it. Errors pass through. */
Cell boxed(Interpreter *apl, Cell value);

/* Display a value: plainly, as ⎕← does, or boxed, as a statement does. Give none or an error. */
Cell print_value(Interpreter *apl, Cell value);
Cell show_value(Interpreter *apl, const Cell *value);

/* UNWINDING if output has failed, else none. */
Cell output_status(Interpreter *apl);
