/* termcap.c: a termcap that knows no terminal, so that readline can be linked without ncurses.
 * readline then treats every terminal as a plain one. */
#include <stddef.h>

char PC;
char *BC;
char *UP;

int tgetent(char *buffer, const char *terminal)
{
    (void)buffer;
    (void)terminal;
    return 0;
}

int tgetflag(const char *name)
{
    (void)name;
    return 0;
}

int tgetnum(const char *name)
{
    (void)name;
    return -1;
}

char *tgetstr(const char *name, char **area)
{
    (void)name;
    (void)area;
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
