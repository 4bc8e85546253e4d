/* multiline.c: reads the rest of a literal that its line leaves open. */
#include "io/multiline.h"

#include "syntax/scan.h"
#include "value/builder.h"
#include "value/outcome.h"

#define CONTINUATION "→     "

static Cell add_statement(Interpreter *apl, RavelBuilder *z, Cell first, bool in_function);

static bool is_comment(uint32_t code)
{
    return code == U'⍝' || code == '#';
}

size_t skip_piece(const View *line, size_t at)
{
    return piece_end(line, at, DIALECT_GNU);
}

static bool is_triple(const View *line, size_t at, uint32_t code)
{
    return glyph_at(line, at) == code && glyph_at(line, at + 1) == code &&
           glyph_at(line, at + 2) == code;
}

static uint32_t literal_closer(uint32_t opener)
{
    switch (opener) {
    case '"':
        return '"';
    case U'«':
        return U'»';
    case '<':
        return '>';
    default:
        return 0;
    }
}

/* The character that will close, three times over, a literal that opens here; else 0. */
static uint32_t opens_literal(const View *line, size_t at)
{
    uint32_t code = view_character(line, at);
    uint32_t closer = literal_closer(code);

    if (!closer || !is_triple(line, at, code))
        return 0;
    size_t next = skip_blanks(line, at + 3);
    return next == line->count || is_comment(glyph_at(line, next)) ? closer : 0;
}

static void add_source(RavelBuilder *z, const uint32_t *codes)
{
    while (*codes)
        builder_add(z, cell_character(*codes++));
}

static Cell next_line(Interpreter *apl)
{
    Cell line = input_line(apl, CONTINUATION);
    return cell_is_none(&line) ? fail(&apl->engine, NO_STRING_END, "the input ended in a literal")
                               : line;
}

static void add_string(RavelBuilder *z, const View *text)
{
    add_source(z, U"(,'");
    for (size_t i = 0; i < text->count; i++) {
        Cell character = cell_character(view_character(text, i));
        builder_add_repeat(z, &character, cell_character_of(&character) == '\'' ? 2 : 1);
    }
    add_source(z, U"')");
}

/* Adds the shape of the rows. One blank line parts planes, two part groups of planes, and so on.
 * groups[k] counts the runs that k or more set apart: two planes of three rows give 6 2 1 1…. */
static Cell add_frame(RavelBuilder *z, const size_t groups[MAX_RANK])
{
    for (int k = MAX_RANK - 2; k >= 0; k--) {
        char digits[24];
        size_t outer = max_size(groups[k + 1], 1);
        if (groups[k] % outer)
            return fail(z->engine, LENGTH_ERROR, "the planes of the literal differ in size");
        if (k > 0 && groups[k] < 2) /* Nothing is set apart so widely: there is no such axis. */
            continue;
        size_t n = snprintf(digits, sizeof digits, "%zu ", groups[k] / outer);
        builder_add_range(z, &(View){RPT_UNICODE8, 1, n, &n, digits}, 0, n);
    }
    return cell_none();
}

/* Adds (SHAPE⍴ITEM…) for a literal, and gives what follows it on its last line. */
static Cell add_literal(Interpreter *apl, RavelBuilder *z, uint32_t closer)
{
    BUILDER items = builder_growing(&apl->engine, RPT_UNICODE8);
    size_t groups[MAX_RANK] = {0};

    for (size_t blanks = MAX_RANK;;) {
        OWNED Cell line = next_line(apl);
        TRY(line);
        View text = cell_view(&line);
        size_t at = skip_blanks(&text, 0);
        if (is_triple(&text, at, closer)) {
            add_source(z, U"(");
            if (closer == '>')
                add_source(z, apl->dialect == DIALECT_DYALOG ? U"↑" : U"⊃");
            TRY(add_frame(z, groups));
            add_source(&items, U"''⍬)");
            OWNED Cell strand = builder_finish(&items, NULL);
            TRY(strand);
            View source = cell_view(&strand);
            add_source(z, U"⍴");
            builder_add_range(z, &source, 0, source.count);
            return vector_slice(&apl->engine, &text, at + 3, text.count - at - 3);
        }
        if (closer != '>') {
            add_string(&items, &text);
            groups[0]++;
        } else if (at == text.count) {
            blanks++;
        } else if (!is_comment(glyph_at(&text, at))) {
            for (size_t k = 0; k <= blanks && k < MAX_RANK - 1; k++)
                groups[k]++;
            blanks = 0;
            add_source(&items, U"(,");
            TRY(add_statement(apl, &items, cell_move(&line), false));
            add_source(&items, U")");
        }
    }
}

/* Adds the later lines of a string whose first is added, and gives what follows it. */
static Cell add_open_string(Interpreter *apl, RavelBuilder *z)
{
    for (;;) {
        OWNED Cell line = next_line(apl);
        TRY(line);
        View text = cell_view(&line);
        size_t end = find_quote(&text, 0, '"');
        size_t at = skip_blanks(&text, 0);
        if (glyph_at(&text, at) == U'∇' && skip_blanks(&text, at + 1) == text.count)
            return fail(&apl->engine, NO_STRING_END, "a \" in the function is never closed");
        add_source(z, text.count ? U"\" \"" : U"");
        builder_add_range(z, &text, 0, end);
        if (end < text.count) {
            add_source(z, U"\")");
            return vector_slice(&apl->engine, &text, end + 1, text.count - end - 1);
        }
    }
}

/* Where a literal that the line leaves open starts, else where any comment does, else its length.
 */
static size_t find_opening(const View *line, bool in_function)
{
    size_t at = 0;

    for (; at < line->count && !is_comment(view_character(line, at)); at = skip_piece(line, at))
        if (opens_literal(line, at) ||
            (in_function && glyph_at(line, at) == '"' && skip_piece(line, at) > line->count))
            break;
    return min_size(at, line->count);
}

static bool is_complete(const View *line, size_t opening)
{
    return opening == line->count || is_comment(view_character(line, opening));
}

/* Adds a line and whatever its literals take, leaving out the comments. */
static Cell add_statement(Interpreter *apl, RavelBuilder *z, Cell first, bool in_function)
{
    OWNED Cell line = first;

    TRY(check_stack(&apl->engine));
    for (;;) {
        TRY(line);
        View text = cell_view(&line);
        size_t at = find_opening(&text, in_function);
        builder_add_range(z, &text, 0, at);
        if (is_complete(&text, at))
            return cell_none();
        uint32_t closer = opens_literal(&text, at);
        if (!closer) {
            add_source(z, U"(");
            builder_add_range(z, &text, at, text.count - at);
        }
        cell_replace(&line, closer ? add_literal(apl, z, closer) : add_open_string(apl, z));
    }
}

Cell input_statement(Interpreter *apl, const char *prompt, bool in_function)
{
    Cell line = input_line(apl, prompt);

    if (!cell_is_value(&line))
        return line;
    View text = cell_view(&line);
    if (is_command_line(&text) || is_complete(&text, find_opening(&text, in_function)))
        return line;

    BUILDER z = builder_growing(&apl->engine, RPT_UNICODE8);
    TRY(add_statement(apl, &z, line, in_function));
    return builder_finish(&z, NULL);
}
