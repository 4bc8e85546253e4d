/* shared_box.h: what shared_box.c, which has move_box, needs of box.c. */
#pragma once

#include "structure/box.h"

/* move_box on the calling thread only. */
void move_box_alone(void *z, size_t z_at, const View *b, size_t b_at, const Box *box);
