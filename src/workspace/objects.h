/* objects.h: what a workspace holds, as an APL array of records: kind, name and contents. */
#pragma once

#include "eval/definition.h"
#include "io/command.h"

/* The kinds that GNU APL has too. function_record.c has the rest. */
typedef enum {
    RECORD_VARIABLE = 'V',
    RECORD_FUNCTION = 'F',
    RECORD_LAMBDA = 'L',
} RecordKind;

/* The value that a binding of a variable or of a setting gives; none for any other name. */
Cell object_value(Interpreter *apl, const Symbol *symbol, const Binding *binding);

/* The global variables, settings, functions and operators. */
Cell objects_collect(Interpreter *apl);

/* Those that a file of source defines. The workspace is left as it was, and nothing is shown but
 * errors. It takes the file. */
Cell objects_of_source(Interpreter *apl, FILE *file, const char *path);

/* None if objects_install can use these records; else an error. */
Cell objects_check(Interpreter *apl, const Cell *records);

/* Which records to take. */
typedef struct {
    char *const *names; /* NULL ends them. If there are none, every name but the settings. */
    bool settings;      /* The settings as well. */
    bool protects;      /* Names in use stay as they are. */
} Choice;

/* Makes checked records global, and lists the names that were asked for and not copied. */
Cell objects_install(Interpreter *apl, const Cell *records, Choice choice);

/* Whether a list that NULL ends holds a name. */
bool is_listed(char *const *names, const char *name);
