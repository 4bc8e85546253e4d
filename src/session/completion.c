/* completion.c: what Tab completes: glyphs by name, commands, file names, ⎕ names and names. */
#include "session/terminal.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

#include "session/keyboard.h"
#include "session/readline.h"
#include "syntax/lexer.h"
#include "workspace/library.h"

/* Readline's callbacks take no context. */
static Interpreter *interpreter;

/* A list in readline's form: malloc's strings, with the first place for the replacement. */
typedef struct {
    char **items;
    size_t count;
} Matches;

static void add_match(Matches *matches, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static void add_match(Matches *matches, const char *format, ...)
{
    char **items = realloc(matches->items, (matches->count + 3) * sizeof *items);
    va_list arguments;

    if (!items)
        return;
    matches->items = items;
    va_start(arguments, format);
    matches->count += vasprintf(&items[matches->count + 1], format, arguments) >= 0;
    va_end(arguments);
    items[matches->count + 1] = NULL;
}

/* The typed word becomes `only` if that is given, else what all the matches start with. */
static char **finish(Matches *matches, const char *only)
{
    char **items = matches->items;
    size_t common = matches->count ? strlen(items[1]) : 0;

    for (size_t i = 2; i <= matches->count; i++)
        while (strncmp(items[1], items[i], common) || (items[1][common] & 0xC0) == 0x80)
            common--;
    char *replacement = !matches->count ? NULL : only ? strdup(only) : strndup(items[1], common);
    for (size_t i = matches->count; i && (only || matches->count == 1 || !replacement); i--) {
        free(items[i]);
        items[i] = NULL;
    }
    if (!replacement) {
        free(items);
        return NULL;
    }
    items[0] = replacement;
    return items;
}

/* The word starts with two backticks. It becomes the glyph once only one is meant. */
static char **complete_glyph(const char *word)
{
    Matches matches = {NULL, 0};
    size_t typed = strlen(word += 2);
    const char *latest = NULL;
    const char *exact = NULL;
    size_t meant = 0;

    for (const Glyph *row = glyphs; row->glyph; row++)
        for (const char *name = row->names; *name; name += strspn(name, " ")) {
            size_t n = strcspn(name, " ");
            if (n >= typed && !strncasecmp(name, word, typed)) {
                add_match(&matches, "``%.*s %s", (int)n, name, row->glyph);
                meant += latest != row->glyph;
                latest = row->glyph;
                exact = n == typed ? latest : exact;
            }
            name += n;
        }
    return finish(&matches, meant == 1 ? latest : exact);
}

static char **complete_command(const char *word)
{
    Matches matches = {NULL, 0};
    const Command *command = NULL;

    for (size_t i = 0; (command = command_at(interpreter, i)); i++)
        if (!strncasecmp(command->name, word, strlen(word)))
            add_match(&matches, "%s", command->name);
    rl_completion_append_character = ' ';
    return finish(&matches, NULL);
}

static char **complete_name(const char *word)
{
    Matches matches = {NULL, 0};

    for (size_t i = 0; i < interpreter->symbols.count; i++) {
        const Symbol *symbol = interpreter->symbols.all[i];
        if (symbol->system ? *word && !strncasecmp(symbol->name, word, strlen(word))
                           : symbol_class(symbol) && !strncmp(symbol->name, word, strlen(word)))
            add_match(&matches, "%s", symbol->name);
    }
    return finish(&matches, NULL);
}

/* Whether the line up to `end` ends with the text. */
static bool ends_with(int end, const char *text)
{
    size_t n = strlen(text);
    return (size_t)end >= n && !memcmp(rl_line_buffer + end - n, text, n);
}

static int start_of_name(int end)
{
    for (;;)
        if (ends_with(end, "∆") || ends_with(end, "⍙"))
            end -= (int)strlen("∆");
        else if (end && (uint8_t)rl_line_buffer[end - 1] < 0x80 &&
                 is_name_part(rl_line_buffer[end - 1]))
            end--;
        else
            return ends_with(end, "⎕") ? end - (int)strlen("⎕") : end;
}

/* The command whose arguments the cursor is in, or NULL. */
static const Command *current_command(void)
{
    const char *line = rl_line_buffer + strspn(rl_line_buffer, " ");
    size_t n = strcspn(line, " ");
    const Command *command = NULL;

    for (size_t i = 0;
         line + n < rl_line_buffer + rl_point && (command = command_at(interpreter, i)); i++)
        if (strlen(command->name) == n && !strncasecmp(command->name, line, n))
            break;
    return command;
}

static bool is_in_quotes(int start)
{
    char quote = 0;

    for (int i = 0; i < start; i++)
        if (quote ? rl_line_buffer[i] == quote : strchr("'\"", rl_line_buffer[i]) != NULL)
            quote = quote ? 0 : rl_line_buffer[i];
    return quote;
}

/* The workspaces of library 0; NULL, which lets readline try file names, if none fits. */
static char **complete_workspace(const char *word)
{
    Matches matches = {NULL, 0};
    Cell prepared = workspace_prepare(interpreter);
    DIR *library = cell_failed(&prepared)
                       ? NULL
                       : opendir(library_path(interpreter, &(Title){0}, "", "").text);

    for (struct dirent *entry; library && (entry = readdir(library));)
        if (entry->d_name[0] != '.' && !strncmp(entry->d_name, word, strlen(word)))
            add_match(&matches, "%.*s", (int)strcspn(entry->d_name, "."), entry->d_name);
    if (library)
        closedir(library);
    return finish(&matches, NULL);
}

/* Readline's words break only at single bytes, so they may begin with glyphs. Those are kept. */
static char **complete(const char *word, int start, int end)
{
    int from = start_of_name(end);
    bool first = (int)strspn(rl_line_buffer, " ") == start;
    const Command *command = current_command();
    char **matches = NULL;

    rl_completion_append_character = '\0';
    if (ends_with(from, "``")) {
        from -= 2;
        matches = complete_glyph(word + (from - start));
    } else if (first && (*word == ')' || *word == ']')) {
        from = start;
        matches = complete_command(word);
    } else if (command && strstr(command->usage, "[library")) {
        return complete_workspace(word);
    } else if (is_in_quotes(start) || (command && !strcmp(command->name, ")HOST"))) {
        return NULL;
    } else {
        matches = complete_name(word + (from - start));
    }
    rl_attempted_completion_over = 1;

    char *whole = NULL;
    if (matches && asprintf(&whole, "%.*s%s", from - start, word, matches[0]) >= 0) {
        free(matches[0]);
        matches[0] = whole;
    }
    return matches;
}

void install_completion(Interpreter *apl)
{
    interpreter = apl;
    rl_completer_word_break_characters = " '\"";
    rl_attempted_completion_function = complete;
}
