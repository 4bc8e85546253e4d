/* input.c: the stack of sources, and reading lines from them. */
#include "io/input.h"

#include <errno.h>
#include <strings.h>

#include "io/bytes.h"
#include "io/output.h"
#include "syntax/glyph.h"
#include "value/text.h"

static bool has_suffix(const char *name, const char *const *suffixes)
{
    const char *dot = strrchr(name, '.');

    for (; dot && *suffixes; suffixes++)
        if (strcasecmp(dot, *suffixes) == 0)
            return true;
    return false;
}

static void read_suffix(Source *source)
{
    static const char *const of_scripts[] = {".dyalog", ".apls", ".apln", NULL};
    static const char *const of_functions[] = {".aplf", ".aplo", NULL};

    source->is_function = has_suffix(source->name, of_functions);
    source->has_dialect = source->is_function || has_suffix(source->name, of_scripts);
    source->dialect = source->has_dialect ? DIALECT_DYALOG : DIALECT_GNU;
}

Source *input_add(Interpreter *apl, FILE *file, const char *name, bool last)
{
    size_t size = strlen(name) + 1;
    Source *source = memory_zeroed(&apl->engine, 1, sizeof *source + size);
    Source **place = &input_of(apl)->source;

    if (!source) {
        if (file)
            fclose(file);
        return NULL;
    }
    while (last && *place)
        place = &(*place)->below;
    source->below = *place;
    source->file = file;
    memcpy(source->name, name, size);
    read_suffix(source);
    *place = source;
    return source;
}

void input_drop(Interpreter *apl)
{
    Input *input = input_of(apl);
    Source *source = input->source;

    if (source->has_switched)
        interpreter_set_dialect(apl, source->dialect);
    input->source = source->below;
    if (source->file)
        fclose(source->file);
    memory_free(source);
}

bool input_is_typed(const Input *input)
{
    return input->read_terminal && input->source && !input->source->file;
}

Cell input_end(Interpreter *apl, int status)
{
    input_of(apl)->ended = true;
    input_of(apl)->status = status;
    return unwind(apl, UNWIND_ALL);
}

/* The next byte or EOF, with each of the line endings LF, CR LF and CR as one LF. */
static int read_byte(FILE *file)
{
    int byte = getc_unlocked(file);

    if (byte != '\r')
        return byte;
    byte = getc_unlocked(file);
    if (byte != '\n')
        ungetc(byte, file);
    return '\n';
}

/* A byte order mark is no part of a line. A line that does not fit in memory is passed over. */
static Cell read_line(Engine *engine, FILE *file)
{
    SCRATCH char *bytes = NULL;
    size_t n = 0;
    size_t room = 0;

    if (feof(file) || ferror(file))
        return cell_none();
    int byte = read_byte(file);
    for (; byte != EOF && byte != '\n'; byte = read_byte(file)) {
        if (n == room && memory_reserve(engine, &bytes, 2 * n + 200, 1))
            room = 2 * n + 200;
        if (n < room)
            bytes[n] = (char)byte;
        n++;
    }
    if (ferror(file))
        return fail(engine, SYSTEM_ERROR, "cannot read the input: %s", strerror(errno));
    if (n > room)
        return out_of_memory(engine);
    if (n == 0)
        return byte == EOF ? cell_none() : text_from_string(engine, "");
    size_t mark = byte_order_mark(bytes, n);
    return text_from_utf8(engine, bytes + mark, n - mark);
}

Cell keyboard_line(Interpreter *apl, const char *prompt)
{
    Input *input = input_of(apl);

    if (input->read_terminal)
        return input->read_terminal(apl, prompt);
    if (!input->keyboard)
        return cell_none();
    output_flush_for_reader(apl);
    return read_line(&apl->engine, input->keyboard);
}

Cell input_line(Interpreter *apl, const char *prompt)
{
    Source *source = input_of(apl)->source;

    if (!source || input_of(apl)->ended)
        return cell_none();
    if (source->has_dialect && !source->has_switched) {
        Dialect outer = apl->dialect;
        interpreter_set_dialect(apl, source->dialect);
        source->dialect = outer;
        source->has_switched = true;
    }
    OWNED Cell line =
        source->file ? read_line(&apl->engine, source->file) : keyboard_line(apl, prompt);
    if (cell_is_none(&line))
        return line;
    source->line++;
    TRY(line);
    if (source->echoed) {
        print(apl, "%s", prompt);
        TRY(write_line(apl, &line));
    }
    return cell_move(&line);
}

uint32_t glyph_at(const View *line, size_t at)
{
    return at < line->count ? glyph_canonical(view_character(line, at)) : 0;
}

size_t skip_blanks(const View *line, size_t at)
{
    while (glyph_at(line, at) == ' ')
        at++;
    return at;
}

bool is_command_line(const View *line)
{
    uint32_t first = glyph_at(line, skip_blanks(line, 0));
    return first == ')' || first == ']';
}
