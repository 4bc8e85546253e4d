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
    if (vasprintf(&items[matches->count + 1], format, arguments) >= 0)
        matches->count++;
    va_end(arguments);
    items[matches->count + 1] = NULL;
}

/* How many bytes all the matches start with, not counting part of a character. */
static size_t common_length(const Matches *matches)
{
    const char *first = matches->items[1];
    size_t common = strlen(first);

    for (size_t i = 2; i <= matches->count; i++)
        while (strncmp(first, matches->items[i], common) != 0 || (first[common] & 0xC0) == 0x80)
            common--;
    return common;
}

/* The typed word becomes `only` if that is given, else what all the matches start with. */
static char **finish(Matches *matches, const char *only)
{
    char **items = matches->items;
    char *replacement = NULL;

    if (matches->count)
        replacement = only ? strdup(only) : strndup(items[1], common_length(matches));
    bool offers_choice = replacement && !only && matches->count > 1;
    for (size_t i = 1; i <= matches->count && !offers_choice; i++) {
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
static char **complete_glyph(const char *marked)
{
    Matches matches = {NULL, 0};
    const char *word = marked + strlen("``");
    size_t typed = strlen(word);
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

    for (size_t i = 0; command_at(interpreter, i); i++) {
        const char *name = command_at(interpreter, i)->name;
        if (strncasecmp(name, word, strlen(word)) == 0)
            add_match(&matches, "%s", name);
    }
    rl_completion_append_character = ' ';
    return finish(&matches, NULL);
}

static char **complete_name(const char *word)
{
    Matches matches = {NULL, 0};

    for (size_t i = 0; i < interpreter->symbols.count; i++) {
        const Symbol *symbol = interpreter->symbols.all[i];
        if (symbol->system
                ? *word && !strncasecmp(symbol->name, word, strlen(word))
                : symbol_class(symbol) != NAME_UNUSED && !strncmp(symbol->name, word, strlen(word)))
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

    if (line + n >= rl_line_buffer + rl_point)
        return NULL;
    for (size_t i = 0;; i++) {
        const Command *command = command_at(interpreter, i);
        if (!command || (strlen(command->name) == n && strncasecmp(command->name, line, n) == 0))
            return command;
    }
}

static bool is_in_quotes(int start)
{
    char quote = 0;

    for (int i = 0; i < start; i++) {
        char byte = rl_line_buffer[i];
        if (byte == quote)
            quote = 0;
        else if (!quote && (byte == '\'' || byte == '"'))
            quote = byte;
    }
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

    if (!library)
        return NULL;
    for (struct dirent *entry = readdir(library); entry; entry = readdir(library))
        if (entry->d_name[0] != '.' && !strncmp(entry->d_name, word, strlen(word)))
            add_match(&matches, "%.*s", (int)strcspn(entry->d_name, "."), entry->d_name);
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
