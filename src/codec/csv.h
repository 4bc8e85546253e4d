/* csv.h: the parts of ⎕CSV. docs/files.md gives its rules. */
#pragma once

#include "io/bytes.h"

typedef struct {
    bool header, columns, text, verbatim;
    char separator, decimal; /* 0 leaves them to the file. */
    int64_t skip;            /* Negative if not given. */
    char *types, *encoding;  /* NULL, or from memory_new. */
    Cell fill;               /* For an empty cell among numbers; or none. */
    char **missing_words;    /* What else counts as empty there. Both are from memory_new. */
    double *missing_numbers;
    size_t missing_word_count, missing_number_count;
} CsvOptions;

/* csv_options.c: sets the options that an axis names. Returns none or an error. */
Cell csv_read_options(Engine *engine, const Cell *axis, CsvOptions *options);
void csv_options_release(CsvOptions *options);

/* The cells of a file, without its empty rows. */
typedef struct {
    Engine *engine;
    char *text;    /* Row by row, each cell ending in a null. It has room for the whole file. */
    size_t *lines; /* Where each row begins, counted from 1. */
    size_t rows, width;
    size_t used_width; /* Without the columns at the right that hold nothing. */
    size_t widest;     /* The most cells in any row, even one that was refused. */
    char separator;
    bool has_decimal_comma; /* Stated, in a file with no quotes: then a comma is no separator. */
} CsvTable;

static inline const char *csv_next_cell(const char *cell)
{
    return cell + strlen(cell) + 1;
}

/* Lines of text, which may end in LF, CRLF or CR. */
typedef struct {
    const char *at, *end;
    size_t number; /* Of the latest one taken. */
} CsvLines;

/* csv_split.c: moves past a line, and gives its length. */
size_t csv_take_line(CsvLines *lines);

/* Fills the table afresh with up to so many rows, which must be equally long. */
Cell csv_split(CsvTable *table, char separator, CsvLines lines, size_t most_rows);

/* csv_layout.c: finds the table in n bytes, and fills one that has only its engine set. */
Cell csv_read_table(CsvTable *table, const CsvOptions *options, const char *bytes, size_t n);
void csv_table_release(CsvTable *table);

/* csv_values.c: the table's numbers and text, arranged as the options say. */
Cell csv_values(const CsvTable *table, const CsvOptions *options);

/* csv_write.c: adds an array that is arranged as the options say. */
Cell csv_join(RavelBuilder *z, const CsvOptions *options, const Cell *array);

/* Whether a spreadsheet would run this text, once any apostrophes at its start were gone. Writing
 * puts one more before it, and reading takes that off. */
static inline bool is_formula(const char *text)
{
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r\n", *text);
}
