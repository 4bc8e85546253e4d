/* terminal.h: a session with someone typing, on GNU readline. As readline's state and signals
 * belong to the process, it has one such session at most. */
#pragma once

#include "session/session.h"

/* Takes over the keyboard, Ctrl-C and the display of results, and greets. None or WS FULL. */
Cell terminal_open(Session *session);
void terminal_close(Session *session);

/* Whether the environment allows colour. */
bool terminal_has_colour(void);

typedef struct {
    size_t rows, columns;
} Window;

/* 24 by 80 if the screen is no terminal. */
Window window_of(const Session *session);

/* The `show` hook of a terminal: a result of many screens is cut to one. */
Cell show_screenful(Interpreter *apl, const Cell *value);

/* Makes Tab complete what the interpreter knows. */
void install_completion(Interpreter *apl);
