/* search.h: the state of one call of ⎕R or ⎕S. search.c finds the matches, and transform.c turns
 * each into its replacement or its item of the result. */
#pragma once

#include "codec/lines.h"
#include "codec/pattern.h"
#include "eval/callable.h"

#ifdef HAVE_PCRE2
typedef struct {
    Interpreter *apl;
    Engine *engine;
    bool replaces;

    Cell texts;        /* The patterns as they were given, in a vector of strings. */
    Pattern *patterns; /* One for each. */
    size_t pattern_count;

    /* The transformation is one of these three; the others are NULL or none. */
    const Function *function;
    Cell templates;  /* A vector of one string, or of one for each pattern. */
    Cell codes;      /* Integers from 0 to 3. */
    bool is_literal; /* Nothing in a template is special. */

    /* A block is what the patterns are matched against: a line, or the whole document. */
    View block;
    size_t block_number;
    Cell block_text; /* For the function, once it has been made. */
    Cell details;    /* The namespace that the function is given, once it has been made. */
} Search;

/* Sets the transformation from the right operand. Returns none or an error. */
Cell read_transformation(Search *search, const Operand *operand);

/* A string, or a vector of strings and characters, as a vector of strings. */
Cell as_strings(Engine *engine, const Cell *array, const char *what);

/* Adds to z, for the latest match of pattern i, the text that replaces it or the item that stands
 * for it. Returns none or an error. */
Cell transform(Search *search, size_t i, RavelBuilder *z);
#endif
