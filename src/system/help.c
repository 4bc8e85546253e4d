/* help.c: )HELP, which shows parts of docs/language.md.
 *
 * A "## " heading opens a section and a "### " heading an entry. A heading has the glyphs and names
 * that it is about in backticks, and then words for them. */
#include <ctype.h>

#include "syntax/glyph.h"
#include "system/command.h"
#include "value/text.h"

__asm__(".pushsection .rodata\n"
        "language_reference:\n"
        ".incbin \"" REFERENCE "\"\n"
        ".byte 0\n"
        ".popsection");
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

static void print_line(Interpreter *apl, const char *line, const char *end, bool is_example)
{
    if (!is_example && *line == '#')
        line += strspn(line, "# ");
    for (const char *stop; line < end; line = stop + 1) {
        stop = is_example ? NULL : memchr(line, '`', (size_t)(end - line));
        stop = stop ? stop : end;
        print(apl, "%.*s", (int)(stop - line), line);
    }
    print(apl, "\n");
}

/* Shows every entry on the topic, and of a section on it the headings. False if there is none. */
static bool show_topic(Interpreter *apl, const char *topic)
{
    Showing showing = SHOW_NOTHING;
    bool is_example = false, found = false, owes_blank = false;

    for (const char *line = language_reference, *end; (end = strchr(line, '\n')); line = end + 1) {
        bool is_entry = starts_with(line, "### ");
        if (starts_with(line, "## "))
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
            print_line(apl, line, end, is_example);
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
