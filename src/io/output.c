/* output.c: the screen, and what is remembered of its last line. */
#include "io/output.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio_ext.h>

static void note_write_error(Interpreter *apl)
{
    Input *input = input_of(apl);

    if (errno == EINTR) /* Ctrl-C, which may cut the output short. */
        return;
    if (!input->write_error)
        input->write_error = errno ? errno : EIO;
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
    if (fwrite_unlocked(bytes, 1, n, input->screen) < n)
        note_write_error(context);
}

void write_stream(void *stream, const char *bytes, size_t n)
{
    fwrite(bytes, 1, n, stream);
}

void output_flush(Interpreter *apl)
{
    if (fflush(input_of(apl)->screen))
        note_write_error(apl);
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

void print(Interpreter *apl, const char *format, ...)
{
    char brief[512];
    va_list arguments;

    va_start(arguments, format);
    size_t n = max_size(vsnprintf(brief, sizeof brief, format, arguments) + 1, 1) - 1;
    va_end(arguments);

    SCRATCH char *whole = n < sizeof brief ? NULL : memory_new(&apl->engine, n + 1, 1);
    if (whole) {
        va_start(arguments, format);
        vsnprintf(whole, n + 1, format, arguments);
        va_end(arguments);
    }
    apl->hooks.output.write(apl->hooks.output.context, whole ? whole : brief,
                            whole ? n : min_size(n, sizeof brief - 1));
}

Cell boxed(Interpreter *apl, Cell value)
{
    int style = input_of(apl)->boxing;

    TRY(value);
    return style && !cell_is_simple_scalar(&value) ? format_drawing(&apl->engine, style, value)
                                                   : value;
}

Cell print_value(Interpreter *apl, Cell value)
{
    OWNED Cell b = value;

    TRY(b);
    TRY(display(&apl->engine, &b, &apl->hooks.output));
    return output_status(apl);
}

Cell show_value(Interpreter *apl, const Cell *value)
{
    return print_value(apl, boxed(apl, cell_share(value)));
}

size_t utf8_width(const char *text)
{
    size_t width = 0;

    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}
