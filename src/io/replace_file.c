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

/* The permissions of the file that is there, or those of a new one. */
static Cell choose_mode(Interpreter *apl, const char *path, mode_t *mode)
{
    struct stat status;
    mode_t mask = umask(0);

    umask(mask);
    *mode = DEFFILEMODE & ~mask;
    if (stat(path, &status))
        return errno == ENOENT && *path ? cell_none() : fail_system(apl, path);
    *mode = status.st_mode & ACCESSPERMS;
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

/* A file with no name vanishes if the process is killed. Not every file system can make one, and
 * naming it later takes /proc. */
static bool open_draft(Draft *draft, const char *directory)
{
    draft->name[0] = '\0';
    draft->descriptor = -1;
    if (access("/proc/self/fd", X_OK) == 0)
        draft->descriptor = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (draft->descriptor < 0) {
        snprintf(draft->name, sizeof draft->name, "%s/.apl-XXXXXX", directory);
        draft->descriptor = mkostemp(draft->name, O_CLOEXEC);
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
    snprintf(draft->name, sizeof draft->name, "%s/.apl-%d-%lld", directory, (int)getpid(),
             (long long)clock_microseconds());
    return linkat(AT_FDCWD, link, AT_FDCWD, draft->name, AT_SYMLINK_FOLLOW) == 0;
}

Cell replace_file(Interpreter *apl, const char *path, FileWriter *writer, const Cell *contents)
{
    char target[PATH_MAX]; /* What the path leads to, so that a symbolic link stays one. */
    char copy[PATH_MAX];
    Draft draft;
    mode_t mode;

    TRY(choose_mode(apl, path, &mode));
    if (!realpath(path, target))
        snprintf(target, sizeof target, "%s", path);
    const char *directory = dirname(memcpy(copy, target, PATH_MAX));
    mkdir(directory, ACCESSPERMS);
    if (!open_draft(&draft, directory))
        return fail_system(apl, directory);

    FILE *file = fdopen(draft.descriptor, "w");
    Cell outcome = file ? writer(apl, file, contents) : fail_system(apl, path);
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
