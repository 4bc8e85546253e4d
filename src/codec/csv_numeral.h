/* csv_numeral.h: numbers as people and spreadsheets write them in a cell, and the words that they
 * write where a number is missing. */
#pragma once

#include "codec/csv.h"

/* The decimal mark. The other of the two may group thousands. */
typedef enum { MARK_POINT, MARK_COMMA, MARK_COUNT } Mark;

enum { LONGEST_NUMERAL = 400 };

/* A cell that is a number, as C would write it. */
typedef struct {
    char text[LONGEST_NUMERAL];
    size_t length;
    bool has_mark, has_exponent;
    bool is_code; /* 007, or more digits than an integer holds: a number would lose something. */
} Numeral;

/* False unless the whole cell is a number. */
bool read_numeral(Numeral *z, const char *cell, Mark mark);

/* Whether it is one with either mark. */
bool is_numeral(const char *cell);

/* Whether a cell is NA, #DIV/0! or the like, or a word of the option 'missing'. */
bool is_missing_word(const CsvOptions *options, const char *cell);
