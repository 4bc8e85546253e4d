/* image.h: an array as the bytes of a saved workspace. docs/workspaces.md has the format. */
#pragma once

#include <stdio.h>

#include "value/array.h"

#define IMAGE_MAGIC "RAVELAPL"

/* Returns none or an error. A write that fails leaves its errno and the stream's error flag. */
Cell image_write(Engine *engine, FILE *file, const Cell *array);

/* The array in a stream of `bytes` bytes; DOMAIN ERROR unless every one of them is right.
 * `null` is ⎕NULL, which a saved one becomes again; or NULL. */
Cell image_read(Engine *engine, FILE *file, size_t bytes, const Cell *null);
