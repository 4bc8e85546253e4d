/* keyboard.h: the key and the names of each glyph. */
#pragma once

typedef struct {
    const char *glyph;
    char key;          /* What gives it after a backtick; 0 if it has a key of its own. */
    const char *names; /* With a blank between them. */
} Glyph;

/* It ends with a row that has no glyph. */
extern const Glyph glyphs[];

/* NULL if the key gives none. */
const char *glyph_of_key(int key);
