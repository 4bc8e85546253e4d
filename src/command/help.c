/* help.c: )HELP, which shows parts of the reference pages in docs/.
 *
 * A "## " heading opens a section and a "### " heading an entry. A heading has the glyphs and names
 * that it is about in backticks, and then words for them. */
#include <ctype.h>

#include "command/markdown.h"
#include "io/command.h"
#include "syntax/glyph.h"
#include "io/embedded.h"
#include "value/text.h"

// clang-format off
EMBED_TEXT(language_reference,
           EMBEDDED_FILE("language.md")
           EMBEDDED_FILE("scalar-functions.md")
           EMBEDDED_FILE("functions.md")
           EMBEDDED_FILE("operators.md")
           EMBEDDED_FILE("dfns.md")
           EMBEDDED_FILE("control.md")
           EMBEDDED_FILE("dialects.md")
           EMBEDDED_FILE("system-names.md")
           EMBEDDED_FILE("data.md")
           EMBEDDED_FILE("commands.md"));
// clang-format on

/* Whether the topic stands between backticks in the heading, or is whole words of it. */
static bool is_about(const char *heading, const char *topic)
{
    size_t n = strlen(topic);
    bool is_quoted = false;

    for (const char *at = heading + 1; at + n < next_line(heading); at++) {
        bool is_word =
            isalpha((uint8_t)*at) && !isalpha((uint8_t)at[-1]) && !isalpha((uint8_t)at[n]);
        bool is_glyph = is_quoted && at[-1] == '`' && at[n] == '`';
        if ((is_word || is_glyph) && strncasecmp(at, topic, n) == 0)
            return true;
        if (*at == '`')
            is_quoted = !is_quoted;
    }
    return false;
}

/* The next heading after a line, or the end of the text. A # in an example is no heading. */
static const char *next_heading(const char *line)
{
    bool in_example = false;

    for (line = next_line(line); *line && (in_example || *line != '#'); line = next_line(line))
        if (starts_with(line, "```"))
            in_example = !in_example;
    return line;
}

/* A section's own text, and then only the headings of its entries. */
static Cell show_section(Interpreter *apl, const char *heading)
{
    const char *entry = next_heading(heading);

    TRY(print_markdown(apl, heading, entry));
    if (starts_with(entry, "### "))
        print(apl, "\n");
    for (; starts_with(entry, "### "); entry = next_heading(entry))
        TRY(print_markdown(apl, entry, next_line(entry)));
    return cell_none();
}

/* Shows every section and entry on the topic. */
static Cell show_topic(Interpreter *apl, const char *topic)
{
    bool found = false;

    for (const char *heading = language_reference; *heading; heading = next_heading(heading)) {
        if (starts_with(heading, "# ") || !is_about(heading, topic))
            continue;
        if (found)
            print(apl, "\n");
        found = true;
        TRY(starts_with(heading, "## ") ? show_section(apl, heading)
                                        : print_markdown(apl, heading, next_heading(heading)));
    }
    return found ? cell_none() : refuse(apl, "No help on %s. )HELP lists the topics.", topic);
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
    return show_topic(apl, *topic ? topic : "overview");
}

const Command help_commands[] = {
    {")HELP", help, 0, ANY_NUMBER, "[topic]", true},
    {"]HELP", help, 0, ANY_NUMBER, "[topic]", true},
    {NULL},
};
