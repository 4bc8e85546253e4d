/* key_name.h: a key can be any text, but only a name can follow a dot. So Dyalog APL gives every
 * key a name: "2 a" is ⍙2⍙32⍙a, with ⍙ in front and each unfit character's code between two ⍙s. */
#pragma once

#include "value/array.h"

Cell name_of_key(Engine *engine, const Cell *key);

/* The other way round. A name that was not made in that way is its own key. */
Cell key_of_name(Engine *engine, const Cell *name);

/* Whether text is a name as it stands. */
bool is_plain_name(const View *text);
