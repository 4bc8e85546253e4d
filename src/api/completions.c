/* completions.c: the words that could replace a half-typed one, for a host's own editor. */
#include <strings.h>

#include "api/host.h"
#include "session/keyboard.h"
#include "value/builder.h"
#include "value/text.h"

static void add_word(RavelBuilder *words, const char *word)
{
    builder_add(words, text_from_string(words->engine, word));
}

/* Whether one of a glyph's names, which have blanks between them, starts with what was typed
 * or, with `whole`, is just that. */
static bool has_name(const Glyph *glyph, const char *typed, bool whole)
{
    size_t n = strlen(typed);

    for (const char *name = glyph->names; *name; name += strspn(name, " ")) {
        size_t length = strcspn(name, " ");
        if (strncasecmp(name, typed, n) == 0 && (!whole || length == n))
            return true;
        name += length;
    }
    return false;
}

/* A whole name settles it: ``less is <, though it also starts a name of ≤. */
static void add_glyphs(RavelBuilder *words, const char *typed)
{
    for (const Glyph *glyph = glyphs; glyph->glyph; glyph++)
        if (has_name(glyph, typed, true)) {
            add_word(words, glyph->glyph);
            return;
        }
    for (const Glyph *glyph = glyphs; glyph->glyph; glyph++)
        if (has_name(glyph, typed, false))
            add_word(words, glyph->glyph);
}

static void add_commands(RavelBuilder *words, const Interpreter *interpreter, const char *typed)
{
    for (size_t i = 0; command_at(interpreter, i); i++) {
        const char *name = command_at(interpreter, i)->name;
        if (strncasecmp(name, typed, strlen(typed)) == 0)
            add_word(words, name);
    }
}

/* Case matters in the user's names, but not in ⎕ names. */
static void add_names(RavelBuilder *words, const Interpreter *interpreter, const char *typed)
{
    size_t n = strlen(typed);

    for (size_t i = 0; i < interpreter->symbols.count; i++) {
        const Symbol *symbol = interpreter->symbols.all[i];
        bool fits = symbol->system ? n > 0 && strncasecmp(symbol->name, typed, n) == 0
                                   : strncmp(symbol->name, typed, n) == 0;
        if (fits && (symbol->system || symbol_class(symbol) != NAME_UNUSED))
            add_word(words, symbol->name);
    }
}

AplValue *apl_completions(Apl *apl, const char *word)
{
    BUILDER words = builder_growing(engine_of(apl), RPT_CELLS);

    if (word[0] == '`' && word[1] == '`')
        add_glyphs(&words, word + 2);
    else if (word[0] == '`' && glyph_of_key(word[1]) && !word[2])
        add_word(&words, glyph_of_key(word[1]));
    else if (word[0] == ')' || word[0] == ']')
        add_commands(&words, &apl->session.apl, word);
    else
        add_names(&words, &apl->session.apl, word);
    return value_of(apl, builder_finish(&words, NULL));
}
