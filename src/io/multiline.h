/* multiline.h: literals that span lines. Each is rewritten as APL on the line where it starts.
 *
 *   """ or «««  at the end of a line: the lines up to """ or »»» are a vector of strings;
 *   <<<         likewise: the lines up to >>> are rows, and blank lines part the planes;
 *   "           left open in a function: the string goes on, one item a line, to the next ". */
#pragma once

#include "io/input.h"

/* input_line, and as many more as its literals take. */
Cell input_statement(Interpreter *apl, const char *prompt, bool in_function);

/* The position after the character, string or comment at `at`. An open string ends past the line.
 */
size_t skip_piece(const View *line, size_t at);
