/* coordinates.h: positions in a ravel as vectors of indices, for ⍳ of a shape and ⍸ of a matrix. */
#pragma once

#include "value/array.h"

/* A vector with the coordinates, in an array of b's shape, of each position. There is at least one,
 * and both count from ⎕IO. */
Cell as_coordinates(Engine *engine, const View *positions, const View *b);
