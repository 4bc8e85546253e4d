/* number.h: one number to and from APL's notation. */
#pragma once

#include "value/cell.h"

enum { NUMBER_TEXT_BYTES = 96 };

/* Writes a number to `digits` significant digits (17 always reads back exactly), as null-terminated
 * UTF-8, and returns its length. Integers are written in full. */
size_t number_to_text(char text[NUMBER_TEXT_BYTES], const Cell *number, int digits);

/* How many significant digits a number needs to read back unchanged. */
int exact_digits(const Cell *number);

/* Reads the literal that starts the n code points: 12, ¯1.5E3, .5, 1J2, 1D90, 1R2 or $FF. *used
 * gets its length. With an exponent or a point it is a float, as 1E0 and 1.0 are.
 * Gives none if no number starts there, and BAD_NUMBER for one that is malformed or too large. */
Cell number_from_text(Engine *engine, const uint32_t *codes, size_t n, size_t *used);

/* The value of a line of text that is only numbers with blanks between: a scalar if there is one,
 * else a vector. Gives none for any other value, and for malformed numbers. */
Cell numbers_from_text(Engine *engine, const Cell *text);

/* The same for each item of a nested array that is not empty. None unless all are such lines. */
Cell numbers_from_texts(Engine *engine, const Cell *texts);
