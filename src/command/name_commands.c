/* name_commands.c: the commands that list and erase names. */
#include <stdlib.h>

#include "eval/definition.h"
#include "eval/space.h"
#include "io/bytes.h"
#include "io/command.h"
#include "quad/namespaces.h"
#include "value/text.h"

enum { TAB = 4 };

/* A column ends at a multiple of TAB, and has at least two blanks after the word. */
static size_t column_width(const char *word)
{
    return (count_characters(word, strlen(word)) + 1) / TAB * TAB + TAB;
}

/* Sets the width of each column, and returns their sum. */
static size_t measure_columns(const char *const *words, size_t n, size_t *widths, size_t columns)
{
    size_t total = 0;

    for (size_t k = 0; k < columns; k++) {
        widths[k] = 0;
        for (size_t i = k; i < n; i += columns)
            widths[k] = max_size(widths[k], column_width(words[i]));
        total += widths[k];
    }
    return total;
}

Cell print_columns(Interpreter *apl, const char *const *words, size_t n)
{
    size_t limit = apl->engine.pw;
    size_t columns = max_size(min_size(n, limit / TAB), 1);
    SCRATCH size_t *widths = memory_new(&apl->engine, columns, sizeof *widths);

    if (!widths)
        return out_of_memory(&apl->engine);
    while (measure_columns(words, n, widths, columns) >= limit && columns > 1)
        columns--;
    for (size_t i = 0; i < n; i++)
        if (i + 1 == n || (i + 1) % columns == 0)
            print(apl, "%s\n", words[i]);
        else
            print(apl, "%s%*s", words[i],
                  (int)(widths[i % columns] - count_characters(words[i], strlen(words[i]))), "");
    return cell_none();
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Whether a name is in a range such as A-F, -F or A-. A range with no dash is a prefix. */
static bool is_in_range(const char *name, const char *range)
{
    size_t dash = strcspn(range, "-");
    const char *last = range[dash] ? range + dash + 1 : range;

    return strncmp(name, range, dash) >= 0 && strncmp(name, last, strlen(last)) <= 0;
}

static bool is_object(NameClass class)
{
    return class == NAME_VARIABLE || class == NAME_FUNCTION || class == NAME_OPERATOR;
}

/* Lists one class of names, or with NAME_UNUSED all three, each with its class. */
static Cell list_names(Interpreter *apl, const Arguments *arguments, NameClass wanted)
{
    const SymbolTable *symbols = &apl->symbols;
    size_t bytes = 0;
    size_t n = 0;

    for (size_t i = 0; i < symbols->count; i++)
        bytes += strlen(symbols->all[i]->name) + sizeof ".2";
    SCRATCH char *text = memory_new(&apl->engine, bytes, 1);
    SCRATCH const char **words = memory_new(&apl->engine, symbols->count, sizeof *words);
    if (!text || !words)
        return out_of_memory(&apl->engine);

    for (size_t i = 0, used = 0; i < symbols->count; i++) {
        const char *name = symbols->all[i]->name;
        NameClass found = symbol_class(symbols->all[i]);
        bool listed = wanted == NAME_UNUSED ? is_object(found) : found == wanted;
        if (!listed || symbols->all[i]->system ||
            (arguments->count && !is_in_range(name, arguments->word[0])))
            continue;
        words[n++] = text + used;
        used += snprintf(text + used, bytes - used, wanted ? "%s" : "%s.%d", name, found) + 1;
    }
    qsort(words, n, sizeof *words, compare_words);
    return print_columns(apl, words, n);
}

static Cell functions(Interpreter *apl, const Arguments *arguments)
{
    return list_names(apl, arguments, NAME_FUNCTION);
}

static Cell operators(Interpreter *apl, const Arguments *arguments)
{
    return list_names(apl, arguments, NAME_OPERATOR);
}

static Cell variables(Interpreter *apl, const Arguments *arguments)
{
    return list_names(apl, arguments, NAME_VARIABLE);
}

static Cell all_names(Interpreter *apl, const Arguments *arguments)
{
    return list_names(apl, arguments, NAME_UNUSED);
}

static Cell erase_member(Interpreter *apl, const char *word)
{
    OWNED Cell path = text_from_string(&apl->engine, word);
    TRY(path);
    Cell class = classify_paths(apl, NULL, &path);
    TRY(class);

    if (cell_integer_of(&class) > NAME_UNUSED)
        TRY(expunge_paths(apl, NULL, &path));
    else
        print_aside(apl, "NOT ERASED: %s\n", word);
    return cell_none();
}

static Cell erase(Interpreter *apl, const Arguments *arguments)
{
    for (char **word = arguments->word; *word; word++) {
        OWNED Cell name = text_from_string(&apl->engine, *word);
        TRY(name);
        Cell erased = erase_scripted(apl, &name);
        TRY(erased);
        if (cell_integer_of(&erased))
            continue;
        if (strchr(*word, '.')) {
            TRY(erase_member(apl, *word));
            continue;
        }
        Symbol *symbol = symbol_intern(apl, *word, strlen(*word));
        if (!symbol)
            return out_of_memory(&apl->engine);
        const Definition *definition = binding_definition(&symbol->binding);
        if (!is_object(symbol_class(symbol)) ||
            (definition && definition_is_active(apl, definition)))
            print_aside(apl, "NOT ERASED: %s\n", *word);
        else
            binding_clear(apl, &symbol->binding);
    }
    return cell_none();
}

const Command name_commands[] = {
    {")ERASE", erase, 1, ANY_NUMBER, "name…", true}, {")FNS", functions, 0, 1, "[from-to]", true},
    {")NMS", all_names, 0, 1, "[from-to]", true},    {")OPS", operators, 0, 1, "[from-to]", true},
    {")VARS", variables, 0, 1, "[from-to]", true},   {NULL},
};
