/* lines.h: source as one text with line feeds in it, and as a vector of lines. */
#pragma once

#include "value/builder.h"

/* The lines of characters start..end-1 of a text, as a CELLS vector of at least one vector. */
Cell lines_of_source(Engine *engine, const View *text, size_t start, size_t end);

/* n > 0 character vectors as one, with a line feed between each two. */
Cell join_lines(Engine *engine, const Cell *lines, size_t n);

/* Adds the characters of a string in UTF-8. */
void builder_add_string(RavelBuilder *text, const char *string);
