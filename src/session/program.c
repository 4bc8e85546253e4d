/* program.c: the program's session, from the command line to the exit status. */
#include <errno.h>

#include "session/flusher.h"
#include "session/options.h"
#include "session/terminal.h"

/* A reader that has gone is no fault, so it gets no message, only the status that SIGPIPE gives. */
static int status_after_output(Session *session, int status)
{
    output_flush(&session->apl);
    if (!session->input.write_error)
        session->input.write_error = flusher_error();
    if (session->input.write_error == EPIPE)
        return 128 + SIGPIPE;
    if (!session->input.write_error)
        return status;
    complain(session, "cannot write the output: %s", strerror(session->input.write_error));
    return STATUS_ERROR;
}

int session_main(int argc, char **argv, FILE *keyboard, FILE *screen, FILE *errors)
{
    Session session;
    int status = STATUS_ERROR;

    if (session_open(&session, keyboard, screen, errors)) {
        if (screen == stdout)
            session.input.after_write = flusher_note_write;
        apply_command_line(&session, argc, argv);
        status = session.input.ended ? session.input.status : session_run(&session);
        status = status_after_output(&session, status);
    } else {
        complain(&session, "not enough memory to start");
    }
    terminal_close(&session);
    session_close(&session);
    return status;
}
