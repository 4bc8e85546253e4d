/* each_integer.h: ⍕¨ of many integers. */
#pragma once

#include "value/array.h"

/* The same in both dialects. None unless b is packed in 32 bits or fewer, and has several items. */
Cell format_each_integer(Engine *engine, const View *b);
