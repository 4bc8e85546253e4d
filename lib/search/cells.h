/* cells.h: searching among major cells: the items of a vector, the rows of a matrix, and so on. */
#pragma once

#include "value/array.h"

/* Replaces each major cell of *a, and each cell of the same shape in *b, by one item. The items
 * match and are ordered as the cells were, but may be only numbers that stand for them. b may be
 * NULL. Returns none, or an error if *b has no such cells. */
Cell cells_as_items(Engine *engine, Cell *a, Cell *b);

/* Dyalog's A⍳B, ≠B and ∪B. The last two treat a scalar as a vector. */
Cell index_of_cells(Engine *engine, Cell a, Cell b);
Cell unique_cells_mask(Engine *engine, Cell b);
Cell unique_cells(Engine *engine, Cell b);
