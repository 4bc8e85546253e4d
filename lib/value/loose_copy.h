/* loose_copy.h: copying a run of random length costs a mispredicted branch, which is more than the
 * copy. So where there is slack on both sides, each is copied as if it were the longest so far. */
#pragma once

#include "kernel/move.h"
#include "value/pieces.h"

/* Copies so many bytes. With `has_slack`, PACK_SLACK bytes may be read and overwritten, and it
 * copies *reach of them, which grows as need be. */
static ALWAYS_INLINE void copy_loosely(char *z, const char *b, size_t bytes, bool has_slack,
                                       size_t *reach)
{
    enum { UNIT = 32 };

    if (!has_slack || bytes > PACK_SLACK) {
        move_bytes(z, b, bytes);
        return;
    }
    *reach = max_size(*reach, bytes);
    memcpy(z, b, UNIT);
#pragma GCC unroll 3
    for (size_t at = UNIT; at < PACK_SLACK; at += UNIT)
        if (at < *reach)
            memcpy(z + at, b + at, UNIT);
}
