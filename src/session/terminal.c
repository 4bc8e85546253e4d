/* terminal.c: reading lines through readline: glyph keys, pasting, history and Ctrl-C. */
#include "session/terminal.h"

#include <fcntl.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"
#include "eval/definition.h"
#include "eval/fault.h"
#include "session/keyboard.h"
#include "session/readline.h"
#include "value/text.h"

enum { HISTORY_LINES = 2000, SIGNAL_POLL_MILLISECONDS = 200 };

#define INPUT_COLOUR "\001\033[36m\002"
#define PASTE_END "\033[201~"

typedef struct Terminal {
    char history[PATH_MAX]; /* Empty if none is kept. */
    char *pasted;           /* What of it is still to be entered runs from `next` to `length`. */
    size_t next, length;
    volatile sig_atomic_t
        stopped;      /* Ctrl-C since the last prompt, even if APL has dealt with it. */
    bool forces_utf8; /* The user's locale has another encoding. */
} Terminal;

/* Readline's callbacks and signal handlers take no context. */
static Session *typist;

static void interrupt(int signal_number)
{
    (void)signal_number;
    typist->apl.engine.interrupted = 1;
    typist->terminal->stopped = 1;
}

/* Ctrl-C makes readline return. The timeout catches a signal that comes just before the wait. */
static int read_key(FILE *stream)
{
    struct pollfd keyboard = {fileno(stream), POLLIN, 0};
    uint8_t key = 0;

    for (;;) {
        rl_check_signals();
        if (typist->apl.engine.interrupted)
            return EOF;
        if (poll(&keyboard, 1, SIGNAL_POLL_MILLISECONDS) > 0 && !rl_pending_signal())
            return read(keyboard.fd, &key, 1) == 1 ? key : EOF;
    }
}

/* Shows one more backtick, and waits for the key after it. */
static int key_after_backtick(void)
{
    rl_insert_text("`");
    rl_redisplay();
    return rl_read_key();
}

static int replace_backticks(int count, const char *text)
{
    rl_delete_text(rl_point - count, rl_point);
    rl_point -= count;
    return rl_insert_text(text) < 0;
}

static int type_glyph(int count, int key)
{
    (void)count;
    key = key_after_backtick();
    if (key == '`') {
        key = key_after_backtick();
        if (key == ' ')
            return replace_backticks(2, "⋄ ");
    } else if (glyph_of_key(key) || key == ' ') {
        return replace_backticks(1, key == ' ' ? "`" : glyph_of_key(key));
    }
    return key == EOF ? 0 : rl_execute_next(key);
}

/* Types the next pasted line, and enters it unless it is an unfinished last one. */
static int type_pasted_line(void)
{
    Terminal *terminal = typist->terminal;

    if (terminal->next >= terminal->length)
        return 0;
    char *line = terminal->pasted + terminal->next;
    size_t n = strcspn(line, "\r\n");
    bool finished = line[n];
    size_t ending = strncmp(line + n, "\r\n", 2) == 0 ? 2 : 1;
    terminal->next += n + ending;
    line[n] = '\0';
    rl_insert_text(line);
    return finished ? rl_execute_next('\n') : 0;
}

static int paste(int count, int key)
{
    Terminal *terminal = typist->terminal;
    size_t mark = strlen(PASTE_END);
    size_t n = 0;

    (void)count;
    terminal->length = terminal->next = 0;
    while (n < mark || memcmp(terminal->pasted + n - mark, PASTE_END, mark)) {
        key = rl_read_key();
        if (key == EOF || !memory_reserve(&typist->apl.engine, &terminal->pasted, n + 1, 1))
            return 1;
        terminal->pasted[n++] = (char)key;
    }
    terminal->length = n - mark;
    terminal->pasted[terminal->length] = '\0';
    return type_pasted_line();
}

static void open_history(Terminal *terminal)
{
    const char *state = getenv("XDG_STATE_HOME");
    bool given = state && *state == '/';
    const char *root = given ? state : getenv("HOME");
    char *path = terminal->history;

    if (!root || snprintf(path, PATH_MAX, "%s%s/" PACKAGE_NAME "/history", root,
                          given ? "" : "/.local/state") >= PATH_MAX) {
        *path = '\0';
        return;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    int file = open(path, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    if (file >= 0)
        close(file);
    history_truncate_file(path, HISTORY_LINES);
    read_history(path);
}

/* Each line is saved at once, so that nothing is lost and sessions can share the file. */
static void remember(const char *line)
{
    const HIST_ENTRY *latest = history_get(history_base + history_length - 1);

    if (!line[strspn(line, " ")] || (latest && !strcmp(latest->line, line)))
        return;
    add_history(line);
    if (typist->terminal->history[0])
        append_history(1, typist->terminal->history);
}

/* A ⎕PW that the user sets holds until the window changes. */
static void follow_window(Session *session)
{
    int width = (int)min_size(max_size(window_of(session).columns, MIN_WIDTH), MAX_WIDTH);

    if (width != session->input.window_width)
        session->apl.engine.pw = width;
    session->input.window_width = width;
}

/* APL is UTF-8 whatever the locale, but readline takes its encoding from the environment at each
 * call. So the environment is changed for that long only, and child processes get the user's. */
static char *readline_in_utf8(const Terminal *terminal, const char *prompt)
{
    if (!terminal->forces_utf8)
        return readline(prompt);

    const char *chosen = getenv("LC_ALL");
    char *saved = chosen ? strdup(chosen) : NULL;
    setenv("LC_ALL", "C.UTF-8", 1);
    char *line = readline(prompt);
    if (saved)
        setenv("LC_ALL", saved, 1);
    else
        unsetenv("LC_ALL");
    free(saved);
    return line;
}

/* With no prompt of its own, the line goes on from what ⍞← wrote, which readline must redraw. */
static Cell read_typed_line(Interpreter *apl, const char *prompt)
{
    Session *session = session_of(apl);
    Input *input = &session->input;
    Terminal *terminal = session->terminal;
    char shown[2 * OPEN_LINE_BYTES];

    session->colour = input->colour_on;
    if (input->open_length && *prompt)
        print(apl, "\n");
    snprintf(shown, sizeof shown, "%.*s%s%s", (int)input->open_length, input->open_line,
             session->colour ? INPUT_COLOUR : "", prompt);
    if (input->open_length)
        print(apl, "\r");
    output_flush(apl);
    apl->engine.interrupted = 0;
    if (terminal->stopped) /* Ctrl-C stops the rest of a pasted block too. */
        terminal->length = 0;
    terminal->stopped = 0;
    rl_reset_screen_size(); /* Readline hears of a new size only while it is reading. */
    char *line = readline_in_utf8(terminal, shown);
    bool dropped = apl->engine.interrupted;
    apl->engine.interrupted = 0;
    print(apl, "%s", session->colour ? PLAIN_COLOUR : "");
    output_flush(apl);
    input->open_length = 0;
    follow_window(session);

    Cell z = dropped ? fail(&apl->engine, INTERRUPT, "stopped by the user") : cell_none();
    if (line && !dropped) {
        if (*prompt) /* A reply to ⍞ is data, and may be private. */
            remember(line);
        z = text_from_string(&apl->engine, line);
    }
    free(line);
    return z;
}

static Cell suspend(Interpreter *apl)
{
    const Frame *frame = owning_frame(apl);

    if (frame && frame->kind == FRAME_FUNCTION && session_of(apl)->detailed)
        print(apl, "%s is suspended: →⎕LC tries the line again, and → gives up\n",
              frame->definition->header.name->name);
    return run_input(apl);
}

static void bind_keys(Keymap keymap)
{
    rl_bind_key_in_map('`', type_glyph, keymap);
    rl_bind_keyseq_in_map("\033[200~", paste, keymap);
}

static void start_readline(Session *session)
{
    session->terminal->forces_utf8 =
        !setlocale(LC_CTYPE, "") || strcmp(nl_langinfo(CODESET), "UTF-8") != 0;
    rl_readline_name = "apl";
    rl_instream = session->input.keyboard;
    rl_outstream = session->input.screen;
    rl_getc_function = read_key;
    rl_startup_hook = type_pasted_line;
    rl_change_environment = 0;
    rl_add_defun("apl-glyph", type_glyph, -1);
    bind_keys(emacs_standard_keymap);
    bind_keys(vi_insertion_keymap);
    install_completion(&session->apl);
    if (!session->apl.safe)
        open_history(session->terminal);
}

bool terminal_has_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *kind = getenv("TERM");

    return !(refusal && *refusal) && kind && strcmp(kind, "dumb");
}

Cell terminal_open(Session *session)
{
    Interpreter *apl = &session->apl;

    session->terminal = memory_zeroed(&apl->engine, 1, sizeof(Terminal));
    if (!session->terminal)
        return out_of_memory(&apl->engine);
    typist = session;
    session->input.colour_on = session->colour;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt}, NULL);
    start_readline(session);
    session->input.read_terminal = read_typed_line;
    apl->hooks.suspend = suspend;
    if (session->detailed)
        apl->hooks.show = show_screenful;
    if (!session->quiet)
        print(apl, "Ravel APL " PACKAGE_VERSION
                   ". Type `i for ⍳; )KEYS shows all keys, )HELP helps, )OFF ends.\n");
    return cell_none();
}

void terminal_close(Session *session)
{
    if (!session->terminal)
        return;
    signal(SIGINT, SIG_DFL);
    memory_free(session->terminal->pasted);
    memory_free(session->terminal);
    session->terminal = NULL;
}
