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

Cell replace_file(Interpreter *apl, const char *path, FileWriter *writer, const Cell *contents)
{
    char target[PATH_MAX]; /* A symbolic link stays one. */
    char temporary[PATH_MAX + sizeof "/.apl-XXXXXX"];
    mode_t mode;

    TRY(choose_mode(apl, path, &mode));
    if (!realpath(path, target))
        snprintf(target, sizeof target, "%s", path);
    char copy[PATH_MAX];
    const char *directory = dirname(memcpy(copy, target, PATH_MAX));
    mkdir(directory, ACCESSPERMS);
    snprintf(temporary, sizeof temporary, "%s/.apl-XXXXXX", directory);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0)
        return fail_system(apl, directory);

    FILE *file = fdopen(descriptor, "w");
    Cell outcome = file ? writer(apl, file, contents) : fail_system(apl, path);
    fchmod(descriptor, mode);
    if (!cell_failed(&outcome) && (fflush(file) || fsync(descriptor)))
        outcome = fail_system(apl, path);
    if ((file ? fclose(file) : close(descriptor)) && !cell_failed(&outcome))
        outcome = fail_system(apl, path);
    if (!cell_failed(&outcome) && rename(temporary, target))
        outcome = fail_system(apl, path);
    if (cell_failed(&outcome))
        unlink(temporary);
    else
        sync_directory(directory);
    return outcome;
}
