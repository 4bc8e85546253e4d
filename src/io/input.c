/* input.c: the stack of sources, and reading lines from them. */
#include "io/input.h"

#include <errno.h>

#include "io/output.h"
#include "syntax/glyph.h"
#include "value/text.h"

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
    return *place = source;
}

void input_drop(Input *input)
{
    Source *source = input->source;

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

/* A line ends with LF, CR LF or CR, and a byte order mark is no part of it. One that does not fit
 * in memory is passed over. */
static Cell read_line(Engine *engine, FILE *file)
{
    SCRATCH char *bytes = NULL;
    size_t n = 0;
    size_t room = 0;
    int byte;

    if (feof(file) || ferror(file))
        return cell_none();
    for (; (byte = getc_unlocked(file)) != EOF && byte != '\n' && byte != '\r'; n++) {
        if (n == room && memory_reserve(engine, &bytes, 2 * n + 200, 1))
            room = 2 * n + 200;
        if (n < room)
            bytes[n] = (char)byte;
    }
    if (byte == '\r' && (byte = getc_unlocked(file)) != '\n') {
        ungetc(byte, file);
        byte = '\n';
    }
    if (ferror(file))
        return fail(engine, SYSTEM_ERROR, "cannot read the input: %s", strerror(errno));
    if (n > room)
        return out_of_memory(engine);
    if (n == 0)
        return byte == EOF ? cell_none() : text_from_string(engine, "");
    size_t mark = n >= 3 && !memcmp(bytes, "\uFEFF", 3) ? 3 : 0;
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
