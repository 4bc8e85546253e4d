/* role.h: the part that a name plays in the grammar. */
#pragma once

typedef struct Symbol Symbol;

typedef enum {
    ROLE_VALUE, /* A variable, a label, a niladic function or an unused name. */
    ROLE_FUNCTION,
    ROLE_MONADIC_OPERATOR,
    ROLE_DYADIC_OPERATOR,
    ROLE_SLASH, /* One of / ⌿ \ ⍀: an operator after a function, and otherwise a function. */
} Role;
