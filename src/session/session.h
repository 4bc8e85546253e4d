/* session.h: an interpreter together with its input and output.
 *
 * The program is session_main. libapl, a test or a fuzzer opens a session on streams of its own,
 * such as those of open_memstream, and feeds it text. */
#pragma once

#include "io/command.h"

typedef struct {
    Interpreter apl; /* First, so that a hook can find its session. */
    Input input;
    FILE *errors;
    bool strict;   /* The first untrapped error ends the run with status 1. */
    bool detailed; /* Reports give the particulars and the calls; GNU APL's do not. */
    bool quiet;    /* No banner. */
    bool colour;
    Writer pictures;           /* If set, it gets each )PLOT as a whole SVG document. */
    struct Terminal *terminal; /* NULL unless someone is typing. */
    struct Profile *profile;   /* While )PROFILE runs. */
    char *drafts;              /* The directory of )EDIT, once made. */
} Session;

enum { STATUS_ERROR = 1, STATUS_USAGE = 2 };

#define ERROR_COLOUR "\033[1;31m"
#define PLAIN_COLOUR "\033[m"

static inline Session *session_of(Interpreter *apl)
{
    return (Session *)apl;
}

/* Makes a session that behaves as under --script. `keyboard` may be NULL. The streams are lent,
 * and the session must not move. False if there is no memory; it must be closed either way. */
bool session_open(Session *session, FILE *keyboard, FILE *screen, FILE *errors);
void session_close(Session *session);

/* Runs every source of input to its end, and returns the exit status. */
int session_run(Session *session);

/* Runs n bytes of source as a file would be run. Suspensions end with the text; names remain. */
void session_feed(Session *session, const char *source, size_t n);

/* Does what a command line says, and returns the exit status. */
int session_main(int argc, char **argv, FILE *keyboard, FILE *screen, FILE *errors);

/* Writes "apl: …" on the error stream. */
__attribute__((format(printf, 2, 3))) void complain(Session *session, const char *format, ...);
