/* main.c: the program `apl`. */
#include "session/session.h"

/* The write that raised the signal fails instead. Unlike SIG_IGN, children do not inherit this. */
static void carry_on(int signal_number)
{
    (void)signal_number;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, carry_on);
    signal(SIGXFSZ, carry_on);
    return session_main(argc, argv, stdin, stdout, stderr);
}
