/* transfer_code.h: APL source as the bytes of a transfer file, which has IBM's code page for APL2.
 * That lacks many characters, such as ⋄ and ≢. As in GNU APL, ⎕UCS stands in for them. */
#pragma once

#include "io/bytes.h"

uint32_t transfer_character(uint8_t byte);

/* These add bytes to a builder, in which any failure sticks. */

/* Source that needs no stand-in, such as a name. */
void encode_plainly(RavelBuilder *z, const View *text);

/* An array's source. A string that holds a missing character becomes ⎕UCS and all its codes. */
void encode_array(RavelBuilder *z, const View *source);

/* Any text, as quoted pieces and stand-ins joined by commas: 'A',(⎕UCS 8900),'B'. */
void encode_line(RavelBuilder *z, const View *line);

/* The texts that encode_line made, with blanks between them, from `at` to the end, as a vector of
 * vectors. They are no APL strand, since a comma binds less tightly than a blank. Gives none if the
 * source is anything else. */
Cell decode_lines(Engine *engine, const View *source, size_t at);

/* Our first release wrote its files in the code of ⎕AV, which has glyphs such as ∧ and ⍬ where
 * IBM's has accented letters. Given an object read in that older code, this gives 1 if it must have
 * been written in it, 0 if it tells nothing, or WS FULL. */
Cell shows_older_code(Engine *engine, const View *object);
