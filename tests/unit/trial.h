/* trial.h: a whole session inside a test, with its output in memory. */
#pragma once

#include "support.h"

#include "session/session.h"

typedef struct {
    Session session;
    FILE *screen;
    char *output;
    size_t length, taken;
} Trial;

/* Errors do not suspend. Closing fails the test if anything is still allocated. */
void trial_open(Trial *trial);
void trial_close(Trial *trial);

/* What the source printed; valid until the next call. */
const char *trial_run(Trial *trial, const char *source);

/* The value of an expression, or its error. */
Cell trial_value(Trial *trial, const char *expression);

void trial_assign(Trial *trial, const char *name, Cell value);

/* The path of a file in the source tree, $APL_SOURCE, in a buffer that the next call reuses. */
const char *source_path(const char *relative);

/* All of a file, with a zero byte after it, for free(). */
char *read_file(const char *path, size_t *length);

/* Makes an empty directory the current one, and HOME. It is removed when the test's process ends.
 */
void enter_scratch_directory(void);
