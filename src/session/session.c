/* session.c: a session's life, from the command line to the exit status. */
#include "session/session.h"

#include <errno.h>
#include <stdarg.h>

#include "session/options.h"
#include "session/report.h"
#include "session/terminal.h"
#include "session/tools.h"

static const Command tool_commands[] = {
    {")EDIT", edit_in_editor, 1, 1, "name", false},
    {")KEYS", draw_keyboard, 0, 0, "", true},
    {")PLOT", plot, 1, ANY_NUMBER, "expression", true},
    {")PROFILE", profile_expression, 1, ANY_NUMBER, "expression", true},
    {")TIME", time_expression, 1, ANY_NUMBER, "expression", true},
    {"]KEYB", draw_keyboard, 0, 0, "", true},
    {NULL},
};

void complain(Session *session, const char *format, ...)
{
    va_list arguments;

    fputs("apl: ", session->errors);
    va_start(arguments, format);
    vfprintf(session->errors, format, arguments);
    va_end(arguments);
    fputc('\n', session->errors);
}

bool session_open(Session *session, FILE *keyboard, FILE *screen, FILE *errors)
{
    Interpreter *apl = &session->apl;

    *session = (Session){.input = {.keyboard = keyboard, .screen = screen}, .errors = errors};
    if (!interpreter_init(apl) || !system_install(apl))
        return false;
    apl->system->input = &session->input;
    apl->hooks = (Hooks){{write_screen, apl}, show_value, report_fault, run_input, capture_command};
    session->input.session_commands = tool_commands;
    apl->suspends = apl->keeps_mistakes = true;
    return true;
}

void session_close(Session *session)
{
    terminal_close(session);
    discard_draft_directory(session);
    while (session->input.source)
        input_drop(&session->input);
    cell_release(&session->input.sequel_argument);
    system_destroy(&session->apl);
    interpreter_destroy(&session->apl);
}

static int run(Interpreter *apl)
{
    run_all_input(apl);
    output_flush(apl);
    return input_of(apl)->status;
}

void session_feed(Session *session, const char *source, size_t n)
{
    FILE *file = fmemopen((void *)source, n, "r");

    if (file && input_add(&session->apl, file, "", false))
        interpreter_run(&session->apl, run);
}

/* A reader that has gone is no fault, so it gets no message, only the status that SIGPIPE gives. */
static int status_after_output(Session *session, int status)
{
    output_flush(&session->apl);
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
        apply_command_line(&session, argc, argv);
        status = session.input.ended ? session.input.status : interpreter_run(&session.apl, run);
        status = status_after_output(&session, status);
    } else {
        complain(&session, "not enough memory to start");
    }
    session_close(&session);
    return status;
}
