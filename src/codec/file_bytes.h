/* file_bytes.h: whole files for the ⎕ functions that read and write data. Where ⎕FIO would give
 * ¯errno these give a DOMAIN ERROR, since data that is missing had better stop the program. */
#pragma once

#include "io/bytes.h"
#include "io/system.h"

/* The file, or the rest of the handle, that `file` names, as 8-bit characters. */
Cell load_bytes_of(Interpreter *apl, const Cell *file);

/* Replaces the file by 8-bit characters, or adds them to the handle. Gives their number. */
Cell store_bytes_in(Interpreter *apl, const Cell *file, const Cell *bytes);

/* Replaces 8-bit characters in one of iconv's encodings by those in another. */
Cell recode(Engine *engine, Cell *bytes, const char *to, const char *from);

/* The error for a feature whose optional library is missing. */
static inline Cell fail_without(Engine *engine, const char *feature, const char *library,
                                const char *package)
{
    return fail(engine, DOMAIN_ERROR,
                "%s needs %s, which this apl was built without: install %s and rebuild", feature,
                library, package);
}
