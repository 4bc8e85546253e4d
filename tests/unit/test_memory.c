/* test_memory.c: each allocation fails in turn. The answer is WS FULL or the right one, nothing
 * leaks, and no variable is half changed. */
#include "trial.h"

#include <glob.h>
#include <stdlib.h>

enum {
    EVERY_ONE_UP_TO = 300, /* Past this a case is in a loop, and the steps grow. */
    PROMPT = 6,            /* The blanks that start a line of input in a transcript. */
};

/* Runs the source with its nth allocation failing. False if it made fewer than that. */
static bool run_failing(Trial *trial, const char *source, size_t nth, char **output)
{
    Heap *heap = &trial->session.apl.engine.heap;

    heap->fail_countdown = nth + 1; /* The first is session_feed's own. */
    *output = strdup(trial_run(trial, source));
    bool failed = heap->fail_countdown == 0;
    heap->fail_countdown = 0;
    return failed;
}

/* Whether a case surely prints the same each time and traps no error: it is one line, and has no
 * defined function, assignment, ⎕ name, roll or command. */
static bool is_repeatable(const Trial *trial, const char *source)
{
    const SymbolTable *symbols = &trial->session.apl.symbols;

    for (size_t i = 0; i < symbols->count; i++)
        if (symbols->all[i]->binding.callable && strstr(source, symbols->all[i]->name))
            return false;
    return !strstr(source, "←") && !strstr(source, "⎕") && !strchr(source, '?') &&
           strchr(source, '\n')[1] == '\0' && !strchr(")]", source[PROMPT]);
}

/* The right output, WS FULL, or the title of the right error. */
static bool is_acceptable(const char *output, const char *right)
{
    return !strcmp(output, right) || strstr(output, "WS FULL") ||
           (strchr(right, '^') && !strncmp(output, right, strcspn(right, "+\n")));
}

static void fail_each_allocation(Trial *trial, const char *source)
{
    char *first = is_repeatable(trial, source) ? strdup(trial_run(trial, source)) : NULL;
    bool repeatable = first && strcmp(first, trial_run(trial, source)) == 0;
    bool failed = true;

    for (size_t nth = 1; failed; nth += nth < EVERY_ONE_UP_TO ? 1 : 3 * nth) {
        char *output;
        failed = run_failing(trial, source, nth, &output);
        ck_assert_msg(!repeatable || is_acceptable(output, first),
                      "allocation %zu of %sgave %.200s", nth, source, output);
        free(output);
    }
    free(first);
}

/* Where the case that starts here ends: after its line, or after the closing ∇. */
static char *end_of_case(char *start)
{
    char *end = strchr(start, '\n');
    char *closing =
        strncmp(start + PROMPT, "∇", strlen("∇")) ? NULL : strstr(start + PROMPT + 1, "∇\n");

    return closing ? closing + strlen("∇\n") : end + 1;
}

static glob_t transcripts;

START_TEST(transcripts_survive_every_failure)
{
    size_t length;
    char *text = read_file(transcripts.gl_pathv[_i], &length);
    Trial trial;

    enter_scratch_directory();
    ck_assert(freopen("printed by C functions", "w", stdout));
    ck_assert(freopen("complaints of C functions", "w", stderr));
    trial_open(&trial);
    /* Cases that wait, or that start programs, are not to be repeated. */
    trial.session.apl.safe = strstr(transcripts.gl_pathv[_i], "/fio") != NULL;
    for (char *line = text, *end; line < text + length; line = end) {
        bool is_case = strspn(line, " ") == PROMPT && line[PROMPT] != '\n';
        end = is_case ? end_of_case(line) : strchr(line, '\n') + 1;
        char *source = strndup(line, end - line);
        trial.session.apl.steps_left = 1000000;
        if (is_case && !strstr(source, "⎕DL"))
            fail_each_allocation(&trial, source);
        free(source);
    }
    trial_close(&trial);
    free(text);
}

/* Each row sets A up, and then changes it. */
static const char *const updates[][2] = {
    {"A←⍳100", "A←A,0.5×⍳1000"},
    {"A←⍳100 ⋄ B←A", "A[2×⍳9]←⊂'some long piece of text'"},
    {"A←100⍴1 0", "A[⍳50]←1J1×⍳50"},
    {"A←(⍳9)(1 'two' (⍳40)) ⋄ B←2⊃A", "(2 3 4⊃A)←⊂⍳30"},
    {"A←5 8⍴⍳40", "(2 3↑⌽A)←2 3⍴'abc' 1J2 1E99"},
    {"A←(⍳9)'abc'(2 2⍴1.5)", "(∊A)←1J1×⍳16"},
    {"A←⍳70", "((2|A)/A)←⊂⍳20"},
    {"A←B←C←0", "(B A C)←1J1 2J2 3J3"},
    {"A←3 4⍴'x'", "A←A⍪1 2 3 4"},
    {"A←7 ⋄ ⊣⍎')SAVE saved' ⋄ A←⍳99", "⊣⍎')COPY saved A'"},
};

START_TEST(a_failed_assignment_changes_nothing)
{
    bool failed = true;

    enter_scratch_directory();
    for (size_t nth = 1; failed; nth++) {
        Trial trial;
        char *output;
        trial_open(&trial);
        trial_run(&trial, updates[_i][0]);
        char *before = strdup(trial_run(&trial, "2 ⎕TF 'A'"));
        failed = run_failing(&trial, updates[_i][1], nth, &output);
        bool changed = strcmp(before, trial_run(&trial, "2 ⎕TF 'A'")) != 0;
        /* )COPY prints a line even when it succeeds. */
        bool succeeded = !*output || strstr(updates[_i][1], "COPY");
        bool ran_out = strstr(output, "WS FULL") != NULL;
        ck_assert_msg(changed ? succeeded : ran_out, "allocation %zu of %s gave %s", nth,
                      updates[_i][1], output);
        free(before);
        free(output);
        trial_close(&trial);
    }
}

SUITE(memory)
{
    glob(source_path("tests/transcripts/*.tc"), 0, NULL, &transcripts);
    tcase_add_loop_test(tests, transcripts_survive_every_failure, 0, (int)transcripts.gl_pathc);
    tcase_add_loop_test(tests, a_failed_assignment_changes_nothing, 0, COUNT_OF(updates));
}
