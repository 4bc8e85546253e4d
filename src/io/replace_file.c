/* replace_file.c: writing a file so that a full disk or a kill keeps the earlier one. */
#include "io/replace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static Cell fail_system(Interpreter *apl, const char *path)
{
    return fail(&apl->engine, SYSTEM_ERROR, "%s: %s", path, strerror(errno));
}

Cell write_bytes(Interpreter *apl, FILE *file, const Cell *contents)
{
    View bytes = cell_view(contents);

    if (fwrite(bytes.ravel, 1, bytes.count, file) != bytes.count)
        return fail(&apl->engine, SYSTEM_ERROR, "%s", strerror(errno));
    return cell_none();
}

/* Checks that the file may be replaced. If there is one, *mode becomes its permissions. */
static Cell check_target(Interpreter *apl, const char *path, bool *exists, mode_t *mode)
{
    struct stat status;

    *exists = stat(path, &status) == 0;
    if (!*exists)
        return errno == ENOENT && *path ? cell_none() : fail_system(apl, path);
    *mode = status.st_mode & 0777;
    if (!S_ISREG(status.st_mode))
        return fail(&apl->engine, DOMAIN_ERROR, "%s is not an ordinary file", path);
    return access(path, W_OK) ? fail_system(apl, path) : cell_none();
}

static void sync_directory(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

/* A file that is being written, and that is not yet under its real name. */
typedef struct {
    int descriptor;
    char name[PATH_MAX + 64]; /* Empty while it has none. */
} Draft;

/* The draft's address keeps apart two threads that write in the same microsecond. */
static void choose_name(Draft *draft, const char *directory)
{
    snprintf(draft->name, sizeof draft->name, "%s/.apl-%d-%lld-%p", directory, (int)getpid(),
             (long long)clock_microseconds(), (void *)draft);
}

/* A file with no name vanishes if the process is killed. Only Linux can make one, and not on every
 * file system, and naming it later takes /proc. The mode is cut down by the umask. */
static bool open_draft(Draft *draft, const char *directory, mode_t mode)
{
    draft->name[0] = '\0';
    draft->descriptor = -1;
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0)
        draft->descriptor = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
#endif
    if (draft->descriptor < 0) {
        choose_name(draft, directory);
        draft->descriptor = open(draft->name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    }
    return draft->descriptor >= 0;
}

/* Only rename replaces a file in one step, and it needs a name to start from. */
static bool name_draft(Draft *draft, const char *directory)
{
    char link[32];

    if (draft->name[0])
        return true;
    snprintf(link, sizeof link, "/proc/self/fd/%d", draft->descriptor);
    choose_name(draft, directory);
    return linkat(AT_FDCWD, link, AT_FDCWD, draft->name, AT_SYMLINK_FOLLOW) == 0;
}

Cell replace_file(Interpreter *apl, const char *path, FileWriter *writer, const Cell *contents)
{
    char target[PATH_MAX]; /* What the path leads to, so that a symbolic link stays one. */
    char copy[PATH_MAX];
    Draft draft;
    bool exists = false;
    mode_t mode = 0666;

    TRY(check_target(apl, path, &exists, &mode));
    if (!realpath(path, target))
        snprintf(target, sizeof target, "%s", path);
    const char *directory = dirname(memcpy(copy, target, PATH_MAX));
    mkdir(directory, 0777);
    if (!open_draft(&draft, directory, mode))
        return fail_system(apl, directory);

    FILE *file = fdopen(draft.descriptor, "w");
    Cell outcome = file ? writer(apl, file, contents) : fail_system(apl, path);
    if (exists)
        fchmod(draft.descriptor, mode);
    if (!cell_failed(&outcome) &&
        (fflush(file) || fsync(draft.descriptor) || !name_draft(&draft, directory)))
        outcome = fail_system(apl, path);
    int closing = file ? fclose(file) : close(draft.descriptor);
    if (!cell_failed(&outcome) && (closing || rename(draft.name, target)))
        outcome = fail_system(apl, path);
    if (cell_failed(&outcome))
        unlink(draft.name);
    else
        sync_directory(directory);
    return outcome;
}
