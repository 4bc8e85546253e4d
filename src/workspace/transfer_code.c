/* transfer_code.c: the code page of transfer files, and the stand-ins for what it lacks. */
#include "workspace/transfer_code.h"

#include "io/input.h"
#include "value/text.h"

enum { NO_BYTE = -1, ZILDE_BYTE = 11, LAST_CODE_POINT = 0x10FFFF };

/* The lower half is ASCII, except that GNU APL puts ⍬ in the place of the vertical tab. */
static const uint32_t upper_half[] = U"ÇüéâäàåçêëèïîìÄÅ⎕⍞⌹ôöòûù⊤ÖÜø£⊥⍶⌶"
                                     U"áíóúñÑªº¿⌈¬½∪¡⍕⍎░▒▓│┤⍟∆∇→╣║╗╝←⌊┐"
                                     U"└┴┬├─┼↑↓╚╔╩╦╠═╬≡⍸⋸∵⌷⍂⌻⊢⊣◊┘┌█▄¦Ì▀"
                                     U"⍺⍹⊂⊃⍝⍲⍴⍱⌽⊖○∨⍳⍉ϵ∩⌿⍀≥≤≠×÷⍙∘⍵⍫⍋⍒¯¨\u00A0";

uint32_t transfer_character(uint8_t byte)
{
    if (byte == ZILDE_BYTE)
        return U'⍬';
    return byte < 128 ? byte : upper_half[byte - 128];
}

/* Controls get no byte, so that a record never holds a line ending. */
static int byte_of(uint32_t code)
{
    if (code < 128)
        return code >= ' ' ? (int)code : NO_BYTE;
    for (int i = 0; i < 128; i++)
        if (upper_half[i] == code)
            return 128 + i;
    return NO_BYTE;
}

static void add_character(RavelBuilder *z, uint32_t code)
{
    if (byte_of(code) == NO_BYTE)
        builder_add(z, fail(z->engine, DOMAIN_ERROR, "a transfer file cannot hold U+%04X", code));
    else
        bytes_repeat(z, (char)byte_of(code), 1);
}

static void add_range(RavelBuilder *z, const View *text, size_t at, size_t end)
{
    for (; at < end; at++)
        add_character(z, view_character(text, at));
}

void encode_plainly(RavelBuilder *z, const View *text)
{
    add_range(z, text, 0, text->count);
}

/* The position after the string that opens at `at`. A doubled quote does not close it. */
static size_t string_end(const View *text, size_t at)
{
    do {
        at++;
        while (at < text->count && view_character(text, at) != '\'')
            at++;
        at++;
    } while (glyph_at(text, at) == '\'');
    return min_size(at, text->count);
}

static bool has_bytes(const View *text, size_t at, size_t end)
{
    while (at < end && byte_of(view_character(text, at)) != NO_BYTE)
        at++;
    return at == end;
}

/* The string from `at` to `end`, quotes included, as ⎕UCS of its codes. */
static void add_codes(RavelBuilder *z, const View *source, size_t at, size_t end)
{
    bool in_strand = (at && glyph_at(source, at - 1) == ' ') || glyph_at(source, end) == ' ';

    bytes_print(z, "%s%cUCS", in_strand ? "(" : "", byte_of(U'⎕'));
    for (size_t i = at + 1; i + 1 < end; i++) {
        bytes_print(z, " %u", view_character(source, i));
        if (view_character(source, i) == '\'')
            i++;
    }
    bytes_add_string(z, in_strand ? ")" : "");
}

void encode_array(RavelBuilder *z, const View *source)
{
    for (size_t at = 0, end; at < source->count; at = end) {
        bool is_string = view_character(source, at) == '\'';
        end = is_string ? string_end(source, at) : at + 1;
        if (is_string && !has_bytes(source, at, end))
            add_codes(z, source, at, end);
        else
            add_range(z, source, at, end);
    }
}

void encode_line(RavelBuilder *z, const View *line)
{
    bytes_add_string(z, "'");
    for (size_t i = 0; i < line->count; i++) {
        uint32_t code = view_character(line, i);
        if (code == '\'')
            bytes_add_string(z, "''");
        else if (byte_of(code) == NO_BYTE)
            bytes_print(z, "',(%cUCS %u),'", byte_of(U'⎕'), code);
        else
            add_character(z, code);
    }
    bytes_add_string(z, "'");
}

/* Moves *at past the characters, if they come next. */
static bool take(const View *source, size_t *at, const uint32_t *characters)
{
    size_t n = 0;

    for (; characters[n]; n++)
        if (glyph_at(source, *at + n) != characters[n])
            return false;
    *at += n;
    return true;
}

/* Adds what a quoted string or a (⎕UCS n…) stands for. False if neither is at *at. */
static bool take_piece(RavelBuilder *line, const View *source, size_t *at)
{
    if (glyph_at(source, *at) == '\'') {
        size_t end = string_end(source, *at);
        for (size_t i = *at + 1; i + 1 < end; i++) {
            builder_add(line, cell_character(view_character(source, i)));
            if (view_character(source, i) == '\'')
                i++;
        }
        *at = end;
        return true;
    }
    if (!take(source, at, U"(⎕UCS"))
        return false;
    while (take(source, at, U" ")) {
        uint32_t code = 0;
        for (; glyph_at(source, *at) - '0' < 10 && code <= LAST_CODE_POINT; ++*at)
            code = 10 * code + glyph_at(source, *at) - '0';
        builder_add(line, cell_character(code));
    }
    return take(source, at, U")");
}

Cell decode_lines(Engine *engine, const View *source, size_t at)
{
    BUILDER lines = builder_growing(engine, RPT_CELLS);

    for (at = skip_blanks(source, at); at < source->count; at = skip_blanks(source, at)) {
        BUILDER line = builder_growing(engine, RPT_UNICODE8);
        do {
            if (!take_piece(&line, source, &at))
                return cell_none();
        } while (take(source, &at, U","));
        builder_add(&lines, builder_finish(&line, NULL));
    }
    TRY(builder_status(&lines));
    return lines.count ? builder_finish(&lines, NULL) : cell_none();
}

static bool has_moved(uint32_t code)
{
    size_t position = atomic_position(code);
    return position >= 128 && position < 256 && transfer_character((uint8_t)position) != code;
}

/* Whether a line of APL has a glyph that has moved, other than in a string or a comment. */
static bool has_moved_code(const View *line)
{
    uint32_t open_quote = 0;

    for (size_t i = 0; i < line->count; i++) {
        uint32_t code = view_character(line, i);
        if (open_quote)
            open_quote = code == open_quote ? 0 : open_quote;
        else if (code == '\'' || code == '"')
            open_quote = code;
        else if (code == U'⍝')
            return false;
        else if (has_moved(code))
            return true;
    }
    return false;
}

/* Three things give it away: the ⋆ of ⎕FC, which every whole workspace has; a glyph that has moved,
 * used as code; and a function that is not written as encode_line writes it. */
Cell shows_older_code(Engine *engine, const View *object)
{
    size_t at = 0;

    if (take(object, &at, U"A⎕FC←6⍴'.,"))
        return cell_integer(at < object->count && view_character(object, at) == U'⋆');
    if (!take(object, &at, U"F"))
        return cell_integer(0);
    while (at < object->count && view_character(object, at) != '\'')
        at++;
    OWNED Cell decoded = decode_lines(engine, object, at);
    TRY(decoded);
    if (cell_is_none(&decoded))
        return cell_integer(1);
    View lines = cell_view(&decoded);
    for (size_t i = 0; i < lines.count; i++) {
        View line = cell_view(&view_cells(&lines)[i]);
        if (has_moved_code(&line))
            return cell_integer(1);
    }
    return cell_integer(0);
}
