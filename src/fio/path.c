/* path.c: ⎕FIO's functions on names of files and on directories. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fio/fio.h"
#include "value/argument.h"
#include "value/text.h"

static Cell remove_file(FioCall *call)
{
    return fio_status(call, unlink(call->path));
}

static Cell make_directory(FioCall *call)
{
    int64_t mode = 0777;

    if (call->a)
        TRY(read_integer(call->engine, call->a, &mode));
    return fio_status(call, mkdir(call->path, (mode_t)mode) == 0 || errno == EEXIST ? 0 : -1);
}

static Cell remove_directory(FioCall *call)
{
    return fio_status(call, rmdir(call->path));
}

static Cell rename_file(FioCall *call)
{
    SCRATCH char *old = NULL;

    TRY(read_string(call->engine, call->a, &old));
    return fio_status(call, rename(old, call->path));
}

static Cell change_directory(FioCall *call)
{
    return chdir(call->path) < 0 ? fio_refused_as(call, 1) : cell_integer(0);
}

static Cell check_access(FioCall *call)
{
    SCRATCH char *rights = NULL;

    TRY(read_string(call->engine, call->a, &rights));
    if (rights[strspn(rights, "RWXFrwxf")])
        return fail(call->engine, DOMAIN_ERROR, "'%s' is not made of R, W, X and F", rights);
    int mode = (strpbrk(rights, "Rr") ? R_OK : 0) | (strpbrk(rights, "Ww") ? W_OK : 0) |
               (strpbrk(rights, "Xx") ? X_OK : 0);
    return fio_status(call, access(call->path, mode));
}

static int is_listed(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static Cell list_directory(FioCall *call)
{
    bool in_full = call->variant;
    BUILDER z = builder_growing(call->engine, RPT_UNICODE8);
    struct dirent **entries;
    int count = scandir(call->path, &entries, is_listed, alphasort);

    if (count < 0)
        return fio_refused(call);
    for (int i = 0; i < count; i++) {
        struct dirent *entry = entries[i];
        int64_t fields[] = {(int64_t)entry->d_ino, entry->d_off, entry->d_reclen, entry->d_type};
        for (size_t k = 0; in_full && k < COUNT_OF(fields); k++)
            builder_add(&z, cell_integer(fields[k]));
        builder_add(&z, text_from_string(call->engine, entry->d_name));
        free(entry);
    }
    free(entries);
    return builder_finish(&z, in_full ? &(Shape){2, {count, 5}} : NULL);
}

const FioFunction path_functions[] = {
    {19, "unlink", remove_file, MONADIC | ON_PATH | UNSAFE, "remove file B"},
    {20, "mkdir", make_directory, AMBIVALENT | ON_PATH | UNSAFE,
     "make directory B with mode A (511), unless it exists"},
    {21, "rmdir", remove_directory, MONADIC | ON_PATH | UNSAFE, "remove the empty directory B"},
    {27, "rename", rename_file, DYADIC | ON_PATH | UNSAFE, "rename file A to B"},
    {28, "read_dir", list_directory, MONADIC | ON_PATH,
     "a row of ino off reclen type name for each file in directory B", true},
    {29, "dir_files", list_directory, MONADIC | ON_PATH, "the names in directory B"},
    {31, "access", check_access, DYADIC | ON_PATH, "0 if file B allows A, some of 'RWXF'"},
    {54, "chdir", change_directory, MONADIC | ON_PATH, "go to directory B: 0, or 1 on failure"},
    {0},
};
