/* xml_ravel.h: the notation for a ravel, and for a function's text, in GNU APL's XML workspaces.
 *
 * Each item starts with a raised digit that gives its kind, and blanks between items mean nothing:
 *   ³-12  an integer     ⁴2.5e+100  a float    ⁵1J-2  a complex number    ⁶7  the array numbered 7
 *   ¹1F600  a character, in hexadecimal        ²abc⁰  characters as they are */
#pragma once

#include "value/builder.h"

/* Gives the array that ⁶ refers to. */
typedef Cell ArrayFinder(void *context, size_t number);

/* Adds the items that UTF-8 text spells. `find` is NULL if none may be an array. Returns none or an
 * error. */
Cell xml_add_items(RavelBuilder *z, const char *text, ArrayFinder *find, void *context);

static inline Cell fail_damaged(Engine *engine, const char *how)
{
    return fail(engine, DOMAIN_ERROR, "the file is damaged: %s", how);
}
