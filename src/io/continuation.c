/* continuation.c: counts what each line opens and closes. */
#include "io/continuation.h"

#include "eval/blocks.h"
#include "io/multiline.h"
#include "syntax/scan.h"
#include "value/builder.h"
#include "value/outcome.h"

#define CONTINUATION "·     "

typedef struct {
    Openings open;
    int64_t blocks;
} Nesting;

/* Of the control word whose colon is at `colon`. */
static int depth_change_at(const View *line, size_t colon)
{
    char word[16] = "";
    size_t start = skip_blanks(line, colon + 1);

    for (size_t i = 0; i + 1 < sizeof word && is_ascii_letter(glyph_at(line, start + i)); i++)
        word[i] = (char)glyph_at(line, start + i);
    return block_depth_change(word);
}

static void add_line(Nesting *nesting, const View *line, Dialect dialect)
{
    bool starts_statement = true;
    size_t at = 0;

    for (; at < line->count; at = piece_end(line, at, dialect)) {
        uint32_t code = glyph_at(line, at);
        count_opening(&nesting->open, code, dialect);
        if (code == ':' && starts_statement && !nesting->open.braces)
            nesting->blocks += depth_change_at(line, at);
        if (code != ' ')
            starts_statement = code == U'⋄';
    }
    if (at > line->count) /* No later line can close a string. */
        *nesting = (Nesting){0};
}

static bool is_open(const Nesting *nesting)
{
    return nesting->open.braces > 0 || nesting->open.brackets > 0 || nesting->blocks > 0;
}

/* Whether a line is for the editor or is a command, which no APL is like. */
static bool is_not_apl(const View *line, bool may_define)
{
    size_t at = skip_blanks(line, 0);
    uint32_t first = glyph_at(line, at);

    if (may_define && (first == U'∇' || first == U'⍫'))
        return true;
    return is_command_line(line) && is_ascii_letter(glyph_at(line, at + 1));
}

/* Adds lines until nothing is open, or there are no more that could be APL. */
static Cell add_continuation(Interpreter *apl, RavelBuilder *z, Nesting *nesting)
{
    while (is_open(nesting)) {
        OWNED Cell line = input_statement(apl, CONTINUATION, false);
        TRY(line);
        if (cell_is_none(&line))
            break;
        View text = cell_view(&line);
        if (is_not_apl(&text, !nesting->open.braces))
            break;
        add_line(nesting, &text, apl->dialect);
        builder_add(z, cell_character('\n'));
        builder_add_range(z, &text, 0, text.count);
    }
    return builder_status(z);
}

Cell input_unit(Interpreter *apl, const char *prompt)
{
    Source *source = input_of(apl)->source;
    OWNED Cell first = input_statement(apl, prompt, false);
    Nesting nesting = {0};

    if (!cell_is_value(&first))
        return cell_move(&first);
    View text = cell_view(&first);
    if (!is_command_line(&text) && !is_not_apl(&text, true))
        add_line(&nesting, &text, apl->dialect);
    if (!is_open(&nesting))
        return cell_move(&first);

    off_t position = source->file ? ftello(source->file) : -1;
    size_t line = source->line;
    BUILDER z = builder_growing(&apl->engine, RPT_UNICODE16);
    builder_add_range(&z, &text, 0, text.count);
    TRY(add_continuation(apl, &z, &nesting));
    if (!is_open(&nesting) || position < 0 || fseeko(source->file, position, SEEK_SET) != 0)
        return builder_finish(&z, NULL);
    source->line = line;
    return cell_move(&first);
}
