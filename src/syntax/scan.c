/* scan.c: steps through source a piece at a time. */
#include "syntax/scan.h"

#include "syntax/glyph.h"

static uint32_t character_or_0(const View *text, size_t at)
{
    return at < text->count ? view_character(text, at) : 0;
}

uint32_t closing_quote(uint32_t code)
{
    if (code == '\'' || code == '"')
        return code;
    if (code == U'‘' || code == U'’')
        return U'’';
    return code == U'«' ? U'»' : 0;
}

bool is_closing(uint32_t code, uint32_t quote)
{
    return code == quote || (quote == U'’' && (code == '\'' || code == U'‘'));
}

bool starts_comment(const View *text, size_t at, Dialect dialect)
{
    uint32_t code = character_or_0(text, at);

    if (code == '#' && dialect == DIALECT_DYALOG)
        return at == 0 && character_or_0(text, 1) == '!';
    return code == U'⍝' || code == '#';
}

size_t find_quote(const View *text, size_t at, uint32_t quote)
{
    for (; at < text->count; at++) {
        uint32_t code = view_character(text, at);
        bool is_escape = quote == '"' && code == '\\';
        bool is_doubled = is_single_quote(quote) && is_closing(code, quote) &&
                          is_closing(character_or_0(text, at + 1), quote);
        if (is_escape || is_doubled)
            at++;
        else if (is_closing(code, quote))
            return at;
    }
    return text->count;
}

size_t piece_end(const View *text, size_t at, Dialect dialect)
{
    uint32_t quote = closing_quote(view_character(text, at));

    if (quote)
        return find_quote(text, at + 1, quote) + 1;
    if (!starts_comment(text, at, dialect))
        return at + 1;
    while (at < text->count && view_character(text, at) != '\n')
        at++;
    return at;
}

void count_opening(Openings *open, uint32_t code, Dialect dialect)
{
    if (code == '{')
        open->braces++;
    else if (code == '}' && open->braces)
        open->braces--;
    if (open->braces || dialect != DIALECT_DYALOG)
        return;
    if (code == '(' || code == '[')
        open->brackets++;
    else if ((code == ')' || code == ']') && open->brackets)
        open->brackets--;
}

void count_openings(Openings *open, const View *text, Dialect dialect)
{
    size_t at = 0;

    for (; at < text->count; at = piece_end(text, at, dialect))
        count_opening(open, view_character(text, at), dialect);
    if (at > text->count)
        *open = (Openings){0};
}

size_t open_braces_after(const View *text, size_t open, Dialect dialect)
{
    Openings openings = {.braces = open};

    count_openings(&openings, text, dialect);
    return openings.braces;
}

bool holds_dfn_syntax(const View *braces)
{
    uint32_t previous = 0; /* The last character that was not a blank. */

    for (size_t at = 0; at < braces->count; at = piece_end(braces, at, DIALECT_GNU)) {
        uint32_t code = glyph_canonical(view_character(braces, at));
        /* A colon that starts a statement belongs to a control word. */
        bool is_guard = code == ':' && previous != '{' && previous != U'⋄';
        if (is_guard || code == U'∇' || view_character(braces, at) == '\n')
            return true;
        if (code != ' ')
            previous = code;
    }
    return false;
}
