/* trial.c: sessions, files and directories for tests of the whole language. */
#include "trial.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "value/text.h"

void trial_open(Trial *trial)
{
    *trial = (Trial){.screen = NULL};
    trial->screen = open_memstream(&trial->output, &trial->length);
    ck_assert(session_open(&trial->session, NULL, trial->screen, trial->screen));
    trial->session.apl.suspends = trial->session.apl.keeps_mistakes = false;
    trial->session.apl.engine.heap.limit = (size_t)1 << 30;
}

void trial_close(Trial *trial)
{
    session_close(&trial->session);
    ck_assert_uint_eq(trial->session.apl.engine.heap.used, 0);
    fclose(trial->screen);
    free(trial->output);
}

const char *trial_run(Trial *trial, const char *source)
{
    size_t start = trial->taken;

    session_feed(&trial->session, source, strlen(source));
    fflush(trial->screen);
    trial->taken = trial->length;
    return trial->output + start;
}

Cell trial_value(Trial *trial, const char *expression)
{
    Interpreter *apl = &trial->session.apl;
    OWNED Cell text = text_from_string(&apl->engine, expression);
    Cell value = execute_trapped(apl, &text);

    return cell_failed(&value) ? cell_error(apl->in_flight.error) : value;
}

void trial_assign(Trial *trial, const char *name, Cell value)
{
    Interpreter *apl = &trial->session.apl;
    ck_assert(!cell_failed(&value));
    binding_set_value(apl, &symbol_intern(apl, name, strlen(name))->binding, value);
}

const char *source_path(const char *relative)
{
    static char path[PATH_MAX];
    const char *top = getenv("APL_SOURCE");

    snprintf(path, sizeof path, "%s/%s", top ? top : ".", relative);
    return path;
}

char *read_file(const char *path, size_t *length)
{
    FILE *file = fopen(path, "r");

    ck_assert_msg(file, "cannot read %s", path);
    fseek(file, 0, SEEK_END);
    *length = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(*length + 1, 1);
    ck_assert_uint_eq(fread(bytes, 1, *length, file), *length);
    fclose(file);
    return bytes;
}

static char scratch[] = "/tmp/apl-test-XXXXXX";
static pid_t owner; /* A child that the test forks must not remove the directory as it exits. */

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    if (getpid() == owner)
        nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void enter_scratch_directory(void)
{
    ck_assert(mkdtemp(scratch) && chdir(scratch) == 0);
    setenv("HOME", scratch, 1);
    owner = getpid();
    atexit(remove_scratch);
}
