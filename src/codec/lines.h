/* lines.h: lines as Dyalog's text functions see them. A line may end in LF, CR, CR and LF, NEL, a
 * vertical tab, a form feed, or Unicode's separator of lines or of paragraphs. */
#pragma once

#include "value/builder.h"

/* Where a line's text stops, and where the next line starts. They are equal if it has no ending. */
typedef struct {
    size_t end, next;
} LineEnd;

LineEnd find_line_end(const View *text, size_t at);

/* Characters at..at+n-1 as a vector, in the narrowest type. */
Cell narrow_slice(Engine *engine, const View *text, size_t at, size_t n);

/* A vector of the lines, without their endings. If `is_joined`, endings stand only between lines,
 * so that one at the very end is followed by an empty line. */
Cell split_lines(Engine *engine, const View *text, bool is_joined);

/* Adds a text with each ending replaced by `ending`, or with `only_line_feeds` just each lone LF.
 */
void add_with_endings(RavelBuilder *z, const View *text, const View *ending, bool only_line_feeds);

/* A vector of no strings. */
Cell no_lines(Engine *engine);
