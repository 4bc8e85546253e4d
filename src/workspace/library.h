/* library.h: where workspace files are. */
#pragma once

#include <limits.h>

#include "io/command.h"
#include "io/replace_file.h"

#define SAVED_SUFFIX ".aplw"

enum { LIBRARIES = 10 };

/* A workspace as the user names it. */
typedef struct {
    int library; /* -1 if none was given, which means 0. */
    char name[PATH_MAX];
} Title;

typedef struct {
    uint64_t device, inode;
} FileIdentity;

typedef struct Workspace {
    Title title; /* )WSID; its name is empty in a clear workspace. */
    char root[PATH_MAX];
    char paths[LIBRARIES][PATH_MAX]; /* Empty unless a library is somewhere else than the root. */
    FileIdentity *copied;            /* The files of )COPY_ONCE. */
    size_t copied_count;
} Workspace;

/* Makes apl->system->workspace, if this is its first use. Returns none or WS FULL. */
Cell workspace_prepare(Interpreter *apl);

/* Reads "[library] name" from the first words, and leaves *words at the rest. With no name it is
 * the active workspace's. Returns none or an error. */
Cell read_title(Interpreter *apl, char *const **words, Title *title);

typedef struct {
    char text[PATH_MAX];
} Path;

/* Opens the first file that exists, of those with each suffix that NULL ends. If there is none it
 * gives NULL and errno, and *path is where it should have been. */
FILE *library_open(Interpreter *apl, const Title *title, const char *const *suffixes, Path *path);

/* Where to write: the suffix is added unless the name ends with it, or with `or_suffix`. */
Path library_path(Interpreter *apl, const Title *title, const char *suffix, const char *or_suffix);

void drop_workspace_suffix(char *name);

/* Prints the line with which GNU APL stamps a file. `gap` parts the date from the time. */
void print_time(Interpreter *apl, const char *before, int64_t microseconds, const char *gap,
                const char *after);

/* Turns a failure into a refusal: the words, then the particulars. */
Cell refuse_because(Interpreter *apl, const char *words, Cell outcome);
