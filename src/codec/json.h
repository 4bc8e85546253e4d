/* json.h: the parts of ⎕JSON. docs/files.md gives its rules. */
#pragma once

#include "io/bytes.h"

enum { JSON_MAX_DEPTH = 10000 };

#define JSON_OBJECT_TITLE "#.[JSON object]"

/* The format 'M' has a row of these columns for each value. */
enum { JSON_DEPTH, JSON_NAME, JSON_VALUE, JSON_TYPE, JSON_COLUMNS };

typedef enum {
    JSON_OBJECT = 1,
    JSON_ARRAY,
    JSON_NUMBER,
    JSON_STRING,
    JSON_NULL,
    JSON_WORD, /* true or false */
    JSON_RAW,  /* Only written: text that goes in as it is. */
} JsonType;

typedef enum {
    JSON_COMPACT,  /* With no blanks. */
    JSON_INDENTED, /* With a line for each value. */
    JSON_GNU,      /* With a line for each member but the first, as GNU APL writes. */
} JsonLayout;

typedef struct {
    bool is_dyalog;
    bool as_matrix;   /* The format 'M'. */
    const Cell *null; /* What null is read as; NULL for ⊂'null'. */
    JsonLayout layout;
    bool sorts_keys, splits_rank, only_ascii;
} JsonOptions;

/* The value of n bytes of UTF-8. */
Cell json_read(Engine *engine, const JsonOptions *options, const char *bytes, size_t n);

/* Adds a value as UTF-8. Returns none or an error. */
Cell json_write(RavelBuilder *z, const JsonOptions *options, const Cell *value);

/* json_table.c: the vector of namespaces that Dyalog's ⊂code table rows columns stands for, given
 * what is enclosed there. */
Cell json_table_records(Engine *engine, const Cell *wrapper);
