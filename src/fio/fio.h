/* fio.h: the subfunctions of ⎕FIO. Each source file here defines a table of them.
 *
 * As in C, what the system refuses is a result, usually ¯errno; a wrong argument is an error. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "io/bytes.h"
#include "io/system.h"

typedef enum { HANDLE_FILE, HANDLE_PIPE, HANDLE_CHILD } HandleKind;

/* An open file. Its number is its descriptor; 0, 1 and 2 are the session's own streams. */
typedef struct {
    FILE *stream; /* NULL if the number is not in use. */
    HandleKind kind;
    bool regular; /* A file on a disk: reading it never waits for another process. */
    pid_t child;  /* For HANDLE_CHILD. */
    int error;    /* ⎕FIO[5] */
} Handle;

typedef struct Files {
    Handle *handles;
    size_t count;
    int error; /* ⎕FIO[1] */
} Files;

/* One use of a subfunction. */
typedef struct {
    Interpreter *apl;
    Engine *engine;
    const Cell *a; /* NULL in a monadic call. */
    const Cell *b;
    Handle *handle;   /* B, for ON_HANDLE. */
    const char *path; /* B, for ON_PATH. */
    int error;        /* The errno that the call leaves. */
    int variant;      /* Tells apart the rows that share a function. */
} FioCall;

enum {
    MONADIC = 1,
    DYADIC = 2,
    AMBIVALENT = MONADIC | DYADIC,
    UNSAFE = 4, /* Refused under --safe. */
    ON_HANDLE = 8,
    ON_PATH = 16,
    KEEPS_ERRNO = 32,
};

typedef struct {
    int number;
    const char *name;
    Cell (*run)(FioCall *call);
    unsigned traits;
    const char *summary;
    int variant;
} FioFunction;

/* Each table ends with a row that has no name. */
extern const FioFunction handle_functions[], stream_functions[], path_functions[],
    whole_file_functions[], printf_functions[], scanf_functions[], time_functions[];

/* Records errno in the call and gives ¯errno. */
Cell fio_refused(FioCall *call);

/* The result of a C function, or fio_refused if that is negative. */
static inline Cell fio_status(FioCall *call, int64_t status)
{
    return status < 0 ? fio_refused(call) : cell_integer(status);
}

/* Records errno in the call and gives a result that does not tell it. */
static inline Cell fio_refused_as(FioCall *call, int64_t result)
{
    fio_refused(call);
    return cell_integer(result);
}

/* The error for something that --safe forbids. */
Cell fail_unsafe(Interpreter *apl, const char *what);

/* Makes apl->system->files, if this is its first use. */
Cell files_prepare(Interpreter *apl);

/* Closes every handle but the standard three, and frees the table. */

/* Closes every handle. One that fails is told of on the stream, unless that is NULL. */
void files_destroy(Interpreter *apl, FILE *complaints);

/* The handle that b names, valid until another is opened; else DOMAIN ERROR. */
Cell find_handle(Interpreter *apl, const Cell *b, Handle **handle);

/* The stream of the call's handle, once output that a wait would hold up has gone out. */
FILE *stream_to_read(FioCall *call);

/* Writes to the call's handle, in order with the session's output. Gives the number of bytes taken
 * or, if the screen has failed, UNWINDING. */
Cell write_to_handle(FioCall *call, const void *bytes, size_t n);

/* All of the file, or the rest of the handle, that B names, as 8-bit characters; or ¯errno. */
Cell read_whole_file(FioCall *call);

/* Replaces the file, or adds to the handle, that B names. Gives the count or ¯errno. */
Cell write_whole_file(FioCall *call, const void *bytes, size_t n);

/* ⎕FIO ¯1, and its ticks in a second, ⎕FIO ¯2. */
int64_t cycle_count(void);
int64_t cycle_frequency(void);
