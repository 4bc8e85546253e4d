/* help.c: )HELP, which shows parts of the reference pages in docs/.
 *
 * A "## " heading opens a section and a "### " heading an entry. A heading has the glyphs and names
 * that it is about in backticks, and then words for them. */
#include <ctype.h>

#include "io/command.h"
#include "syntax/glyph.h"
#include "value/text.h"

/* The assembler copies the pages from the directory REFERENCE into the program, as one string. */
// clang-format off
#define PAGE(name) ".incbin \"" REFERENCE "/" name "\"\n"
__asm__(".pushsection .rodata\n"
        "language_reference:\n"
        PAGE("language.md")
        PAGE("scalar-functions.md")
        PAGE("functions.md")
        PAGE("operators.md")
        PAGE("system-names.md")
        PAGE("commands.md")
        ".byte 0\n"
        ".popsection");
// clang-format on
extern const char language_reference[] __attribute__((visibility("hidden")));

typedef enum { SHOW_NOTHING, SHOW_SECTION, SHOW_HEADINGS, SHOW_ENTRY } Showing;

static bool starts_with(const char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0;
}

/* Whether the topic stands between backticks in the heading, or is whole words of it. */
static bool is_about(const char *heading, const char *end, const char *topic)
{
    size_t n = strlen(topic);
    bool is_quoted = false;

    for (const char *at = heading + 1; at + n <= end; is_quoted ^= *at++ == '`') {
        if (strncasecmp(at, topic, n) != 0)
            continue;
        bool is_word =
            isalpha((uint8_t)*at) && !isalpha((uint8_t)at[-1]) && !isalpha((uint8_t)at[n]);
        if (is_word || (is_quoted && at[-1] == '`' && at[n] == '`'))
            return true;
    }
    return false;
}

/* Prose is filled to ⎕PW, without its backticks. *column is where the open line has got to. */
static void fill_words(Interpreter *apl, const char *line, const char *end, size_t *column)
{
    for (const char *stop; line < end; line = stop + 1) {
        size_t width = 0;
        for (stop = line; stop < end && *stop != ' '; stop++)
            width += *stop != '`' && (*stop & 0xC0) != 0x80;
        bool fits = *column + 1 + width < (size_t)apl->engine.pw;
        print(apl, "%s", *column == 0 ? "" : fits ? " " : "\n");
        *column = (*column && fits ? *column + 1 : 0) + width;
        for (; line < stop; line++)
            print(apl, "%.*s", *line != '`', line);
    }
}

static void print_line(Interpreter *apl, const char *line, const char *end, bool is_example,
                       size_t *column)
{
    if (is_example)
        print(apl, "%.*s", (int)(end - line), line);
    else
        fill_words(apl, line + strspn(line, "# "), end, column);
    if (is_example || *line == '#' || !end[1] || strchr("\n|", end[1])) {
        print(apl, "\n");
        *column = 0;
    }
}

/* Shows every entry on the topic, and of a section on it the headings. False if there is none. */
static bool show_topic(Interpreter *apl, const char *topic)
{
    Showing showing = SHOW_NOTHING;
    bool is_example = false, found = false, owes_blank = false;
    size_t column = 0;

    for (const char *line = language_reference, *end; (end = strchr(line, '\n')); line = end + 1) {
        bool is_entry = starts_with(line, "### ");
        if (!is_example && starts_with(line, "# "))
            showing = SHOW_NOTHING;
        else if (starts_with(line, "## "))
            showing = is_about(line, end, topic) ? SHOW_SECTION : SHOW_NOTHING;
        else if (is_entry && (showing == SHOW_SECTION || showing == SHOW_HEADINGS))
            showing = SHOW_HEADINGS;
        else if (is_entry)
            showing = is_about(line, end, topic) ? SHOW_ENTRY : SHOW_NOTHING;

        if (starts_with(line, "```")) {
            is_example = !is_example;
        } else if (showing == SHOW_NOTHING || (showing == SHOW_HEADINGS && !is_entry)) {
            continue;
        } else if (line == end) {
            owes_blank = true;
        } else {
            print(apl, "%s", owes_blank ? "\n" : "");
            print_line(apl, is_example && starts_with(line, "¦") ? line + strlen("¦") : line, end,
                       is_example, &column);
            found = true;
            owes_blank = false;
        }
    }
    return found;
}

/* The topic without blanks around it, and a look-alike as the reference spells it: ρ as ⍴. */
static Cell spell_topic(Engine *engine, const char *typed, char **topic)
{
    typed += strspn(typed, " ");
    size_t n = strlen(typed);
    while (n > 0 && typed[n - 1] == ' ')
        n--;
    OWNED Cell text = text_from_utf8(engine, typed, n);
    TRY(text);
    View view = cell_view(&text);
    if (view.count == 1)
        cell_replace(&text, cell_character(glyph_canonical(view_character(&view, 0))));
    return read_string(engine, &text, topic);
}

static Cell help(Interpreter *apl, const Arguments *arguments)
{
    SCRATCH char *topic = NULL;

    TRY(spell_topic(&apl->engine, arguments->rest, &topic));
    if (show_topic(apl, *topic ? topic : "overview"))
        return cell_none();
    return refuse(apl, "No help on %s. )HELP lists the topics.", topic);
}

const Command help_commands[] = {
    {")HELP", help, 0, ANY_NUMBER, "[topic]", true},
    {"]HELP", help, 0, ANY_NUMBER, "[topic]", true},
    {NULL},
};
