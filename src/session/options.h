/* options.h: the command line. */
#pragma once

#include "session/session.h"

/* Sets the session's manner, ⎕ARG and sources. If there is nothing to run, as after --help or a
 * mistake, it leaves the input ended, with the status to exit with. */
void apply_command_line(Session *session, int argc, char **argv);
