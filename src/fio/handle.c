/* handle.c: the table of ⎕FIO's handles, and opening and closing files, pipes and children. */
#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fio/fio.h"
#include "io/output.h"
#include "value/argument.h"
#include "value/text.h"

enum { STANDARD_HANDLES = 3, CHILD_DESCRIPTOR = 3 };

static bool enter_handle(Engine *engine, Files *files, size_t number, Handle handle)
{
    struct stat status;

    if (!memory_reserve(engine, &files->handles, number + 1, sizeof handle))
        return false;
    while (files->count <= number)
        files->handles[files->count++] = (Handle){0};
    handle.regular = fstat((int)number, &status) == 0 && S_ISREG(status.st_mode);
    files->handles[number] = handle;
    return true;
}

Cell files_prepare(Interpreter *apl)
{
    if (apl->system->files)
        return cell_none();

    FILE *standard[STANDARD_HANDLES] = {input_of(apl)->keyboard, input_of(apl)->screen, stderr};
    Files *files = apl->system->files = memory_zeroed(&apl->engine, 1, sizeof *files);
    for (size_t i = 0; i < STANDARD_HANDLES; i++) {
        if (!files || !enter_handle(&apl->engine, files, i, (Handle){standard[i]})) {
            files_destroy(apl, NULL);
            return out_of_memory(&apl->engine);
        }
    }
    return cell_none();
}

/* Gives what pclose or fclose does. A child that is still running is left to run. */
static int close_handle(Handle *handle)
{
    int status = handle->kind == HANDLE_PIPE ? pclose(handle->stream) : fclose(handle->stream);

    if (handle->kind == HANDLE_CHILD)
        waitpid(handle->child, NULL, WNOHANG);
    handle->stream = NULL;
    return status;
}

void files_destroy(Interpreter *apl, FILE *complaints)
{
    Files *files = apl->system->files;

    if (!files)
        return;
    for (size_t i = STANDARD_HANDLES; i < files->count; i++)
        if (files->handles[i].stream && close_handle(&files->handles[i]) < 0 && complaints)
            fprintf(complaints, "apl: closing handle %zu: %s\n", i, strerror(errno));
    memory_free(files->handles);
    memory_free(files);
    apl->system->files = NULL;
}

Cell find_handle(Interpreter *apl, const Cell *b, Handle **handle)
{
    int64_t number;

    TRY(files_prepare(apl));
    TRY(read_integer(&apl->engine, b, &number));
    Files *files = apl->system->files;
    if ((uint64_t)number >= files->count || !files->handles[number].stream)
        return fail(&apl->engine, DOMAIN_ERROR, "%" PRId64 " is not an open handle", number);
    *handle = &files->handles[number];
    return cell_none();
}

/* Gives the handle's number, or ¯1 if it has no stream. */
static Cell adopt(FioCall *call, Handle handle)
{
    if (!handle.stream)
        return fio_refused_as(call, -1);
    int number = fileno(handle.stream);
    if (enter_handle(call->engine, call->apl->system->files, number, handle))
        return cell_integer(number);
    close_handle(&handle);
    return out_of_memory(call->engine);
}

enum { MODE_BYTES = 8 };

/* A, by default 'r'. As in C, its first letter must be one of `kinds`, and later ones mean nothing
 * but for + and x. The e that is added keeps the descriptor from commands. */
static Cell read_mode(FioCall *call, const char *kinds, char mode[MODE_BYTES])
{
    SCRATCH char *given = NULL;

    if (call->a)
        TRY(read_string(call->engine, call->a, &given));
    const char *text = given ? given : "r";
    if (!*text || !strchr(kinds, *text))
        return fail(call->engine, DOMAIN_ERROR, "'%s' is not a mode to open in", text);
    snprintf(mode, MODE_BYTES, "%c%s%se", *text, strchr(text, '+') ? "+" : "",
             strchr(text, 'x') ? "x" : "");
    return cell_none();
}

static Cell open_file(FioCall *call)
{
    char mode[MODE_BYTES];

    TRY(read_mode(call, "rwa", mode));
    if (call->apl->safe && strpbrk(mode, "wa+"))
        return fail_unsafe(call->apl, "opening a file for writing");
    return adopt(call, (Handle){fopen(call->path, mode), HANDLE_FILE});
}

static Cell open_pipe(FioCall *call)
{
    char mode[MODE_BYTES];

    TRY(read_mode(call, "rw", mode));
    fflush(NULL); /* The child sees what has been written so far. */
    return adopt(call, (Handle){popen(call->path, mode), HANDLE_PIPE});
}

/* Starts a program with no environment and with `channel` as its descriptor 3. Gives an errno. */
static int spawn(pid_t *child, char **words, int channel)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);

    if (error)
        return error;
    error = posix_spawn_file_actions_adddup2(&actions, channel, CHILD_DESCRIPTOR);
    if (!error)
        error =
            posix_spawn(child, words[0] ? words[0] : "", &actions, NULL, words, (char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static Cell open_child(FioCall *call)
{
    SCRATCH char *command = NULL;
    Handle handle = {NULL, HANDLE_CHILD};
    int ends[2];
    char *rest;

    TRY(read_string(call->engine, call->b, &command));
    SCRATCH char **words = memory_new(call->engine, strlen(command) + 1, sizeof *words);
    if (!words)
        return out_of_memory(call->engine);
    words[0] = strtok_r(command, " ", &rest);
    for (size_t n = 0; words[n]; n++)
        words[n + 1] = strtok_r(NULL, " ", &rest);

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return fio_refused_as(call, -1);
    fflush(NULL); /* The child sees what has been written so far. */
    int error = spawn(&handle.child, words, ends[1]);
    close(ends[1]);
    if (!error)
        handle.stream = fdopen(ends[0], "r+");
    if (handle.stream) {
        /* A buffered stream must seek between reading and writing, which this one cannot. */
        setvbuf(handle.stream, NULL, _IONBF, 0);
    } else {
        close(ends[0]);
        errno = error ? error : ENOMEM;
    }
    return adopt(call, handle);
}

/* Only pclose tells the exit status. */
static Cell close_file(FioCall *call)
{
    if (call->handle - call->apl->system->files->handles < STANDARD_HANDLES)
        return fail(call->engine, DOMAIN_ERROR, "handles 0, 1 and 2 cannot be closed");
    if (!call->handle->regular)
        output_flush(call->apl);
    int status = close_handle(call->handle);
    return fio_status(call, status > 0 && !call->variant ? 0 : status);
}

const FioFunction handle_functions[] = {
    {3, "fopen", open_file, AMBIVALENT | ON_PATH, "open file B in mode A ('r'): a handle or ¯1"},
    {4, "fclose", close_file, MONADIC | ON_HANDLE, "close handle B"},
    {24, "popen", open_pipe, AMBIVALENT | ON_PATH | UNSAFE,
     "run command B, to read from ('r') or write to (A is 'w'): a handle or ¯1"},
    {25, "pclose", close_file, MONADIC | ON_HANDLE, "close B: 256 × the exit status", true},
    {57, "fork_daemon", open_child, MONADIC | UNSAFE,
     "start program B: a handle joined to its descriptor 3, or ¯1"},
    {0},
};
