/* fio.c: ⎕FIO, which chooses a subfunction by the number or name in its axis. */
#include "fio/fio.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "value/argument.h"
#include "value/text.h"

enum { LAST_FUNCTION = 61, WORKING_DIRECTORY = 30 };

static Cell help(FioCall *call);

Cell fio_refused(FioCall *call)
{
    call->error = errno;
    return cell_integer(-call->error);
}

Cell fail_unsafe(Interpreter *apl, const char *what)
{
    return fail(&apl->engine, DOMAIN_ERROR, "%s is not allowed under --safe", what);
}

static Cell last_error(FioCall *call)
{
    return cell_integer(call->apl->system->files->error);
}

static Cell error_text(FioCall *call)
{
    int64_t error;

    TRY(read_integer(call->engine, call->b, &error));
    if (error < -INT_MAX || error > INT_MAX)
        return fail(call->engine, DOMAIN_ERROR, "%" PRId64 " is not an error number", error);
    /* C libraries have different words for no error. */
    return text_from_string(call->engine, error ? strerror((int)imaxabs(error)) : "Success");
}

static Cell no_sockets(FioCall *call)
{
    return fail(call->engine, DOMAIN_ERROR,
                "⎕FIO's socket functions are left out; use a command through ⎕FIO[24], or ⎕NA");
}

static Cell no_statistics(FioCall *call)
{
    return fail(call->engine, DOMAIN_ERROR, "⎕FIO's benchmark functions are left out; see )TIME");
}

static const FioFunction general_functions[] = {
    {0, "help", help, AMBIVALENT, "print this list"},
    {1, "errno", last_error, MONADIC | KEEPS_ERRNO, "the error number of the last call"},
    {2, "strerror", error_text, MONADIC | KEEPS_ERRNO, "the text of error number B"},
    {32, "socket", no_sockets, AMBIVALENT},
    {33, "bind", no_sockets, AMBIVALENT},
    {34, "listen", no_sockets, AMBIVALENT},
    {35, "accept", no_sockets, AMBIVALENT},
    {36, "connect", no_sockets, AMBIVALENT},
    {37, "recv", no_sockets, AMBIVALENT},
    {38, "send", no_sockets, AMBIVALENT},
    {39, "send_UNI", no_sockets, AMBIVALENT},
    {40, "select", no_sockets, AMBIVALENT},
    {44, "getsockname", no_sockets, AMBIVALENT},
    {45, "getpeername", no_sockets, AMBIVALENT},
    {46, "getsockopt", no_sockets, AMBIVALENT},
    {47, "setsockopt", no_sockets, AMBIVALENT},
    {200, "clear_statistics", no_statistics, AMBIVALENT},
    {201, "get_statistics", no_statistics, AMBIVALENT},
    {202, "monadic_threshold", no_statistics, AMBIVALENT},
    {203, "dyadic_threshold", no_statistics, AMBIVALENT},
    {0},
};

/* Those that loops call come first. */
static const FioFunction *const tables[] = {
    stream_functions, printf_functions,     scanf_functions, time_functions,
    handle_functions, whole_file_functions, path_functions,  general_functions,
};

/* By name, unless that is NULL. */
static const FioFunction *find_function(int64_t number, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const FioFunction *row = tables[i]; row->name; row++)
            if (name ? strcmp(row->name, name) == 0 : row->number == number)
                return row;
    return NULL;
}

/* To standard output in a dyadic call, otherwise to standard error. */
static Cell help(FioCall *call)
{
    BUILDER z = bytes_new(call->engine);

    bytes_add_string(&z, "⎕FIO 0 gives the open handles, and ⎕FIO 30 the working directory.\n"
                         "⎕FIO[3] is also ⎕FIO['fopen'] and ⎕FIO.fopen, and likewise:\n");
    for (int number = 0; number <= LAST_FUNCTION; number++) {
        const FioFunction *row = find_function(number, NULL);
        if (row && row->summary)
            bytes_print(&z, "%3d  %-13s %s\n", number, row->name, row->summary);
    }
    TRY(builder_status(&z));
    call->handle = &call->apl->system->files->handles[call->a ? 1 : 2];
    TRY(write_to_handle(call, z.ravel, z.count));
    return matrix_new(call->engine, RPT_BOOL, 0, 0);
}

static Cell open_handles(Engine *engine, const Files *files)
{
    BUILDER z = builder_growing(engine, RPT_BOOL);

    for (size_t i = 0; i < files->count; i++)
        if (files->handles[i].stream)
            builder_add(&z, cell_integer((int64_t)i));
    return builder_finish(&z, NULL);
}

static Cell without_axis(FioCall *call)
{
    char path[PATH_MAX];
    int64_t number;

    if (cell_view(call->b).count == 0)
        return help(call);
    if (call->a)
        return fail(call->engine, DOMAIN_ERROR, "dyadic ⎕FIO needs an axis; ⎕FIO '' lists them");
    TRY(read_integer(call->engine, call->b, &number));
    if (number == 0)
        return open_handles(call->engine, call->apl->system->files);
    if (number == -1 || number == -2)
        return cell_integer(number == -1 ? cycle_count() : cycle_frequency());
    if (number != WORKING_DIRECTORY)
        return fail(call->engine, DOMAIN_ERROR, "without an axis ⎕FIO takes 0, 30, ¯1 or ¯2");
    return getcwd(path, sizeof path) ? text_from_string(call->engine, path) : fio_refused(call);
}

static Cell choose_function(FioCall *call, const Cell *axis, const FioFunction **chosen)
{
    SCRATCH char *name = NULL;
    int64_t number = 0;

    TRY(type_is_character(cell_view(axis).type) ? read_string(call->engine, axis, &name)
                                                : read_integer(call->engine, axis, &number));
    const FioFunction *function = find_function(number, name);
    *chosen = function;
    if (!function)
        return fail(call->engine, DOMAIN_ERROR, "⎕FIO has no such function; ⎕FIO '' lists them");
    if (!(function->traits & (call->a ? DYADIC : MONADIC)))
        return fail(call->engine, DOMAIN_ERROR, "⎕FIO[%d] takes %s left argument", function->number,
                    call->a ? "no" : "a");
    if ((function->traits & UNSAFE) && call->apl->safe)
        return fail_unsafe(call->apl, function->name);
    return cell_none();
}

static Cell run_function(FioCall *call, const Cell *axis)
{
    const FioFunction *function = NULL;
    SCRATCH char *path = NULL;

    TRY(files_prepare(call->apl));
    if (!axis)
        return without_axis(call);
    TRY(choose_function(call, axis, &function));
    if (function->traits & ON_HANDLE)
        TRY(find_handle(call->apl, call->b, &call->handle));
    if (function->traits & ON_PATH)
        TRY(read_string(call->engine, call->b, &path));
    call->path = path;
    call->variant = function->variant;

    Cell z = function->run(call);
    if (!(function->traits & KEEPS_ERRNO)) {
        call->apl->system->files->error = call->error;
        if (call->handle)
            call->handle->error = call->error;
    }
    return z;
}

static Cell dyadic_fio(Interpreter *apl, const Cell *axis, Cell left, Cell right)
{
    OWNED Cell a = left;
    OWNED Cell b = right;

    return run_function(&(FioCall){apl, &apl->engine, cell_is_none(&a) ? NULL : &a, &b}, axis);
}

static Cell monadic_fio(Interpreter *apl, const Cell *axis, Cell b)
{
    return dyadic_fio(apl, axis, cell_none(), b);
}

static const SystemName names[] = {
    {"⎕FIO", .monadic = monadic_fio, .dyadic = dyadic_fio, .takes_axis = true},
};
const SystemNames fio_names = {names, COUNT_OF(names)};
