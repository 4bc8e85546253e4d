/* test_terminal.c: the program $APL, typed at through a pseudo-terminal. */
#include "trial.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 60000 };

#define PROMPT "\033[?2004h" /* Readline asks for bracketed paste before each line. */

static int terminal;
static pid_t program;
static char screen[1 << 18]; /* What has arrived and has not yet been expected. */
static size_t arrived;

/* Waits for the text, and gives what came before it. */
static const char *expect(const char *text)
{
    static char before[sizeof screen];

    while (!strstr(screen, text)) {
        bool ready = poll(&(struct pollfd){terminal, POLLIN, 0}, 1, PATIENCE_MILLISECONDS) > 0;
        ssize_t n = ready ? read(terminal, screen + arrived, sizeof screen - 1 - arrived) : 0;
        ck_assert_msg(n > 0, "no \"%s\" in: %.2000s", text, screen);
        arrived += n;
        screen[arrived] = '\0';
    }
    char *found = strstr(screen, text);
    *(char *)mempcpy(before, screen, found - screen) = '\0';
    found += strlen(text);
    arrived -= found - screen;
    memmove(screen, found, arrived + 1);
    return before;
}

static void type(const char *keys)
{
    ck_assert_int_eq(write(terminal, keys, strlen(keys)), (ssize_t)strlen(keys));
}

/* Types a line, and gives all that is shown until the next prompt. */
static const char *enter(const char *keys)
{
    type(keys);
    type("\r");
    return expect(PROMPT);
}

#define assert_shows(keys, text)                                                  \
    do {                                                                          \
        const char *shown = enter(keys);                                          \
        ck_assert_msg(strstr(shown, text), "no \"%s\" in: %.2000s", text, shown); \
    } while (0)

static void set_columns(unsigned short columns)
{
    ck_assert_int_eq(ioctl(terminal, TIOCSWINSZ, &(struct winsize){24, columns, 0, 0}), 0);
}

static const char *launch(void)
{
    terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && !grantpt(terminal) && !unlockpt(terminal));
    set_columns(80);
    program = fork();
    if (program == 0) {
        setsid();
        int side = open(ptsname(terminal), O_RDWR);
        for (int descriptor = 0; descriptor < 3; descriptor++)
            dup2(side, descriptor);
        close(terminal);
        execl(getenv("APL"), "apl", NULL);
        _exit(127);
    }
    arrived = 0;
    screen[0] = '\0';
    return expect(PROMPT);
}

static const char *start(void)
{
    enter_scratch_directory();
    setenv("TERM", "xterm", 1);
    setenv("NO_COLOR", "1", 1);
    setenv("INPUTRC", "/dev/null", 1);
    setenv("TMPDIR", getenv("HOME"), 1);
    unsetenv("XDG_STATE_HOME");
    return launch();
}

static void quit(void)
{
    int status = -1;

    type("\004");
    while (read(terminal, screen, sizeof screen) > 0)
        continue;
    waitpid(program, &status, 0);
    ck_assert_int_eq(status, 0);
    close(terminal);
}

START_TEST(glyphs_are_typed_by_key_and_by_name)
{
    ck_assert_ptr_nonnull(strstr(start(), ")KEYS"));
    assert_shows("2 3`r`i6", "1 2 3\r\n4 5 6\r\n");
    assert_shows("``rho\t7 7 7 7 7", "5\r\n");
    assert_shows("+/``iota\t100", "5050");
    assert_shows(")KEYS", "r ⍴");
    assert_shows("]KEYB", "i ⍳");
    quit();
}

START_TEST(tab_completes_names_commands_and_files)
{
    start();
    enter("revenue←6×7");
    assert_shows("reve\t", "42");
    assert_shows("⎕UC\t 65", "A\r\n");
    assert_shows(")WSI\t", "IS CLEAR WS");
    enter("⊣(,⊂'first line') ⎕FIO[56] 'notes.txt'");
    assert_shows("⎕FIO[49] 'note\t", "first line");
    enter(")SAVE accounts");
    assert_shows(")LOAD acc\t", "SAVED");
    quit();
}

START_TEST(a_pasted_block_runs_line_by_line)
{
    start();
    type("\033[200~∇Z←TWICE X\n\tZ←2×X\n∇\nTWICE 617\n\033[201~");
    expect("1234");
    expect(PROMPT);
    quit();
}

START_TEST(history_outlives_the_session)
{
    start();
    enter("111×111");
    quit();
    ck_assert_int_eq(access(".local/state/ravel-apl/history", R_OK), 0);
    launch();
    assert_shows("\022111", "12321");
    quit();
}

START_TEST(help_and_errors_explain)
{
    start();
    assert_shows(")HELP", "Arithmetic");
    assert_shows(")HELP ⍴", "abca");
    assert_shows(")HELP reshape", "abca");
    assert_shows(")HELP ⎕FIO", "pipes");
    assert_shows("1 2+1 2 3", "left has shape 2, right has shape 3");
    enter("total←1");
    assert_shows("totl", "did you mean total?");
    ck_assert_ptr_null(strstr(enter(")SI"), "⋆"));
    quit();
}

START_TEST(a_suspended_function_is_edited_and_resumed)
{
    start();
    enter("∇Z←F X");
    enter("Z←X÷0");
    enter("Z←Z+1000");
    enter("[1.5] 'gone'");
    enter("[∆1.5]");
    ck_assert_ptr_null(strstr(enter("[⎕]"), "gone"));
    enter("∇");
    assert_shows("F 84", "in F[1]");
    assert_shows("X+1", "85");
    enter("∇F[1] Z←X÷2∇");
    assert_shows("→⎕LC", "1042");
    quit();
}

START_TEST(an_editor_is_offered_bad_text_again)
{
    setenv("VISUAL", "sh editor.sh", 1);
    start();
    FILE *script = fopen("editor.sh", "w");
    fputs("if grep -q oops \"$1\"; then printf 'Z←G\\nZ←4321\\n'; else echo '1 oops'; fi >new\n"
          "cat new >\"$1\"\n",
          script);
    fclose(script);
    assert_shows(")EDIT G", "DEFN ERROR");
    enter("y");
    assert_shows("G", "4321");
    quit();
}

START_TEST(arrays_fit_the_window)
{
    start();
    const char *huge = enter("5000 5000⍴⍳7");
    ck_assert(strlen(huge) < 24 * 100 && strstr(strchr(huge, '\n'), "5000 5000"));
    set_columns(57);
    enter("");
    assert_shows("⎕PW", "57");
    assert_shows(")PLOT (⍳9)*2", "75 ┤");
    enter("]BOXING ON");
    assert_shows("1 2", "│1 2│");
    quit();
}

START_TEST(colour_honours_no_color)
{
    start();
    ck_assert_ptr_null(strstr(enter("÷0"), ERROR_COLOUR));
    quit();
    unsetenv("NO_COLOR");
    launch();
    assert_shows("÷0", ERROR_COLOUR "DOMAIN ERROR");
    quit();
}

START_TEST(control_c_stops_any_computation)
{
    static const char *const endless[] = {"{⍵}⍣{0∧⍺=⍵} 1",
                                          "|\\1E6⍴3 7",
                                          "M⌈.|M←3000 3000⍴1.5 7",
                                          "⌹?6000 6000⍴100",
                                          "⎕DL 1000",
                                          "1E6-/0.1×⍳2E6",
                                          "1E5×⌿2E5 8⍴0.5 2",
                                          "1E6|/⍳2E6",
                                          "{+/⍵∘.×⍵}⍳1E6",
                                          "∪1E6⍴⊂⍳1E6",
                                          "(1E6⍴⊂⍳1E6)≡1E6⍴⊂⌽⌽⍳1E6",
                                          "{⍵⊣⍸1000 1000⍴1}⍣{0∧⍺=⍵} 1",
                                          "{⍵⊣(1E6⍴1 1 0)⊂1E6⍴1.5}⍣{0∧⍺=⍵} 1"};

    start();
    enter("KEPT←4711");
    for (size_t i = 0; i < COUNT_OF(endless); i++) {
        type(endless[i]);
        type("⊣⎕←'go',⍕1+1\r");
        expect("go2");
        usleep(100000);
        type("\003");
        expect("INTERRUPT");
        expect(PROMPT);
        assert_shows("KEPT+1", "4712");
    }
    quit();
}

START_TEST(control_c_stops_a_regular_expression)
{
    start();
    if (!strstr(enter("'a' ⎕RE 'a'"), "DOMAIN ERROR")) {
        type("'[ab]*[cd]' ⎕RE 1E6⍴'ab'⊣⎕←'go',⍕1+1\r");
        expect("go2");
        usleep(100000);
        type("\003");
        expect("INTERRUPT");
        expect(PROMPT);
    }
    quit();
}

START_TEST(control_c_drops_the_rest_of_a_pasted_block)
{
    start();
    enter("REACHED←111");
    type("\033[200~⎕DL 1000⊣⎕←'go',⍕1+1\nREACHED←222\n\033[201~");
    expect("go2");
    type("\003");
    expect("INTERRUPT");
    expect(PROMPT);
    assert_shows("REACHED+1", "112");
    quit();
}

/* Ctrl-A moves the cursor up only if readline knows that the line has wrapped. */
START_TEST(a_resize_during_a_computation_is_noticed)
{
    start();
    type("⎕DL 1000⊣⎕←'go',⍕1+1\r");
    expect("go2");
    set_columns(40);
    type("\003");
    expect(PROMPT);
    assert_shows("X←'a line that is longer than the new window is wide'\001", "\033[A");
    quit();
}

START_TEST(replies_stay_out_of_the_history)
{
    start();
    enter("WORD←⍞");
    enter("secret");
    assert_shows("'found',⍕+/(⌽'terces')⍷⎕FIO[26] '.local/state/ravel-apl/history'", "found0");
    quit();
}

START_TEST(children_get_the_users_locale)
{
    setenv("LC_ALL", "C", 1);
    start();
    assert_shows("2⍴7", "7 7");
    assert_shows(")HOST echo \"<$LC_ALL>\"", "<C>");
    quit();
}

START_TEST(time_and_profile_report)
{
    start();
    enter("V←⍳1000");
    assert_shows(")TIME V+V", "element");
    enter("∇Z←SLOW N");
    enter("Z←+/⍋?N⍴N∇");
    assert_shows(")PROFILE SLOW 10000", "SLOW[1]");
    quit();
}

SUITE(terminal)
{
    tcase_add_test(tests, glyphs_are_typed_by_key_and_by_name);
    tcase_add_test(tests, tab_completes_names_commands_and_files);
    tcase_add_test(tests, a_pasted_block_runs_line_by_line);
    tcase_add_test(tests, history_outlives_the_session);
    tcase_add_test(tests, help_and_errors_explain);
    tcase_add_test(tests, a_suspended_function_is_edited_and_resumed);
    tcase_add_test(tests, an_editor_is_offered_bad_text_again);
    tcase_add_test(tests, arrays_fit_the_window);
    tcase_add_test(tests, colour_honours_no_color);
    tcase_add_test(tests, control_c_stops_any_computation);
    tcase_add_test(tests, control_c_stops_a_regular_expression);
    tcase_add_test(tests, control_c_drops_the_rest_of_a_pasted_block);
    tcase_add_test(tests, a_resize_during_a_computation_is_noticed);
    tcase_add_test(tests, replies_stay_out_of_the_history);
    tcase_add_test(tests, children_get_the_users_locale);
    tcase_add_test(tests, time_and_profile_report);
}
