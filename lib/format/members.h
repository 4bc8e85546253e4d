/* members.h: how namespaces are shown. The layout knows nothing of them. */
#pragma once

#include "format/format.h"

/* The array with each titled namespace replaced by its title, and each record by a matrix of its
 * keys and values. A record that is part of a ring is shown once, and after that as '…'. */
Cell without_namespaces(Engine *engine, Cell array);

/* Writes a record as GNU APL does: the path to each member, and its value in frames. */
Cell display_record(Engine *engine, const Cell *record, const Writer *writer);
