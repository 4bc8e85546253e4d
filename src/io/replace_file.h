/* replace_file.h: writing a file so that a full disk or a kill keeps the earlier one. */
#pragma once

#include <stdio.h>

#include "io/system.h"

/* Writes a temporary file, syncs it and renames it, so that the path always holds the whole of the
 * old or of the new. A missing last directory is made. Returns none or an error. */
typedef Cell FileWriter(Interpreter *apl, FILE *file, const Cell *contents);
Cell replace_file(Interpreter *apl, const char *path, FileWriter *writer, const Cell *contents);

/* A FileWriter for 8-bit characters. */
FileWriter write_bytes;
