/* encoding.h: the conversions of ⎕CR between bytes, text and lines. Bytes come as integers or as
 * characters, and go as characters unless it says otherwise. */
#pragma once

#include "value/array.h"

/* Along the last axis. */
Cell to_upper_hex(Engine *engine, const Cell *b);
Cell to_lower_hex(Engine *engine, const Cell *b);
Cell from_hex(Engine *engine, const Cell *b);

/* RFC 4648. Decoding also takes the alphabet for URLs, and passes over line ends. */
Cell to_base64(Engine *engine, const Cell *b);
Cell from_base64(Engine *engine, const Cell *b);

Cell to_utf8(Engine *engine, const Cell *b); /* Gives integers. */
Cell from_utf8(Engine *engine, const Cell *b);

/* Between an integer followed by bytes, and a tag and a length of four bytes each before them. */
Cell to_tagged(Engine *engine, const Cell *b);
Cell from_tagged(Engine *engine, const Cell *b);

/* Between text whose lines end in newlines and a vector of those lines. */
Cell to_lines(Engine *engine, const Cell *b);
Cell from_lines(Engine *engine, const Cell *b);
