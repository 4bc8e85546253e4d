/* array_notation.h: Dyalog's (a⋄b), [a⋄b] and (name:a⋄name:b). */
#pragma once

#include "syntax/lexer.h"

/* Puts the tokens of an ordinary expression in the place of each such array in a line. Returns none
 * or an error. */
Cell expand_array_notation(Engine *engine, const View *text, Intern *intern, Tokens *tokens);
