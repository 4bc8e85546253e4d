/* host.c: opens and closes an interpreter, and joins its input, output and errors to the host. */
#include "api/host.h"

#include <pthread.h>
#include <stdlib.h>

#include "config.h"
#include "eval/code.h"
#include "fio/fio.h"
#include "kernel/kernel.h"
#include "session/memory_limit.h"
#include "session/report.h"
#include "session/tools.h"
#include "value/text.h"

static const Command host_commands[] = {
    COMMANDS_WITHOUT_TERMINAL,
    {NULL},
};

static void call_writer(Apl *apl, const Writer *writer, const char *bytes, size_t n)
{
    if (!writer->write || n == 0)
        return;
    uselocale(apl->host_locale);
    writer->write(writer->context, bytes, n);
    uselocale(apl->plain_locale);
}

void host_flush(Apl *apl)
{
    fflush(apl->screen.file);
    if (apl->screen.length == 0)
        return;
    call_writer(apl, &apl->output, apl->screen.bytes, apl->screen.length);
    rewind(apl->screen.file);
    apl->screen.length = 0;
}

/* Output goes by way of the screen's stream, to stay in order with what ⎕FIO writes there. */
static void write_output(void *context, const char *bytes, size_t n)
{
    write_screen(context, bytes, n);
    if (n > 0 && bytes[n - 1] == '\n')
        host_flush(host_of(context));
}

static void write_picture(void *context, const char *bytes, size_t n)
{
    Apl *apl = context;

    host_flush(apl);
    call_writer(apl, &apl->picture, bytes, n);
}

static Cell read_input(Interpreter *interpreter, const char *prompt)
{
    Apl *apl = host_of(interpreter);

    (void)prompt;
    host_flush(apl);
    uselocale(apl->host_locale);
    const char *line = apl->reader ? apl->reader(apl->reader_context) : NULL;
    uselocale(apl->plain_locale);
    return line ? text_from_string(&interpreter->engine, line) : cell_none();
}

/* Under apl_eval, the value of one of the host's own statements is kept in place of being shown. */
static Cell show_or_keep(Interpreter *interpreter, const Cell *value)
{
    Apl *apl = host_of(interpreter);

    if (!apl->result || interpreter->frame->caller)
        return show_value(interpreter, value);
    const Node *root = interpreter->frame->statement->root;
    apl->is_strand = root && root->kind == NODE_STRAND;
    cell_replace(apl->result, cell_share(value));
    return cell_none();
}

static void replace_string(char **place, char *string)
{
    free(*place);
    *place = string;
}

/* Makes a failure of what has been written to the error stream, and empties that. */
static void record_failure(Apl *apl, const char *name)
{
    fflush(apl->errors.file);
    replace_string(&apl->error_name, strdup(name));
    replace_string(&apl->error_message, strdup(engine_of(apl)->particulars));
    replace_string(&apl->error_report, strndup(apl->errors.bytes, apl->errors.length));
    rewind(apl->errors.file);
}

static Cell report_to_host(Interpreter *interpreter, const Fault *fault)
{
    Apl *apl = host_of(interpreter);
    View title = cell_view(&fault->lines[0]);
    SCRATCH char *name = text_range_to_utf8(&interpreter->engine, &title, 0, title.count, NULL);
    Cell outcome = report_fault(interpreter, fault);

    /* A command's refusal may end with a + that points to )MORE. */
    if (name && fault->unreadable && *name && name[strlen(name) - 1] == '+')
        name[strlen(name) - 1] = '\0';
    record_failure(apl, name ? name : error_class(fault->error)->text);
    apl->failed = true;
    return outcome;
}

bool host_check(Apl *apl, const Cell *outcome)
{
    if (!cell_failed(outcome))
        return true;
    const char *name = error_class(cell_error_of(outcome))->text;
    fprintf(apl->errors.file, "%s\n%s\n", name, engine_of(apl)->particulars);
    record_failure(apl, name);
    return false;
}

static const char *or_empty(const char *string)
{
    return string ? string : "";
}

const char *apl_error_name(const Apl *apl)
{
    return or_empty(apl->error_name);
}

const char *apl_error_message(const Apl *apl)
{
    return or_empty(apl->error_message);
}

const char *apl_error_report(const Apl *apl)
{
    return or_empty(apl->error_report);
}

const char *apl_version(void)
{
    return PACKAGE_VERSION;
}

static void choose_kernels(void)
{
    if (!kernel_set_choose(getenv("APL_KERNELS")))
        kernel_set_choose(NULL);
}

static bool open_buffer(Buffer *buffer)
{
    buffer->file = open_memstream(&buffer->bytes, &buffer->length);
    return buffer->file != NULL;
}

static void close_buffer(Buffer *buffer)
{
    if (buffer->file)
        fclose(buffer->file);
    free(buffer->bytes);
}

/* As for a script, the first error is reported in detail on the error stream and ends the run. */
static void adapt_session(Session *session)
{
    Interpreter *interpreter = &session->apl;

    session->strict = session->detailed = true;
    session->input.terse = true;
    session->input.read_terminal = read_input;
    session->input.session_commands = host_commands;
    interpreter->suspends = interpreter->keeps_mistakes = false;
    interpreter->keeps_input = true;
    interpreter->hooks.output.write = write_output;
    interpreter->hooks.show = show_or_keep;
    interpreter->hooks.report = report_to_host;
    interpreter->engine.heap.limit = default_memory_limit();
    interpreter->engine.stack_floor = 0; /* The next call may come from another thread's stack. */
}

Apl *apl_open(void)
{
    static pthread_once_t kernels_chosen = PTHREAD_ONCE_INIT;
    Apl *apl = calloc(1, sizeof *apl);

    if (!apl)
        return NULL;
    pthread_once(&kernels_chosen, choose_kernels);
    apl->users = 1;
    apl->plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    bool has_parts = apl->plain_locale && open_buffer(&apl->screen) && open_buffer(&apl->errors);
    if (!session_open(&apl->session, NULL, apl->screen.file, apl->errors.file) || !has_parts) {
        host_leave(apl);
        return NULL;
    }
    adapt_session(&apl->session);
    return apl;
}

void apl_close(Apl *apl)
{
    if (!apl)
        return;
    /* The engine outlives the workspace, for the sake of the values that the host still holds. */
    files_destroy(&apl->session.apl, NULL);
    system_clear(&apl->session.apl);
    heap_trim(&engine_of(apl)->heap);
    host_leave(apl);
}

void host_leave(Apl *apl)
{
    if (--apl->users > 0)
        return;
    session_close(&apl->session);
    close_buffer(&apl->screen);
    close_buffer(&apl->errors);
    if (apl->plain_locale)
        freelocale(apl->plain_locale);
    free(apl->error_name);
    free(apl->error_message);
    free(apl->error_report);
    free(apl);
}

void apl_limit_memory(Apl *apl, size_t bytes)
{
    Heap *heap = &engine_of(apl)->heap;

    heap->limit = min_size(bytes, LARGEST_LIMIT);
    heap_trim(heap);
}

void apl_make_safe(Apl *apl)
{
    apl->session.apl.safe = true;
}

void apl_use_dyalog(Apl *apl, bool on)
{
    interpreter_set_dialect(&apl->session.apl, on ? DIALECT_DYALOG : DIALECT_GNU);
}

void apl_interrupt(Apl *apl)
{
    engine_of(apl)->interrupted = true;
}

void apl_on_output(Apl *apl, AplWriter *writer, void *context)
{
    apl->output = (Writer){writer, context};
}

void apl_on_picture(Apl *apl, AplWriter *writer, void *context)
{
    apl->picture = (Writer){writer, context};
    apl->session.pictures = (Writer){writer ? write_picture : NULL, apl};
}

void apl_on_input(Apl *apl, AplReader *reader, void *context)
{
    apl->reader = reader;
    apl->reader_context = context;
}
