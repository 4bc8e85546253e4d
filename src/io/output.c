/* output.c: the screen, and what is remembered of its last line. */
#include "io/output.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>

#include "config.h"

#ifdef HAVE___FPENDING
#include <stdio_ext.h>
#else
#define __fpending(stream) 1 /* NOLINT: asking only saves a call of poll. */
#endif

static void note_write_error(Input *input, int error)
{
    if (error == EINTR) /* Ctrl-C, which may cut the output short. */
        return;
    if (!input->write_error)
        input->write_error = error ? error : EIO;
    input->ended = true;
}

void write_screen(void *context, const char *bytes, size_t n)
{
    Input *input = input_of(context);
    const char *newline = memrchr(bytes, '\n', n);
    const char *tail = newline ? newline + 1 : bytes;
    size_t kept = newline ? 0 : input->open_length;
    size_t added = min_size(bytes + n - tail, OPEN_LINE_BYTES - 1 - kept);

    memcpy(input->open_line + kept, tail, added);
    input->open_length = kept + added;
    if (fwrite(bytes, 1, n, input->screen) < n)
        note_write_error(input, errno);
    int earlier_error = input->after_write ? input->after_write() : 0;
    if (earlier_error)
        note_write_error(input, earlier_error);
}

void write_stream(void *stream, const char *bytes, size_t n)
{
    fwrite(bytes, 1, n, stream);
}

void output_flush(Interpreter *apl)
{
    if (fflush(input_of(apl)->screen))
        note_write_error(input_of(apl), errno);
}

void output_flush_for_reader(Interpreter *apl)
{
    struct pollfd keyboard = {fileno(input_of(apl)->keyboard), POLLIN, 0};

    if (__fpending(input_of(apl)->screen) && poll(&keyboard, 1, 0) < 1)
        output_flush(apl);
}

Cell output_status(Interpreter *apl)
{
    return input_of(apl)->write_error ? unwind(apl, UNWIND_ALL) : cell_none();
}

static void print_to(Interpreter *apl, Writer writer, const char *format, va_list arguments)
{
    char brief[512];
    va_list again;

    va_copy(again, arguments);
    int length = vsnprintf(brief, sizeof brief, format, arguments);
    size_t n = length < 0 ? 0 : (size_t)length;
    SCRATCH char *whole = n < sizeof brief ? NULL : memory_new(&apl->engine, n + 1, 1);
    if (whole) {
        vsnprintf(whole, n + 1, format, again);
        writer.write(writer.context, whole, n);
    } else {
        writer.write(writer.context, brief, min_size(n, sizeof brief - 1));
    }
    va_end(again);
}

void print(Interpreter *apl, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_to(apl, apl->hooks.output, format, arguments);
    va_end(arguments);
}

void print_aside(Interpreter *apl, const char *format, ...)
{
    FILE *asides = input_of(apl)->asides;
    va_list arguments;

    if (asides)
        output_flush(apl);
    va_start(arguments, format);
    print_to(apl, asides ? (Writer){write_stream, asides} : apl->hooks.output, format, arguments);
    va_end(arguments);
}

Cell boxed(Interpreter *apl, Cell value)
{
    int style = input_of(apl)->boxing;

    TRY(value);
    View items = cell_view(&value);
    bool needs_none = style == GRID_STYLE ? view_is_simple(&items) : cell_is_simple_scalar(&value);
    return style && !needs_none ? format_drawing(&apl->engine, style, value) : value;
}

Cell display_value(Interpreter *apl, const Cell *value, const Writer *writer)
{
    if (running_dialect(apl) == DIALECT_DYALOG)
        return dyalog_display(&apl->engine, value, writer);
    return display(&apl->engine, value, writer);
}

Cell print_value(Interpreter *apl, Cell value)
{
    OWNED Cell b = value;

    TRY(b);
    TRY(display_value(apl, &b, &apl->hooks.output));
    return output_status(apl);
}

Cell show_value(Interpreter *apl, const Cell *value)
{
    return print_value(apl, boxed(apl, cell_share(value)));
}
