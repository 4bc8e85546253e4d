/* format.h: arrays as text. */
#pragma once

#include "value/array.h"

Cell format(Engine *engine, Cell b);            /* ⍕B */
Cell format_by(Engine *engine, Cell a, Cell b); /* A⍕B, by specification or by example */

/* Takes output as UTF-8, in pieces of any size. */
typedef struct {
    void (*write)(void *context, const char *bytes, size_t n);
    void *context;
} Writer;

/* Writes b as a session shows it: folded at ⎕PW, each line ended. Returns none or an error. */
Cell display(Engine *engine, const Cell *b, const Writer *writer);

/* Writes b as ⍞← does, leaving the last line open. */
Cell display_bare(Engine *engine, const Cell *b, const Writer *writer);

/* The same four with Dyalog's spacing, numerals and folding. */
Cell dyalog_format(Engine *engine, Cell b);
Cell dyalog_format_by(Engine *engine, Cell a, Cell b);
Cell dyalog_display(Engine *engine, const Cell *b, const Writer *writer);
Cell dyalog_display_bare(Engine *engine, const Cell *b, const Writer *writer);

/* What Dyalog's display shows, as a matrix; and the same with lines ruled between nested items. */
Cell dyalog_picture(Engine *engine, Cell b);
Cell format_grid(Engine *engine, Cell b);

/* style ⎕CR b, for the styles that draw an array, with frames or without. */
enum { GRID_STYLE = 90 }; /* That of format_grid. GNU APL has no such style. */
bool is_drawing_style(int style);
Cell format_drawing(Engine *engine, int style, Cell b);
Cell format_plain_drawing(Engine *engine, int style, Cell b); /* Of one that holds no namespace. */
