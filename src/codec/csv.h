/* csv.h: the parts of ⎕CSV. docs/files.md gives its rules. */
#pragma once

#include "io/bytes.h"

typedef struct {
    bool header, columns, text, verbatim;
    char separator, decimal; /* 0 leaves them to the file. */
    int64_t skip;            /* Negative if not given. */
    char *types, *encoding;  /* NULL, or from memory_new. */
    Cell fill;               /* For an empty cell among numbers; or none. */
} CsvOptions;

/* The cells of a file as strings, row by row, without its empty rows. */
typedef struct {
    RavelBuilder text;
    size_t *starts; /* Of each cell, in the text. */
    size_t *lines;  /* Where each row begins, counted from 1. */
    size_t rows, width;
    size_t used_width; /* Without the columns at the right that hold nothing. */
    char separator;
} CsvTable;

static inline const char *csv_cell(const CsvTable *table, size_t row, size_t column)
{
    return (const char *)table->text.ravel + table->starts[row * table->width + column];
}

void csv_table_release(CsvTable *table);

/* Fills a table that has only its empty `text` from n bytes of UTF-8. */
Cell csv_split(CsvTable *table, const CsvOptions *options, const char *bytes, size_t n);

/* The table's numbers and text, arranged as the options say. */
Cell csv_values(const CsvTable *table, const CsvOptions *options);

/* Adds an array that is arranged as the options say. */
Cell csv_join(RavelBuilder *z, const CsvOptions *options, const Cell *array);

/* Whether a spreadsheet would run this text, once any apostrophes at its start were gone. Writing
 * puts one more before it, and reading takes that off. */
static inline bool is_formula(const char *text)
{
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r\n", *text);
}
