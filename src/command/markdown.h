/* markdown.h: prints the Markdown of the manual as plain text that fits ⎕PW. */
#pragma once

#include "io/output.h"

/* Prints the whole lines from `text` up to `end`: headings, paragraphs, lists, tables and fenced
 * examples, with a blank line between them. Returns none or WS FULL. */
Cell print_markdown(Interpreter *apl, const char *text, const char *end);

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The start of the line after this one. Every line of the manual ends with a newline. */
static inline const char *next_line(const char *line)
{
    return strchr(line, '\n') + 1;
}
