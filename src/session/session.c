/* session.c: opens a session, runs its input and closes it. Nothing here needs a terminal. */
#include "session/session.h"

#include <stdarg.h>

#include "session/report.h"
#include "session/tools.h"
#include "workspace/tacit.h"

static const Command tool_commands[] = {
    {")EDIT", edit_in_editor, 1, 1, "name", false},
    COMMANDS_WITHOUT_TERMINAL,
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
    apl->hooks = (Hooks){{write_screen, apl}, show_value,      report_fault,
                         run_input,           capture_command, spell_function};
    session->input.session_commands = tool_commands;
    apl->suspends = apl->keeps_mistakes = true;
    return true;
}

void session_close(Session *session)
{
    discard_draft_directory(session);
    while (session->input.source)
        input_drop(&session->apl);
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

int session_run(Session *session)
{
    return interpreter_run(&session->apl, run);
}

void session_feed(Session *session, const char *source, size_t n)
{
    FILE *file = fmemopen((void *)source, n, "r");

    if (file && input_add(&session->apl, file, "", false))
        session_run(session);
}
