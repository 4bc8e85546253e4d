/* termcap.c: a termcap for which every terminal is a simple ANSI one, so that readline can be
 * linked without ncurses. */
#include <string.h>

char PC;
char *BC;
char *UP;

int tgetent(char *buffer, const char *terminal)
{
    (void)buffer;
    (void)terminal;
    return 1;
}

int tgetflag(const char *name)
{
    return strcmp(name, "am") == 0 || strcmp(name, "xn") == 0; /* How lines wrap. */
}

int tgetnum(const char *name)
{
    (void)name;
    return -1;
}

char *tgetstr(const char *name, char **area)
{
    static char *const strings[][2] = {
        {"ce", "\033[K"}, {"cr", "\r"}, {"le", "\b"}, {"nd", "\033[C"}, {"up", "\033[A"}};

    (void)area;
    for (size_t i = 0; i < sizeof strings / sizeof *strings; i++)
        if (strcmp(name, strings[i][0]) == 0)
            return strings[i][1];
    return NULL;
}

char *tgoto(const char *motion, int column, int row)
{
    (void)column;
    (void)row;
    return (char *)motion;
}

int tputs(const char *text, int lines, int (*put)(int byte))
{
    (void)lines;
    for (; text && *text; text++)
        put(*text);
    return 0;
}
